"""Pseudonyms for the people that tables and other tools' exports name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from studies.corpus.intake.ids import KnownNames
from studies.corpus.model import Participant, Study

PSEUDONYM = re.compile("P[0-9]{1,9}")


def people_in(study: Study) -> Iterator[str]:
    yield from (participant.id for participant in study.participants)
    for topic in study.topics:
        yield from (each.annotator for each in (*topic.orderings, *topic.repeated_orderings))
        yield from (each.judge for each in (*topic.grades, *topic.repeated_grades))
        yield from (each.author for each in topic.system_orderings if each.author)
        yield from (each.participant for each in topic.notes)


def give_pseudonyms(
    names: Sequence[str], studies: Iterable[Study]
) -> tuple[dict[str, str], list[Participant]]:
    """Each name's participant id, and the participants that are new."""
    ids: dict[str, str] = {}
    identities: dict[str, str] = {}
    for study in studies:
        ids |= {id_: id_ for id_ in people_in(study)}
        identities |= {_plain(each.identity): each.id for each in study.participants}
    taken = {*ids, *names}
    free = (f"P{number}" for number in count(1) if f"P{number}" not in taken)
    ids |= {identity: id_ for identity, id_ in identities.items() if identity}
    known = KnownNames(ids)
    used = dict.fromkeys(map(_plain, names))
    new = []
    for name in names:
        plain = _plain(name)
        if name in ids:
            continue
        if same := known.find(plain, apart=used):
            ids[name] = ids[same]
            continue
        # A name that is a pseudonym already stays, or "P2" would come to mean two people.
        ids[name] = ids[plain] = name if PSEUDONYM.fullmatch(name) else next(free)
        known.add(plain)
        new.append(Participant(id=ids[name], identity=name))
    return ids, new


def _plain(name: str) -> str:
    return name.lower() if "@" in name else name
