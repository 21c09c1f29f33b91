"""Whatever befalls the page, the newest work survives once and the status line is true."""

import pytest
from playwright.sync_api import expect

from harness.server import Server, wait_until
from harness.side_door import Site
from tests.browser.desks import drag, enter, expect_state, order_on, submit
from tests.participants import judging_study, ordering_study

pytestmark = pytest.mark.browser

DRAFTS = "**/draft/"


class Work:
    """One person's work at either desk, as the page shows it and as the server has it."""

    def __init__(self, site, role="annotator", study=None):
        self.judging = role == "judge"
        self.study = site.add_study(study or (judging_study if self.judging else ordering_study)())
        self.link = self.study.judge_link() if self.judging else self.study.annotator_link()

    def open(self, page):
        enter(page, self.link)
        return page

    def change(self, page):
        """Two changes in a row never lead back to the start."""
        if self.judging:
            for text in page.locator(".text").all():
                text.locator("label:not(:has(:checked))").first.click()
        else:
            page.locator("[data-extract]").first.focus()
            page.keyboard.press("Home")
            page.keyboard.press("Alt+End")
        return self.on(page)

    def on(self, page):
        if not self.judging:
            return order_on(page)
        return page.locator(".text :checked").evaluate_all("all => all.map(one => one.value)")

    def drafts(self):
        return [draft["grades" if self.judging else "order"] for draft in self.study.drafts()]

    def answers(self):
        topics = self.study.stored().topics
        given = [a for topic in topics for a in (*topic.orderings, *topic.grades)]
        assert not any(answer.earlier for answer in given)
        if not self.judging:
            return [list(ordering.order) for ordering in given]
        return [[g.grade for g in sorted(given, key=lambda g: g.position)]] if given else []

    def expect_saved(self, page, newest):
        expect_state(page, "saved")
        assert (self.on(page), self.drafts()) == (newest, [newest])

    def expect_answered(self, page, newest):
        expect(page.locator(".standing progress")).to_have_attribute("value", "1")
        assert self.answers() == [newest]


@pytest.fixture
def work(site):
    return Work(site)


@pytest.fixture(params=["annotator", "judge"])
def either(site, request):
    return Work(site, request.param)


def click_submit(page):
    page.locator("[data-action=submit]").click()


@pytest.mark.firefox
def test_reload_before_the_server_has_heard(either, page):
    either.open(page).route(DRAFTS, lambda route: route.abort())
    newest = either.change(page)
    page.reload()
    expect_state(page, "offline")
    assert either.on(page) == newest
    page.unroute(DRAFTS)
    either.expect_saved(page, newest)


@pytest.mark.firefox
def test_reload_or_close_at_once_after_a_move(work, page):
    newest = work.change(work.open(page))
    page.reload()
    work.expect_saved(page, newest)
    newest = work.change(page)
    page.close()
    work.expect_saved(work.open(page.context.new_page()), newest)


@pytest.mark.firefox
def test_offline_and_back(either, page):
    either.open(page).context.set_offline(True)
    newest = either.change(page)
    expect_state(page, "offline")
    assert either.drafts() == []
    page.context.set_offline(False)
    either.expect_saved(page, newest)
    page.context.set_offline(True)
    newest = either.change(page)
    click_submit(page)
    expect_state(page, "waiting")
    assert either.answers() == []
    page.context.set_offline(False)
    either.expect_answered(page, newest)


@pytest.mark.parametrize("second_tab", [False, True])
def test_an_offline_submit_outlives_its_tabs(work, page, second_tab):
    context = work.open(page).context
    tabs = [page, work.open(context.new_page())] if second_tab else [page]
    context.set_offline(True)
    newest = work.change(page)
    click_submit(page)
    for tab in tabs:
        expect_state(tab, "waiting")
    for tab in tabs:
        tab.goto("about:blank")
        tab.close()
    context.set_offline(False)
    work.expect_answered(work.open(context.new_page()), newest)


def test_a_move_withdraws_a_waiting_submit_and_the_line_says_so(work, page):
    work.open(page).context.set_offline(True)
    work.change(page)
    click_submit(page)
    expect_state(page, "waiting")
    page.evaluate("() => { window.fetch = () => new Promise(() => {}); }")
    newest = work.change(page)
    expect_state(page, "offline")
    page.context.set_offline(False)
    page.reload()
    work.expect_saved(page, newest)
    assert work.answers() == []


def test_the_server_is_killed_and_restarted(page, tmp_path):
    with Server(tmp_path) as server:
        site = Site(server)
        try:
            work = Work(site)
            work.expect_saved(page, work.change(work.open(page)))
            server.kill()
            newest = work.change(page)
            click_submit(page)
            expect_state(page, "waiting")
            server.start()
            work.expect_answered(page, newest)
        finally:
            site.close()


def test_cookies_are_cleared(work, page):
    work.open(page).context.clear_cookies()
    newest = work.change(page)
    click_submit(page)
    expect_state(page, "signedOut")
    assert (work.on(page), work.answers()) == (newest, [])
    page.reload()
    expect(page.locator("h1")).to_have_text("Open your personal link")
    work.expect_answered(work.open(page), newest)


def test_the_csrf_cookie_goes_or_a_researcher_signs_in(work, page):
    name = work.open(page).evaluate("() => embedded('connection').csrfCookie")
    page.context.clear_cookies(name=name)
    work.expect_saved(page, work.change(page))
    researcher = page.context.new_page()
    researcher.goto(work.study.researcher_link())
    researcher.goto(work.study.url)
    assert researcher.url == work.study.url
    newest = work.change(page)
    submit(page, 1)
    work.expect_answered(page, newest)


@pytest.mark.firefox
def test_two_tabs_follow_each_other(either, page):
    other = either.open(either.open(page).context.new_page())
    for active, idle in ((page, other), (other, page)):
        newest = either.change(active)
        wait_until(lambda idle=idle, newest=newest: either.on(idle) == newest)
        either.expect_saved(idle, newest)
    submit(page, 1)
    # The other tab either moves on too, or says that its topic is answered.
    told = other.locator('.save-state[data-state=revising], .standing progress[value="1"]')
    expect(told.first).to_be_attached()
    either.expect_answered(page, newest)


def test_older_work_from_another_device_gives_way(work, new_page):
    laptop, phone = work.open(new_page()), work.open(new_page())
    laptop.context.set_offline(True)
    work.change(laptop)
    expect_state(laptop, "offline")
    work.expect_saved(phone, work.change(phone))
    newest = work.change(phone)
    work.expect_saved(phone, newest)
    laptop.context.set_offline(False)
    work.expect_saved(laptop, newest)


def test_double_click_on_submit(either, page):
    newest = either.change(either.open(page))
    page.locator("[data-action=submit]").dblclick(delay=40)
    either.expect_answered(page, newest)
    expect_state(page, "fresh")
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_the_reply_to_a_submit_is_lost(work, page):
    def lose(route):
        route.fetch()
        route.abort()

    newest = work.change(work.open(page))
    page.route(lambda url: url.split("/")[-2].isdigit(), lose, times=1)
    click_submit(page)
    work.expect_answered(page, newest)


def test_dragging_during_a_slow_request(work, page):
    held = []
    work.open(page).route(DRAFTS, lambda route: held.append(route), times=1)
    first, *rest = work.change(page)
    wait_until(lambda: page.evaluate("1") and held)
    drag(page, first, rest[-1])
    expect_state(page, "saving")
    held[0].continue_()
    work.expect_saved(page, [*rest, first])


@pytest.mark.parametrize(
    ("status", "body"), [(200, "<h1>Hotel wifi</h1>"), (200, "{Hotel wifi"), (422, "Hotel wifi")]
)
def test_a_proxys_page_is_neither_believed_nor_shown(work, page, status, body):
    work.open(page).route("**/order/**", lambda route: route.fulfill(status=status, body=body))
    newest = work.change(page)
    expect_state(page, "offline")
    click_submit(page)
    expect_state(page, "waiting")
    expect(page.locator("body")).not_to_contain_text("Hotel wifi")
    page.unroute("**/order/**")
    work.expect_answered(page, newest)


def test_storage_is_forbidden(work, page):
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })"
    )
    work.open(page).context.set_offline(True)
    newest = work.change(page)
    expect_state(page, "exposed")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    warning.value.dismiss()
    page.context.set_offline(False)
    work.expect_saved(page, newest)
    submit(page, 1)
    work.expect_answered(page, newest)
