import pytest
from playwright.sync_api import expect

from tests.server import Server

REVERSE_AN_ORDERING = """
from annotator.models import HumanOrdering
from tests.pages import revise_ordering
old = HumanOrdering.objects.earliest("pk")
person, topic = old.assignment.participant, old.assignment.task.topic
revise_ordering(person.study, topic.key, person.key, old.order[::-1])
"""
PLACE = """() => {
    const table = document.activeElement;
    return [table.id, table.scrollLeft, Math.round(table.getBoundingClientRect().top)];
}"""


@pytest.mark.browser
def test_an_answer_refreshes_the_page_and_keeps_the_readers_place(tmp_path, new_page):
    with Server(tmp_path, "--demo") as server:
        page = new_page(viewport={"width": 390, "height": 700})
        page.goto(server.links["Researcher"])
        page.goto(f"{server.url}/studies/demo/learning/")
        expect(page.locator(".run")).to_have_count(0, timeout=30_000)
        newest = page.locator("#steps-table tbody tr").first
        before = newest.text_content()
        page.locator("#steps-table").focus()
        page.locator("#steps-table").evaluate("table => table.scrollTo({left: 120})")
        place = page.evaluate(PLACE)
        assert place[:2] == ["steps-table", 120]

        server.command("shell", "-c", REVERSE_AN_ORDERING)
        expect(newest).not_to_have_text(before, timeout=30_000)
        expect(page.locator(".run")).to_have_count(0, timeout=30_000)
        assert page.evaluate(PLACE) == place
