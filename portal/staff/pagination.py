"""Builds the context of parts/pagination.html."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

PAGE_SIZE = 50


def paginate_rows(request: HttpRequest, rows: Any, page_size: int = PAGE_SIZE) -> dict[str, Any]:
    paginator = Paginator(rows, page_size)
    page = paginator.get_page(request.GET.get("page"))
    page_numbers = list(paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1))
    return {"page": page, "page_numbers": page_numbers}
