import pytest
from django.contrib.auth.models import AnonymousUser
from django.views import defaults


def test_the_server_error_page_needs_no_database(rf):
    assert "Something went wrong" in defaults.server_error(rf.get("/")).text


@pytest.mark.parametrize(
    ("view", "heading"),
    [
        (defaults.bad_request, "The request was not understood"),
        (defaults.permission_denied, "Not allowed"),
        (defaults.page_not_found, "Page not found"),
    ],
)
def test_error_pages_keep_the_exception_to_themselves(rf, view, heading):
    request = rf.get("/")
    request.user = AnonymousUser()
    page = view(request, Exception("an inner detail")).text
    assert f"<h1>{heading}</h1>" in page
    assert "an inner detail" not in page
