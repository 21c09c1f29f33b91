"""A study as plain, immutable values.

`extra` holds the keys of a file that Ordinate does not know, so that they come out again.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from studies.corpus.criteria import FOUR_GRADES, Criterion
from studies.corpus.errors import InputError, quote_all
from studies.corpus.questionnaire import Question, Questionnaire

LAYOUTS = ("side-by-side", "one-at-a-time")
PURPOSES = ("main", "practice", "check")
PERSON, MODEL = PARTICIPANT_KINDS = ("person", "model")
# The systems' names under which a practice topic or an attention check has its two free texts.
GOOD, BAD = "good", "bad"
# And those under which a round freezes its right order and a broken one.
REFERENCE, SCRAMBLED = "reference", "scrambled"
# The fields of a topic that hold people's answers. Each has a twin named `repeated_…`.
ANSWER_FIELDS = ("orderings", "selections", "grades", "rankings")
# A document's id, and a sentence's number in it, from 1.
Place = tuple[str, int]


@dataclass(frozen=True, kw_only=True)
class Record:
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class Document(Record):
    id: str
    title: str = ""
    source: str = ""
    # ISO 8601, as precise as it was given: a date, or a date and time with an optional offset.
    published: str | None = None
    paragraphs: tuple[tuple[str, ...], ...] = ()
    # The split of release 1.0.0, which files count sentences by, where we split the text otherwise.
    # No study file holds it, as one that we write gives the sentences themselves.
    former_split: tuple[tuple[str, ...], ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def sentences(self) -> tuple[str, ...]:
        return tuple(sentence for paragraph in self.paragraphs for sentence in paragraph)

    def as_numbered(self) -> "Document":
        """Split as a file's sentence numbers count it."""
        if not self.former_split:
            return self
        return replace(self, paragraphs=self.former_split, former_split=())


@dataclass(frozen=True, kw_only=True)
class Extract(Record):
    id: str
    text: str
    document: str | None = None
    # Counts from 1 through the whole document.
    sentence: int | None = None


@dataclass(frozen=True, kw_only=True)
class Move:
    """One change on the ordering desk: `extracts` were put together, the first at `to` (from 1)."""

    extracts: tuple[str, ...]
    to: int
    how: str = ""
    seconds: float | None = None


@dataclass(frozen=True, kw_only=True)
class Answer(Record, ABC):
    """What is recorded with any answer of a person."""

    seconds: float | None = None
    # Ids of the documents that the person opened.
    opened: tuple[str, ...] = ()
    comment: str = ""
    # ISO 8601, with an offset.
    submitted: str | None = None
    # The version of the topic's text that the person saw. None for the one that it has now.
    text_version: int | None = None

    @property
    @abstractmethod
    def question(self) -> tuple[Any, ...]:
        """The person, the pool, and what was asked. A topic has one current answer to each."""

    @property
    def person(self) -> str:
        return self.question[0]

    @property
    def pool(self) -> str | None:
        """The judging round, or None for the ordering."""
        return self.question[1]


@dataclass(frozen=True, kw_only=True)
class HumanOrdering(Answer):
    annotator: str
    order: tuple[str, ...]
    start: tuple[str, ...] | None = None
    moves: tuple[Move, ...] = ()
    # The versions that this one replaced, oldest first.
    earlier: tuple["HumanOrdering", ...] = ()

    @property
    def question(self) -> tuple[Any, ...]:
        return self.annotator, None


@dataclass(frozen=True, kw_only=True)
class Selection(Answer):
    """The sentences that an annotator picked from a topic's articles, in the order they gave."""

    annotator: str
    order: tuple[Place, ...]
    # The versions that this one replaced, oldest first.
    earlier: tuple["Selection", ...] = ()

    @property
    def question(self) -> tuple[Any, ...]:
        return self.annotator, None


@dataclass(frozen=True, kw_only=True)
class SystemOrdering(Record):
    system: str
    order: tuple[str, ...]
    # The round that froze this text; empty for an ordering that belongs to none.
    round: str = ""
    # For a human anchor, the annotator whose ordering it copies.
    author: str = ""

    @property
    def content(self) -> tuple[str, ...]:
        """Equal for outputs that read the same, which judges are shown once."""
        return self.order


@dataclass(frozen=True, kw_only=True)
class SystemText(Record):
    """What a system wrote on a topic, in its own words."""

    system: str
    text: str
    # The round that froze this text; empty for one that belongs to none.
    round: str = ""

    @property
    def content(self) -> str:
        return " ".join(self.text.split())


# What a system made of a topic. It has at most one, of either sort, in each round and outside them.
Output = SystemOrdering | SystemText


@dataclass(frozen=True, kw_only=True)
class Grade(Answer):
    judge: str
    system: str
    # The id of a level, or a slider's number.
    grade: str
    round: str = ""
    criterion: str = FOUR_GRADES.id
    # Where the text stood among those that the judge saw, from 1.
    position: int | None = None
    # Ids of the extracts just before which the judge lost the thread.
    breaks: tuple[str, ...] = ()
    # The versions that this one replaced, oldest first.
    earlier: tuple["Grade", ...] = ()

    @property
    def question(self) -> tuple[Any, ...]:
        return self.judge, self.round, self.criterion, self.system

    @property
    def systems(self) -> tuple[str, ...]:
        return (self.system,)


@dataclass(frozen=True, kw_only=True)
class Ranking(Answer):
    """A judge's ranking of a topic's texts. The answer on a pair is a ranking of two."""

    judge: str
    round: str = ""
    criterion: str
    # Systems, best first. Those in one inner tuple tie.
    order: tuple[tuple[str, ...], ...]
    # The same systems as they stood on the page. Those in one inner tuple shared a text.
    shown: tuple[tuple[str, ...], ...] = ()
    # The versions that this one replaced, oldest first.
    earlier: tuple["Ranking", ...] = ()

    @property
    def question(self) -> tuple[Any, ...]:
        return self.judge, self.round, self.criterion, *self.systems

    @property
    def systems(self) -> tuple[str, ...]:
        return tuple(sorted(system for tied in self.order for system in tied))


@dataclass(frozen=True, kw_only=True)
class Note(Record):
    """A participant's flag on a topic, or the reason for skipping it."""

    participant: str
    # "annotator" or "judge"
    role: str
    # "flag" or "skip"
    kind: str
    reason: str = ""
    text: str = ""
    round: str = ""
    submitted: str | None = None

    @property
    def person(self) -> str:
        return self.participant

    @property
    def pool(self) -> str | None:
        return self.round if self.role == "judge" else None


@dataclass(frozen=True, kw_only=True)
class Correction(Record):
    """What one version of a topic had, where the next one differs."""

    version: int
    # ISO 8601, with an offset.
    made: str | None = None
    # The rounds that froze this version.
    rounds: tuple[str, ...] = ()
    # All of the articles and extracts. None where only systems' outputs changed.
    documents: tuple[Document, ...] | None = None
    extracts: tuple[Extract, ...] = ()
    # Only those that changed or were removed.
    system_orderings: tuple[SystemOrdering, ...] = ()
    texts: tuple[SystemText, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Topic(Record):
    id: str
    title: str = ""
    # Topics of one group share source material. Empty means the topic's own id.
    group: str = ""
    # Only main topics reach training and reports. The others have a `reference`, the right order.
    purpose: str = PURPOSES[0]
    reference: tuple[str, ...] = ()
    # Shown after a practice topic.
    feedback: str = ""
    # Why it is out of the study; empty while it is in. It keeps its answers, but none counts.
    withdrawn: str = ""
    documents: tuple[Document, ...] = ()
    # Empty until they have been picked, and where only free texts are judged.
    extracts: tuple[Extract, ...]
    orderings: tuple[HumanOrdering, ...] = ()
    selections: tuple[Selection, ...] = ()
    system_orderings: tuple[SystemOrdering, ...] = ()
    texts: tuple[SystemText, ...] = ()
    grades: tuple[Grade, ...] = ()
    rankings: tuple[Ranking, ...] = ()
    # Second answers by the same people, which measure only their own consistency.
    repeated_orderings: tuple[HumanOrdering, ...] = ()
    repeated_selections: tuple[Selection, ...] = ()
    repeated_grades: tuple[Grade, ...] = ()
    repeated_rankings: tuple[Ranking, ...] = ()
    notes: tuple[Note, ...] = ()
    # Oldest first, one for each version before the present one.
    corrections: tuple[Correction, ...] = ()

    def __post_init__(self) -> None:
        if not self.group:
            object.__setattr__(self, "group", self.id)

    @property
    def counts(self) -> bool:
        """Whether its answers reach training and results."""
        return self.purpose == "main" and not self.withdrawn

    @property
    def responses(self) -> tuple[Answer | Note, ...]:
        """All that people gave: answers of every kind, their repeats, and notes."""
        names = (name for field in ANSWER_FIELDS for name in (field, f"repeated_{field}"))
        return (*(answer for name in names for answer in getattr(self, name)), *self.notes)

    @property
    def version(self) -> int:
        return len(self.corrections) + 1

    def version_in(self, round: str | None) -> int:
        """That which the round froze; else the present one."""
        return next((c.version for c in self.corrections if round in c.rounds), self.version)

    @property
    def has_good_and_bad(self) -> bool:
        return {GOOD, BAD} <= {each.system for each in self.texts}

    @property
    def can_be_ordered(self) -> bool:
        """By annotators, whose practice and checks need a right order."""
        return len(self.extracts) > 1 and (self.purpose == "main" or bool(self.reference))

    @property
    def outputs(self) -> tuple[Output, ...]:
        return (*self.system_orderings, *self.texts)

    @property
    def anchors(self) -> tuple[SystemOrdering, ...]:
        """The systems' orderings that a person gave, with those of earlier versions."""
        earlier = (each for old in self.corrections for each in old.system_orderings)
        return tuple(each for each in (*self.system_orderings, *earlier) if each.author)

    def with_system_orderings(
        self, change: Callable[[tuple[SystemOrdering, ...]], Iterable[SystemOrdering]]
    ) -> "Topic":
        """Changed in earlier versions too."""
        corrections = tuple(
            replace(old, system_orderings=tuple(change(old.system_orderings)))
            for old in self.corrections
        )
        orderings = tuple(change(self.system_orderings))
        return replace(self, system_orderings=orderings, corrections=corrections)

    @property
    def judgements(self) -> tuple[Grade | Ranking, ...]:
        return (*self.grades, *self.rankings, *self.repeated_grades, *self.repeated_rankings)

    def judged_output(self, system: str, round: str) -> Output | None:
        """What a judgement is about: its round's own text, else the system's unfrozen one."""
        by_round = {each.round: each for each in self.outputs if each.system == system}
        if round and round in by_round:
            return by_round[round]
        answers = self.judgements if self.corrections else ()
        about = (a.text_version for a in answers if a.round == round and system in a.systems)
        # It may have been corrected since it was first judged.
        for later in self.corrections[(next(about, None) or self.version) - 1 :]:
            earlier: tuple[Output, ...] = (*later.system_orderings, *later.texts)
            if found := next((each for each in earlier if each.system == system), None):
                return found
        return by_round.get("")

    def judged_ordering(self, grade: Grade) -> SystemOrdering | None:
        judged = self.judged_output(grade.system, grade.round)
        return judged if isinstance(judged, SystemOrdering) else None


@dataclass(frozen=True, kw_only=True)
class Consent:
    """One reply to the consent form."""

    # ISO 8601, with an offset.
    time: str
    declined: bool = False
    # Empty where it was not recorded.
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class EarlierWording:
    """A text of the settings that people may have seen before it was replaced."""

    # The setting's name, or the grade that the text defined.
    setting: str
    text: str = ""
    # ISO 8601, with an offset.
    replaced: str


@dataclass(frozen=True, kw_only=True)
class Exclusion:
    """One decision to leave a person's answers out, or to count them again."""

    # ISO 8601, with an offset.
    time: str
    excluded: bool = False
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class LateAnswer:
    """One that came after its text had changed or gone. It is kept, but is in no result."""

    # "annotator" or "judge"
    role: str
    # The study may no longer have the topic, or the round.
    topic: str
    round: str = ""
    # ISO 8601, with an offset.
    submitted: str
    # What the desk sent, and what it showed first, both in its own terms.
    work: Mapping[str, Any] = field(default_factory=dict, hash=False)
    start: Any = field(default=None, hash=False)
    # The texts that the extracts had, by id.
    extracts: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class OpenLink:
    """An open link's settings. Its address is a secret of the installation."""

    # "annotator" or "judge"
    role: str
    active: bool = True
    most_people: int | None = None
    id_parameter: str = ""
    completion_url: str = ""
    no_consent_url: str = ""
    full_url: str = ""
    screened_out_url: str = ""


@dataclass(frozen=True, kw_only=True)
class Participant(Record):
    """Facts about an annotator or judge. People with nothing to note need not be listed."""

    id: str
    # A model's answers take no person's place, and stay out of training and people's results.
    kind: str = PERSON
    # The answers come from a program, not from a person.
    simulated: bool = False
    # Who stands behind the pseudonym. Exports leave it out unless asked.
    identity: str = ""
    # Why this person's answers do not count; empty if they do.
    excluded: str = ""
    # Oldest first.
    consents: tuple[Consent, ...] = ()
    # By an answer in the questionnaire. They get no work.
    screened_out: bool = False
    questionnaires: tuple[Questionnaire, ...] = ()
    # Oldest first. Listed where there was more than the one decision that `excluded` tells of.
    exclusions: tuple[Exclusion, ...] = ()
    late_answers: tuple[LateAnswer, ...] = ()
    # The role of the open link by which they first came.
    open_link: str = ""
    # What else the recruiting platform sent. It goes with the identity.
    recruitment: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class Round(Record):
    id: str
    title: str = ""
    judges_per_topic: int = 3
    layout: str = LAYOUTS[0]
    open: bool = False
    # Whether judges can read the articles.
    sources: bool = True
    # Empty for the four grades.
    criteria: tuple[Criterion, ...] = ()

    @property
    def asked(self) -> tuple[Criterion, ...]:
        return self.criteria or (FOUR_GRADES,)


@dataclass(frozen=True, kw_only=True)
class Settings(Record):
    annotators_per_topic: int = 3
    ordering_open: bool = True
    # The most main topics that one person does in one role; None for no cap.
    topics_per_person: int | None = None
    # How many topics each person does a second time.
    repeats: int = 0
    reservation_minutes: int = 60
    require_sources: bool = False
    # With either, annotators pick their own sentences from topics that have no extracts.
    fewest_picks: int | None = None
    most_picks: int | None = None
    # Shown before any work, where they are not empty.
    consent: str = ""
    introduction: str = ""
    # Empty texts stand for Ordinate's own wording.
    ordering_instructions: str = ""
    judging_instructions: str = ""
    grade_definitions: Mapping[str, str] = field(default_factory=dict, hash=False)
    questionnaire: tuple[Question, ...] = ()
    open_links: tuple[OpenLink, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Study(Record):
    title: str = ""
    language: str = "en"
    # The articles are invented.
    fiction: bool = False
    settings: Settings = field(default_factory=Settings)
    earlier_wordings: tuple[EarlierWording, ...] = ()
    # Nothing else is left of them.
    withdrawn_people: int = 0
    participants: tuple[Participant, ...] = ()
    rounds: tuple[Round, ...] = ()
    topics: tuple[Topic, ...]


def counted(study: Study, kind: str = PERSON) -> Study:
    """The study with only those answers on main topics that people gave who are not excluded.

    With `kind`, those that models gave. A withdrawn topic has none. Every topic stays, so that
    what is computed from the text does not depend on who counts.
    """
    counts = {p.id: p.kind == kind and not p.excluded for p in study.participants}
    unlisted = kind == PERSON
    if unlisted and all(counts.values()) and all(t.counts for t in study.topics):
        return study

    def kept(topic: Topic, field: str) -> Any:
        answers = getattr(topic, field) if topic.counts else ()
        return tuple(answer for answer in answers if counts.get(answer.person, unlisted))

    topics = (
        replace(t, **{field: kept(t, field) for field in ANSWER_FIELDS}) for t in study.topics
    )
    return replace(study, topics=tuple(topics))


def check_permutation(order: Iterable[str], ids: Iterable[str]) -> None:
    """Raise InputError, naming the missing, unknown and repeated ids, unless there are none."""
    counts = Counter(order)
    known = dict.fromkeys(ids)
    if counts.keys() == known.keys() and counts.total() == len(known):
        return
    faults = {
        "missing": [id_ for id_ in known if id_ not in counts],
        "unknown": [id_ for id_ in counts if id_ not in known],
        "repeated": [id_ for id_, count in counts.items() if count > 1],
    }
    found = "; ".join(f"{kind} {quote_all(which)}" for kind, which in faults.items() if which)
    if found:
        raise InputError(
            f"The order is not a permutation of the topic's extracts: {found}. "
            "List each extract exactly once."
        )
