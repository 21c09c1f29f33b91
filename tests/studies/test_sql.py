import json

import pytest

from studies import sql
from studies.corpus.limits import DEEPEST_JSON
from studies.models import Study
from tests.queries import statements

AWKWARD = {
    "text": '<é 雨 🌧 \u2028 "quoted" \\ \x01\n>',
    "number as text": "12",
    "long integer": 10**400 + 1,
    "fractions": [0.1, 1 / 3, 5e-324, -2.5],
    "empty": [{}, [], "", None, False],
    "deep": json.loads("[" * DEEPEST_JSON + "]" * DEEPEST_JSON),
}


def test_plain_sql_is_counted_like_the_orms(db):
    with statements() as seen:
        assert sql.rows("SELECT count(*) FROM studies_study") == [(0,)]
        assert not Study.objects.exists()
        assert not list(Study.objects.iterator())
    assert len(seen) == 3
    assert seen[0] == "SELECT count(*) FROM studies_study"


@pytest.mark.parametrize("name", AWKWARD)
def test_plain_sql_and_the_orm_read_each_others_json(owner, name):
    extra = {name: AWKWARD[name], "鍵": 1}
    by_orm = Study.objects.create(slug="orm", title="ORM", owner=owner, extra=extra)
    plain = Study(slug="plain", title="Plain", owner=owner, created=by_orm.created, extra=extra)
    sql.insert(plain)
    assert Study.objects.get(pk=plain.pk, slug="plain").extra == extra
    assert [each.extra for each in sql.Select(Study).where("id = %s", by_orm.pk)] == [extra]
