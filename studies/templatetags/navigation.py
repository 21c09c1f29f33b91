from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def section(context: template.Context, path: str, label: str) -> str:
    """A link in a study's sidebar, marked as current on every page below it."""
    address = reverse("study", args=[context["study"].slug]) + path
    here = context["request"].path
    current = here.startswith(address) if path else here == address
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', address, "page" if current else "false", label
    )
