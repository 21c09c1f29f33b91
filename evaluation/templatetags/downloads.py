"""Links to a study's files, which lead by a page of progress where the study is large."""

from django import template

from evaluation.results.built_files import is_large

register = template.Library()


@register.simple_tag(takes_context=True)
def is_built_by_worker(context: template.RequestContext) -> bool:
    """A page may have many links, so the study is measured once."""
    request, study = context.request, context.get("study")
    if not hasattr(request, "is_large"):
        request.is_large = bool(study) and is_large(study)  # type: ignore[attr-defined,arg-type]
    return request.is_large  # type: ignore[attr-defined]


@register.simple_tag(takes_context=True)
def with_progress(context: template.RequestContext, query: str = "") -> str:
    """`query` is empty, or starts with a question mark."""
    if not is_built_by_worker(context):
        return query
    return f"{query}&progress=yes" if query.strip("?") else "?progress=yes"
