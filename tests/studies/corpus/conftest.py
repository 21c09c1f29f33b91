import json

import pytest

from studies.corpus import parse_study


@pytest.fixture
def storms():
    """A small, valid study file as JSON values, for a test to alter."""
    return {
        "format": 1,
        "title": "Storms",
        "rounds": [{"id": "r1"}],
        "topics": [
            {
                "id": "t1",
                "documents": [
                    {
                        "id": "d1",
                        "published": "2024-03-01",
                        "paragraphs": [
                            ["The harbour flooded.", 'The café\'s owner said "never again".'],
                            ["Repairs start soon."],
                        ],
                    },
                    {"id": "d2", "text": "Boats were lost. Nobody was hurt.\n\nThe wall held."},
                ],
                "extracts": [
                    {"id": "a", "document": "d1", "sentence": 1},
                    {"id": "b", "text": "Repairs start soon."},
                    {"id": "c", "text": "The wall held."},
                ],
                "orderings": [
                    {"annotator": "p1", "order": ["a", "c", "b"], "seconds": 41.5},
                    {"system": "mine", "order": ["a", "b", "c"]},
                ],
                "grades": [{"judge": "j1", "system": "mine", "grade": "acceptable"}],
            }
        ],
    }


@pytest.fixture
def warned():
    return []


@pytest.fixture
def parse(warned):
    return lambda values: parse_study(
        json.dumps(values).encode(), name="s.json", warn=warned.append
    )
