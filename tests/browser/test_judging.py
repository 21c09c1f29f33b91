import pytest
from playwright.sync_api import expect

from tests import builders as make
from tests.browser import samples
from tests.browser.desks import enter, submit

pytestmark = pytest.mark.browser

KEYS = {extract.text: extract.id for extract in make.topic().extracts}
SYSTEM_OF = {order: name for name, order in samples.SYSTEMS.items()}


def open_round(site, page, layout="side-by-side"):
    study = site.add_study(samples.judged_study(samples.judged_topic(), layout=layout))
    enter(page, study.judge_link())
    return study


def systems_on(page):
    sentences = [t.locator("[data-sentence]") for t in page.locator(".text").all()]
    return [SYSTEM_OF["".join(KEYS[s] for s in text.all_text_contents())] for text in sentences]


def grades_of(study):
    return sorted(study.stored().topics[0].grades, key=lambda grade: grade.position)


@pytest.mark.parametrize(("layout", "shown"), [("side-by-side", 3), ("one-at-a-time", 1)])
@pytest.mark.firefox
def test_keys_grade_each_text_in_turn(site, page, layout, shown):
    study = open_round(site, page, layout)
    systems = systems_on(page)
    for name, key in zip("ABC", "413", strict=True):
        expect(page.locator(".text:visible")).to_have_count(shown)
        expect(page.locator(".text.current h3")).to_have_text(f"Text {name}")
        page.keyboard.press(key)
    expect(page.locator("#announcer")).to_have_text("Text C: Poor.")
    expect(page.locator("[data-action=submit]")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".standing")).to_contain_text("1 of 1")
    assert [(grade.system, grade.grade) for grade in grades_of(study)] == list(
        zip(systems, ["unacceptable", "perfect", "poor"], strict=True)
    )


def test_a_missing_grade_gets_the_focus(site, page):
    open_round(site, page)
    first, second, third = page.locator(".text").all()
    first.get_by_label("Perfect").check()
    third.get_by_label("Poor").check()
    page.locator("[data-action=submit]").click()
    expect(second.get_by_role("radiogroup")).to_be_focused()
    page.keyboard.press("Space")
    expect(second.locator("input:checked")).to_have_count(0)
    expect(second.locator(".missing")).to_have_text("Text B still needs a grade.")
    page.keyboard.press("2")
    expect(second.get_by_label("Acceptable", exact=True)).to_be_checked()
    expect(second.locator(".missing")).to_be_hidden()


def test_one_at_a_time_by_mouse(site, page):
    open_round(site, page, "one-at-a-time")
    current, onward = page.locator(".text:visible"), page.get_by_role("button", name="Next text")
    onward.click()
    expect(current.locator(".missing")).to_have_text("Text A still needs a grade.")
    for _ in "AB":
        current.get_by_label("Poor").check()
        onward.click()
    current.get_by_label("Perfect").check()
    page.locator("[data-step]").first.click()
    expect(current.get_by_label("Poor")).to_be_checked()
    expect(page.locator(".step-grade")).to_have_text(["Poor", "Poor", "Perfect"])
    submit(page, 1)


def test_pointing_marks_a_sentence_everywhere_and_s_shows_its_article(site, page):
    open_round(site, page)
    sentence = page.locator("[data-sentence]", has_text="Shops reopened.").first
    sentence.click()
    expect(page.locator(".pointed")).to_have_text(["Shops reopened."] * 3)
    expect(page.locator(".sources")).to_be_hidden()
    page.keyboard.press("s")
    expect(page.locator("mark.current")).to_have_text("Shops reopened.")
    expect(page.locator("mark.current")).to_be_in_viewport()
    page.locator("mark", has_text="Crews").click()
    expect(page.locator(".pointed")).to_have_text(["Crews pumped out the streets."] * 3)
    page.keyboard.press("s")
    expect(page.locator(".sources")).to_be_hidden()


@pytest.mark.firefox
def test_joins_and_a_comment_are_stored_and_can_be_revised(site, page):
    study = open_round(site, page)
    orders = [samples.SYSTEMS[system] for system in systems_on(page)]
    page.locator(".text").first.get_by_label("after sentence 3").click()
    for key in ("3", "j", "j", "Space", "2", "1"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Comment").click()
    page.keyboard.type("4 is a digit")
    submit(page, 1)
    grades = grades_of(study)
    assert [grade.breaks for grade in grades] == [(orders[0][3],), (orders[1][2],), ()]
    assert [grade.grade for grade in grades] == ["poor", "acceptable", "perfect"]
    assert {grade.comment for grade in grades} == {"4 is a digit"}

    page.locator(".standing").click()
    page.get_by_role("link", name="Revise").click()
    expect(page.locator(".join[aria-pressed=true]")).to_have_count(2)
    page.locator(".join[aria-pressed=true]").first.click()
    page.keyboard.press("1")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="That is everything")).to_be_visible()
    revised = grades_of(study)[0]
    assert (revised.grade, revised.breaks, revised.earlier[0].grade) == ("perfect", (), "poor")


@pytest.mark.firefox
def test_no_arrow_changes_a_grade_and_keys_revise_text_after_text(site, page):
    study = open_round(site, page)
    first = page.locator(".text").first
    for arrow, reached in (("Right", "B"), ("Down", "B"), ("Left", "C"), ("Up", "A")):
        first.get_by_label("Poor").click()
        page.keyboard.press(f"Arrow{arrow}")
        expect(first.get_by_label("Poor")).to_be_checked()
        expect(page.locator(".text.current h3")).to_have_text(f"Text {reached}")
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(first.get_by_label("Unacceptable")).to_be_focused()
    expect(first.get_by_label("Poor")).to_be_checked()
    page.keyboard.type("333")
    submit(page, 1)
    page.locator(".standing").click()
    page.get_by_role("link", name="Revise").click()
    expect(page.locator("#desk[data-ready]")).to_be_visible()
    page.keyboard.type("124")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="That is everything")).to_be_visible()
    assert [grade.grade for grade in grades_of(study)] == ["perfect", "acceptable", "unacceptable"]


def test_differences_are_the_joins_that_other_texts_lack(site, page):
    orders = (make.system("x", "abcd", round="1"), make.system("y", "abdc", round="1"))
    study = site.add_study(samples.judged_study(make.topic(system_orderings=orders)))
    enter(page, study.judge_link())
    expect(page.locator(".prose .own-join")).to_have_count(0)
    page.get_by_role("button", name="Mark differences").click()
    assert sorted(KEYS[s] for s in page.locator(".prose .own-join").all_text_contents()) == [
        *"ccdd"
    ]
