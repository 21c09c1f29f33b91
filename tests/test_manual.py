import re
from pathlib import Path

import pytest
from django.core.management import get_commands

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted(page for place in ("*.md", "[!.]*/*.md") for page in ROOT.glob(place))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_command_is_documented():
    ours = {name for name, app in get_commands().items() if app == "ordinate"}
    assert "serve" in ours
    assert ours - set(re.findall(r"`(\w+)", prose(ROOT / "docs" / "api.md"))) == set()


def test_the_pages_quote_headings_that_the_manual_has():
    pages = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("templates/**/*.html"))
    quoted = re.findall(r"“([^”]+)” in the manual.s (\w+) page", pages)
    assert quoted
    for heading, page in quoted:
        assert f"# {heading}\n" in prose(ROOT / "docs" / f"{page.lower()}.md")
