"""Keys that an input method takes never submit, close or move anything."""

import pytest
from playwright.sync_api import expect

from tests.browser import samples
from tests.browser.desks import enter, expect_state, order_on, submit
from tests.participants import ordering_study
from tests.questions import AGE

pytestmark = pytest.mark.browser

CONTROL = 2
# Counted where the page cannot cancel or hide them, so that no test has to wait for nothing.
COUNT_SUBMITS = "addEventListener('submit', () => (window.submits += 1), true), window.submits = 0"


class Composition:
    """Chromium's own composition, with a key pressed in the middle of it."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def press(self, key, text, control=False):
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        self.session.send("Input.imeSetComposition", {"text": text, **caret})
        self.page.keyboard.press(f"Control+{key}" if control else key)
        self.session.send("Input.insertText", {"text": text})


class SafariOrder:
    """The text is accepted first. The key follows with `isComposing` false and the code 229."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def press(self, key, text, control=False):
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        self.session.send("Input.imeSetComposition", {"text": text, **caret})
        self.session.send("Input.insertText", {"text": text})
        event = {"key": key, "code": key, "windowsVirtualKeyCode": 229}
        event |= {"modifiers": CONTROL * control, "text": "\r" * (key == "Enter" and not control)}
        for kind in ("keyDown", "keyUp"):
            self.session.send("Input.dispatchKeyEvent", {"type": kind, **event})


class Script:
    """WebDriver cannot compose in Firefox. A script's events reach listeners, and nothing else."""

    def __init__(self, page):
        self.page = page

    def press(self, key, text, control=False):
        self.page.keyboard.type(text)
        for sign in ({"isComposing": True}, {"keyCode": 229}):
            self.page.evaluate(
                "init => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', init))",
                {"key": key, "ctrlKey": control, "bubbles": True, "cancelable": True, **sign},
            )


REAL = [Composition, SafariOrder]
ALL = [*REAL, pytest.param(Script, marks=pytest.mark.firefox)]


@pytest.mark.parametrize("kind", ALL)
def test_on_the_ordering_desk(site, page, kind):
    study = site.add_study(samples.written_in("ja", "嵐が港を襲った。", "題"))
    enter(page, study.annotator_link())
    ime = kind(page)
    page.locator("[data-row-action=down]").first.click()
    order = order_on(page)

    page.keyboard.press("m")
    ime.press("Enter", "4")
    expect(page.locator("#position")).to_be_visible()
    assert order_on(page) == order
    page.keyboard.press("Enter")
    assert order_on(page)[3] == order[1]

    page.keyboard.press("/")
    ime.press("Enter", "港")
    expect(page.locator(".matches")).to_have_text("1 of 4")
    ime.press("Escape", "を")
    expect(page.get_by_role("searchbox")).to_have_value("港を")
    page.keyboard.press("Enter")
    expect(page.locator(".matches")).to_have_text("2 of 4")

    page.get_by_role("button", name="Flag or skip").click()
    page.get_by_label("Tell us more").focus()
    ime.press("Escape", "误")
    expect(page.locator("#note")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Comment").click()
    ime.press("Enter", "難しい", control=True)
    expect_state(page, "saved")
    assert not study.stored().topics[0].orderings
    submit(page, 1)
    assert study.stored().topics[0].orderings[0].comment == "難しい"


@pytest.mark.parametrize("kind", ALL)
def test_on_the_judging_desk(site, page, kind):
    study = site.add_study(samples.judged_study())
    enter(page, study.judge_link())
    page.keyboard.type("123")
    page.get_by_role("button", name="Comment").click()
    kind(page).press("Enter", "通顺", control=True)
    expect_state(page, "saved")
    assert not any(topic.grades for topic in study.stored().topics)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".standing")).to_contain_text("1 of 2")


@pytest.mark.parametrize("kind", REAL)
def test_in_the_forms_of_participants_and_researchers(site, page, kind):
    study = site.add_study(ordering_study(topics=1, questionnaire=(AGE,)))
    ime = kind(page)

    def compose_in(field, text):
        page.evaluate(COUNT_SUBMITS)
        field.fill("")
        ime.press("Enter", text)
        assert (page.evaluate("window.submits"), field.input_value()) == (0, text)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    page.goto(study.annotator_link())
    compose_in(page.get_by_label("How old"), "30")
    expect(page.locator("#desk[data-ready]")).to_be_visible()

    page.goto(study.researcher_link())
    page.goto(f"{study.url}questionnaire/")
    compose_in(page.get_by_label("Name in exports"), "nenrei")
    expect(page.get_by_text("The questionnaire is saved.")).to_be_visible()
