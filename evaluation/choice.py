"""Which of a study's answers a dashboard or an export is about."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from studies.corpus import InputError, Study
from studies.corpus.phrasing import quote, quote_all


@dataclass(frozen=True, kw_only=True)
class Choice:
    # Empty for all rounds.
    round: str = ""
    with_excluded: bool = False

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> "Choice":
        return cls(round=query.get("round", ""), with_excluded=query.get("excluded") == "yes")

    @property
    def query(self) -> dict[str, str]:
        asked = {"round": self.round, "excluded": "yes" if self.with_excluded else ""}
        return {name: value for name, value in asked.items() if value}

    def check(self, rounds: list[str]) -> None:
        if self.round and self.round not in rounds:
            mend = f"Use one of {quote_all(rounds)}." if rounds else "The study has no rounds."
            raise InputError(f"There is no round {quote(self.round)}. {mend}")

    def narrow(self, study: Study) -> Study:
        """A study in its own right, so its file gives the same numbers."""
        self.check([round_.id for round_ in study.rounds])
        if self.with_excluded:
            people = tuple(replace(person, excluded="") for person in study.participants)
            study = replace(study, participants=people)
        if not self.round:
            return study
        key = self.round
        topics = tuple(
            replace(
                topic,
                system_orderings=tuple(o for o in topic.system_orderings if o.round == key),
                grades=tuple(grade for grade in topic.grades if grade.round == key),
                repeated_grades=tuple(g for g in topic.repeated_grades if g.round == key),
                notes=tuple(n for n in topic.notes if n.role == "annotator" or n.round == key),
            )
            for topic in study.topics
        )
        return replace(study, topics=topics, rounds=tuple(r for r in study.rounds if r.id == key))
