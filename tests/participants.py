"""A participant who talks to a desk as its page does, without a browser."""

import json
import re

from django.test import Client

from studies.corpus.model import Round, Settings
from studies.models import Assignment
from studies.people.links import issue_link, link_path
from tests import builders
from tests.builders import system, topic

ORDERS = {"sys-alpha": "abcd", "sys-beta": "badc", "sys-gamma": "dcba"}


def ordering_study(topics=2, **settings):
    keys = (f"t{number + 1}" for number in range(topics))
    return builders.study(*map(topic, keys), settings=Settings(**settings))


def judging_study(topics=2, orders=ORDERS, **round_fields):
    texts = tuple(system(name, order, round="1") for name, order in orders.items())
    return builders.study(
        *(topic(f"t{number + 1}", system_orderings=texts) for number in range(topics)),
        rounds=(Round(id="1", open=True, **round_fields),),
    )


class Person:
    """Enters by a personal link. `state` is what the page knows of its topic, or None."""

    def __init__(self, study, key, role="annotator", **client_options):
        self.participant, _ = study.participants.get_or_create(key=key)
        self.role = role
        self.client = Client(**client_options)
        self.link = link_path(issue_link(participant=self.participant, role=role))
        self.home = self.client.get(self.link).url.partition("?")[0]
        self.stamp = 1000
        self.open()

    def open(self, url=None):
        self.page = self.client.get(url or self.home)
        found = re.search(r'<script id="state"[^>]*>(.*?)</script>', self.page.text, re.DOTALL)
        self.state = found and json.loads(found[1])
        return self

    @property
    def url(self):
        return self.state["url"]

    @property
    def work(self):
        return self.state["work"]

    @property
    def assignment(self):
        return Assignment.objects.get(pk=self.url.split("/")[-2])

    @property
    def topic(self):
        return self.state and self.assignment.task.topic.key

    def draft(self, **changes):
        return self._send(f"{self.url}draft/", **changes)

    def submit(self, **changes):
        return self._send(self.url, **changes)

    def finish(self):
        """Give some answer, and go on to the next topic."""
        if self.role == "judge":
            response = self.submit(grades=["poor"] * len(self.work["grades"]))
        else:
            response = self.submit(confirmed=True)
        assert response.status_code == 204, response.text
        return self.open()

    def note(self, kind, reason="unrelated", text=""):
        return self.client.post(f"{self.url}note/", {"kind": kind, "reason": reason, "text": text})

    def post(self, action="", **fields):
        """As today's page does. The other methods send forms, as that of release 1.0.0 did."""
        return self.client.post(self.url + action, fields, content_type="application/json")

    def advance(self, **changes):
        """Submit from the desk, and give the reply."""
        self.stamp += 1
        sent = {"work": self.work | changes, "stamp": self.stamp, "frame": self.state["frame"]}
        return self.post(**sent).json()

    @property
    def articles(self):
        return self.client.get(self.state["articles"])

    def _send(self, url, stamp=None, headers=None, **changes):
        self.stamp += 1
        sent = {"work": json.dumps(self.work | changes), "stamp": stamp or self.stamp}
        return self.client.post(url, sent, headers=headers)
