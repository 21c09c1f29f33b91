"""Paging through one of several long lists on a page."""

from typing import Any

from django import template
from django.core.paginator import Page

register = template.Library()


@register.inclusion_tag("parts/pager.html", takes_context=True)
def pager(context: template.RequestContext, page: Page, name: str, label: str) -> dict[str, Any]:
    """Links that change the query parameter `name`, and lead to the element with that id."""

    def link(number: int) -> str:
        query = context.request.GET.copy()
        query[name] = str(number)
        return f"?{query.urlencode()}#{name}"

    return {
        "page": page,
        "label": label,
        "previous": link(page.number - 1) if page.has_previous() else "",
        "next": link(page.number + 1) if page.has_next() else "",
    }
