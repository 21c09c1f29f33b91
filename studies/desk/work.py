"""Checks what a browser sends."""

import json
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from studies.corpus import InputError
from studies.corpus.studyfile.json_text import UNSTORABLE
from studies.desk.base import Desk, Work
from studies.desk.sheet import sheet_of
from studies.models import Assignment, Role, Topic

LONGEST_COMMENT = 5000
# As in the page, which records no more.
MOST_MOVES = 2000
_MOST_SECONDS = 10**8
_MOST_DIGITS = 15

Fields = dict[str, Any]


def malformed(key: str) -> InputError:
    return InputError(_("The page sent a wrong value for “%(key)s”. Reload it.") % {"key": key})


def fields_of(request: HttpRequest) -> Fields:
    """Of a JSON body, or of a form as release 1.0.0 sends it, in which only `work` is JSON."""
    try:
        if request.content_type == "application/json":
            fields = json.loads(request.body)
        else:
            fields = request.POST.dict()
            if "work" in fields:
                fields["work"] = json.loads(fields["work"])
    except (ValueError, RecursionError):
        raise malformed("work") from None
    if not isinstance(fields, dict):
        raise malformed("work")
    return fields


def whole_number(sent: Fields, key: str) -> int:
    digits = str(sent.get(key))
    if not digits.isdecimal() or len(digits) > _MOST_DIGITS:
        raise malformed(key)
    return int(digits)


def clean_work(desk: Desk, assignment: Assignment, work: object) -> Work:
    if not isinstance(work, dict):
        raise malformed("work")
    seen = topic_seen(assignment, work)
    documents = sheet_of(seen).document_keys
    opened = dict.fromkeys(list_of(str, work.get("opened", []), "opened"))
    return desk.clean(assignment, work) | {
        "seconds": clean_seconds(work.get("seconds", 0)),
        "opened": [key for key in opened if key in documents],
        "comment": clean_text(work.get("comment", ""), "comment"),
        **version_of(seen),
    }


def with_kept_moves(assignment: Assignment, work: Work, sent: Fields) -> Work | None:
    """Work that has only the moves since the draft stamped `since`, which had `kept`, made whole.

    None if that is not the stored draft.
    """
    since, kept = whole_number(sent, "since"), whole_number(sent, "kept")
    earlier = (assignment.draft or {}).get("moves")
    if earlier is None or (since, kept) != (assignment.draft_stamp, len(earlier)):
        return None
    if len(work["moves"]) > max(0, MOST_MOVES - kept):
        raise malformed("moves")
    return work | {"moves": earlier + work["moves"]}


def version_of(topic: Topic) -> Work:
    """What a page adds to its work, to say which text it shows. Most have only ever had one."""
    return {"version": topic.version} if topic.version > 1 else {}


def topic_seen(assignment: Assignment, work: Work) -> Topic:
    """A round shows what it froze. Any other page may have been open since before a correction."""
    topic, version = assignment.task.shown_topic, work.get("version", 1)
    if type(version) is not int or version < 1:
        raise malformed("version")
    return topic if assignment.role == Role.JUDGE else topic.at_version(min(version, topic.version))


def list_of(kind: type, value: Any, key: str) -> list[Any]:
    if not isinstance(value, list) or any(type(item) is not kind for item in value):
        raise malformed(key)
    return value


def clean_seconds(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= _MOST_SECONDS:
        raise malformed("seconds")
    return round(float(value), 1)


def clean_text(value: Any, key: str) -> str:
    if not isinstance(value, str):
        raise malformed(key)
    if len(value) > LONGEST_COMMENT:
        raise InputError(
            _("The text is too long. Shorten it to %(most)d characters.")
            % {"most": LONGEST_COMMENT}
        )
    return UNSTORABLE.sub("\ufffd", value)
