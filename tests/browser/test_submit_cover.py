import pytest

from tests.browser import samples
from tests.browser.desks import enter

pytestmark = pytest.mark.browser

TAKES_CLICKS = """(part) => {
  const { x, y, width, height } = part.getBoundingClientRect();
  return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def test_a_submit_under_way_blocks_the_list_but_not_a_phones_footer(site, new_page):
    page = new_page(viewport={"width": 390, "height": 800}, reduced_motion="reduce")
    enter(page, site.add_study(samples.demo()).annotator_link())
    page.get_by_label("Move down").first.click()
    row, comment = page.locator(".extracts > li").first, page.locator("[data-action=comment]")
    page.evaluate("scrollTo(0, 0)")
    assert row.evaluate(TAKES_CLICKS)

    # Every request now hangs.
    page.route(lambda url: True, lambda route: None)
    page.click("[data-action=submit]")
    page.wait_for_selector("#desk.sending")

    assert not row.evaluate(TAKES_CLICKS)
    assert comment.evaluate(TAKES_CLICKS)
    page.unroute_all(behavior="ignoreErrors")
