"""The sidebar's links, topics' names, and paging through one of several long lists on a page."""

from typing import Any

from django import template
from django.core.paginator import Page
from django.urls import resolve, reverse
from django.utils.html import format_html

from studies.extracts import has_annotation, is_text_only
from studies.models import Study, Topic
from studies.people.access import READABLE
from studies.titles import topic_namer

register = template.Library()


@register.simple_tag
def has_extracts(study: Study) -> bool:
    return has_annotation(study)


@register.simple_tag
def judging_only(study: Study) -> bool:
    return is_text_only(study)


@register.simple_tag(takes_context=True)
def topic_name(context: template.RequestContext, topic: Topic) -> str:
    """For pages that list topics, the study's titles are read once."""
    if "topic_namer" not in context.render_context:
        context.render_context["topic_namer"] = topic_namer(context["study"])
    return context.render_context["topic_namer"](topic.key, topic.title)


@register.simple_tag(takes_context=True)
def section(context: template.Context, path: str, label: str, useful: bool = True) -> str:
    """A link in a study's sidebar, marked as current on every page below it.

    One that is of no use to the study is shown only while it is current, and a reader is shown
    only those that they may open.
    """
    address = reverse("study", args=[context["study"].slug]) + path
    here = context["request"].path
    current = here.startswith(address) if path else here == address
    if not useful and not current:
        return ""
    if not context["can_edit"] and resolve(f"/studies/any/{path}").view_name not in READABLE:
        return ""
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', address, "page" if current else "false", label
    )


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
