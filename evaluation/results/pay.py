"""What each person did, and what that comes to at a rate."""

import csv
import io
import re
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import product

from django.db.models import Max

from evaluation.records import checks_snapshot
from evaluation.reports.analysis.quality import check_results
from evaluation.reports.analysis.texts import criteria_of
from studies.corpus import InputError
from studies.corpus.errors import quote, quote_all
from studies.corpus.text.formula_guard import id_as_text
from studies.models import Answer, Assignment, Participant, Role, Study, VoidTurn

HOUR, TASK = UNITS = ("hour", "task")
# Times come from the browser, so a turn longer than this deserves a look before it is paid.
LONG_TURN = 3600
_CENT, _TENTH = Decimal("0.01"), Decimal("0.1")
_MONEY = re.compile(r"[0-9]{1,9}(\.[0-9]{0,4})?|\.[0-9]{1,4}")
_PROLIFIC_ID = re.compile("[A-Za-z0-9]{24}")
_COLUMNS = (
    "participant platform_id tasks skipped unfinished active_seconds untimed_tasks "
    "longest_turn_seconds checks checks_passed excluded screened_out simulated amount due"
)


def money(text: str) -> Decimal:
    if not _MONEY.fullmatch(text.strip()):
        raise InputError(
            f"{quote(text)} is not an amount. Write it like 9 or 10.50, with a point, at most "
            "four decimals and no currency."
        )
    return Decimal(text.strip())


@dataclass(frozen=True, kw_only=True)
class Terms:
    # Without one, the sheet has no amounts.
    rate: Decimal | None = None
    per: str = HOUR
    # What the platform pays each person already.
    paid: Decimal = Decimal(0)
    # Empty for both. Each role is a study of its own on a platform.
    role: str = ""
    # Whether excluded people get a bonus line.
    pay_excluded: bool = True

    @classmethod
    def read(
        cls,
        rate: str = "",
        per: str = "",
        paid: str = "",
        role: str = "",
        pay_excluded: bool = True,
    ) -> "Terms":
        for given, known in ((per, UNITS), (role, Role.values)):
            if given and given not in known:
                raise InputError(f"Use one of {quote_all(known)}, not {quote(given)}.")
        return cls(
            rate=money(rate) if rate.strip() else None,
            per=per or HOUR,
            paid=money(paid.strip() or "0"),
            role=role,
            pay_excluded=pay_excluded,
        )


@dataclass
class Line:
    person: Participant
    terms: Terms
    # Answered turns of any kind: practice, checks and repeats too.
    tasks: int = 0
    skipped: int = 0
    unfinished: int = 0
    untimed_tasks: int = 0
    times: list[Decimal] = field(default_factory=list)
    checks: int = 0
    checks_passed: int = 0

    @property
    def active_seconds(self) -> Decimal:
        return sum(self.times, Decimal("0.0"))

    @property
    def longest_turn_seconds(self) -> Decimal:
        return max(self.times, default=Decimal("0.0"))

    @property
    def has_long_turn(self) -> bool:
        return self.longest_turn_seconds > LONG_TURN

    @property
    def active_time(self) -> str:
        minutes, seconds = divmod(round(self.active_seconds), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"

    @cached_property
    def amount(self) -> Decimal | None:
        if (rate := self.terms.rate) is None:
            return None
        by_task = self.terms.per == TASK
        return _cents(rate * self.tasks if by_task else rate * self.active_seconds / 3600)

    @cached_property
    def due(self) -> Decimal | None:
        amount = self.amount
        return None if amount is None else _cents(max(amount - self.terms.paid, Decimal(0)))


@dataclass(frozen=True)
class PaySheet:
    terms: Terms
    lines: list[Line]

    @property
    def amount(self) -> Decimal | None:
        return self._total([line.amount for line in self.lines])

    @property
    def due(self) -> Decimal | None:
        return self._total([line.due for line in self.lines])

    @property
    def bonuses(self) -> list[Line]:
        """Prolific refuses a whole list for one id that is not its own."""
        return [line for line in self._owed if _PROLIFIC_ID.fullmatch(line.person.identity)]

    @property
    def without_prolific_id(self) -> list[Line]:
        return [line for line in self._owed if not _PROLIFIC_ID.fullmatch(line.person.identity)]

    @property
    def bonus_total(self) -> Decimal | None:
        return self._total([line.due for line in self.bonuses])

    @property
    def bonus_lines(self) -> str:
        return "\n".join(f"{line.person.identity},{line.due}" for line in self.bonuses)

    @property
    def _owed(self) -> list[Line]:
        everyone = self.terms.pay_excluded
        return [line for line in self.lines if line.due and (everyone or not line.person.excluded)]

    def _total(self, amounts: list[Decimal | None]) -> Decimal | None:
        return None if self.terms.rate is None else sum(filter(None, amounts), Decimal("0.00"))

    def csv(self) -> bytes:
        text, columns = io.StringIO(), _COLUMNS.split()
        writer = csv.writer(text)
        writer.writerow(columns)
        for line in self.lines:
            person = line.person
            marks = ("excluded", "screened_out", "simulated")
            own = {name: "TRUE" if getattr(person, name) else "FALSE" for name in marks}
            own |= {
                "participant": id_as_text(person.key),
                "platform_id": id_as_text(person.identity),
            }
            writer.writerow([own[name] if name in own else getattr(line, name) for name in columns])
        # Without the byte order mark, Excel reads the file in the system's legacy encoding.
        return text.getvalue().encode("utf-8-sig")


def pay_sheet(study: Study, terms: Terms) -> PaySheet:
    roles = [terms.role] if terms.role else Role.values
    people = study.participants.filter(kind=Participant.Kind.PERSON)
    lines = {person.pk: Line(person, terms) for person in people}
    turns = Assignment.objects.filter(participant__in=people, role__in=roles)
    # A turn has one clock, which runs on through revisions. Each row and draft is a reading.
    seconds = _answers_seconds(study)
    for pk, drafted in turns.filter(draft__isnull=False).values_list("pk", "draft__seconds"):
        if drafted is not None:
            seconds[pk] = max(drafted, seconds.get(pk, drafted))
    taking_part = set(people.filter(links__role__in=roles).values_list("pk", flat=True))
    for pk, person, state in turns.order_by().values_list("pk", "participant", "state"):
        taking_part.add(person)
        # Someone may have joined since the people were read.
        if line := lines.get(person):
            _add_turn(line, state, seconds.get(pk))
    taking_part |= _add_void_turns(study, lines, roles)
    _add_checks(study, {line.person.key: line for line in lines.values()}, roles)
    return PaySheet(
        terms, [line for pk, line in lines.items() if pk in taking_part or not terms.role]
    )


def _answers_seconds(study: Study) -> dict[int, float]:
    """By turn, the latest reading of its clock."""
    found: dict[int, float] = {}
    for table in Answer.tables():
        rows = table.filter(assignment__participant__study=study, seconds__isnull=False)
        latest = dict(rows.order_by().values_list("assignment").annotate(Max("seconds")))
        found |= latest | {turn: max(found[turn], latest[turn]) for turn in found.keys() & latest}
    return found


def _add_time(line: Line, seconds: float | None) -> None:
    if seconds is not None:
        line.times.append(Decimal(str(seconds)).quantize(_TENTH, ROUND_HALF_UP))


def _add_turn(line: Line, state: str, seconds: float | None) -> None:
    _add_time(line, seconds)
    if state == Assignment.State.DONE:
        line.tasks += 1
        line.untimed_tasks += seconds is None
    elif state == Assignment.State.SKIPPED:
        line.skipped += 1
    else:
        line.unfinished += seconds is not None


def _add_void_turns(study: Study, lines: dict[int, Line], roles: list[str]) -> set[int]:
    """Work that was set aside was still done. Returns whose it is."""
    only = {"participant__study": study, "role__in": roles}
    skips = Assignment.objects.filter(state=Assignment.State.SKIPPED, **only)
    place = ("participant", "role", "task__topic__key", "task__pool__round__key")
    skipped = {(*turn, round_ or "") for *turn, round_ in skips.values_list(*place)}
    turns = VoidTurn.objects.filter(**only).only(
        "participant", "role", "topic", "round", "work", "submitted"
    )
    for turn in turns:
        if not (line := lines.get(turn.participant_id)):
            continue
        if turn.submitted:
            _add_turn(line, Assignment.State.DONE, turn.seconds)
        elif (turn.participant_id, turn.role, turn.topic, turn.round) in skipped:
            # The skip stands, and is counted already.
            _add_time(line, turn.seconds)
        else:
            _add_turn(line, Assignment.State.LAPSED, turn.seconds)
    return {turn.participant_id for turn in turns}


def _add_checks(study: Study, lines: dict[str, Line], roles: list[str]) -> None:
    data = checks_snapshot(study)
    criteria = criteria_of(data)
    for topic, role in product(data.topics, roles):
        for person, passed in check_results(topic, criteria, judges=role == Role.JUDGE):
            if line := lines.get(person):
                line.checks += 1
                line.checks_passed += passed


def _cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)
