import re

from django.contrib.auth.models import User
from django.test import Client

from ordinate.accounts import sign_in_path


def set_password(client, first, second):
    form = {"action": "password", "new_password1": first, "new_password2": second}
    return client.post("/account/", form)


def test_a_name_can_change_but_not_to_anothers(researcher, owner):
    User.objects.create_user("bo")
    refused = researcher.post("/account/", {"action": "rename", "username": "Bo"})
    assert "Another researcher has that name" in refused.text
    researcher.post("/account/", {"action": "rename", "username": "Owner"})
    owner.refresh_from_db()
    assert owner.username == "Owner"


def test_a_new_password_voids_links_and_other_sessions(researcher, owner):
    link, elsewhere = sign_in_path(owner), Client()
    elsewhere.get(link)
    assert set_password(researcher, "right-horse", "right-horse").status_code == 302
    assert researcher.get("/").status_code == 200
    assert elsewhere.get("/").status_code == 302
    assert elsewhere.get(link).status_code == 404
    owner.refresh_from_db()
    assert owner.check_password("right-horse")


def test_a_weak_or_mistyped_password_is_refused(researcher, owner):
    assert "too common" in set_password(researcher, "password", "password").text
    assert "match" in set_password(researcher, "right-horse", "right-house").text
    owner.refresh_from_db()
    assert not owner.has_usable_password()


def test_staff_add_a_researcher_whose_link_works(researcher):
    User.objects.update(is_staff=True)
    page = researcher.post("/account/", {"action": "add", "new-username": "bo"}, follow=True)
    (link,) = re.findall(r"/enter/[^<]+", page.text)
    newcomer = Client().get(link, follow=True).context["user"]
    assert (newcomer.username, newcomer.is_staff) == ("bo", False)


def test_others_neither_add_researchers_nor_see_links(researcher):
    User.objects.create_user("bo")
    assert "/enter/" not in researcher.get("/account/").text
    assert researcher.post("/account/", {"action": "add", "new-username": "cy"}).status_code == 403
    assert not User.objects.filter(username="cy").exists()
