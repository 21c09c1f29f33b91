"""Takes what a tab sends for a turn whose text has changed or gone."""

import json

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from studies.corpus.studyfile.json_text import find_unstorable
from studies.desk.work import fields_of, malformed
from studies.models import Participant
from studies.work.lock import locked

_HIGHEST_NUMBER = 2**63 - 1


def void_reply(
    request: HttpRequest, participant: Participant, role: str, number: int
) -> HttpResponse | None:
    """None unless the turn is void. Its work is set aside, and the person is told."""
    turns = participant.void_turns.filter(role=role, number=min(number, _HIGHEST_NUMBER))
    if not turns.exists():
        return None
    if request.method != "POST":
        return redirect(f"{role}:desk", participant.pk)
    sent = fields_of(request)
    if "since" in sent:
        # The earlier moves went with the turn, so the page must send them again.
        return HttpResponse(status=409)
    work = sent.get("work")
    try:
        # JSON columns take no NaN.
        json.dumps(work, allow_nan=False)
    except (ValueError, RecursionError):
        raise malformed("work") from None
    if isinstance(work, dict):
        if any(find_unstorable(work)):
            raise malformed("work")
        with locked(participant.study_id):
            if request.resolver_match and request.resolver_match.url_name == "task":
                turns.update(work=work, submitted=timezone.now())
            else:
                turns.filter(submitted=None).update(work=work)
    message = _(
        "This topic was changed or removed while you were away. Your work on it is set aside for "
        "the researchers. Reload the page to go on."
    )
    return JsonResponse({"error": message}, status=422)
