import pytest
from playwright.sync_api import expect

from tests import builders
from tests.browser.desks import drag, enter, expect_state, order_on, row, submit
from tests.browser.test_accessibility import faults_of
from tests.picked import bare_topic, picking_study, selection

pytestmark = pytest.mark.browser


def sentence(page, key):
    return page.locator(f'[data-key="{key}"]')


@pytest.mark.firefox
def test_picking_by_mouse_and_keys_survives_mistakes_and_a_dead_network(site, new_page):
    page = new_page(reduced_motion="reduce")
    study = site.add_study(picking_study(bare_topic()))
    enter(page, study.annotator_link())
    page.locator("[data-action=submit]").click()
    expect(page.locator(".toast")).to_have_text("0 picked: add 2")
    page.get_by_role("button", name="Open all").click()
    sentence(page, "d1:1").click()
    for key in ("ArrowDown", "Space", "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert order_on(page) == ["d1:1", "d1:2", "d1:3", "d2:1"]
    expect(page.locator(".board .pick-count")).to_have_text("4 picked: remove 1")
    row(page, "d1:3").click()
    page.keyboard.press("Delete")
    expect(sentence(page, "d1:3")).not_to_be_checked()
    page.keyboard.press("Control+z")
    expect(sentence(page, "d1:3")).to_be_checked()
    row(page, "d1:2").get_by_label("Remove").click()
    drag(page, "d2:1", "d1:1")
    expect_state(page, "saved")
    page.reload()
    expect(page.locator("[data-extract]")).to_have_count(3)
    page.get_by_role("button", name="Open all").click()
    page.get_by_role("searchbox").fill("shops")
    expect(page.locator(".matches")).to_have_text("1 of 1")
    assert not faults_of(page)
    page.context.set_offline(True)
    row(page, "d1:3").get_by_label("Remove").click()
    sentence(page, "d2:3").click()
    page.locator("[data-action=submit]").click()
    expect_state(page, "waiting")
    page.context.set_offline(False)
    expect(page.locator(".standing progress")).to_have_attribute("value", "1")
    assert study.stored().topics[0].selections[0].order == selection("", "21 11 23").order


def test_a_double_click_picks_once(site, page):
    enter(page, site.add_study(picking_study(bare_topic())).annotator_link())
    page.get_by_role("button", name="Open all").click()
    sentence(page, "d1:1").dblclick()
    assert order_on(page) == ["d1:1"]


def test_on_a_phone_in_japanese_after_a_practice_topic(site, new_page):
    page = new_page(
        viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True, locale="ja"
    )
    practice = builders.topic("p", purpose="practice", reference=tuple("abcd"))
    study = site.add_study(picking_study(practice, bare_topic()))
    enter(page, study.annotator_link())
    page.locator("[data-row-action=down]").first.tap()
    submit(page, 1)
    page.locator(".feedback .button.primary").tap()
    page.get_by_role("button", name="記事から選ぶ").tap()
    page.locator("summary").first.tap()
    for key in ("d1:3", "d1:1"):
        sentence(page, key).tap(position={"x": 20, "y": 8})
    page.get_by_role("button", name="選んだ文を並べる").tap()
    row(page, "d1:1").locator("[data-row-action=up]").tap()
    # A tap on Submit any sooner is taken for the second of a double tap.
    page.wait_for_timeout(600)
    submit(page, 2)
    assert study.stored().topics[1].selections[0].order == selection("", "11 13").order


def test_the_next_topic_starts_with_nothing_picked(site, page):
    study = site.add_study(picking_study(bare_topic("t1"), bare_topic("t2")))
    enter(page, study.annotator_link())
    for done in (1, 2):
        assert order_on(page) == []
        page.get_by_role("button", name="Open all").click()
        for key in ("d1:1", f"d2:{done}"):
            sentence(page, key).click()
        submit(page, done)
    picked = {topic.selections[0].order for topic in study.stored().topics}
    assert picked == {selection("", places).order for places in ("11 21", "11 22")}
