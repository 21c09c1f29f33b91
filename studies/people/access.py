"""Who may see a study, and who may change it.

Co-researchers can do all that its owner can, but share and delete it. Readers can only open what
`READABLE` lists, so a new route is closed to them until it is listed there.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers

from studies.corpus import InputError
from studies.corpus.errors import quote
from studies.models import Study
from studies.runs.outages import outage_behind
from studies.work.lock import locked

CO_RESEARCHER, READER = "co-researcher", "reader"
SHARING_ROLES = (CO_RESEARCHER, READER)

# Routes whose GET shows a reader no name, platform id or link. Pages first, then the API.
READABLE = frozenset(
    """
    study study-settings sharing planning topics topic topic-picks topic-versions topic-version
    imported-systems questionnaire people rounds round frozen-texts coverage quality
    results-annotators results-topic results-judges results-texts results-topic-texts
    results-systems learning learning-corpus experiments experiment experiment-download
    experiment-file why-topics why export export-study export-report export-answers chart
    download download-file

    api:study api:file api:collaborators api:topics api:topic api:picks
    api:corrections api:version api:participants api:system-orderings api:system-texts api:systems
    api:rounds api:round api:runs api:run api:experiments api:experiment
    api:orderings api:selections api:grades api:rankings api:notes api:answer-table api:quality
    api:report api:questionnaire api:questionnaires api:reservations api:late-answers
    api:methods api:requested-methods api:experiment-file
    """.split()  # noqa: SIM905
)


READ_ONLY = (
    "You are a reader of this study, so you can change nothing, and cannot see who its people are "
    "or their links. Its owner can make you a co-researcher."
)


def studies_of(user: Any) -> QuerySet[Study]:
    """All that they may read."""
    shared = Study.collaborators.through.objects.filter(user=user.pk).values("study")
    read = Study.readers.through.objects.filter(user=user.pk).values("study")
    return Study.objects.filter(Q(owner_id=user.pk) | Q(pk__in=shared) | Q(pk__in=read))


def can_edit(study: Study, user: Any) -> bool:
    return user.pk == study.owner_id or study.collaborators.filter(pk=user.pk).exists()


def study_for(request: Any, slug: str) -> Study:
    """The one gate of pages and API. Someone else's study looks like none at all."""
    study = get_object_or_404(studies_of(request.user), slug=slug)
    request.can_edit = can_edit(study, request.user)
    if not request.can_edit and not _only_reads(request):
        request.refusal = READ_ONLY
        raise PermissionDenied(READ_ONLY)
    return study


def _only_reads(request: Any) -> bool:
    return (
        request.method in ("GET", "HEAD")
        and request.resolver_match.view_name in READABLE
        and all(each.lower() in ("no", "false", "0") for each in request.GET.getlist("identities"))
    )


def editing(request: HttpRequest) -> dict[str, bool]:
    """Gives a study's templates `can_edit`."""
    return {"can_edit": getattr(request, "can_edit", False)}


def deletion_behind(error: Exception, study: Study) -> bool:
    """Whether the study was deleted under the request that raised this."""
    return not outage_behind(error) and not Study.objects.filter(pk=study.pk).exists()


def study_view(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Turn the route's slug into the study."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        study = study_for(request, slug)
        try:
            response = view(request, study, **arguments)
        except Exception as error:
            if deletion_behind(error, study):
                raise Http404 from None
            raise
        add_never_cache_headers(response)
        return response

    return guarded


def check_owner(study: Study, user: Any) -> None:
    if user.pk != study.owner_id:
        raise PermissionDenied("Only the study's owner can share or delete it.")


def folded_name(name: str) -> str:
    return User.normalize_username(name.strip()).casefold()


def researcher_named(name: str) -> User | None:
    """In any letter case. Compared here, because SQLite knows the cases of ASCII alone."""
    wanted = folded_name(name)
    alike = {
        known: pk
        for known, pk in User.objects.order_by("pk").values_list("username", "pk")
        if folded_name(known) == wanted
    }
    # Release 1.0.0 let "Émile" and "émile" be two accounts.
    exact = alike.get(User.normalize_username(name.strip()))
    return User.objects.filter(pk=exact or min(alike.values())).first() if alike else None


def sharers(study: Study) -> list[dict[str, Any]]:
    """Each one's `id`, `username` and `role`, oldest account first."""
    lists: dict[str, Any] = {CO_RESEARCHER: study.collaborators, READER: study.readers}
    rows = [
        {"id": user.pk, "username": user.username, "role": role}
        for role, users in lists.items()
        for user in users.all()
    ]
    return sorted(rows, key=lambda row: row["id"])


def add_collaborator(*, study: Study, username: str, by: Any, role: str = CO_RESEARCHER) -> User:
    """Someone who shares the study already gets this role in place of the other."""
    check_owner(study, by)
    if role not in SHARING_ROLES:
        raise InputError("Choose between a co-researcher and a reader.")
    user = researcher_named(username)
    if user is None or not user.is_active:
        raise InputError(
            f"No researcher has the user name {quote(username.strip())}. Check its spelling, "
            "or have an account made with the command: ordinate researcher NAME"
        )
    if user.pk == study.owner_id:
        raise InputError("You own this study already.")
    with locked(study.pk):
        _remove(study, user)
        (study.readers if role == READER else study.collaborators).add(user)
    return user


def remove_collaborator(*, study: Study, username: str, by: Any) -> None:
    check_owner(study, by)
    if user := researcher_named(username):
        with locked(study.pk):
            _remove(study, user)


def _remove(study: Study, user: User) -> None:
    study.collaborators.remove(user)
    study.readers.remove(user)
