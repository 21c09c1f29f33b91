"""An article's title, date and source, from the top of its text and from its file's name."""

import re

from studies.corpus.intake.findings import FoundDocument
from studies.corpus.written_dates import AmbiguousDate, BadDate, read_dates

LABELS = {
    "title": ("title", "headline", "見出し", "タイトル", "标题"),
    "published": ("date", "published", "日付", "日期"),
    "source": ("source", "出典", "来源"),
}
FIELDS = {label: field for field, labels in LABELS.items() for label in labels}
LABELLED = re.compile(rf"(?i)\s*({'|'.join(FIELDS)})\s*[:：](.*)")
SENTENCE_END = re.compile(r"[.。!！,、，:;…][\"'”’」』)\s]*$")
LONGEST_HEADLINE = 150
MOST_WORDS_IN_DATELINE = 7
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
DATE_IN_NAME = re.compile(
    r"(?<![0-9])((?:19|20)[0-9]{2})([-_.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12][0-9]|3[01])(?![0-9])"
    r"|([0-9]{4}年[0-9]{1,2}月[0-9]{1,2}日)"
    r"|(?<![0-9])([0-3][0-9][-.][0-3][0-9][-.](?:19|20)[0-9]{2})(?![0-9])"
)


def read_article(text: str, *, place: str, topic: str, id_: str) -> FoundDocument:
    """The date is left as written, as other articles may be needed to read it."""
    lines = text.strip().split("\n")
    head: dict[str, str] = {}
    start = 0
    for index, line in enumerate(lines):
        field = _field(line)
        if field and field not in head:
            head[field] = re.split("[:：]", line, maxsplit=1)[1].strip()
        elif "dateline" not in head and _is_dateline(line, lines[index + 1 :]):
            head["dateline"] = line.strip()
        elif "title" not in head and line.strip() and _is_headline(line, lines[index + 1 :]):
            head["title"] = line.strip().removeprefix("# ")
        elif line.strip():
            break
        start = index + 1
    return FoundDocument(
        place=place,
        topic=topic,
        id=id_,
        text="\n".join(lines[start:]),
        title=head.get("title", ""),
        source=head.get("source", ""),
        published=head.get("published") or _date_in_name(id_) or head.get("dateline"),
    )


def _field(line: str) -> str:
    labelled = LABELLED.match(line)
    return FIELDS.get(labelled[1].lower(), "") if labelled else ""


def _is_dateline(line: str, following: list[str]) -> bool:
    """A date and nothing else, which stands apart from the text."""
    if not following or (following[0].strip() and not _field(following[0])):
        return False
    if len(line.split()) > MOST_WORDS_IN_DATELINE or not YEAR.search(line):
        return False
    try:
        read_dates([line])
    except BadDate as error:
        return isinstance(error, AmbiguousDate)
    return True


def _is_headline(line: str, following: list[str]) -> bool:
    """A short line that is no sentence and stands apart. Else it may be a wrapped line."""
    if len(line) > LONGEST_HEADLINE or not following:
        return False
    if any(_field(other) == "title" for other in following[:4]):
        return False
    if line.startswith("# ") or _field(following[0]):
        return True
    return not following[0].strip() and not SENTENCE_END.search(line)


def _date_in_name(name: str) -> str | None:
    found = DATE_IN_NAME.search(name)
    if not found:
        return None
    return found[5] or found[6] or f"{found[1]}-{found[3]}-{found[4]}"
