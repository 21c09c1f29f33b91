"""A small installation with a row in every table. Its articles are fiction, its answers simulated.

The password and the tokens open nothing but this sample.
"""

import json
from dataclasses import replace
from datetime import UTC, datetime

from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client, override_settings
from django.urls import reverse
from django.utils import timezone

from evaluation.models import Download
from evaluation.results.dashboards import keep_results
from evaluation.results.experiments import start_experiment
from evaluation.results.explanations import request_explanation
from ordering.learning.background import receive_background
from ordering.learning.requests import request_method
from ordinate.accounts import ensure_researcher
from ordinate.agreement.tables import keep_table, results_of
from ordinate.api.tokens import issue_token
from ordinate.backups.tables import kept_tables
from ordinate.imports.steps import create_import
from ordinate.lifecycle.transfer import import_study
from ordinate.models import DroppedTable
from studies.corpus import Extract, model
from studies.corpus.intake.findings import SourceFile
from studies.models import Assignment, Run
from studies.people.access import add_collaborator
from studies.people.admission import admit
from studies.people.exclusion import exclude
from studies.people.links import issue_link, link_path, revoke_links
from studies.people.open_links import save_open_link
from studies.runs.queue import request_run
from tests import builders
from tests.builders import human, system, topic
from tests.participants import Person
from tests.releases.summaries import SUMMARIES_SLUG, fill_summaries

SLUG = "storms"
STUDY_FILES = {SLUG: "study.json", SUMMARIES_SLUG: "summaries.json"}
LARGE_SLUG = "large"
LARGE_SYSTEMS = tuple(f"system-{name}" for name in "uvwxyz")
WAITING_METHOD = "bottom-up"
PASSWORD = "only for this sample"
_FAR_OFF = datetime(2200, 1, 1, tzinfo=UTC)
_RATINGS = "topic,judge,system,grade\n" + "".join(
    f"t{number},{judge},dropped-{name},{grade}\n"
    for number in (1, 2)
    for judge in ("j1", "j2")
    for name, grade in (("a", "perfect"), ("b", "poor"))
)
_OWN = {"notes_of_ours": {"text": 'é 嵐 🌊 "\\\n\u2028', "numbers": [0.1, 1e-07, 2**53 + 1, None]}}
_GIVEN = {"opened": ("d2",), "comment": "Simulated.", "submitted": "2024-03-05T09:30:15+00:00"}


def count_rows():
    return {name: rows._base_manager.count() for name, rows in sorted(kept_tables(apps).items())}


@override_settings(ALLOWED_HOSTS=["testserver"])
def fill():
    """Returns the ways in, which the database holds only as hashes."""
    owner, colleague = (ensure_researcher(name=name)[0] for name in ("owner", "colleague"))
    owner.set_password(PASSWORD)
    owner.save()
    access = {"password": PASSWORD, "token": issue_token(user=owner, name="Sample")}
    access["summaries"] = fill_summaries(owner, **access)
    study = import_study(data=_study(), slug=SLUG, owner=owner)
    add_collaborator(study=study, username=colleague.username, by=owner)
    exclude(participant=study.participants.get(key="p3"), reason="Too fast.", by=owner)
    access |= _work_at_the_desks(study)
    _work_in_the_background(study)
    # So that the tests meet on the first day what they will meet in a year.
    Assignment.objects.exclude(expires=None).update(expires=timezone.now())
    # A session, and a failed attempt.
    for name, password in (("owner", PASSWORD), ("colleague", "wrong")):
        Client().post("/sign-in/", {"username": name, "password": password})
    return access


def _work_at_the_desks(study):
    people = study.participants
    annotator = Person(study, "p4").finish()
    saved = annotator.draft(order=list("dacb"))
    assert saved.headers.get("Ordinate-Saved"), saved.text
    judge = Person(study, "j2", "judge").finish()
    crowd = save_open_link(study=study, role="annotator", completion_url="https://example.org/done")
    admit(link=crowd, identity="simulated-1", recruitment={"STUDY_ID": "s1"}, nonce="")
    revoked = issue_link(participant=people.get(key="p3"), role="annotator")
    revoke_links(participant=people.get(key="p3"), role="annotator")
    people.update(simulated=True)
    return {
        "annotator": annotator.link,
        "draft": list("dacb"),
        "judge": judge.link,
        "revoked": link_path(revoked),
    }


def _work_in_the_background(study):
    articles = "".join(json.dumps({"text": " ".join(a)}) + "\n" for a in builders.ARTICLES.values())
    receive_background(study=study, file=SimpleUploadedFile("news.jsonl", articles.encode()))
    table = "topic,judge,system,grade\nt1,j9,model,poor\n"
    create_import(
        study=study, files=[SourceFile("grades.csv", table.encode("utf-16"))], update=True
    )
    builders.run_background_work()
    start_experiment(study=study, methods=["random", "chronological"], seed=1)
    request_explanation(topic=study.topics.get(key="t1"), method="hedge")
    builders.run_background_work()
    keep_results(study=study, progress=lambda *_: None, round="", with_excluded=False)
    assert set(study.runs.values_list("state", flat=True)) == {Run.State.DONE}
    # Left waiting, for the later release's worker.
    request_run(study=study, kind="learn")


@override_settings(ALLOWED_HOSTS=["testserver"])
def make_busy():
    """After `fill`: adds a study whose results are kept, and leaves every kind of run waiting."""
    owner = ensure_researcher(name="owner")[0]
    client = Client(headers={"Authorization": f"Bearer {issue_token(user=owner, name='Busy')}"})
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    import_study(data=_large_study(), slug=LARGE_SLUG, owner=owner)
    unpicked = builders.study(topic(extracts=()))
    import_study(data=unpicked, slug="unpicked", owner=owner)
    study = owner.studies.get(slug=SLUG)
    confirmed = create_import(study=study, files=[_ordering_by("confirmed")])
    builders.run_background_work()
    results = reverse("results-systems", args=[LARGE_SLUG])
    client.get(results)
    builders.run_background_work()
    assert apps.get_model("evaluation", "KeptResults").objects.filter(study__slug=LARGE_SLUG)

    _keep_briefly(owner, client)
    client.get(results, {"excluded": "yes"})
    client.post(reverse("api:confirmation", args=[SLUG, confirmed.pk]), {}, "application/json")
    create_import(study=study, files=[_ordering_by("previewed")])
    round_ = {"title": "Second round", "systems": ["method:chronological", "method:random"]}
    client.post(reverse("api:rounds", args=[SLUG]), round_, "application/json")
    client.post(reverse("topics-suggest", args=["unpicked"]), {"count": 3})
    article = json.dumps({"text": " ".join(builders.ARTICLES["d1"])})
    receive_background(study=study, file=SimpleUploadedFile("later.jsonl", article.encode()))
    start_experiment(study=study, methods=["position"], seed=2)
    request_explanation(topic=study.topics.get(key="t2"), method="hedge")
    request_run(study=study, kind="learn")
    request_method(study=study, method=WAITING_METHOD)
    waiting = set(Run.objects.filter(state=Run.State.QUEUED).values_list("kind", flat=True))
    assert waiting == set(settings.RUN_KINDS), waiting


def _keep_briefly(owner, client):
    """A dropped table, a built file and a waiting one. They are dated so that they never expire."""
    results_of(keep_table(owner=owner, file=SourceFile("ratings.csv", _RATINGS.encode())))
    address = f"/studies/{LARGE_SLUG}/export/study.json?progress=yes"
    client.get(address)
    builders.run_background_work()
    client.get(f"{address}&identities=yes")
    assert (Download.objects.count(), Download.objects.filter(built=None).count()) == (2, 1)
    Download.objects.update(expires=_FAR_OFF)
    DroppedTable.objects.update(used=_FAR_OFF)


def _ordering_by(annotator):
    rows = "".join(f"t3,{annotator},{key},{n}\n" for n, key in enumerate("abcd", start=1))
    return SourceFile(f"{annotator}.csv", f"topic,annotator,extract,position\n{rows}".encode())


def _large_study():
    """Over 1,000 answers, from where on a study's results are kept."""
    levels = ("perfect", "acceptable", "poor", "unacceptable")
    orders = ("abcd", "abdc", "bacd", "badc", "cdab", "dcba")
    texts = tuple(system(*each, round="1") for each in zip(LARGE_SYSTEMS, orders, strict=True))
    topics = (
        topic(
            f"t{number}",
            orderings=(human("p1", "abcd"), human("p2", orders[number % 3])),
            system_orderings=texts,
            grades=tuple(
                model.Grade(
                    judge=f"j{judge}",
                    system=name,
                    round="1",
                    grade=levels[(rank + (judge + number) % 3) // 2],
                )
                for judge in range(14)
                for rank, name in enumerate(LARGE_SYSTEMS)
            ),
        )
        for number in range(12)
    )
    return builders.study(*topics, fiction=True, rounds=(model.Round(id="1"),))


def _study():
    move = model.Move(extracts=("a",), to=1, how="drag", seconds=1.25)
    first = human("p1", "abcd", start=tuple("bacd"), moves=(move,), seconds=41.5, **_GIVEN)
    grade = model.Grade(judge="j1", system="model", round="1", grade="poor", position=1, **_GIVEN)
    texts = (
        system("model", "badc"),
        system("model", "badc", round="1"),
        system("human", "abcd", round="1", author="p1"),
    )
    answered = topic(
        "t1",
        group="harbour",
        extra=_OWN,
        orderings=(
            replace(first, earlier=(human("p1", "bacd", seconds=0.1),), extra=_OWN),
            human("p2", "acbd"),
            human("p3", "dcba"),
        ),
        repeated_orderings=(human("p1", "abdc"),),
        system_orderings=texts,
        grades=(
            replace(grade, breaks=("d",), earlier=(replace(grade, grade="acceptable"),)),
            replace(grade, system="human", grade="perfect", position=2),
        ),
        repeated_grades=(grade,),
        notes=(model.Note(participant="p2", role="annotator", kind="flag", text="Simulated."),),
    )
    plain = topic(
        "t2", orderings=(human("p1", "abcd"), human("p2", "bacd")), system_orderings=texts
    )
    sourceless = Extract(id="d", text="港の店は営業を再開した。")
    return builders.study(
        answered,
        plain,
        topic("t3", extracts=(*plain.extracts[:3], sourceless)),
        topic("t4", purpose="check", reference=tuple("abcd")),
        fiction=True,
        extra=_OWN,
        settings=model.Settings(
            annotators_per_topic=5,
            topics_per_person=9,
            repeats=1,
            ordering_instructions="Put the sentences in order.",
            grade_definitions={"poor": "Hard to follow."},
        ),
        participants=(model.Participant(id="p1", simulated=True, identity="Simulated one"),),
        rounds=(model.Round(id="1", title="First round", open=True),),
    )
