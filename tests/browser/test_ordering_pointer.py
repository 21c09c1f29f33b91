import pytest
from playwright.sync_api import expect

from tests.browser import samples
from tests.browser.desks import drag, enter, order_on, row

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


def open_list(site, page, count=8):
    enter(page, site.add_study(samples.long_list(count)).annotator_link())
    return order_on(page)


def centre(locator):
    locator.page.wait_for_function("() => !document.getAnimations().length")
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def moved(order, origin, target):
    rest = order[:origin] + order[origin + 1 :]
    return [*rest[:target], order[origin], *rest[target:]]


def expect_order(page, order):
    expect(page.locator(".in-hand")).to_have_count(0)
    assert order_on(page) == order
    assert page.locator(".extracts .place").all_text_contents() == [
        str(number + 1) for number in range(len(order))
    ]


def by_flick(page, key, onto):
    start, end = centre(row(page, key)), centre(row(page, onto))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def in_one_jump(page, key, onto):
    row(page, key).drag_to(row(page, onto))


@pytest.mark.parametrize("carry", [drag, by_flick, in_one_jump])
@pytest.mark.firefox
def test_a_dragged_sentence_lands_where_it_is_let_go(site, page, carry):
    order = open_list(site, page)
    for origin, target in [(0, 5), (7, 0), (2, 3), (5, 4), (1, 7)]:
        carry(page, order[origin], order[target])
        order = moved(order, origin, target)
        expect_order(page, order)
        expect(page.locator("#announcer")).to_have_text(f"Moved to position {target + 1} of 8.")
        # A click on one of these sentences would say that it is in no article.
        assert page.locator(".toast").count() == 0


@pytest.mark.firefox
def test_a_block_follows_the_dragged_sentence(site, page):
    a, b, c, d, e, f, g, h = open_list(site, page)
    row(page, a).get_by_role("checkbox").check()
    row(page, c).locator("p").click(modifiers=["Control"])
    drag(page, c, f)
    expect_order(page, [b, d, e, f, a, c, g, h])
    expect(page.locator("#announcer")).to_have_text("Moved 2 sentences to position 5 of 8.")


@pytest.mark.firefox
def test_escape_abandons_a_drag(site, page):
    order = open_list(site, page)
    page.mouse.move(*centre(row(page, order[0])))
    page.mouse.down()
    page.mouse.move(*centre(row(page, order[4])), steps=5)
    expect(page.locator(".extracts.dragging")).to_be_visible()
    page.keyboard.press("Escape")
    page.mouse.up()
    expect_order(page, order)


@pytest.mark.firefox
def test_the_list_scrolls_under_a_drag(site, page):
    order = open_list(site, page, 30)
    last = row(page, order[-1])
    expect(last).not_to_be_in_viewport()
    x, y = centre(row(page, order[0]))
    pane = page.locator(".board-scroll").bounding_box()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 10, steps=2)
    expect(page.locator(".extracts.dragging")).to_be_visible()
    page.mouse.move(x, pane["y"] + pane["height"] - 12, steps=4)
    page.wait_for_function(
        "() => (p => p.scrollTop + p.clientHeight >= p.scrollHeight - 1)"
        "(document.querySelector('.board-scroll'))"
    )
    page.mouse.up()
    expect_order(page, moved(order, 0, 29))


class Finger:
    def __init__(self, page):
        self.session = page.context.new_cdp_session(page)

    def _send(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def slide(self, start, end_y):
        x, y = start
        self._send("touchStart", start)
        for step in range(1, 7):
            self._send("touchMove", (x, y + (end_y - y) * step / 6))

    def lift(self):
        self._send("touchEnd")


def test_a_finger_drags_by_the_handle_and_scrolls_by_the_text(site, new_page):
    page = new_page(**PHONE)
    order = open_list(site, page, 12)
    finger = Finger(page)
    finger.slide(centre(row(page, order[0]).locator(".handle")), centre(row(page, order[2]))[1])
    finger.lift()
    order = moved(order, 0, 2)
    expect_order(page, order)
    assert page.evaluate("scrollY") == 0

    x, y = centre(row(page, order[3]).locator("p"))
    finger.slide((x, y), y - 200)
    finger.lift()
    page.wait_for_function("() => scrollY > 100")
    expect_order(page, order)


# On a busy device, one move follows another before any timer has run.
TWO_MOVES_AT_ONCE = """([clientX, ...heights]) => heights.forEach((clientY) =>
    document.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY })))"""


@pytest.mark.parametrize("busy", [False, True])
def test_the_page_scrolls_under_a_finger_held_above_the_footer(site, new_page, busy):
    page = new_page(**PHONE)
    order = open_list(site, page, 9)
    finger = Finger(page)
    edge = page.locator(".desk-foot").bounding_box()["y"] - 12
    x, y = centre(row(page, order[0]).locator(".handle"))
    finger.slide((x, y), y + 60 if busy else edge)
    if busy:
        expect(page.locator(".extracts.dragging")).to_be_visible()
        page.evaluate(TWO_MOVES_AT_ONCE, [x, y + 70, edge])
    page.wait_for_function(
        "() => scrollY + innerHeight >= document.documentElement.scrollHeight - 1"
    )
    finger.lift()
    expect_order(page, moved(order, 0, 8))


def test_single_clicks_move_undo_redo_and_reset(site, page):
    start = open_list(site, page, 4)
    a, b, c, d = start
    row(page, a).get_by_label("Move up").click()
    expect(page.locator("#announcer")).to_have_text("It can go no further.")
    row(page, a).get_by_label("Move down").click()
    expect_order(page, [b, a, c, d])
    row(page, d).get_by_label("Move up").click()
    expect_order(page, [b, a, d, c])
    row(page, c).locator(".place").click()
    page.locator("#position").get_by_role("button", name="1").click()
    expect_order(page, [c, b, a, d])
    expect(row(page, c)).to_be_focused()

    row(page, b).locator("p").click(modifiers=["Shift"])
    page.locator("[data-action=move-selection]").click()
    page.locator("#position").get_by_role("button", name="3").click()
    expect_order(page, [a, d, c, b])
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".selected")).to_have_count(0)

    for action, order in [
        ("Undo", [c, b, a, d]),
        ("Redo", [a, d, c, b]),
        ("Reset", start),
        ("Undo", [a, d, c, b]),
    ]:
        page.get_by_role("button", name=action).click()
        expect_order(page, order)
