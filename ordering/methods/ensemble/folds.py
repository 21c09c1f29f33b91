"""Gives each group a model that has never met its orderings."""

import hashlib
from collections import defaultdict

from ordering.methods.ensemble.lessons import Lesson
from ordering.methods.ensemble.model import Model, learn_model
from ordering.methods.training import Training

# With more other groups than this to learn from, groups share models: one for each fold.
MOST_GROUPS_APART = 50
FOLDS = 10


class Models:
    """Each model starts from the prior and sees only its own groups, so none leaks into another."""

    def __init__(self, training: Training) -> None:
        self._training = training
        orders: dict[tuple[str, str], list[tuple[str, ...]]] = defaultdict(list)
        for example in training.examples:
            if len(example.order) > 1:
                orders[example.group, example.topic_id].append(example.order)
        self.lessons: dict[str, list[Lesson]] = {}
        for group, topic_id in training.material.track("Learning from orderings", sorted(orders)):
            lesson = Lesson(training.material.topic(topic_id), orders[group, topic_id])
            self.lessons.setdefault(group, []).append(lesson)
        self._folds = {group: fold_of(group) for group in self.lessons}
        self._models: dict[tuple[str, ...], Model] = {}

    def from_everything(self) -> Model:
        return self._from(tuple(self.lessons))

    def for_group(self, group: str) -> Model:
        left_out = self._training.left_out(group)
        others = [other for other in self.lessons if other != left_out]
        # Only the others are counted, so that a group's first answer cannot change its model.
        if left_out is not None and len(others) > MOST_GROUPS_APART:
            fold = fold_of(left_out)
            others = [other for other in others if self._folds[other] != fold]
        return self._from(tuple(others))

    def _from(self, groups: tuple[str, ...]) -> Model:
        if groups not in self._models:
            self._models[groups] = learn_model([self.lessons[group] for group in groups])
        return self._models[groups]


def fold_of(group: str) -> int:
    return int.from_bytes(hashlib.sha256(group.encode(errors="surrogatepass")).digest()) % FOLDS
