import pytest
from playwright.sync_api import expect

from tests import builders as make
from tests.browser.desks import drag, enter, order_on, row, submit

pytestmark = pytest.mark.browser


@pytest.fixture
def study(site, page):
    study = site.add_study(make.study(make.topic()))
    enter(page, study.annotator_link())
    return study


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


@pytest.mark.firefox
def test_keys_move_a_sentence_and_say_so(study, page):
    a, b, c, d = order_on(page)
    for keys, order, said in [
        ("ArrowDown Alt+ArrowDown", [b, a, c, d], "Moved to position 2 of 4."),
        ("Space ArrowDown ArrowDown Space", [b, c, d, a], "Put down at position 4 of 4."),
        ("Alt+ArrowDown", [b, c, d, a], "It can go no further."),
        ("Space ArrowUp ArrowUp Escape", [b, c, d, a], "Put down at position 4 of 4."),
        ("m 1 Enter", [a, b, c, d], "Moved to position 1 of 4."),
        ("Control+z", [b, c, d, a], "Undone."),
        ("Control+Shift+z", [a, b, c, d], "Redone."),
    ]:
        press(page, keys)
        expect(page.locator("#announcer")).to_have_text(said)
        assert order_on(page) == order
        expect(row(page, a)).to_be_focused()
    press(page, "Shift+ArrowDown Alt+ArrowDown")
    assert order_on(page) == [c, a, b, d]
    press(page, "Escape Alt+ArrowDown")
    assert order_on(page) == [c, a, d, b]


def test_undo_does_not_bring_back_an_abandoned_lift(study, page):
    start = order_on(page)
    press(page, "ArrowDown Alt+ArrowDown Space ArrowDown ArrowDown Escape Control+z")
    assert order_on(page) == start


def test_shortcuts_work_on_a_keyboard_without_latin_letters(study, page):
    start = order_on(page)
    press(page, "ArrowDown Alt+ArrowDown")
    keyboard = page.context.new_cdp_session(page)
    control = 2
    for key, code, modifiers in [("я", "KeyZ", control), ("ح", "KeyP", 0)]:
        event = {"type": "rawKeyDown", "key": key, "code": code, "modifiers": modifiers}
        keyboard.send("Input.dispatchKeyEvent", event)
    expect(page.locator(".preview")).to_be_visible()
    assert order_on(page) == start


def test_the_list_of_keys_can_turn_letters_off(study, page):
    press(page, "?")
    expect(page.get_by_role("dialog", name="Help")).to_contain_text("Move the sentence")
    page.get_by_label("Use single letters").uncheck()
    press(page, "Escape p")
    expect(page.locator("#help")).to_be_hidden()
    expect(page.locator(".preview")).to_be_hidden()


@pytest.mark.firefox
def test_the_recorded_moves_lead_from_the_start_to_the_answer(study, page):
    start = order_on(page)
    drag(page, start[0], start[2])
    page.get_by_role("button", name="Reset").click()
    row(page, start[3]).get_by_label("Move up").click()
    row(page, "a").locator("p").click()
    expect(page.locator("[data-document=d1][data-read]")).to_be_visible()
    row(page, start[0]).locator("p").click()
    press(page, "x End x Alt+ArrowDown Control+z Control+y Escape Home m 4 Enter")
    row(page, "c").locator("p").click()
    expect(page.locator("details[data-read]")).to_have_count(2)
    answer = order_on(page)
    assert answer != start
    submit(page, 1)

    [stored] = study.stored().topics[0].orderings
    assert (list(stored.start), list(stored.order)) == (start, answer)
    hows = [move.how for move in stored.moves]
    assert hows == ["drag", "reset", "button", "keys", "undo", "redo", "position"]
    order = start
    for move in stored.moves:
        order = [key for key in order if key not in move.extracts]
        order[move.to - 1 : move.to - 1] = move.extracts
    assert order == answer
    times = [move.seconds for move in stored.moves]
    assert times == sorted(times)
    assert 0 < times[-1] <= stored.seconds
    assert sorted(stored.opened) == ["d1", "d2"]
