from tests.participants import Person, ordering_study


def test_every_cookie_keeps_to_https(store, settings):
    settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
    person = Person(store(ordering_study()), "p1")
    cookies = person.open(f"{person.home}?language=ja").client.cookies
    assert [cookie["secure"] for cookie in cookies.values()] == [True] * 3
