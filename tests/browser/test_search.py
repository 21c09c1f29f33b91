"""Searching the articles, in a browser without CSS.highlights."""

import pytest
from playwright.sync_api import expect

from tests import builders as make
from tests.browser import samples
from tests.browser.desks import enter, order_on, row
from tests.picked import bare_topic, picking_study

pytestmark = [pytest.mark.browser, pytest.mark.firefox]

ACROSS = "harbour. waves"


@pytest.fixture
def page(page):
    page.add_init_script("(delete CSS.highlights, delete window.Highlight)")
    return page


def search(page, words, count):
    page.get_by_role("searchbox").fill(words)
    expect(page.locator(".matches")).to_have_text(count)


def colours_of(parts):
    return parts.evaluate_all("parts => parts.map(p => getComputedStyle(p).backgroundColor)")


def test_matches_are_coloured_and_leave_the_articles_as_they_were(site, page):
    enter(page, site.add_study(make.study()).annotator_link())
    assert page.evaluate("[CSS.highlights, window.Highlight].every(api => api === undefined)")
    paragraphs = page.locator(".article p")
    before = paragraphs.all_text_contents()
    search(page, "wall", "1 of 2")
    current, other = colours_of(page.locator(".match"))
    assert len({current, other, "rgba(0, 0, 0, 0)"}) == 3
    page.keyboard.press("Enter")
    assert colours_of(page.locator(".match")) == [other, current]

    search(page, "report", "1 of 2")
    expect(page.locator(".headline .match")).to_have_text(["Report"] * 2)
    search(page, ACROSS, "1 of 1")
    assert page.locator(".current-match").all_text_contents() == ["harbour.", " ", "Waves"]
    assert paragraphs.all_text_contents() == before
    page.locator(".match").last.click()
    expect(row(page, "b")).to_be_focused()
    search(page, "", "")
    expect(page.locator(".match")).to_have_count(0)
    assert paragraphs.all_text_contents() == before
    assert page.locator("mark").evaluate_all("all => all.map(m => m.childNodes.length)") == [1] * 4


def test_a_matched_sentence_is_picked_by_click_or_key_but_not_by_selecting(site, page):
    enter(page, site.add_study(picking_study(bare_topic())).annotator_link())
    search(page, ACROSS, "1 of 1")
    word = page.locator(".match").first
    word.click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    assert order_on(page) == ["d1:1", "d1:2"]
    expect(page.locator("[data-extract] > p")).to_have_text(make.ARTICLES["d1"][:2])

    box = word.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 1, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 1, y, steps=3)
    page.mouse.up()
    assert page.evaluate("String(getSelection())") == "harbour."
    assert order_on(page) == ["d1:1", "d1:2"]


def test_matches_stop_at_the_limit_and_markup_stays_text(site, page):
    sentence = f"{samples.MARKUP} ﬀ {'雨' * 600}"
    enter(page, site.add_study(samples.written_in("ja", sentence, "港")).annotator_link())
    search(page, "雨", "1 of 2000")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".matches")).to_have_text("2000 of 2000")
    expect(page.locator(".current-match")).to_be_in_viewport()
    search(page, "f", "1 of 4")
    expect(page.locator(".match")).to_have_text(["ﬀ"] * 4)
    search(page, samples.MARKUP, "1 of 4")
    expect(page.locator(".current-match")).to_have_text(samples.MARKUP)
    expect(page.get_by_alt_text("planted")).to_have_count(0)
