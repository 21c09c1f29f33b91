import pytest
from lxml import html

from studies.templatetags.wording import markdown


def parsed(text, top=2):
    return html.fragment_fromstring(markdown(text, top), create_parent="div")


def test_markdown_is_rendered_under_the_pages_own_headings():
    page = parsed("# Aim\n\n### Detail\n\n- **one**\n- [two](https://example.org/a?b=1&c=2)", 3)
    assert [each.tag for each in page] == ["h3", "h4", "ul"]
    assert page.findtext(".//strong") == "one"
    assert dict(page.find(".//a").attrib) == {
        "href": "https://example.org/a?b=1&c=2",
        "target": "_blank",
        "rel": "noopener noreferrer",
    }


def test_a_plain_text_keeps_its_lines_footnotes_and_addresses():
    text = (
        "Ask me\n======\nat ann@example.org\n\n    or see https://example.org/a_b_c.\n\n[1]: notes"
    )
    page = parsed(text)
    assert [each.tag for each in page] == ["p", "p", "p"]
    assert len(page.findall(".//br")) == 2
    assert page.text_content().split() == text.split()
    assert page.xpath(".//a/@href") == ["mailto:ann@example.org", "https://example.org/a_b_c"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x> <!--comment-->",
        "[a](javascript:alert(1)) [b](JaVaScRiPt&#58;x) <javascript:x>",
        "[a](data:text/html,x) [b](/sign-out/) ![c](data:image/png;base64,AA)",
    ],
)
def test_html_and_other_addresses_stay_text(text):
    assert [each.tag for each in parsed(text).iterdescendants()] == ["p"]


def test_an_image_is_only_a_link_and_no_link_holds_another():
    page = parsed(
        "![Map](https://example.org/m.png) [![a](https://e.org/a) www.e.org](https://e.org)"
    )
    assert [each.tag for each in page.iterdescendants()] == ["p", "a", "a"]
    assert page.xpath(".//a/text()") == ["Map", "a www.e.org"]
