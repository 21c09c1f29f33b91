import gzip

import pytest
from django.http import HttpResponse
from django.test import RequestFactory
from hypothesis import example, given
from hypothesis import strategies as st

from studies.desk.packing import Passage, pack


def packed(page, shared, accepted="gzip, deflate, br"):
    response = HttpResponse(page)
    request = RequestFactory().get("/", headers={"Accept-Encoding": accepted})
    pack(request, response, Passage(shared))
    return response


@given(st.text(), st.text(), st.text())
@example("<p>地震</p>" * 9000, "<p>地震</p>!" * 9000, "<p>地震</p>" * 9000)
def test_a_packed_page_unpacks_to_itself(before, shared, after):
    response = packed(before + shared + after, shared)
    assert (response["Content-Encoding"], response["Vary"]) == ("gzip", "Accept-Encoding")
    assert gzip.decompress(response.content).decode() == before + shared + after


@pytest.mark.parametrize("accepted", ["", "identity", "br"])
def test_a_client_that_does_not_take_gzip_gets_plain_text(accepted):
    response = packed("one two three", "two", accepted)
    assert (response.content, response.get("Content-Encoding")) == (b"one two three", None)


def test_a_page_without_the_passage_is_left_alone():
    assert packed("one three", "two").content == b"one three"
