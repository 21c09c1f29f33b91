"""A desk that was opened before the upgrade goes on working.

The archive holds the two desks' pages and bundles, byte for byte as release 1.0.0 served them for
`judging_study`. Only a page's embedded JSON is replaced, to name a turn on this server.
"""

import re
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.browser.desks import enter, expect_state, submit
from tests.browser.test_nothing_lost import Work
from tests.participants import judging_study

pytestmark = pytest.mark.browser

EMBEDDED = re.compile(r'<script id="(\w+)" type="application/json">.*?</script>', re.DOTALL)


def released(name):
    with ZipFile(Path(__file__).with_name("pages-1.0.0.zip")) as archive:
        return archive.read(name).decode()


def open_old_page(page, link, role):
    def serve_asset(route):
        name = route.request.url.rpartition("/")[2]
        kind = "css" if name.endswith(".css") else "javascript"
        route.fulfill(body=released(name), content_type=f"text/{kind}; charset=utf-8")

    enter(page, link)
    home = page.url.partition("?")[0]
    today = {found[1]: found[0] for found in EMBEDDED.finditer(page.request.get(home).text())}
    old = EMBEDDED.sub(lambda found: today[found[1]], released(f"{role}.html"))
    page.route(home, lambda route: route.fulfill(body=old, content_type="text/html"))
    page.route("**/assets/**", serve_asset)
    enter(page, home)
    page.unroute_all()


def is_old(page):
    return page.evaluate("typeof htmx === 'object' && typeof deskFrame === 'undefined'")


@pytest.mark.parametrize(
    ("role", "layout"),
    [("annotator", "side-by-side"), ("judge", "side-by-side"), ("judge", "one-at-a-time")],
)
def test_it_drafts_submits_and_skips(site, page, role, layout):
    work = Work(site, role, judging_study(topics=4, layout=layout))
    open_old_page(page, work.link, role)
    given = []
    for done in (1, 2):
        if layout == "one-at-a-time":
            page.locator(".text.current").focus()
            page.keyboard.type(f"{done}34")
        else:
            work.change(page)
        given.append(work.on(page))
        work.expect_saved(page, given[-1])
        submit(page, done)
        expect_state(page, "fresh")
        expect(page.locator(".sources details")).to_have_count(2)

    skipped = page.locator("h1").inner_text()
    page.get_by_role("button", name="Flag or skip").click()
    page.get_by_label("The content is upsetting").check()
    page.get_by_role("button", name="Skip this topic").click()
    expect(page.locator("h1")).not_to_have_text(skipped)
    expect_state(page, "fresh")

    assert is_old(page)
    topics = work.study.stored().topics
    if role == "judge":
        stored = [[g.grade for g in sorted(t.grades, key=lambda g: g.position)] for t in topics]
    else:
        stored = [list(ordering.order) for topic in topics for ordering in topic.orderings]
    assert sorted(filter(None, stored)) == sorted(given)
    assert [topic.title for topic in topics if topic.notes] == [skipped]


def test_it_gives_way_to_todays_page_for_work_that_it_cannot_show(site, page):
    study = judging_study()
    hidden = replace(study, rounds=(replace(study.rounds[0], sources=False),))
    work = Work(site, "judge", hidden)
    open_old_page(page, work.link, "judge")
    newest = work.change(page)
    submit(page, 1)
    expect_state(page, "fresh")
    assert not is_old(page)
    assert work.answers() == [newest]
