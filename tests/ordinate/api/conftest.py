import pytest
from django.test import Client

from ordinate.api.tokens import issue_token
from tests.monitored import monitored


@pytest.fixture
def client(owner):
    token = issue_token(user=owner, name="tests")
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def api(client):
    """Calls an address under studies/, checks the status, and returns the JSON."""

    def call(method, address, body="", status=200):
        response = getattr(client, method)(
            f"/api/v1/studies/{address}", body, content_type="application/json"
        )
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    return call


@pytest.fixture
def storms(store):
    return store(monitored())
