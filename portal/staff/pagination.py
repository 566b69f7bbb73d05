"""Pages the staff tables by the `page` query parameter."""

from typing import Any

from django.http import HttpRequest

from portal.pages.pagination import paginate_items

PAGE_SIZE = 50


def paginate_rows(request: HttpRequest, rows: Any, page_size: int = PAGE_SIZE) -> dict[str, Any]:
    return paginate_items(rows, page_size, request.GET.get("page"))
