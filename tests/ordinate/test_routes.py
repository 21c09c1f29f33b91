"""Who may use each route. A new route needs one line in `WHO_MAY`."""

import html
import io
import re
import zipfile
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urljoin, urlsplit

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse

from evaluation.reports import FORMATS
from evaluation.reports.formats.raw_answers import ANSWER_TABLES
from evaluation.results.built_files import request_download
from evaluation.results.downloads import report_recipe
from evaluation.results.experiments import start_experiment
from evaluation.results.snapshots import Choice
from ordinate.accounts import invitation_path, sign_in_path
from ordinate.agreement.tables import keep_table
from ordinate.api.tokens import issue_token
from ordinate.imports.steps import create_import
from ordinate.lifecycle.transfer import import_study
from studies.corpus.intake.findings import SourceFile
from studies.desk.entry import COOKIE
from studies.people.access import READABLE
from studies.people.links import issue_link
from studies.people.open_links import save_open_link
from tests import builders
from tests.monitored import monitored
from tests.participants import Person
from tests.queries import statements

pytestmark = pytest.mark.same_on_both

OWNER = {"owner"}
TEAM = OWNER | {"co-researcher"}
SHARERS = TEAM | {"reader"}
RESEARCHERS = SHARERS | {"other researcher"}
ANNOTATOR = {"annotator"}
JUDGE = {"judge"}
ANYONE = RESEARCHERS | ANNOTATOR | JUDGE | {"other annotator", "stranger"}
NOBODY = set()
ORDERS = b"topic,annotator,order\nt,p,a b c\nt,q,c b a\n"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def may(people, **exceptions):
    """`exceptions` gives other people for a method, or the row that fills a part of the address."""
    return SimpleNamespace(people=people, exceptions=exceptions)


def readable(**exceptions):
    """The team's route, which a reader may GET."""
    return may(TEAM, GET=SHARERS, **exceptions)


WHO_MAY = {
    "bundle": may(ANYONE, name="bundle"),
    "health": may(ANYONE),
    "sign-in": may(ANYONE),
    "sign-out": may(ANYONE),
    # Whoever holds the secret in the address.
    "enter": may(ANYONE, token="sign_in_token"),
    "invitation": may(ANYONE, token="invitation_token"),
    "join": may(ANYONE, token="link_token"),
    "open-link": may(ANYONE),
    # Researchers' pages
    "study-list": may(RESEARCHERS),
    "study-new": may(RESEARCHERS),
    "table-drop": may(RESEARCHERS),
    "table-columns": may(OWNER, pk="reading"),
    "table-results": may(OWNER, pk="reading"),
    "table-report": may(OWNER, pk="reading", name="format"),
    "table-chart": may(OWNER, pk="reading", name="chart", kind="picture"),
    # Deletes only one's own, and otherwise does nothing.
    "table-delete": may(RESEARCHERS, pk="reading"),
    "account": may(RESEARCHERS),
    "token-new": may(RESEARCHERS),
    "token-revoke": may(OWNER, pk="api_token"),
    "study": readable(),
    "study-status": may(TEAM),
    "study-settings": readable(),
    "study-copy": may(TEAM),
    "study-delete": may(OWNER),
    "sharing": readable(POST=OWNER),
    "import": may(TEAM),
    "import-preview": may(TEAM, number="upload"),
    "import-template": may(TEAM),
    "topics": readable(),
    "topics-suggest": may(TEAM),
    "topic": readable(pk="topic"),
    "picks": may(TEAM),
    "topic-picks": readable(pk="topic"),
    "topic-purpose": may(TEAM, pk="topic"),
    "topic-withdrawal": may(TEAM, pk="topic"),
    "topic-replace": may(TEAM, pk="topic"),
    "release": may(TEAM, pk="ordering_turn"),
    "topic-delete": may(TEAM, pk="topic"),
    "topic-correct": may(TEAM, pk="topic"),
    "topic-versions": readable(pk="topic"),
    "topic-version": readable(pk="topic"),
    "imported-systems": readable(),
    "sentence": may(TEAM, pk="topic"),
    "trial": may(TEAM, name="desk"),
    "trial-task": may(TEAM, name="desk"),
    "trial-save": may(TEAM, name="desk"),
    "people": readable(),
    "person": may(TEAM, pk="annotator"),
    "person-exclusion": may(TEAM, pk="annotator"),
    "person-erasure": may(TEAM, pk="annotator"),
    "person-withdrawal": may(TEAM, pk="annotator"),
    "person-screening": may(TEAM, pk="annotator"),
    "questionnaire": readable(),
    "pay": may(TEAM),
    "pay-file": may(TEAM),
    "recruiting": may(TEAM),
    "coverage": readable(),
    "quality": readable(),
    "learning": readable(),
    "learning-retry": may(TEAM),
    "learning-corpus": readable(),
    "learning-corpus-cancel": may(TEAM),
    "learning-corpus-remove": may(TEAM),
    "experiments": readable(),
    "experiment": readable(pk="experiment"),
    "experiment-cancel": may(TEAM, pk="experiment"),
    "experiment-download": readable(pk="experiment"),
    "experiment-file": readable(pk="experiment", name="format"),
    "requested-method": may(TEAM),
    "why-topics": readable(),
    "why": readable(pk="judged_topic"),
    "rounds": readable(),
    "new-round": may(TEAM),
    "round": readable(pk="round"),
    "round-criteria": may(TEAM, pk="round"),
    "frozen-texts": readable(pk="round", topic_pk="judged_topic"),
    "results-annotators": readable(),
    "results-topic": readable(pk="topic"),
    "planning": readable(),
    "results-judges": readable(),
    "results-texts": readable(),
    "results-topic-texts": readable(pk="judged_topic"),
    "results-systems": readable(),
    "export": readable(),
    "export-study": readable(),
    "export-report": readable(name="format"),
    "export-answers": readable(),
    "download": readable(key="download"),
    "download-file": readable(key="download"),
    "download-cancel": may(TEAM, key="download"),
    "chart": readable(name="chart", kind="picture"),
    # Desks
    "annotator:desk": may(ANNOTATOR, person="annotator"),
    "annotator:welcome": may(ANNOTATOR, person="annotator"),
    "annotator:questionnaire": may(ANNOTATOR, person="annotator"),
    "annotator:answers": may(ANNOTATOR, person="annotator"),
    "annotator:task": may(ANNOTATOR, person="annotator", number="ordering_turn"),
    "annotator:draft": may(ANNOTATOR, person="annotator", number="ordering_turn"),
    "annotator:note": may(ANNOTATOR, person="annotator", number="ordering_turn"),
    "annotator:articles": may(ANNOTATOR, person="annotator", number="ordering_turn"),
    "judge:desk": may(JUDGE, person="judge"),
    "judge:welcome": may(JUDGE, person="judge"),
    "judge:questionnaire": may(JUDGE, person="judge"),
    "judge:answers": may(JUDGE, person="judge"),
    "judge:task": may(JUDGE, person="judge", number="judging_turn"),
    "judge:draft": may(JUDGE, person="judge", number="judging_turn"),
    "judge:note": may(JUDGE, person="judge", number="judging_turn"),
    "judge:articles": may(JUDGE, person="judge", number="judging_turn"),
    "annotator-withdrawal": may(ANNOTATOR, person="annotator"),
    "judge-withdrawal": may(JUDGE, person="judge"),
    # API
    "api:schema": may(ANYONE),
    "api:docs": may(ANYONE),
    "api:unknown": may(NOBODY),
    "api:studies": may(RESEARCHERS),
    "api:study": readable(DELETE=OWNER),
    "api:file": readable(),
    "api:collaborators": readable(POST=OWNER),
    "api:copies": may(TEAM),
    "api:collaborator": may(OWNER, id="collaborator"),
    "api:imports": may(TEAM),
    "api:import": may(TEAM, id="upload"),
    "api:confirmation": may(TEAM, id="upload"),
    "api:topics": readable(),
    "api:topic": readable(id="topic"),
    "api:extracts": may(TEAM, id="topic"),
    "api:picks": readable(id="topic"),
    "api:most-picked": may(TEAM),
    "api:topic-withdrawal": may(TEAM, id="topic"),
    "api:replacement": may(TEAM, id="topic"),
    "api:reservations": readable(),
    "api:reservation": may(TEAM, id="ordering_turn"),
    "api:late-answers": readable(),
    "api:suggestion": may(TEAM, id="topic"),
    "api:sentences": may(TEAM, id="topic"),
    "api:corrections": readable(id="topic"),
    "api:version": readable(id="topic"),
    "api:restoration": may(TEAM, id="topic"),
    "api:system-removal": may(TEAM),
    "api:participants": readable(),
    "api:participant": may(TEAM, id="annotator"),
    "api:link": may(TEAM, id="annotator"),
    "api:exclusion": may(TEAM, id="annotator"),
    "api:identity": may(TEAM, id="annotator"),
    "api:withdrawal": may(TEAM, id="annotator"),
    "api:screening": may(TEAM, id="annotator"),
    "api:questionnaire": readable(),
    "api:questionnaires": readable(),
    "api:pay": may(TEAM),
    "api:open-links": may(TEAM),
    "api:open-link": may(TEAM),
    "api:system-orderings": readable(),
    "api:system-texts": readable(),
    "api:systems": readable(),
    "api:rounds": readable(),
    "api:round": readable(id="round"),
    "api:retry": may(TEAM, id="round"),
    "api:model-tasks": may(TEAM, id="round"),
    "api:model-answers": may(TEAM, id="round"),
    "api:runs": readable(),
    "api:run": readable(id="run"),
    "api:experiments": readable(),
    "api:experiment": readable(id="experiment"),
    "api:experiment-file": readable(id="experiment"),
    "api:methods": readable(),
    "api:requested-methods": readable(),
    "api:cancellation": may(TEAM, id="experiment"),
    "api:orderings": readable(),
    "api:selections": readable(),
    "api:grades": readable(),
    "api:rankings": readable(),
    "api:notes": readable(),
    "api:answer-table": readable(),
    "api:quality": readable(),
    "api:report": readable(),
    "api:agreement": may(RESEARCHERS),
}
# Enough for many of the writes to succeed, were they let through.
FORM = {
    "username": "other researcher",
    "confirmation": "storms",
    "status": "paused",
    "name": "A token",
    "reason": "Careless",
    "role": "judge",
    "number": 1,
}


def all_routes(patterns=None, namespace="", parts=()):
    """Each route's name, and the names of the parts of its address."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        inner = (*parts, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            prefix = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from all_routes(each.url_patterns, prefix, inner)
        else:
            yield f"{namespace}{each.name or each.pattern}", inner


@pytest.fixture
def world(owner, store, django_user_model):
    """The rows that fill addresses, and a client for each kind of person."""
    data = monitored()
    study = store(replace(data, topics=(*data.topics, builders.topic("free"))))
    mate, other = map(django_user_model.objects.create_user, ["co-researcher", "other researcher"])
    reader, newcomer = map(django_user_model.objects.create_user, ["reader", "newcomer"])
    study.collaborators.add(mate)
    study.readers.add(reader)
    experiment = start_experiment(study=study, methods=["chronological"], seed=0, nonce="walk")
    download = request_download(study=study, recipe=report_recipe(study, "json", Choice()))
    builders.run_background_work()
    import_study(data=builders.study(), slug="elsewhere", owner=other)

    clients = {"stranger": Client()}
    for user in (owner, mate, reader, other):
        token = issue_token(user=user, name="walk")
        clients[user.username] = Client(headers={"Authorization": f"Bearer {token}"})
        clients[user.username].force_login(user, "django.contrib.auth.backends.ModelBackend")
    people = {person.key: person for person in study.participants.all()}
    for who, key in {"annotator": "ann", "other annotator": "bob", "judge": "jo"}.items():
        token = issue_link(participant=people[key], role=who.split()[-1])
        clients[who] = Client(headers={"Authorization": f"Bearer {token}"})
        clients[who].cookies[COOKIE] = token

    topic = study.topics.get(key="free")
    rows = {
        "annotator": people["ann"],
        "judge": people["jo"],
        "ordering_turn": people["ann"].assignments.earliest("id"),
        "judging_turn": people["jo"].assignments.earliest("id"),
        "topic": topic,
        "judged_topic": study.topics.get(key="t1"),
        "document": topic.documents.first(),
        "round": study.rounds.get(),
        "run": study.runs.first(),
        "experiment": experiment,
        "download": download,
        "upload": create_import(study=study, files=[SourceFile("t/a.txt", b"Rain fell.")]),
        "reading": keep_table(owner=owner, file=SourceFile("a.csv", ORDERS)),
        "collaborator": mate,
        "api_token": owner.api_tokens.get(),
    }
    values = {name: row.pk for name, row in rows.items()} | {
        "slug": study.slug,
        "code": save_open_link(study=study, role="annotator").code,
        "sign_in_token": sign_in_path(other).split("/")[-2],
        "invitation_token": invitation_path(newcomer, by=owner).split("/")[-2],
        "link_token": issue_link(participant=people["cat"], role="annotator"),
        "bundle": "research.css",
        "digest": "any",
        "desk": "order",
        "action": "draft",
        "number": 1,
        "role": "annotator",
        "format": "json",
        "chart": "tau-matrix",
        "picture": "svg",
        "table": "orderings",
        "kind": "csv",
        "when": "before",
        "rest": "nothing/",
    }
    return SimpleNamespace(study=study, clients=clients, rows=rows, values=values)


@contextmanager
def undone():
    """Takes back what was written. The list that it yields then holds those statements."""
    writes = []
    with transaction.atomic(), statements() as seen:
        yield writes
        writes += [
            sql for sql in seen if not re.match(r"\W*(SELECT|SAVEPOINT|RELEASE|ROLLBACK)", sql)
        ]
        transaction.set_rollback(True)


def visit(world, who, method, name, parts, **values):
    """The outcome, and whether anything was written."""
    client, exceptions = world.clients[who], WHO_MAY[name].exceptions
    filled = {part: world.values[exceptions.get(part, part)] for part in parts} | values
    address, cookies = reverse(name, kwargs=filled), deepcopy(client.cookies)
    with undone() as writes:
        if name.startswith("api:") and method != "GET":
            body = {"username": FORM["username"]} if name == "api:collaborators" else {}
            send = getattr(client, method.lower())
            response = send(f"{address}?confirm=storms", body, content_type="application/json")
        elif method == "POST":
            response = client.post(address, FORM)
        else:
            response = client.generic(method, address)
    client.cookies = cookies
    to_sign_in = response.get("Location", "").startswith(f"{reverse('sign-in')}?next=")
    if to_sign_in or response.status_code in (401, 403, 404):
        return "refused", bool(writes)
    if response.status_code >= 500:
        return "crashed", bool(writes)
    return "no such method" if response.status_code == 405 else "let in", bool(writes)


def test_the_table_has_every_route_once():
    assert sorted(name for name, _ in all_routes()) == sorted(WHO_MAY)


@pytest.mark.parametrize("who", sorted(ANYONE))
def test_each_route_admits_only_those_who_may(world, who):
    wrong, wrote_something = [], False
    for name, parts in all_routes():
        rule, outcomes = WHO_MAY[name], set()
        for method in METHODS:
            outcome, wrote = visit(world, who, method, name, parts)
            expected = "let in" if who in rule.exceptions.get(method, rule.people) else "refused"
            if outcome not in (expected, "no such method") or (wrote and outcome != "let in"):
                wrong.append((name, method, outcome, wrote))
            outcomes.add(outcome)
            wrote_something |= wrote
        if who in rule.people | rule.exceptions.get("GET", NOBODY) and "let in" not in outcomes:
            wrong.append((name, "no method works"))
    assert not wrong
    # Writes are seen where they happen.
    assert wrote_something or who not in TEAM


def test_a_study_of_ones_own_opens_no_row_of_another(world):
    routes = [
        (name, parts)
        for name, parts in all_routes()
        if "slug" in parts and any(WHO_MAY[name].exceptions.get(p, p) in world.rows for p in parts)
    ]
    results = {
        (name, method): visit(world, "other researcher", method, name, parts, slug="elsewhere")
        for name, parts in routes
        for method in METHODS
    }
    assert set(results.values()) == {("refused", False), ("no such method", False)}, results


def address_of(world, name, parts, **values):
    exceptions = WHO_MAY[name].exceptions
    filled = {part: values.get(part) or world.values[exceptions.get(part, part)] for part in parts}
    return reverse(name, kwargs=filled)


def all_text(response):
    if not response.content.startswith(b"PK"):
        return response.content.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        members = (SimpleNamespace(content=archive.read(name)) for name in archive.namelist())
        return " ".join(map(all_text, members))


def test_a_reader_learns_no_identity_and_no_secret(world):
    assert set(WHO_MAY) >= READABLE
    people, link = world.study.participants, world.study.open_links.get()
    people.update(
        identity="private-name",
        recruitment={"SESSION_ID": "private-session"},
        extra={"email": "private-mail"},
    )
    world.study.open_links.update(
        screened_out_url="https://crowd.example/?cc=private-out",
        completion_url="https://crowd.example/?cc=private-code",
    )
    reader, routes = world.clients["reader"], dict(all_routes())
    addresses = {address_of(world, name, routes[name]) for name in READABLE}
    addresses |= {reverse("export-report", args=["storms", name]) for name in FORMATS}
    addresses |= {reverse("export-answers", args=["storms", name]) for name in ANSWER_TABLES}
    leaks, secrets = [], f"private-[a-z]+|{link.code}|/join/"
    for address in addresses:
        response = reader.get(address)
        assert response.status_code == 200, address
        leaks += [(address, each) for each in re.findall(secrets, all_text(response))]
        for query in ("identities=yes", "identities=True", "identities=no&identities=1"):
            assert reader.get(f"{address}?{query}").status_code == 403, address
    assert not leaks
    whole = world.clients["owner"].get("/studies/storms/export/study.json?identities=yes")
    assert "private-name" in all_text(whole)


@pytest.mark.parametrize("slug", ["storms", "empty"])
def test_a_reader_is_offered_nothing_that_would_be_refused(world, store, slug):
    store(replace(builders.study(), topics=()), "empty")
    at_work = Person(world.study, "at work")
    assert at_work.state
    for study in type(world.study).objects.all():
        study.readers.set(world.study.readers.all())
    waiting, seen, wrong = [f"/studies/{slug}/"], set(), []
    while waiting:
        address = waiting.pop()
        page = world.clients["reader"].get(address).text
        for form in re.findall(r'<form[^>]*method="post".*?</form>', page, re.DOTALL):
            if re.search("<button(?! hidden)", form) and " hidden>" not in form:
                wrong.append((address, form[:80]))
        for link in re.findall(r'<a [^>]*href="([^"#]+)', page):
            target = urljoin(address, html.unescape(link))
            path = urlsplit(target).path
            if not path.startswith(f"/studies/{slug}/"):
                continue
            if resolve(path).view_name not in READABLE or "identities" in target:
                wrong.append((address, target))
            elif path.endswith("/") and path not in seen:
                seen.add(path)
                waiting.append(target)
    assert not wrong
    assert len(seen) > 10
