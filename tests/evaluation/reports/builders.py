"""Small studies in few words. An order is a string with one letter for each extract."""

import random

from studies.corpus import GRADES, Grade, HumanOrdering, Study, SystemOrdering, Topic


def topic(id="t", people=None, systems=(), grades=(), **fields):
    orderings = [HumanOrdering(annotator=a, order=tuple(o)) for a, o in (people or {}).items()]
    return Topic(
        id=id,
        extracts=(),
        orderings=tuple(orderings),
        system_orderings=tuple(systems),
        grades=tuple(grades),
        **fields,
    )


def system(name, order, **fields):
    return SystemOrdering(system=name, order=tuple(order), **fields)


def grade(judge, system, grade, **fields):
    return Grade(judge=judge, system=system, grade=grade, **fields)


def study(*topics, **fields):
    return Study(topics=topics, **fields)


def random_study(seed=0):
    draw = random.Random(seed)
    return study(
        *(
            topic(
                f"t{number}",
                {name: draw.sample("abcdefg", 7) for name in draw.sample("pqrstu", 4)},
                [system(name, draw.sample("abcdefg", 7)) for name in "xyz"],
                [grade(j, s, draw.choice(GRADES)) for j in draw.sample("jklm", 3) for s in "xyz"],
            )
            for number in range(14)
        )
    )
