"""Comments, revisions, reading and help, on both desks."""

import pytest
from playwright.sync_api import expect

from tests.browser import samples
from tests.browser.desks import enter, expect_state, order_on, submit

pytestmark = [pytest.mark.browser, pytest.mark.parametrize("role", ["annotator", "judge"])]


def give_answer(page, role, key):
    if role == "annotator":
        page.get_by_label("Move down").nth(int(key) - 1).click()
    else:
        for question in page.locator(".question").all():
            question.locator("label").nth(int(key) - 1).click()


def answer_on(page):
    return order_on(page) or page.locator(".question :checked").evaluate_all(
        "chosen => chosen.map(each => each.value)"
    )


def test_a_late_comment_a_revision_and_a_skip(site, page, role):
    study = site.add_study(samples.judged_study())
    enter(page, getattr(study, f"{role}_link")())
    give_answer(page, role, "1")
    submitted, held = answer_on(page), []
    expect_state(page, "saved")
    page.click("[data-action=comment]")
    page.route(lambda url: True, lambda route: held.append(route), times=1)
    page.click("[data-action=submit]")
    page.locator(".comment textarea").press_sequentially("Late")
    held[0].continue_()
    expect_state(page, "afterthought")
    page.keyboard.type(" thought 1")
    expect(page.locator(".standing progress")).to_have_attribute("value", "1")

    page.click(".standing")
    page.get_by_role("link", name="Revise").click()
    expect(page.locator(".comment textarea")).to_have_value("Late thought 1")
    give_answer(page, role, "2")
    page.reload()
    expect(page.locator("#desk[data-ready]")).to_be_visible()
    assert answer_on(page) != submitted
    page.get_by_role("button", name="Back to what I submitted").click()
    assert answer_on(page) == submitted
    give_answer(page, role, "2")
    submit(page, 1)
    expect(page.locator(".toast")).to_have_text("Your revised answer is stored.")

    page.click("[data-action=comment]")
    page.keyboard.type("Cut off")
    page.get_by_role("button", name="Flag or skip").click()
    page.get_by_label("The text is broken").check()
    page.get_by_role("button", name="Skip this topic").click()
    expect(page.get_by_role("heading", name="That is everything")).to_be_visible()
    topics = study.stored().topics
    assert [note.text for topic in topics for note in topic.notes] == ["Cut off"]
    answers = [each for topic in topics for each in (*topic.orderings, *topic.grades)]
    assert {each.comment for each in answers} == {"Late thought 1"}


def test_articles_scroll_and_are_searched_in_any_width_and_a_phone_has_help(site, new_page, role):
    study = site.add_study(samples.written_in("ja", "㈱港で８６人がｶﾞｽを止めた。" * 60, "港"))
    link = getattr(study, f"{role}_link")()
    page = new_page(viewport={"width": 1440, "height": 500})
    enter(page, link)
    page.keyboard.press("/")
    for typed, found in (("86", "８６"), ("ガス", "ｶﾞｽ"), ("８６人", "８６人")):
        page.fill("input[type=search]", typed)
        expect(page.locator(".matches")).to_have_text("1 of 240")
        expect(page.locator(".current-match")).to_have_text(found)
    page.locator(".article").click(position={"x": 5, "y": 40})
    before = page.evaluate("document.querySelector('.sources-scroll').scrollTop")
    page.keyboard.press("ArrowDown")
    page.wait_for_function(
        "before => document.querySelector('.sources-scroll').scrollTop > before", arg=before
    )

    phone = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    enter(phone, link)
    phone.get_by_role("button", name="Help").tap()
    expect(phone.locator("#help")).to_contain_text("Tap", use_inner_text=True)
    expect(phone.locator(".keys")).to_be_hidden()
