import pytest
from django.test import Client

from ordinate.accounts import sign_in_path

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(django_user_model):
    return django_user_model.objects.create_user("ada", password="right-horse")


def sign_in(client, password, name="ada", **more):
    return client.post("/sign-in/", {"username": name, "password": password, **more})


@pytest.mark.parametrize("path", ["/", "/new/", "/account/"])
def test_pages_are_closed_to_outsiders(client, path):
    assert client.get(path).url == f"/sign-in/?next={path}"


def test_a_link_works_more_than_once(owner):
    path = sign_in_path(owner)
    for browser in (Client(), Client()):
        assert browser.get(path, follow=True).context["user"] == owner


@pytest.mark.parametrize("token", ["x", "1", "1.a.b", "².a.b", "9" * 5000, "1.é.é", "1.%00.%00"])
def test_a_bad_link_says_how_to_get_another(client, owner, token):
    response = client.get(f"/enter/{token.replace('1', str(owner.pk))}/")
    assert response.status_code == 404
    assert "ordinate researcher NAME" in response.text
    assert client.get("/").status_code == 302


def test_a_password_signs_in_and_only_a_post_signs_out(client, ada):
    assert sign_in(client, "right-horse", next="https://elsewhere.example/").url == "/"
    assert client.get("/sign-out/").status_code == 405
    assert client.get("/").status_code == 200
    assert client.post("/sign-out/").url == "/sign-in/"
    assert client.get("/").status_code == 302


def test_five_wrong_passwords_lock_that_name_but_not_its_link(client, ada, django_user_model):
    assert [sign_in(client, "wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    locked = sign_in(client, "right-horse")
    assert locked.status_code == 429
    assert "Too many attempts" in locked.text
    django_user_model.objects.create_user("bo", password="other-horse")
    assert sign_in(Client(), "other-horse", "bo").status_code == 302
    assert client.get(sign_in_path(ada), follow=True).context["user"] == ada


@pytest.mark.parametrize("name", ["", "nul\0", "a" * 400])
def test_an_impossible_name_is_only_a_failed_attempt(client, name):
    assert sign_in(client, "wrong", name).status_code == 200


def test_a_form_without_its_token_is_explained(ada):
    response = sign_in(Client(enforce_csrf_checks=True), "right-horse")
    assert response.status_code == 403
    assert "The form was not accepted" in response.text
