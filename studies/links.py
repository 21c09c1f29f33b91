"""Personal links: the only way in for annotators and judges."""

import hashlib
import secrets

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from studies.models import Link, Participant
from studies.sql import Select

_LINKS = Select(Link, "participant", "participant__study")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue_link(*, participant: Participant, role: str, token: str = "") -> str:
    """Return the link's token. It is stored hashed, so this is the only sight of it."""
    token = token or secrets.token_urlsafe(18)
    Link.objects.get_or_create(digest=_digest(token), participant=participant, role=role)
    return token


def revoke_links(*, participant: Participant, role: str) -> None:
    participant.links.filter(role=role, revoked=None).update(revoked=timezone.now())


def find_link(token: str) -> Link | None:
    found = _LINKS.where("link.digest = %s AND link.revoked IS NULL", _digest(token))
    return found[0] if found else None


def public_url(request: HttpRequest, path: str) -> str:
    origin = settings.PUBLIC_ORIGIN
    return origin + path if origin else request.build_absolute_uri(path)


def link_path(token: str) -> str:
    return reverse("join", args=[token])
