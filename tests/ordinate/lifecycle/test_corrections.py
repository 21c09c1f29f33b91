import csv
import io
import json
import re
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from evaluation.judging.model_judges import blind_tasks
from evaluation.judging.rounds import open_round
from evaluation.models import Grade
from evaluation.records import snapshot
from evaluation.reports import build_report
from evaluation.reports.formats.raw_answers import answer_table
from ordering.models import MethodOrdering
from ordinate.api.tokens import issue_token
from ordinate.imports import steps
from ordinate.lifecycle.corrections import Stale, correct_topic, restore_version
from ordinate.lifecycle.systems import remove_system, restore_system
from studies import corpus
from studies.corpus import InputError
from studies.corpus.intake.findings import SourceFile
from studies.corpus.model import Round, Selection, Settings
from studies.views.live import STAMP_HEADER
from tests import builders
from tests.builders import human, system, topic
from tests.participants import Person, judging_study, ordering_study

OLD, NEW = "A storm hit the harbour.", "A gale hit the harbour."
MENDED = [[NEW, "Waves broke the sea wall."], ["Boats sank at the pier."]]
EXTRA = corpus.Document(id="d3", paragraphs=(("Football results.",),))


def mend(study, key="t1", **given):
    document = {"key": "d1", "paragraphs": MENDED}
    return correct_topic(topic=study.topics.get(key=key), documents=[document], **given)


def whole(study):
    return snapshot(study, whole=True)


def versions(study, table="orderings", person="annotator"):
    rows = csv.DictReader(io.StringIO(answer_table(whole(study), table).decode()))
    return {row[person]: row["text_version"] for row in rows}


def comes_back_whole(study, store, tmp_path):
    path = tmp_path / "study.json"
    path.write_text(corpus.dump_study(whole(study)))
    call_command("import_study", path, slug="again", stdout=io.StringIO(), stderr=io.StringIO())
    copy = type(study).objects.get(slug="again")
    assert whole(copy) == whole(study)
    return copy


def test_an_answer_knows_the_version_on_its_screen(store, tmp_path):
    study = store(ordering_study(1, annotators_per_topic=4))
    Person(study, "early").finish()
    midway, reloading = Person(study, "midway"), Person(study, "reloading")
    reloading.draft(order=list("dcba"))
    mend(study)
    assert midway.draft(comment="Typo.").status_code == 200
    midway.finish()
    assert NEW in reloading.open().page.text
    assert NEW in reloading.articles.text
    assert OLD not in reloading.page.text + reloading.articles.text
    assert reloading.work["order"] == list("dcba")
    reloading.finish()

    assert versions(study) == {"early": "1", "midway": "1", "reloading": "2"}
    report = build_report(snapshot(study))
    assert report.answers_before_correction == 2
    assert any("before a correction: 2 of 3" in notice for notice in report.notices)
    copy = comes_back_whole(study, store, tmp_path)
    assert whole(copy).topics[0].corrections[0].documents == topic().documents


def test_a_round_keeps_the_wording_that_it_froze(store, researcher, tmp_path):
    study = store(judging_study(1))
    row, round_ = study.topics.get(), study.rounds.get()
    Person(study, "early", "judge").submit(grades=["poor"] * 3, breaks=[[1, 2, 3]] * 3)
    mend(study)
    late = Person(study, "late", "judge")
    pages = [
        late.page,
        late.articles,
        researcher.get(reverse("frozen-texts", args=[study.slug, round_.pk, row.pk])),
        researcher.get(reverse("results-topic-texts", args=[study.slug, row.pk]), {"round": "1"}),
        researcher.get(reverse("results-judges", args=[study.slug])),
    ]
    assert [(OLD in page.text, NEW in page.text) for page in pages] == [(True, False)] * 5
    assert all(OLD in text.wording for text in blind_tasks(round_)[0].texts.values())
    late.finish()
    assert versions(study, "grades", "judge") == {"early": "1", "late": "1"}
    assert OLD in Person(comes_back_whole(study, store, tmp_path), "new", "judge").page.text

    systems = ["method:random", "method:chronological"]
    second = open_round(
        study=study, title="", layout="side-by-side", judges_per_topic=1, systems=systems
    )
    builders.run_background_work()
    assert all(NEW in text.wording for text in blind_tasks(second)[0].texts.values())


def test_grades_outside_a_round_stay_with_the_ordering_that_was_graded(store, tmp_path):
    grade = corpus.Grade(judge="jo", system="mine", grade="poor")
    outputs = (system("mine", "dcba"), system("other", "abcd"))
    given = topic(system_orderings=outputs, grades=(grade,), orderings=(human("ann", "abcd"),))
    study = store(builders.study(given))
    correct_topic(topic=study.topics.get(), systems=[{"key": "mine", "order": list("abcd")}])
    (now,) = snapshot(study).topics
    assert now.system_orderings[0].order == tuple("abcd")
    assert now.judged_ordering(now.grades[0]).order == tuple("dcba")
    # The annotator never saw that system.
    assert build_report(snapshot(study)).answers_before_correction == 1
    comes_back_whole(study, store, tmp_path)
    assert [grade.text.order for grade in Grade.objects.all()] == [list("dcba")] * 2


def test_learning_and_dashboards_follow(store, researcher):
    study = store(builders.study(topic(orderings=(human("ann", "abcd"), human("bob", "abdc")))))
    builders.run_background_work()
    address = reverse("results-annotators", args=[study.slug])
    stamp = researcher.get(address).context["stamp"]
    correct_topic(topic=study.topics.get(), documents=[{"key": "d1", "published": "2024/3/9"}])
    assert (
        "before a correction: 2 of 2" in researcher.get(address, headers={STAMP_HEADER: stamp}).text
    )
    builders.run_background_work()
    assert MethodOrdering.objects.get(method="chronological").order == list("cdab")


def test_twice_is_once_stale_is_refused_and_undo_is_a_version(store):
    study = store(ordering_study(1))
    row = study.topics.get()
    assert [change.what for change in mend(study, version=1)] == [
        "Article d1, sentence 1",
        "Extract a",
    ]
    assert mend(study, version=1) == []
    with pytest.raises(Stale):
        correct_topic(topic=row, documents=[{"key": "d2", "title": "Late"}], version=1)
    for _ in range(2):
        restore_version(topic=row, number=1, version=2)
    (now,) = whole(study).topics
    assert (now.version, now.documents, now.extracts) == (3, topic().documents, topic().extracts)
    assert OLD in Person(study, "ann").page.text


def test_only_an_article_that_no_answer_rests_on_is_removed(store, tmp_path):
    documents = (EXTRA, replace(EXTRA, id="d4"), *topic().documents)
    study = store(builders.study(topic(documents=documents)))
    row, midway = study.topics.get(), Person(study, "midway")
    Person(study, "ann").submit(confirmed=True, opened=["d4"])
    for key, cause in (("d1", "extracts must stay"), ("d4", "people read it")):
        with pytest.raises(InputError, match=cause):
            correct_topic(topic=row, remove_documents=[key])
    correct_topic(topic=row, remove_documents=["d3"])
    assert midway.submit(confirmed=True, opened=["d3"]).status_code == 204
    assert whole(study).topics[0].orderings[1].opened == ("d3",)
    comes_back_whole(study, store, tmp_path)
    restore_version(topic=row, number=1)
    assert whole(study).topics[0].documents == documents


def test_an_unanswered_topic_loses_an_articles_extracts_and_gets_them_back(store):
    study = store(ordering_study(1))
    correct_topic(topic=study.topics.get(), remove_documents=["d2"])
    assert [extract.id for extract in whole(study).topics[0].extracts] == ["a", "b"]
    restore_version(topic=study.topics.get(), number=1)
    assert sorted(Person(study, "ann").work["order"]) == list("abcd")


def test_picked_sentences_keep_their_numbers(store):
    picked = Selection(annotator="ann", order=(("d1", 3), ("d1", 1)))
    given = topic(extracts=(), selections=(picked,))
    study = store(builders.study(given, settings=Settings(fewest_picks=2, most_picks=2)))
    longer = {"key": "d1", "paragraphs": [["Breaking news."], *MENDED]}
    with pytest.raises(InputError, match="keep its place"):
        correct_topic(topic=study.topics.get(), documents=[longer])
    assert mend(study)
    assert whole(study).topics[0].selections == (replace(picked, text_version=1),)


def test_a_system_goes_and_comes_back_unless_it_was_judged(store):
    ranked = builders.written_topic(
        "t1", rankings=(builders.ranking("jo", "sys-alpha", "sys-beta"),)
    )
    rounds = (Round(id="1", criteria=(replace(builders.PREFERENCE, id="overall"),)),)
    study = store(builders.study(ranked, builders.written_topic("t2"), rounds=rounds))
    with pytest.raises(InputError, match="has been judged"):
        remove_system(study=study, system="sys-alpha")

    def kept():
        return [
            t.text for each in snapshot(study).topics for t in each.texts if "gamma" in t.system
        ]

    for _ in range(2):
        remove_system(study=study, system="sys-gamma")
    assert kept() == []
    restore_system(study=study, system="sys-gamma")
    assert kept() == [builders.WRITTEN["sys-gamma"]] * 2


def update(path, *flags):
    out = io.StringIO()
    call_command("import_study", path, *flags, slug="storms", stdout=out, stderr=io.StringIO())
    return out.getvalue()


@pytest.fixture
def answered(store):
    given = topic(orderings=(human("ann", "abcd"),), system_orderings=(system("mine", "abcd"),))
    return store(builders.study(given))


@pytest.mark.parametrize("mended", [1, 2], ids=["in the article alone", "in the extract too"])
def test_update_shows_and_stores_each_change(answered, tmp_path, mended):
    values = json.loads(corpus.dump_study(whole(answered)).replace(OLD, NEW, mended))
    (given,) = values["topics"]
    given["documents"][1]["published"] = "2024-02-02"
    given["orderings"][1]["order"] = list("dcba")
    given["orderings"].append({"annotator": "bob", "order": list("abdc")})
    (path := tmp_path / "storms.json").write_text(json.dumps(values))
    before = whole(answered)
    with pytest.raises((CommandError, InputError), match="--update"):
        update(path)
    shown = update(path, "--update", "--dry-run")
    for old, new in ((OLD, NEW), ("2024-03-02", "2024-02-02"), ("a, b, c, d", "d, c, b, a")):
        assert f"  - {old}\n  + {new}\n" in shown
    assert whole(answered) == before

    assert "4 corrections, 1 human ordering." in update(path, "--update")
    (now,) = whole(answered).topics
    assert (now.extracts[0].text, now.system_orderings[0].order) == (NEW, tuple("dcba"))
    assert versions(answered) == {"ann": "1", "bob": "2"}
    assert "Nothing to add" in update(path, "--update")
    assert "Nothing to add" in update(path)


def test_update_never_changes_an_answer(answered, tmp_path):
    changed = builders.study(topic(orderings=(human("ann", "dcba"),)))
    (path := tmp_path / "storms.json").write_text(corpus.dump_study(changed))
    with pytest.raises((CommandError, InputError), match=r"rename its author\.$"):
        update(path, "--update")


def test_a_folder_corrects_an_article_and_a_table_a_text(store, tmp_path):
    study = store(builders.study(topic(texts=builders.written_topic().texts)))
    (folder := tmp_path / "all" / "t1").mkdir(parents=True)
    (folder / "d1.txt").write_text(f"News came. {NEW} Waves broke the sea wall. Boats sank.")
    (folder.parent / "texts.csv").write_text("topic,system,text\nt1,sys-beta,Boats sank.\n")
    update(folder.parent, "--update")
    (now,) = whole(study).topics
    assert [(e.sentence, e.text) for e in now.extracts[:1]] == [(2, NEW)]
    assert (now.documents[0].published, now.texts[1].text) == ("2024-03-01", "Boats sank.")


def test_the_import_page_stores_only_the_corrections_that_it_showed(answered, researcher):
    content = corpus.dump_study(whole(answered)).replace(OLD, NEW).encode()
    upload = steps.create_import(study=answered, files=[SourceFile("storms.json", content)])
    address = reverse("import-preview", args=[answered.slug, upload.pk])

    def act(action):
        upload.refresh_from_db()
        researcher.post(address, {"action": action, "version": upload.version})
        builders.run_background_work()
        return researcher.get(address).text

    builders.run_background_work()
    assert "Preview as corrections" in researcher.get(address).text
    assert "<ins>gale</ins>" in act("update")
    correct_topic(topic=answered.topics.get(), documents=[{"key": "d2", "title": "Newer"}])
    assert "changed since the preview" in act("confirm")
    assert "<del>Newer</del>" in act("update")
    act("confirm")
    assert whole(answered).topics[0].extracts[0].text == NEW


def test_a_stale_form_keeps_what_was_typed_and_the_newer_values(answered, researcher):
    row = answered.topics.get()
    address = reverse("topic-correct", args=[answered.slug, row.pk]) + "?article=d1"

    def form(page):
        return {**page.context["typed"], **page.context["seen"]}

    opened = form(researcher.get(address))
    mend(answered)
    typed = opened | {"title": "Typed", "sentences": opened["sentences"].replace("pier", "quay")}
    refused = researcher.post(address, typed)
    assert re.search("has changed since.*<ins>gale</ins>.*Typed.*quay", refused.text, re.DOTALL)
    wrong = researcher.post(address, form(refused) | {"published": "3 Marhc"})
    assert 'value="3 Marhc"' in wrong.text
    assert researcher.post(address, form(refused)).status_code == 302
    document = whole(answered).topics[0].documents[0]
    assert (document.title, *document.sentences[::2]) == ("Typed", NEW, "Boats sank at the quay.")


def test_the_api_corrects_lists_and_restores(answered, owner, client):
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(user=owner, name='t')}"
    study = f"/api/v1/studies/{answered.slug}/"
    base = f"{study}topics/{answered.topics.get().pk}/"

    def post(address, **body):
        return client.post(address, body, content_type="application/json")

    sent = {"documents": [{"key": "d1", "paragraphs": MENDED}], "version": 1}
    assert post(f"{base}corrections/", **sent).json()["version"] == 2
    bad = post(f"{base}corrections/", systems=[{"key": "mine", "order": ["a"]}])
    assert "not a permutation" in bad.json()["detail"]
    (entry,) = client.get(f"{base}corrections/").json()["results"]
    assert (entry["answers"], entry["changes"][1]) == (
        1,
        {"what": "Extract a", "old": OLD, "new": NEW},
    )
    first = client.get(f"{base}versions/1/").json()
    assert first["extracts"][0]["text"] == OLD
    assert first["systems"] == [{"key": "mine", "order": list("abcd")}]
    assert client.get(f"{study}orderings/").json()["results"][0]["text_version"] == 1
    assert post(f"{base}versions/1/restoration/").json()["version"] == 3
    assert post(f"{study}systems/removal/", system="mine").status_code == 204
    assert not whole(answered).topics[0].system_orderings
    assert client.delete(f"{study}systems/removal/?system=mine").status_code == 204
    assert whole(answered).topics[0].system_orderings == (system("mine", "abcd"),)
