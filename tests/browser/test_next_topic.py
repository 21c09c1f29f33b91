"""A desk is loaded once, and later topics come as facts and articles."""

import pytest
from playwright.sync_api import expect

from harness.server import wait_until
from tests.browser.desks import enter, expect_state, order_on, submit
from tests.browser.test_nothing_lost import DRAFTS, Work, click_submit
from tests.participants import judging_study

pytestmark = pytest.mark.browser

ARTICLES = "**/articles/*/"
# Without what differs from one load to the next.
MARKUP = """() => {
  const desk = document.getElementById("desk").cloneNode(true);
  for (const data of desk.querySelectorAll("script")) {
    data.textContent = JSON.stringify({ ...JSON.parse(data.textContent), now: 0 });
  }
  return desk.outerHTML.replace(/sentence-\\d+/g, "").replace(/>\\s+</g, "><");
}"""


@pytest.fixture
def work(site):
    return Work(site)


def requests_of(page):
    made = []
    page.on("request", lambda request: made.append(request))
    return made


@pytest.mark.firefox
@pytest.mark.parametrize("role", ["annotator", "judge"])
def test_a_filled_frame_is_the_desk_that_a_new_page_has(site, page, role):
    work = Work(site, role)
    work.change(work.open(page))
    page.get_by_role("button", name="Comment").click()
    page.get_by_label("Comment for the researchers").fill("</script><b>Only this topic's</b>")
    page.locator(".sources summary").first.dispatch_event("click")
    expect_state(page, "saved")
    page.mouse.move(0, 0)
    made = requests_of(page)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#announcer")).to_have_text("Saved. Here is the next topic.")
    expect(page.locator("h1")).to_be_focused()
    assert [(each.method, "/articles/" in each.url) for each in made] == [
        ("POST", False),
        ("GET", True),
    ]
    filled = page.evaluate(MARKUP)
    enter(page, page.url)
    assert filled == page.evaluate(MARKUP)


def test_a_reload_takes_the_articles_from_the_cache(work, page):
    sizes = """performance.getEntriesByType("resource")
      .filter(({ name }) => name.includes("/articles/")).map((each) => each.transferSize)"""
    work.open(page)
    [first] = page.evaluate(sizes)
    # Leaving sends a draft to an address above theirs, which must not drop them.
    page.reload()
    expect(page.locator("#desk[data-ready] .sources details")).to_have_count(2)
    assert (first > 0, page.evaluate(sizes)) == (True, [0])


def test_drafts_carry_only_new_moves_until_the_server_has_another_draft(work, page, new_page):
    made = requests_of(work.open(page))
    for _ in range(3):
        work.expect_saved(page, work.change(page))
    other = work.open(new_page())
    work.expect_saved(other, work.change(other))
    work.expect_saved(page, work.change(page))

    # Opening an article sends a draft too, with no new move.
    sent = [each.post_data_json for each in made if each.post_data_json["work"]["moves"]]
    counts = [(body.get("kept"), len(body["work"]["moves"])) for body in sent]
    assert counts == [(None, 1), (1, 1), (2, 1), (3, 1), (None, 4)]
    assert work.study.drafts()[0]["moves"] == sent[-1]["work"]["moves"]


def test_no_move_is_doubled_when_a_drafts_reply_is_lost(work, page):
    def lose(route):
        route.fetch()
        route.abort()

    work.expect_saved(work.open(page), work.change(page))
    page.route(DRAFTS, lose, times=1)
    work.expect_saved(page, work.change(page))
    assert len(work.study.drafts()[0]["moves"]) == 2


@pytest.mark.firefox
def test_the_next_topic_waits_for_its_own_articles(work, page):
    newest = work.change(work.open(page))
    page.route(ARTICLES, lambda route: route.fulfill(body="<h1>Hotel wifi</h1>"))
    click_submit(page)
    expect(page.locator(".save-state")).to_contain_text("Saved. The next topic has not loaded")
    assert work.answers() == [newest]
    expect(page.locator(".sources, [data-extract], [data-action=submit]:visible")).to_have_count(0)
    page.keyboard.press("Control+Enter")
    page.unroute(ARTICLES)
    expect_state(page, "fresh")
    expect(page.locator(".sources details")).to_have_count(2)
    assert sorted(order_on(page)) == list("abcd")
    assert work.answers() == [newest]


def test_the_text_is_corrected_before_its_articles_are_fetched(work, page):
    held = []
    newest = work.change(work.open(page))
    page.route(ARTICLES, lambda route: held.append(route), times=1)
    click_submit(page)
    wait_until(lambda: page.evaluate("1") and held)
    work.study.retitle_articles("Mended")
    held[0].continue_()
    expect(page.locator("#desk[data-ready] .headline").first).to_have_text("Mended")
    work.expect_answered(page, newest)


def test_the_language_is_changed_in_another_tab(work, page):
    newest = work.change(work.open(page))
    page.request.get(page.url.partition("?")[0] + "answers/?language=ja")
    submit(page, 1)
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    assert work.answers() == [newest]


@pytest.mark.parametrize(("role", "name"), [("annotator", "order"), ("judge", "judge")])
def test_a_trial_goes_through_its_topics_and_back_to_the_study(site, page, role, name):
    work = Work(site, role, judging_study())
    page.goto(work.study.researcher_link())
    enter(page, f"{work.study.url}try/{name}/")
    work.change(page)
    submit(page, 1)
    expect(page.locator(".sources details")).to_have_count(2)
    work.change(page)
    click_submit(page)
    expect(page.locator("body")).to_contain_text("The trial is over")
    assert work.answers() == []
