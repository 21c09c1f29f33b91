"""Runs a method over a study."""

from ordering.methods.material import Material, Progress
from ordering.methods.registry import method_named
from ordering.methods.seeding import topic_generator
from ordering.methods.training import Training, checked_material, training_for
from studies.corpus import InputError, Study


def order_topics(
    study: Study,
    method: str,
    *,
    train: Study | None = None,
    seed: int = 0,
    material: Material | None = None,
    progress: Progress | None = None,
) -> dict[str, tuple[str, ...]]:
    """Order the extracts of every topic, and return their ids by topic id.

    `method` is a name with any options, such as "svm:alpha=0.6".

    A method that learns does so from the orderings in `train`, or else in `study`, but never
    from those of the group of the topic being ordered. A group in `train` is that same group
    if it has the same id and some sentence in common with it. Nothing is learned from excluded
    people, practice topics or attention checks.

    Pass the study's `material` to analyse its text only once over many calls.
    """
    chosen = method_named(method)
    material = checked_material(study, material)
    own_progress = material.progress
    material.progress = progress or own_progress
    try:
        training = training_for(study, material, train) if chosen.learns else Training(material)
        order = chosen.orderer(training)
        orders = {}
        for topic in material.track("Ordering the topics", study.topics):
            text = material.topic(topic.id)
            numbers = list(order(text, topic_generator(seed, topic.id)))
            if sorted(numbers) != list(range(len(text))):
                raise InputError(
                    f"{method} gave {numbers} for topic {topic.id!r}. A method must give each "
                    f"extract number from 0 to {len(text) - 1} once."
                )
            orders[topic.id] = tuple(text.extracts[number].id for number in numbers)
        return orders
    finally:
        material.progress = own_progress
