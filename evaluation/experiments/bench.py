"""Runs methods on one study, each once, and says which is at work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from evaluation.experiments.scoring import Orders, Scorer
from evaluation.reports.scope import reported
from evaluation.stats import Undefined
from ordering.methods import Material, order_topics
from ordering.methods.material import Progress
from studies.corpus import InputError, Study

T = TypeVar("T")


class Bench:
    def __init__(self, study: Study, material: Material, *, seed: int, progress: Progress) -> None:
        self.study = study
        self.material = material
        self.seed = seed
        self.progress = progress
        self.scorer = Scorer(reported(study), seed=seed)
        self._orders: dict[str, Orders | Undefined] = {}

    def orders(self, spec: str) -> Orders | Undefined:
        if spec not in self._orders:
            self._orders[spec] = self.attempt(
                spec, lambda: order_topics(self.study, spec, seed=self.seed, material=self.material)
            )
        return self._orders[spec]

    def attempt(self, label: str, work: Callable[[], T]) -> T | Undefined:
        """What a method lacks becomes the reason for a gap, and the experiment goes on."""
        try:
            with self._reporting(label):
                return work()
        except InputError as error:
            return Undefined(str(error))

    @contextmanager
    def _reporting(self, label: str) -> Iterator[None]:
        self.progress(label, 0, 0)
        own = self.material.progress
        self.material.progress = lambda step, *count: self.progress(f"{label} · {step}", *count)
        try:
            yield
        finally:
            self.material.progress = own
