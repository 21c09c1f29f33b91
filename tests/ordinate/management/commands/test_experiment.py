import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from studies.corpus import dump_study
from tests.builders import human, study, topic


@pytest.fixture
def file(tmp_path):
    topics = [topic(k, orderings=(human("ann", o),)) for k, o in (("t1", "abcd"), ("t2", "bacd"))]
    path = tmp_path / "storms.json"
    path.write_text(dump_study(study(*topics, title="[red]Storms\x1b")), encoding="utf-8")
    return path


def run(*arguments):
    printed = StringIO()
    call_command("experiment", *arguments, stdout=printed)
    return printed.getvalue()


def test_json_has_the_documented_keys(file):
    result = json.loads(run(file, "--methods", "hedge, chronological,hedge", "--json"))
    assert list(result["methods"]) == ["hedge", "chronological"]
    assert {"tests", "signature"} <= result.keys()
    for method in result["methods"].values():
        assert {"tau", "spearman", "continuity", "precision", "weights", "orders"} <= method.keys()
        assert method["tau"].keys() >= {"mean", "sd", "min", "max", "n", "ci"}


def test_tables_show_scores_reasons_and_text_as_text(file):
    printed = run(file, "--methods", "chronological,hedge")
    assert "0.833" in printed
    assert "Undefined. Agreement needs answers from at least two people." in printed
    assert "[red]Storms\\x1b" in printed


def test_a_corpus_is_used_and_signed(file, tmp_path):
    corpus = tmp_path / "news.jsonl"
    corpus.write_text('{"text": "The storm hit the town. Crews mended the wall."}\n')
    result = json.loads(run(file, "--methods=probabilistic", f"--corpus={corpus}", "--json"))
    assert "corpus:1-2" in result["signature"]


def test_a_file_without_orderings_is_named(file):
    file.write_text(dump_study(study()), encoding="utf-8")
    with pytest.raises(CommandError, match=r"storms\.json: An experiment scores"):
        run(file, "--methods", "random")
