"""The sample's second study, with all that release 1.0.0 could not store."""

from dataclasses import replace

from django.test import Client

from evaluation.judging.rounds import delete_round
from ordering.learning.requests import request_method
from ordinate.accounts import ensure_researcher
from ordinate.lifecycle.corrections import correct_topic
from ordinate.lifecycle.deletion import delete_study
from ordinate.lifecycle.erasure import erase_identity
from ordinate.lifecycle.systems import remove_system
from ordinate.lifecycle.topics import set_extracts
from ordinate.lifecycle.transfer import import_study
from ordinate.lifecycle.withdrawal import withdraw_person
from ordinate.lifecycle.withdrawn_topics import restore_topic, withdraw_topic
from studies.configuration import configure
from studies.corpus import model
from studies.models import Assignment
from studies.people.access import READER, add_collaborator
from studies.people.admission import admit
from studies.people.consent import agree, decline, digest_of
from studies.work.reservations import release
from tests import builders, questions
from tests.builders import human, ranking, system, topic, written_topic
from tests.participants import Person
from tests.picked import bare_topic, selection

SUMMARIES_SLUG = "summaries"
READER_NAME = "reader"
REQUESTED_METHOD = "precedence"
WITHDRAWN_NAME, ERASED_NAME = "Simulated leaver", "Simulated stayer"
FORMER_SPLIT = (
    ("A storm hit", "the harbour.", "Waves broke the sea wall."),
    ("Boats sank at the pier.",),
)
_TIME = "2025-03-01T09:30:00+00:00"
_OWN = {"extra": {"ours": ["é 嵐", 0.1]}}
_GIVEN = {"seconds": 20.5, "comment": "Simulated.", "submitted": _TIME, **_OWN}
# For each of three texts a level, a slider's number and a rank; then for each pair.
_REPLIES = ["3", "1", "2", "0", "62.5", "100", "2", "1", "2", "a", "tie", "b"]


def fill_summaries(owner, token, password):
    """Returns the ways in, and what the desks behind them hold."""
    study = import_study(data=_study(), slug=SUMMARIES_SLUG, owner=owner, request="0" * 64)
    reader = ensure_researcher(name=READER_NAME)[0]
    reader.set_password(password)
    reader.save()
    add_collaborator(study=study, username=READER_NAME, by=owner, role=READER)
    access = _people_leave(study)
    access["drafts"] = _work_at_the_desks(study)
    for link in study.open_links.all():
        admit(link=link, identity="simulated-2", recruitment={"STUDY_ID": "s2"}, nonce="")
    _judge_as_a_model(study, token)
    _correct(study)
    configure(study=study, require_sources=True)
    study.participants.update(simulated=True)
    request_method(study=study, method=REQUESTED_METHOD)
    builders.run_background_work()
    return access


def _enter(study, key, role="annotator", **answers):
    """Through the consent form and the questionnaire."""
    person = Person(study, key, role)
    reply = {"consent": "yes", "version": digest_of(study.consent)}
    page = person.client.post(f"{person.home}welcome/", reply, follow=True)
    questions.fill(person.client, page, **questions.FITTING | answers)
    return person.open()


def _people_leave(study):
    people = study.participants
    agree(participant=people.get(key="p1"))
    configure(study=study, consent="May we keep your answers, and publish them?")
    study.refresh_from_db()
    decline(participant=people.get(key="p1"), text=study.consent)
    _enter(study, "minor", age="12")
    assert people.get(key="minor").screened_out
    erase_identity(participant=people.get(key="p2"), new_pseudonym=False)
    leaver = Person(study, "A9")
    withdraw_person(participant=leaver.participant)
    deleted = import_study(data=builders.study(), slug="deleted", owner=study.owner)
    stranded = Person(deleted, "A1")
    delete_study(study=deleted, confirmation=deleted.slug, by=study.owner)
    return {"withdrawn": leaver.link, "deleted": stranded.link}


def _answer_late(study):
    late = _enter(study, "late")
    release(study_id=study.pk, turns=Assignment.objects.filter(participant=late.participant))
    set_extracts(topic=study.topics.get(key=late.topic), sentences=[("d1", 1), ("d2", 2)])
    assert late.submit(order=list("cadb"), seconds=40).status_code == 422
    assert late.participant.void_turns.get().submitted


def _work_at_the_desks(study):
    """Each person has one least covered topic, so that chance decides nothing."""
    edited = study.topics.get(key="edited")
    withdraw_topic(topic=edited, reason="Not yet.")
    picker = _enter(study, "picker")
    assert picker.submit(order=["d2:1", "d1:1"]).status_code == 204
    picker.open()
    restore_topic(topic=edited)
    _answer_late(study)
    mover = _enter(study, "mover")
    first, last = mover.work["order"]
    move = {"extracts": [last], "to": 1, "how": "drag", "seconds": 1.5}
    judge = _enter(study, "j2", "judge")
    assert judge.submit(grades=_REPLIES).status_code == 204
    drafts = {
        mover: {"order": [last, first], "moves": [move]},
        picker: {"order": ["d1:3", "d2:2"], "comment": "Simulated."},
        judge.open(): {"grades": [*_REPLIES[:10], None, None]},
    }
    for person, work in drafts.items():
        saved = person.draft(**work)
        assert saved.headers.get("Ordinate-Saved"), saved.text
    return {person.link: work for person, work in drafts.items()}


def _judge_as_a_model(study, token):
    client = Client(headers={"Authorization": f"Bearer {token}"})
    address = f"/api/v1/studies/{study.slug}/rounds/{study.rounds.get(key='1').pk}"
    task = client.get(f"{address}/tasks/?model=bot").json()["results"][0]
    answers = []
    for question in task["questions"]:
        first, *rest = labels = question["texts"]
        reply = {"order": [[each] for each in labels]} if rest else {"text": first, "grade": 2}
        answers.append({"task": task["key"], "criterion": question["criterion"], **reply})
    sent = client.post(
        f"{address}/answers/", {"model": "bot", "answers": answers}, "application/json"
    )
    assert sent.status_code == 200, sent.text


def _correct(study):
    topics = study.topics
    delete_round(round_=study.rounds.get(key="3"))
    dated = {"key": "d1", "published": "2024-02-01"}
    anchor = {"key": "anchor", "order": list("dcab")}
    correct_topic(topic=topics.get(key="corrected"), documents=[dated], systems=[anchor])
    remove_system(study=study, system="dropped")


def _study():
    frozen = (system("anchor", "abdc", round="2", author="p1"), system("model", "badc", round="2"))
    coherence = model.Grade(
        judge="j1", system="anchor", round="2", criterion="coherence", grade="3", **_GIVEN
    )
    corrected = topic(
        "corrected",
        orderings=(human("p1", "abdc"), human("p2", "abcd"), human("p3", "bacd")),
        system_orderings=(system("anchor", "abdc", author="p1"), *frozen),
        texts=(model.SystemText(system="dropped", text="It rained."),),
        grades=(coherence,),
    )
    picks = selection("p1", "11 21", **_GIVEN, opened=("d1",), earlier=(selection("p1", "21 11"),))
    replaced = model.SystemText(system="sys-alpha", text="Rain.")
    picked = bare_topic(
        "picked",
        picks,
        selection("p2", "11 12 23"),
        repeated_selections=(selection("p1", "11 22"),),
        texts=(model.SystemText(system="sys-alpha", text="嵐で港が壊れた。\n\nRain.", **_OWN),),
        corrections=(model.Correction(version=1, made=_TIME, texts=(replaced,), **_OWN),),
    )
    alpha, beta, gamma = builders.WRITTEN
    ranked = ranking("j1", alpha, (beta, gamma), shown=((gamma,), (alpha,), (beta,)), **_GIVEN)
    judged = written_topic(
        "judged",
        documents=(),
        round="1",
        rankings=(
            replace(ranked, earlier=(ranking("j1", gamma, beta, alpha),)),
            ranking("j1", beta, alpha, criterion="preference"),
        ),
        repeated_rankings=(ranking("j1", alpha, beta, gamma),),
    )
    first, second = topic().documents
    resplit = replace(first, former_split=FORMER_SPLIT, **_OWN)
    asked = (builders.COHERENCE, builders.FLUENCY, builders.OVERALL, builders.PREFERENCE)
    unusual = (
        replace(builders.COHERENCE, inferred=True, **_OWN),
        replace(builders.FLUENCY, range=(-1.0, 1.0)),
        replace(builders.PREFERENCE, ties=False, pairs=1),
    )
    return builders.study(
        topic("edited"),
        corrected,
        picked,
        bare_topic("picking", selection("p3", "12 22"), documents=(resplit, second)),
        topic("withdrawn", orderings=(human("p2", "abcd"),), withdrawn="Mixed up."),
        judged,
        written_topic("unjudged", documents=(), round="1"),
        title="Summaries",
        fiction=True,
        settings=_settings(),
        participants=_participants(),
        rounds=(
            model.Round(id="1", open=True, criteria=asked),
            model.Round(id="2", layout="one-at-a-time", sources=False, criteria=unusual, **_OWN),
            model.Round(id="3"),
        ),
    )


def _settings():
    exits = ("completion_url", "no_consent_url", "full_url", "screened_out_url")
    crowd = {"id_parameter": "PID"} | {name: f"https://example.org/{name}" for name in exits}
    return model.Settings(
        fewest_picks=2,
        most_picks=3,
        consent="May we keep your answers?",
        introduction="Welcome.",
        judging_instructions="Read each text twice.",
        **_OWN,
        questionnaire=questions.QUESTIONS,
        open_links=(
            model.OpenLink(role="annotator", most_people=50, **crowd),
            model.OpenLink(role="judge", **crowd),
        ),
    )


def _participants():
    late = model.LateAnswer(
        role="judge", topic="gone", round="0", submitted=_TIME, work={"grades": ["3", "1"]}
    )
    reinstated = (
        model.Exclusion(time=_TIME, excluded=True, reason="Too fast."),
        model.Exclusion(time="2025-03-02T09:30:00+00:00"),
    )
    return (
        model.Participant(id="p2", identity=ERASED_NAME),
        model.Participant(id="A9", identity=WITHDRAWN_NAME, open_link="annotator"),
        model.Participant(id="j1", late_answers=(late,), exclusions=reinstated, **_OWN),
        model.Participant(id="bot", kind="model"),
    )
