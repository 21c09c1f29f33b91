"""Adds people to a study and gives them links.

Tokens are stored only as hashes, so the response to a double click or a reload would lose the
first request's links. Each is therefore derived from the secret key and the form's `nonce`, which
is never stored: the same request gives the same links and changes nothing.
"""

import base64
import itertools
import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import IntegrityError
from django.utils.crypto import salted_hmac

from studies.corpus import InputError
from studies.links import find_link, issue_link, revoke_links
from studies.locking import locked
from studies.models import Participant, Role, Study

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


def renew_link(*, participant: Participant, role: str, nonce: str = "") -> Invitation:
    """Give someone a new link in this role, in place of any that they have."""
    token = derived_token(nonce, participant.pk, role)
    with locked(participant.study_id):
        if not find_link(token):
            revoke_links(participant=participant, role=role)
            issue_link(participant=participant, role=role, token=token)
            if not find_link(token):
                raise InputError(_SPENT)
    return Invitation(participant, role, token)


def derived_token(nonce: str, *purpose: object) -> str:
    message = json.dumps([nonce or secrets.token_urlsafe(), *purpose])
    digest = salted_hmac("studies.inviting", message, algorithm="sha256").digest()
    return base64.urlsafe_b64encode(digest[:18]).decode()


def free_keys(study: Study, role: str) -> Iterator[str]:
    # Spreadsheets match text in any letter case, so an imported "a1" rules out "A1".
    taken = {key.upper() for key in study.participants.values_list("key", flat=True)}
    letter = "A" if role == Role.ANNOTATOR else "J"
    return (key for n in itertools.count(1) if (key := f"{letter}{n}") not in taken)
