"""Lays the questions out for the desk's template, as panels of texts and questions.

One at a time, the panels are spread over pages: each text, the ranking, then each pair.
"""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from evaluation.judging.criteria import levels_of, title_of
from evaluation.judging.desk.questions import FIRST, TIE, Question, Questions
from evaluation.judging.texts import Text, text_name
from evaluation.models import Round
from studies.corpus.criteria import FOUR_GRADES, PAIR, RANKING, SCALE, Criterion, Level, number_text
from studies.desk.articles import Articles, articles_of
from studies.desk.sheet import Script, sheet_of
from studies.models import Study, Topic

# The letters that fit in one row of buttons on a phone.
_ROW_LETTERS = 36
_MOST_LABELS_IN_A_ROW = 7


@dataclass(frozen=True)
class Option:
    value: str
    # What a judge types to choose it.
    key: str
    name: str
    # Under a name that is only a number.
    label: str = ""
    definition: str = ""


@dataclass
class Panel:
    heading: str
    places: tuple[int, ...]
    page: int
    questions: list[dict[str, Any]] = field(default_factory=list)
    texts: list[dict[str, Any]] = field(default_factory=list)

    @property
    def is_pair(self) -> bool:
        return len(self.places) == 2

    @property
    def letter(self) -> str:
        return text_name(self.places[0])


def board_context(study: Study, round_: Round, topic: Topic, asked: Questions) -> dict[str, Any]:
    paged = round_.layout == "one-at-a-time"
    controls = {each.id: _control(study, asked, each) for each in asked.criteria}
    panels, pages = _panels(asked, controls, paged=paged)
    # With only two texts, which are in view already, a pair needs no copy of them.
    in_view = not paged and len(asked.texts) == 2 and not panels[0].is_pair
    printed: set[int] = set()
    for panel in panels:
        for place in () if panel.is_pair and in_view else panel.places:
            # A text is sent once. The page copies it to wherever else it stands.
            content = {} if place in printed else _content(topic, asked, place, round_.sources)
            panel.texts.append({"place": place, "name": heading_of(place)} | content)
            printed.add(place)

    grades_orders = asked.reorderings and tuple(asked.criteria) == (FOUR_GRADES,)
    compares_only = all(each.kind != SCALE for each in asked.criteria)
    heading = _("Compare the texts") if compares_only else _("Judge each text")
    heading = _("Grade the order of each text") if grades_orders else heading
    only_texts = all(each.kind == SCALE for each in asked.criteria)
    markable = asked.reorderings and len(asked.texts) > 1
    paging = (round_.layout, only_texts, len(pages) > 1)
    return {
        "variant": (paging, heading, asked.reorderings, markable),
        "layout": round_.layout,
        "heading": heading,
        "reorderings": asked.reorderings,
        "markable": markable,
        "joins": asked.marked_scale is not None,
        "controls": list(controls.values()),
        "panels": panels,
        "pages": pages if paged and len(pages) > 1 else [],
        "only_texts": only_texts,
        "nothing_asked": not asked.questions,
        "instructions": study.judging_instructions,
        "articles": articles_shown(study, round_, topic, asked),
        "needs_new_scripts": not (grades_orders and round_.sources),
    }


def articles_shown(study: Study, round_: Round, topic: Topic, asked: Questions) -> Articles | None:
    if round_.sources and (asked.reorderings or sheet_of(topic).documents):
        return articles_of(topic, Script(study.language), marks=asked.reorderings)
    return None


def heading_of(place: int) -> str:
    return _("Text %(name)s") % {"name": text_name(place)}


def paragraphs_of(text: Text) -> list[str]:
    """Line breaks stay. Other spacing is evened out, so that it marks no system."""
    lines = "\n".join(" ".join(line.split()) for line in text.wording.splitlines())
    return re.split(r"\n{2,}", lines.strip())


def _content(topic: Topic, asked: Questions, place: int, sourced: bool) -> dict[str, Any]:
    if not asked.reorderings:
        return {"paragraphs": paragraphs_of(asked.texts[place])}
    extracts = sheet_of(topic).extracts
    # Extract ids can give away the order that someone intended, so the page gets others.
    numbers = {key: number for number, key in enumerate(asked.texts[0].order)}
    return {
        "sentences": [
            (numbers[key], extracts[key].place if sourced else "", extracts[key].text)
            for key in asked.texts[place].order
        ]
    }


def _panels(
    asked: Questions, controls: dict[str, dict[str, Any]], *, paged: bool
) -> tuple[list[Panel], list[str]]:
    """The panels in reading order, and the heading of each page."""

    def stage(question: Question) -> int:
        # A text can only be ranked with the others in view.
        return {SCALE: 0, RANKING: int(paged), PAIR: 2}[question.criterion.kind]

    pair_count = len({q.places for q in asked.questions if q.criterion.kind == PAIR})
    panels: dict[tuple[int, tuple[int, ...]], Panel] = {}
    pages: dict[str, int] = {}
    pairs_met = 0
    for slot, question in sorted(enumerate(asked.questions), key=lambda item: stage(item[1])):
        criterion, places = question.criterion, question.places
        if (key := (stage(question), places)) not in panels:
            heading = page = heading_of(places[0])
            if criterion.kind == PAIR:
                pairs_met += 1
                counts = {"number": pairs_met, "total": pair_count}
                heading = page = _("Pair %(number)d of %(total)d") % counts
            elif criterion.kind == RANKING and paged:
                page = _("Ranking")
            panels[key] = Panel(heading, places, pages.setdefault(page, len(pages)))
        control = controls[criterion.id]
        if criterion.kind == PAIR:
            control = control | {"options": _pair_options(asked, question)}
        panels[key].questions.append(control | {"slot": slot})
    return list(panels.values()) or [Panel(heading_of(0), (0,), 0)], list(pages)


def _control(study: Study, asked: Questions, criterion: Criterion) -> dict[str, Any]:
    """What all the questions on one criterion share."""
    title = title_of(criterion)
    control: dict[str, Any] = {
        "number": asked.criteria.index(criterion),
        "kind": "slider" if criterion.is_slider else criterion.kind,
        "ties": criterion.ties,
        "title": title,
        # A question too long to stand beside each text stands above them all.
        "question": criterion.question if criterion.question != title else "",
    }
    if criterion.is_slider:
        low, high = criterion.range
        step = min(1.0, 10.0 ** math.floor(math.log10(high / 20 - low / 20)))
        return control | {"low": number_text(low), "high": number_text(high), "step": f"{step:g}"}
    if criterion.kind == RANKING:
        ranks = asked.choices(criterion)
        labels = {ranks[-1]: _("Worst"), ranks[0]: _("Best")}
        options = [Option(rank, rank, rank, labels.get(rank, "")) for rank in ranks]
        return control | {"options": options, "shape": "numbers"}
    if criterion.kind == PAIR:
        return control
    options = _level_options(levels_of(study, criterion, orderings=asked.reorderings))
    words = [max(map(len, (o.label or o.name).split()), default=0) for o in options]
    crowded = sum(words) > _ROW_LETTERS or len(options) > _MOST_LABELS_IN_A_ROW
    numbered = all(option.name == option.key for option in options)
    shape = "numbers" if numbered and crowded else "grid" if crowded else "row"
    hides_labels = shape == "numbers" and any(option.label for option in options[1:-1])
    legend = [o for o in options if o.definition or (hides_labels and o.label)]
    return control | {"options": options, "shape": shape, "legend": legend}


def _level_options(levels: list[Level]) -> list[Option]:
    """A scale of whole numbers rises from the left and is typed as it reads. Others go by place."""
    if all(re.fullmatch("0|[1-9][0-9]{0,2}", level.id) for level in levels):
        return [
            Option(v.id, v.id, v.id, "" if v.label == v.id else v.label, v.definition)
            for v in reversed(levels)
        ]
    return [
        Option(level.id, str(place), level.label, definition=level.definition)
        for place, level in enumerate(levels, start=1)
    ]


def _pair_options(asked: Questions, question: Question) -> list[Option]:
    options = []
    for choice in asked.choices(question.criterion):
        side = int(choice != FIRST)
        if choice == TIE:
            options.append(Option(choice, "0", _("About the same")))
        else:
            options.append(Option(choice, str(side + 1), heading_of(question.places[side])))
    return options
