import time

import pytest

from ordinate.accounts import ensure_researcher, first_researcher, holder_of, sign_in_path
from studies.corpus import InputError

pytestmark = pytest.mark.django_db


def token_of(user):
    return sign_in_path(user).split("/")[2]


def test_only_the_first_account_is_staff_whatever_it_is_called():
    ada, _ = ensure_researcher(name="ada")
    bo, _ = ensure_researcher(name="bo")
    assert (ada.is_staff, bo.is_staff) == (True, False)
    assert first_researcher() == ada
    assert ensure_researcher(name="BO") == (bo, False)


@pytest.mark.parametrize("name", ["", "two words", "a" * 151, "nul\0"])
def test_an_impossible_name_is_refused(name):
    with pytest.raises(InputError, match="cannot be a user name"):
        ensure_researcher(name=name)


@pytest.mark.parametrize(("hours", "valid"), [(23.9, True), (24.1, False)])
def test_a_link_lasts_a_day(owner, monkeypatch, hours, valid):
    token, later = token_of(owner), time.time() + hours * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert holder_of(token) == (owner if valid else None)


def test_a_link_is_one_persons(owner):
    other, _ = ensure_researcher(name="other")
    assert holder_of(f"{other.pk}.{token_of(owner).partition('.')[2]}") is None


def test_a_closed_account_has_no_way_in(owner):
    owner.is_active = False
    owner.save()
    assert holder_of(token_of(owner)) is None
