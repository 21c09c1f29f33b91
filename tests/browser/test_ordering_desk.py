from dataclasses import replace

import pytest
from playwright.sync_api import expect

from studies.corpus.model import Settings
from tests import builders as make
from tests.browser import samples
from tests.browser.desks import enter, order_on, row, submit

pytestmark = pytest.mark.browser


def open_study(site, page, data):
    study = site.add_study(data)
    enter(page, study.annotator_link())
    return study


def move_first_down(page):
    page.get_by_label("Move down").first.click()
    return order_on(page)


@pytest.mark.firefox
def test_from_a_sentence_to_its_article_and_back(site, page):
    open_study(site, page, make.study())
    article = page.locator("[data-document=d2]")
    for detail in ("Report 2", "Coast Post", "2024"):
        expect(article.locator("summary")).to_contain_text(detail)
    row(page, "d").locator("p").click()
    expect(article.locator("mark.current")).to_have_text("Shops reopened.")
    expect(article.locator("mark.current")).to_be_in_viewport()
    article.locator("mark", has_text="Crews pumped").click()
    expect(row(page, "c")).to_be_focused()

    page.keyboard.press("/")
    page.keyboard.type("WALL")
    expect(page.locator(".matches")).to_have_text("1 of 2")
    expect(page.locator("[data-document=d1] .article")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".matches")).to_have_text("2 of 2")
    expect(article.locator(".article")).to_be_visible()
    expect(page.locator(".match")).to_have_text(["wall", "wall"])
    page.keyboard.type("(.*")
    expect(page.locator(".matches")).to_have_text("No match")


def test_required_articles_come_first(site, page):
    open_study(site, page, make.study(settings=Settings(require_sources=True)))
    start = order_on(page)
    for key in ("ArrowDown", "Alt+ArrowDown", "Control+Enter"):
        page.keyboard.press(key)
    expect(page.locator(".toast")).to_contain_text("0 of 2")
    assert order_on(page) == start
    for summary in page.locator(".sources summary").all():
        summary.click()
    expect(page.locator(".board .gate")).to_be_hidden()
    assert move_first_down(page) != start


def test_fifteen_news_sentences_fit_beside_the_articles(site, page):
    demo = samples.demo()
    topic = next(topic for topic in demo.topics if len(topic.extracts) == 15)
    bare = replace(topic, orderings=(), system_orderings=(), grades=(), notes=())
    open_study(site, page, make.study(bare, fiction=demo.fiction))
    page.evaluate("document.fonts.ready")
    expect(page.locator(".sources")).to_be_in_viewport()
    assert page.locator(".board-scroll").evaluate("p => p.scrollHeight - p.clientHeight") == 0
    assert page.evaluate("document.documentElement.scrollHeight") == 900


@pytest.mark.firefox
def test_confirm_comment_flag_skip_and_revise(site, page):
    study = open_study(site, page, make.study())
    expect(page.locator(".standing")).to_contain_text("0 of 2")
    first_title, start = page.locator("h1").inner_text(), order_on(page)
    page.get_by_role("button", name="Comment").click()
    page.keyboard.type(f"ps? {samples.MARKUP}")
    page.get_by_role("button", name="Flag or skip").click()
    page.locator("[name=reason]").first.check()
    page.get_by_role("button", name="Flag and carry on").click()
    expect(page.locator(".toast")).to_contain_text("Flag sent")
    page.locator("[data-action=submit]").click()
    page.get_by_role("button", name="Keep working").click()
    assert not any(topic.orderings for topic in study.stored().topics)
    page.locator("[data-action=submit]").click()
    page.get_by_role("button", name="This order is right").click()
    expect(page.locator(".standing")).to_contain_text("1 of 2")

    page.get_by_role("button", name="Flag or skip").click()
    page.locator("[name=reason]").last.check()
    page.get_by_label("Tell us more").fill("Not my field")
    page.get_by_role("button", name="Skip this topic").click()
    page.get_by_role("link", name="Your answers", exact=True).click()
    expect(page.locator(".answers")).to_contain_text("Skipped")
    page.get_by_role("link", name="Revise").click()
    expect(page.locator(".comment textarea")).to_have_value(f"ps? {samples.MARKUP}")
    revised = move_first_down(page)
    page.locator("[data-action=submit]").click()
    expect(page.get_by_role("heading", name="That is everything")).to_be_visible()

    answered, skipped = sorted(study.stored().topics, key=lambda t: t.title != first_title)
    [answer] = answered.orderings
    assert (list(answer.order), answer.comment) == (revised, f"ps? {samples.MARKUP}")
    assert [list(earlier.order) for earlier in answer.earlier] == [start]
    assert [note.kind for note in answered.notes] == ["flag"]
    assert [(note.kind, note.text) for note in skipped.notes] == [("skip", "Not my field")]


def test_markup_stays_text_on_both_desks(site, page):
    markup = samples.MARKUP
    wording = Settings(
        ordering_instructions=f"Order {markup}",
        judging_instructions=f"Judge {markup}",
        grade_definitions={"poor": f"Poor {markup}"},
    )
    study = open_study(site, page, samples.written_in("en", markup, markup, settings=wording))
    # Instructions are Markdown, which reads entities but no tags.
    instructed = markup.replace("&amp;", "&")
    expect(page.locator(".instructions p")).to_have_text(f"Order {instructed}")
    row(page, "a").locator(".place").click()
    for part in ("h1", ".headline", "mark", ".moving", ".preview", ".extracts p"):
        expect(page.locator(part).first).to_contain_text(markup)
    expect(page.get_by_alt_text("planted")).to_have_count(0)
    page.keyboard.press("Escape")
    move_first_down(page)
    submit(page, 1)

    enter(page, study.judge_link())
    expect(page.locator(".instructions p")).to_have_text(f"Judge {instructed}")
    expect(page.locator(".scale dd").nth(2)).to_have_text(f"Poor {markup}")
    expect(page.locator(".prose").first).to_contain_text(markup)
    expect(page.get_by_alt_text("planted")).to_have_count(0)


@pytest.mark.parametrize(
    ("language", "sentence", "direction", "space"),
    [
        ("ja", "嵐が港を襲った。", "ltr", ""),
        ("zh", "风暴袭击了港口。", "ltr", ""),
        # A Latin first word must not turn an Arabic sentence round.
        ("ar", "BBC: ضربت عاصفة الميناء ", "rtl", " "),
    ],
)
def test_each_script_is_set_in_its_own_way(site, page, language, sentence, direction, space):
    def setting_of(selector):
        return page.locator(selector).first.evaluate(
            "e => [e.closest('[lang]').lang, getComputedStyle(e).direction]"
        )

    study = open_study(site, page, samples.written_in(language, sentence, sentence))
    page.locator("[data-row-action=down]").first.click()
    texts = page.locator(".extracts p").all_text_contents()
    page.keyboard.press("p")
    expect(page.locator(".extracts")).to_be_hidden()
    assert page.locator(".preview").inner_text() == space.join(texts)
    for part in ("h1", ".extracts p", ".preview", ".headline", ".article p", ".moving"):
        assert setting_of(part) == [language, direction], part
    enter(page, study.judge_link())
    assert setting_of(".prose") == [language, direction]
