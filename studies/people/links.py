"""Personal links, the only way in for annotators and judges, and adding people with them.

Tokens are stored only as hashes, so the response to a double click or a reload would lose the
first request's links. Each is therefore derived from the secret key and the form's `nonce`, which
is never stored: the same request gives the same links and changes nothing.
"""

import base64
import hashlib
import itertools
import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db import IntegrityError
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from studies.corpus import InputError
from studies.corpus.errors import quote
from studies.models import DeletedLink, Link, Participant, Role, Study, Trace
from studies.people.traces import spent_pseudonyms
from studies.sql import Select
from studies.work.lock import locked
from studies.work.reservations import release

_LINKS = Select(Link, "participant", "participant__study")
# The key of a study's `extra` that says which demo it is.
DEMO_MARK = "ordinate_demo"


def digest_of_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue_link(*, participant: Participant, role: str, token: str = "") -> str:
    """Return the link's token. It is stored hashed, so this is the only sight of it."""
    if participant.is_model:
        raise InputError(
            f"{quote(participant.key)} is a model, and gets no link. Send its answers by the API, "
            "or import them."
        )
    token = token or secrets.token_urlsafe(18)
    Link.objects.get_or_create(digest=digest_of_token(token), participant=participant, role=role)
    return token


def revoke_links(*, participant: Participant, role: str) -> None:
    """Any place that the person holds in this role is freed."""
    with locked(participant.study_id):
        _end_links(participant, role)
        release(study_id=participant.study_id, turns=participant.assignments.filter(role=role))


def _end_links(participant: Participant, role: str) -> None:
    participant.links.filter(role=role, revoked=None).update(revoked=timezone.now())


def find_link(token: str) -> Link | None:
    return find_link_by_digest(digest_of_token(token))


def find_link_by_digest(digest: str) -> Link | None:
    found = _LINKS.where("link.digest = %s AND link.revoked IS NULL", digest)
    return found[0] if found else None


def find_any_link(token: str) -> Link | None:
    """Revoked or not. It tells who a browser was, and must open nothing."""
    return next(iter(_LINKS.where("link.digest = %s", digest_of_token(token))), None)


def demo_visitor_key(role: str) -> str:
    return f"demo-{role}"


def find_withdrawn_link(token: str) -> Trace | None:
    return Trace.objects.filter(kind=Trace.Kind.LINK, value=digest_of_token(token)).first()


def remember_deleted_links(study: Study) -> None:
    """Keep what is needed to tell each link's holder that the study is deleted."""
    digests = {
        *Link.objects.filter(participant__study=study).values_list("digest", flat=True),
        *study.traces.filter(kind=Trace.Kind.LINK).values_list("value", flat=True),
        *map(digest_of_token, study.open_links.values_list("code", flat=True)),
    }
    rows = [DeletedLink(digest=digest) for digest in digests]
    DeletedLink.objects.bulk_create(rows, ignore_conflicts=True)


def is_deleted_link(token: str) -> bool:
    """`token` is a personal link's, or an open link's code."""
    return DeletedLink.objects.filter(digest=digest_of_token(token)).exists()


def public_url(request: HttpRequest, path: str) -> str:
    origin = settings.PUBLIC_ORIGIN
    return origin + path if origin else request.build_absolute_uri(path)


def link_path(token: str) -> str:
    return reverse("join", args=[token])


MOST_AT_ONCE = 500
_SPENT = "This form was sent before, and its links have been revoked since. Reopen the page."


@dataclass(frozen=True)
class Invitation:
    participant: Participant
    role: str
    token: str


def add_people(
    *, study: Study, role: str, names: Sequence[str], nonce: str = ""
) -> list[Invitation]:
    """Add one person for each name, which may be empty."""
    if not 1 <= len(names) <= MOST_AT_ONCE:
        raise InputError(f"Add 1 to {MOST_AT_ONCE} people at a time, not {len(names)}.")
    batch = derived_token(nonce, study.pk, role, list(names))
    tokens = [derived_token(batch, number) for number in range(len(names))]
    try:
        with locked(study.pk):
            if earlier := [
                Invitation(link.participant, role, token)
                for token in tokens
                if (link := find_link(token))
            ]:
                return earlier
            people = Participant.objects.bulk_create(
                Participant(study=study, key=key, identity=name)
                for name, key in zip(names, free_keys(study, role), strict=False)
            )
            return [
                Invitation(person, role, issue_link(participant=person, role=role, token=token))
                for person, token in zip(people, tokens, strict=True)
            ]
    except IntegrityError:
        raise InputError(_SPENT) from None


def find_model(study: Study, name: str) -> Participant | None:
    """None for a free name. Raises InputError for one under which no model may answer."""
    found = study.participants.filter(key=name).first()
    if found and not found.is_model:
        raise InputError(f"{quote(name)} is a person in this study. Give the model another name.")
    if found and found.excluded:
        raise InputError(f"The model {quote(name)} is excluded. Count it again, or use a new name.")
    return found


def add_model(*, study: Study, name: str) -> Participant:
    """A model is known by its name, and gets no link. Adding it again changes nothing."""
    with locked(study.pk):
        found = find_model(study, name)
        return found or study.participants.create(key=name, kind=Participant.Kind.MODEL)


def renew_link(*, participant: Participant, role: str, nonce: str = "") -> Invitation:
    """Give someone a new link in this role, in place of any that they have."""
    token = derived_token(nonce, participant.pk, role)
    with locked(participant.study_id):
        if not find_link(token):
            _end_links(participant, role)
            issue_link(participant=participant, role=role, token=token)
            if not find_link(token):
                raise InputError(_SPENT)
    return Invitation(participant, role, token)


def derived_token(nonce: str, *purpose: object) -> str:
    message = json.dumps([nonce or secrets.token_urlsafe(), *purpose])
    # The salt must stay as it is, or a repeated nonce would give another link.
    digest = salted_hmac("studies.inviting", message, algorithm="sha256").digest()
    return base64.urlsafe_b64encode(digest[:18]).decode()


def free_keys(study: Study, role: str) -> Iterator[str]:
    # Spreadsheets match text in any letter case, so an imported "a1" rules out "A1".
    taken = {key.upper() for key in study.participants.values_list("key", flat=True)}
    taken |= spent_pseudonyms(study)
    letter = "A" if role == Role.ANNOTATOR else "J"
    return (key for n in itertools.count(1) if (key := f"{letter}{n}") not in taken)
