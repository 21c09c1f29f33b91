from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests import builders as make
from tests.browser.desks import enter, expect_state, submit
from tests.browser.test_accessibility import faults_of

pytestmark = pytest.mark.browser

SYSTEM_OF = {text: name for name, text in make.WRITTEN.items()}


def open_round(site, page, *criteria, **fields):
    study = site.add_study(make.criteria_study(*criteria, topics=1, **fields))
    enter(page, study.judge_link())
    return study


def systems_in(part):
    return [SYSTEM_OF[text] for text in part.locator(".prose").all_text_contents()]


def scroll_from(page, control):
    box, screen = control.bounding_box(), page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60)):
        finger = {"x": box["x"] + 60, "y": box["y"] + 20 - rise}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.firefox
def test_keys_answer_every_kind_and_a_draft_outlives_the_network(site, page):
    study = open_round(site, page)
    a, b, c = systems_in(page.locator(".text"))
    pairs = [systems_in(pair) for pair in page.locator(".pair").all()]
    # Each text's level, slider and rank. A 7 could still become 75, so it takes Enter.
    page.keyboard.type("3" + "100" + "2" + "1" + "7\n" + "1")
    expect_state(page, "saved")
    page.route("**/draft/", lambda route: route.abort())
    page.keyboard.type("2" + "45" + "2")
    expect_state(page, "offline")
    page.reload()
    expect(page.locator(".tally-order")).to_have_text("B > A = C")
    page.keyboard.type("102\n")
    expect(page.locator(".standing")).to_contain_text("1 of 1")
    (topic,) = study.stored().topics
    assert {(g.criterion, g.system): g.grade for g in topic.grades} == {
        (criterion, system): grade
        for criterion, grades in (("coherence", "312"), ("fluency", ["100", "7", "45"]))
        for system, grade in zip((a, b, c), grades, strict=True)
    }
    assert {r.order for r in topic.rankings} == {
        ((b,), (a, c)),
        ((pairs[0][0],), (pairs[0][1],)),
        (tuple(pairs[1]),),
        ((pairs[2][1],), (pairs[2][0],)),
    }


def test_by_touch_one_at_a_time_with_a_slider_and_a_ranking_without_ties(site, new_page):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    strict = replace(make.OVERALL, ties=False)
    study = open_round(site, page, make.FLUENCY, strict, layout="one-at-a-time", sources=False)
    texts, onward = page.locator(".text:visible"), page.get_by_role("button", name="Next")
    scroll_from(page, texts.get_by_role("slider"))
    onward.tap()
    expect(texts.locator(".missing")).to_have_text("Text A still needs a grade.")
    for _ in "ABC":
        texts.get_by_role("slider").tap()
        page.keyboard.press("End")
        onward.tap()
    a, b, c = systems_in(texts)
    for place, rank in ((0, 0), (1, 0), (0, 1), (2, 2), (2, 0)):
        texts.nth(place).get_by_role("radio").nth(rank).tap()
    expect(page.locator(".tally-order")).to_have_text("C > A > B")
    submit(page, 1)
    (topic,) = study.stored().topics
    assert [grade.grade for grade in topic.grades] == ["50"] * 3
    assert topic.rankings[0].order == ((c,), (a,), (b,))


def test_every_kind_is_accessible(site, new_page):
    page = new_page(reduced_motion="reduce")
    open_round(site, page)
    page.keyboard.type("3551")
    page.keyboard.press("Control+Enter")
    assert not faults_of(page)


@pytest.mark.firefox
def test_a_slider_is_set_by_clicking_and_dragging(site, page):
    study = open_round(site, page, make.FLUENCY)
    systems = systems_in(page.locator(".text"))
    middle, dragged, by_key = page.get_by_role("slider").all()
    middle.click()
    dragged.drag_to(dragged, target_position={"x": 1, "y": 8})
    by_key.press("End")
    submit(page, 1)
    stored = {grade.system: grade.grade for grade in study.stored().topics[0].grades}
    assert [stored[system] for system in systems] == ["50", "0", "100"]
