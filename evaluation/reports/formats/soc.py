"""The annotators' orderings in PrefLib's format: a zip with one .soc file for each topic."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from evaluation.reports.analysis.report import Report
from evaluation.reports.analysis.scope import reported
from evaluation.reports.formats.base import Format, in_one_piece, zipped
from evaluation.reports.plain_text import one_line
from studies.corpus import Study, Topic
from studies.corpus.intake.exports.preflib import COPY

LONGEST_NAME = 50
RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[\d¹²³]")
NO_ORDERINGS = "No annotator has ordered a topic yet, so there is no .soc file."


def render(report: Report, study: Study) -> bytes:
    files = soc_files(report, study)
    return zipped(files or {"README.txt": f"{NO_ORDERINGS}\n{_about(report)}\n".encode()})


def soc_files(report: Report, study: Study) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    taken: set[str] = set()
    simulated = {person.id for person in study.participants if person.simulated}
    for topic in reported(study).topics:
        if topic.orderings:
            name = _file_name(topic.id, taken)
            synthetic = any(each.annotator in simulated for each in topic.orderings)
            files[name] = _soc(topic, name, _about(report), synthetic=synthetic).encode()
    return files


def _about(report: Report) -> str:
    return one_line(" ".join([*report.notices, f"Signature: {report.signature}"]))


def _file_name(topic_id: str, taken: set[str]) -> str:
    """A name that every file system takes, and that differs from the others in more than case."""
    safe = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", topic_id))
    stem = safe[:LONGEST_NAME].strip("-_") or "topic"
    name, number = stem, 1
    while name.casefold() in taken or RESERVED_ON_WINDOWS.fullmatch(name):
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.casefold())
    return f"{name}.soc"


def _alternatives(topic: Topic) -> Iterator[str]:
    """The format lets no two share a name."""
    taken: set[str] = set()
    for extract in topic.extracts:
        name = text = " ".join(one_line(extract.text or extract.id).split())
        number = 1
        while name in taken:
            number += 1
            name = COPY.format(text, number)
        taken.add(name)
        yield name


def _soc(topic: Topic, name: str, about: str, *, synthetic: bool) -> str:
    numbers = {extract.id: number for number, extract in enumerate(topic.extracts, 1)}
    orders = Counter(tuple(numbers[key] for key in o.order) for o in topic.orderings)
    head = {
        "FILE NAME": name,
        "TITLE": topic.title or topic.id,
        "DESCRIPTION": f"Orders of the sentences of topic {topic.id}. {about}",
        "DATA TYPE": "soc",
        "MODIFICATION TYPE": "synthetic" if synthetic else "original",
        "RELATES TO": "",
        "RELATED FILES": "",
        "PUBLICATION DATE": "",
        "MODIFICATION DATE": "",
        "NUMBER ALTERNATIVES": len(numbers),
        "NUMBER VOTERS": len(topic.orderings),
        "NUMBER UNIQUE ORDERS": len(orders),
        **{f"ALTERNATIVE NAME {n}": text for n, text in enumerate(_alternatives(topic), 1)},
    }
    lines = [f"# {key}: {one_line(str(value))}" for key, value in head.items()]
    for order, count in sorted(orders.items(), key=lambda pair: (-pair[1], pair[0])):
        lines.append(f"{count}: {','.join(map(str, order))}")
    return "\n".join(lines) + "\n"


SOC = Format(
    label="PrefLib",
    purpose="The orderings as a .soc file for each topic, for rank aggregation tools.",
    extension="soc.zip",
    content_type="application/zip",
    stream=in_one_piece(render),
    whole=True,
)
