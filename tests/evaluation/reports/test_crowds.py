"""Many people: what is shown is bounded, and every number is that of a loop over all pairs."""

import csv
import io
import json
import random
import zipfile
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import pytest
from rich.console import Console

from evaluation.reports import FORMATS, build_report
from evaluation.reports.analysis.quality import annotator_quality, judge_quality
from evaluation.reports.analysis.selections import topic_selections
from evaluation.reports.analysis.texts import most_disputed
from evaluation.reports.formats import base
from evaluation.reports.formats.terminal import report_blocks
from evaluation.reports.tables import report_sections
from evaluation.stats import kendall_tau, rankings, selections
from studies.corpus import GRADES
from studies.corpus.criteria import Criterion
from studies.corpus.model import Participant, Round
from tests.evaluation.reports.builders import grade, study, topic
from tests.picked import bare_topic, picking_study, selection

NAMES = [f"p{n}" for n in range(58)] + ['=é, "x"', "\u4eba"]


def crowd():
    lot = random.Random(0)

    def answered(key, people):
        orders = {name: "".join(lot.sample("abcdef", 6)) for name in people}
        grades = [grade(name, s, lot.choice(GRADES)) for name in people for s in "xy"]
        return topic(key, orders, grades=grades)

    return study(*(answered(f"t{n}", lot.sample(NAMES, k)) for n, k in enumerate((55, 40, 30, 9))))


CROWD = crowd()
REPORT = build_report(CROWD)
TABLES = {t.key: t for tables in report_sections(REPORT).values() for t in tables}


def looped_pairs():
    taus = {}
    for each in CROWD.topics:
        for a, b in combinations(sorted(each.orderings, key=lambda o: o.annotator), 2):
            taus.setdefault((a.annotator, b.annotator), []).append(kendall_tau(a.order, b.order))
    return [(*pair, pytest.approx(fmean(t)), len(t)) for pair, t in sorted(taus.items())]


PAIRS = looped_pairs()


def test_the_size_of_a_block_changes_no_pair(monkeypatch):
    whole = list(REPORT.orderings.matrix.pairs())
    assert whole == PAIRS
    monkeypatch.setattr(rankings, "PAIRS_PER_BLOCK", 70)
    matrix = build_report(CROWD).orderings.matrix
    assert (list(matrix.pairs()), matrix.count) == (whole, len(whole))
    assert list(matrix.lowest) == sorted(whole, key=lambda pair: pair.tau)[:1000]
    few = set(NAMES[::7])
    assert matrix.among(few) == [pair for pair in whole if {pair.first, pair.second} <= few]


def test_documents_list_a_thousand_pairs_and_say_so():
    count = f"{len(PAIRS):,}"
    assert len(PAIRS) > 1000
    assert len(TABLES["tau-pairs"].rows) == len(TABLES["judge-pairs"].rows) == 1000
    shared = sorted((pair.n for pair in REPORT.grades.pairs), reverse=True)
    assert [row[-1] for row in TABLES["judge-pairs"].rows] == shared[:1000]
    assert sum(row[0].endswith(" and 50 more") for row in TABLES["judge-panels"].rows) == 1
    book = zipfile.ZipFile(io.BytesIO(FORMATS["xlsx"].render(REPORT)))
    for text in (book.read("xl/sharedStrings.xml"), FORMATS["tex"].render(REPORT)):
        for chosen in ("agree least", "share the most"):
            assert f"the 1,000 of {count} pairs that {chosen}; the JSON and" in text.decode()
    console = Console(file=io.StringIO(), width=200)
    console.print(*report_blocks(REPORT))
    assert console.file.getvalue().count(f"The first 45 of {count}; --json has all.") == 2


def test_what_is_kept_for_pages_gives_the_same_tables():
    kept = replace(REPORT, criteria={"grade": REPORT.grades.for_pages()})
    assert len(kept.grades.pairs) == 1000
    assert report_sections(kept) == report_sections(REPORT)


def test_json_and_csv_stream_every_pair(monkeypatch):
    monkeypatch.setattr(base, "CHUNK", 20_000)
    files = {name: list(FORMATS[name].chunks(REPORT, CROWD)) for name in ("json", "csv")}
    for chunks in files.values():
        assert len(chunks) > 5
        assert max(map(len, chunks)) < 40_000
    text = b"".join(files["json"]).decode()
    data = json.loads(text)
    assert text == json.dumps(data, indent=2) + "\n"
    assert [tuple(pair.values()) for pair in data["orderings"]["matrix"]["pairs"]] == PAIRS
    assert len(data["grades"]["kappa"]["pairs"]) == len(PAIRS)
    rows = list(csv.reader(io.StringIO(b"".join(files["csv"]).decode("utf-8-sig"))))
    listed = [(r[3].lstrip("'"), r[4], float(r[7]), int(r[8])) for r in rows if r[0] == "pairs"]
    assert listed == PAIRS
    archive = zipfile.ZipFile(io.BytesIO(b"".join(base.zip_stream(files))))
    assert {name: archive.read(name) for name in files} == {n: b"".join(files[n]) for n in files}


def test_judges_on_a_slider_are_compared_as_a_loop_would():
    lot = random.Random(1)
    given = {name: lot.choice([lot.randint(0, 100), 50, 60]) for name in NAMES}
    grades = [grade(j, "x", str(g), round="1", criterion="c") for j, g in given.items()]
    data = study(
        topic(grades=grades),
        rounds=(Round(id="1", criteria=(Criterion(id="c", range=(0, 100)),)),),
        participants=(Participant(id="p3", excluded="Too quick"),),
    )
    counted = {name: g for name, g in given.items() if name != "p3"}
    measured = judge_quality(data)
    assert len(measured) == len(NAMES)
    for each in measured:
        gaps = [abs(given[each.person] - g) for name, g in counted.items() if name != each.person]
        assert each.agreement.mean == pytest.approx(fmean(gap <= 10 for gap in gaps))
        assert each.distance.mean == pytest.approx(0.03 * fmean(gaps))
    spread = fmean(abs(a - b) for a, b in combinations(counted.values(), 2)) / 100
    assert most_disputed(data)[0].spread == pytest.approx(spread)


def test_picks_give_the_same_in_blocks(monkeypatch):
    lot, places = random.Random(2), ["11", "12", "13", "21", "22", "23"]
    picks = [selection(name, " ".join(lot.sample(places, lot.randint(1, 4)))) for name in NAMES]
    picked = bare_topic("t1", *picks)
    whole, people = topic_selections(picked), annotator_quality(picking_study(picked))
    monkeypatch.setattr(selections, "PAIRS_PER_BLOCK", 7 * len(NAMES))
    assert vars(topic_selections(picked)) == pytest.approx(vars(whole))
    assert annotator_quality(picking_study(picked)) == people
