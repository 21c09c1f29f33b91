"""Sets up and inspects a running server's database. These run in a process of their own."""

from django.urls import reverse

from evaluation.records import snapshot
from ordinate.accounts import first_researcher, sign_in_path
from ordinate.lifecycle.corrections import correct_topic
from ordinate.lifecycle.transfer import import_study
from studies.configuration import configure
from studies.models import Assignment, Study
from studies.people.links import issue_link, link_path
from studies.people.open_links import PROLIFIC_ID


def add_study(data, slug):
    import_study(data=data, slug=slug, owner=first_researcher())


def link(slug, key, role):
    person, _ = Study.objects.get(slug=slug).participants.get_or_create(key=key)
    return link_path(issue_link(participant=person, role=role))


def open_link(slug, exit_url):
    Study.objects.get(slug=slug).open_links.create(
        role="annotator",
        code=slug,
        id_parameter=PROLIFIC_ID,
        completion_url=exit_url,
        no_consent_url=exit_url,
    )
    return reverse("open-link", args=[slug])


def researcher_link():
    return sign_in_path(first_researcher())


def stored(slug):
    return snapshot(Study.objects.get(slug=slug), whole=True)


def drafts(slug):
    assignments = Assignment.objects.filter(participant__study__slug=slug, draft__isnull=False)
    return list(assignments.order_by("id").values_list("draft", flat=True))


def change_consent(slug, text):
    configure(study=Study.objects.get(slug=slug), consent=text)


def retitle_articles(slug, title):
    for topic in Study.objects.get(slug=slug).topics.all():
        documents = [{"key": each.key, "title": title} for each in topic.documents.all()]
        correct_topic(topic=topic, documents=documents)
