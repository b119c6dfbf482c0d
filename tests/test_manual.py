"""The manual's links lead somewhere, and every page and setting can be found."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from vartalaap.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("tests/*/*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page)
    titles = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each as a file of this repository and an anchor."""
    for inline in (child for token in tokens(page) for child in token.children or []):
        if (target := inline.attrGet("href") or inline.attrGet("src")) and not (
            url := urlsplit(target)
        ).scheme:
            yield (page.parent / url.path).resolve() if url.path else page, unquote(url.fragment)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_their_anchors_resolve(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    assert not set(ROOT.glob("docs/*.md")) - {file for file, _ in links(ROOT / "README.md")}


def test_every_setting_is_documented():
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    names = map(str.upper, Settings.__struct_fields__)
    assert not [name for name in names if not re.search(rf"`(VARTALAAP_)?{name}\b", manual)]
