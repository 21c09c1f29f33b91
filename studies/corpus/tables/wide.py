"""Wide tables: a column for each rater or for each item, holding ranks or scores."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from studies.corpus.errors import InputError
from studies.corpus.intake.findings import Findings, FoundGrade, FoundOrdering
from studies.corpus.phrasing import quote
from studies.corpus.tables.columns import SPELLINGS, match_columns
from studies.corpus.tables.layout import find_header
from studies.corpus.tables.sheet import Sheet
from studies.corpus.tables.wide_grid import ITEM_WORDS, RATER_WORDS, Grid, read_grid

# The name of the one topic or system of a table that names none.
UNNAMED = "all"
TOPIC_KEYS, SYSTEM_KEYS = SPELLINGS["orderings"]["topic"], SPELLINGS["grades"]["system"]
PLACE_HEADER = re.compile(r"(?i)(?:position|pos|place|rank|choice)[\W_]*\d+|\d+(?:st|nd|rd|th)")

Value = str | float | None


@dataclass
class Ratings:
    """What one rater gave in one topic, by item."""

    place: str
    values: dict[tuple[str, str], Value] = field(default_factory=dict)


Answers = dict[tuple[str, str], Ratings]


def is_wide(sheet: Sheet) -> bool:
    """A long table has one column that holds all its answers."""
    headers = sheet.rows[find_header(sheet)].cells
    grades, orderings = match_columns("grades", headers), match_columns("orderings", headers)
    whose = orderings.keys() & {"annotator", "system"}
    told_in_text = whose and "text" in orderings and len(orderings) == sum(map(bool, headers))
    return not ("grade" in grades or orderings.keys() & {"position", "order"} or told_in_text)


def read_wide(
    sheet: Sheet, *, columns: str = "", values: str = "", tell: Callable[[str], None]
) -> Findings:
    """`columns` is "raters" or "items", and `values` "ranks" or "scores"; empty to work it out."""
    findings = Findings(name=sheet.name, kind=f"wide {sheet.format} table", encoding=sheet.encoding)
    grid = read_grid(sheet, findings.warnings)
    columns, why_columns = (columns, "as asked") if columns else _what_columns_are(grid)
    answers = _answers(grid, columns)
    values, why_values = (values, "as asked") if values else _what_values_are(grid, answers)
    tell(
        f"{sheet.name}: the {len(grid.headers):,} columns are {columns} ({why_columns}), and the "
        f"values are {values} ({why_values})."
    )
    if values == "ranks" and _holds_words(grid):
        raise InputError(f"{sheet.name}: the values are grades, not ranks. Give --values scores.")
    if values == "ranks" and all(_is_ranking(s.values.values()) for s in answers.values()):
        for (topic, rater), given in answers.items():
            order = sorted(given.values, key=lambda item: float(given.values[item] or 0))
            items = tuple(" / ".join(filter(None, item)) for item in order)
            findings.orderings.append(
                FoundOrdering(place=given.place, topic=topic, annotator=rater, items=items)
            )
        return findings
    if values == "ranks":
        tell(f"{sheet.name}: the ranks have ties or gaps, so they are measured as grades.")
    findings.grades = [
        FoundGrade(
            place=given.place,
            topic=" / ".join(part for part in (topic, item) if part and part != UNNAMED) or UNNAMED,
            system=system or UNNAMED,
            judge=rater,
            grade=value,
        )
        for (topic, rater), given in answers.items()
        for (item, system), value in given.values.items()
        if value is not None
    ]
    return findings


def _what_columns_are(grid: Grid) -> tuple[str, str]:
    def named(words: str, names: Iterable[str]) -> bool:
        # The word must not be the start of a longer one: "United" names no unit.
        pattern = re.compile(rf"(?:{words})(?:s?(?:id|name|no)?|[a-z]?)(?![a-z])")
        return all(pattern.match(name.casefold()) for name in names)

    def rows_named(words: str) -> bool:
        return any(named(words, [key]) or named(words, cells) for key, cells in grid.ids.items())

    if all(PLACE_HEADER.fullmatch(header) for header in grid.headers):
        raise InputError(
            f"{grid.sheet.name}: columns such as {quote(grid.headers[0])} look like places, with "
            'ids in their cells. Join each row\'s ids in one column "order". If the cells do hold '
            "ranks, give --columns items or --columns raters."
        )
    for meaning, own, other in (
        ("raters", RATER_WORDS, ITEM_WORDS),
        ("items", ITEM_WORDS, RATER_WORDS),
    ):
        if named(own, grid.headers):
            return meaning, "by their headers"
        if meaning == "raters" and rows_named(RATER_WORDS):
            return "items", "the rows are named as raters"
        if meaning == "items" and rows_named(own) and not rows_named(other):
            return "raters", "the rows are named as items"
    across = all(map(_is_ranking, grid.values))
    down = all(map(_is_ranking, zip(*grid.values, strict=True)))
    if across != down:
        return ("items", "each row is a ranking") if across else ("raters", "each is a ranking")
    raise InputError(
        f"{grid.sheet.name}: it is ambiguous whether columns such as {quote(grid.headers[0])} "
        "are raters or items. Give --columns raters or --columns items."
    )


def _what_values_are(grid: Grid, answers: Answers) -> tuple[str, str]:
    if _holds_words(grid):
        return "scores", "they are grades"
    odd = [key for key, given in answers.items() if not _is_ranking(given.values.values())]
    if not odd:
        return "ranks", "each rater uses each rank once"
    longest = max(len(given.values) for given in answers.values())
    if 2 * len(odd) <= len(answers) and longest > 3:
        raise InputError(
            f"{answers[odd[0]].place}: most raters give a ranking, but {quote(odd[0][1])} has a "
            "tied or missing rank. Mend it, or give --values ranks or --values scores."
        )
    return "scores", "they are not rankings"


def _answers(grid: Grid, columns: str) -> Answers:
    """By topic and rater. An item is its name and its system, either of which may be empty."""
    ids = dict(grid.ids)
    blank = [""] * len(grid.lines)
    topics = next((ids.pop(key) for key in TOPIC_KEYS if key in ids), blank)
    systems = blank
    if columns == "raters":
        systems = next((ids.pop(key) for key in SYSTEM_KEYS if key in ids), blank)
    names = [" / ".join(parts) for parts in zip(*ids.values(), strict=True)]
    if not names and systems is blank:
        if columns == "raters" and topics is not blank and len(set(topics)) == len(topics):
            names, topics = topics, blank
        else:
            names = [f"row {number}" for number in range(1, len(blank) + 1)]
    answers: Answers = {}
    seen: dict[tuple[str, str, str], int] = {}
    for line, topic, system, name, row in zip(
        grid.lines, topics, systems, names or blank, grid.values, strict=True
    ):
        place = grid.sheet.place(line)
        if seen.setdefault((topic, system, name), line) != line:
            raise InputError(
                f"{place}: duplicate of line {seen[topic, system, name]}, with the same id "
                f"{quote(name or system)}. Give each row an id of its own."
            )
        for header, value in zip(grid.headers, row, strict=True):
            rater, item = (header, name) if columns == "raters" else (name, header)
            if (key := (topic or UNNAMED, rater)) not in answers:
                column = f"{grid.sheet.name}, column {quote(header)}"
                answers[key] = Ratings(column if columns == "raters" else place)
            answers[key].values[item, system] = value
    return _without_unused(answers)


def _without_unused(answers: Answers) -> Answers:
    """A rater may skip a whole topic, and a topic may have fewer items than there are columns."""
    used: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for (topic, _), given in answers.items():
        used[topic] |= {item for item, value in given.values.items() if value is not None}
    return {
        key: Ratings(given.place, {i: v for i, v in given.values.items() if i in used[key[0]]})
        for key, given in answers.items()
        if any(value is not None for value in given.values.values())
    }


def _holds_words(grid: Grid) -> bool:
    return any(isinstance(value, str) for row in grid.values for value in row)


def _is_ranking(values: Iterable[Value]) -> bool:
    listed = list(values)
    first = 0 if 0 in listed else 1
    return len(listed) > 1 and set(listed) == set(range(first, first + len(listed)))
