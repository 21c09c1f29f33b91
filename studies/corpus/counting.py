"""Which answers reach training and reports."""

from dataclasses import replace

from studies.corpus.model import Study


def counted(study: Study) -> Study:
    """The study without the answers of excluded people, or any on practice and check topics.

    Every topic stays, so that what is computed from the text does not depend on who counts.
    """
    excluded = {person.id for person in study.participants if person.excluded}
    if not excluded and all(topic.purpose == "main" for topic in study.topics):
        return study
    topics = tuple(
        replace(
            topic,
            orderings=tuple(o for o in topic.orderings if o.annotator not in excluded),
            grades=tuple(grade for grade in topic.grades if grade.judge not in excluded),
        )
        if topic.purpose == "main"
        else replace(topic, orderings=(), grades=())
        for topic in study.topics
    )
    return replace(study, topics=topics)
