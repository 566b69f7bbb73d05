"""The context of templates/parts/pagination.html."""

from typing import Any

from django.core.paginator import Paginator


def paginate_items(items: Any, page_size: int, number: int | str | None) -> dict[str, Any]:
    """`items` is a sequence or a queryset. An invalid `number` gives the first or the last page."""
    paginator = Paginator(items, page_size)
    page = paginator.get_page(number)
    page_numbers = paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
    return {"page": page, "page_numbers": list(page_numbers)}
