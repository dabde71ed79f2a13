"""The links in the manual lead to files and headings, and the source files that it names exist."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors_of(page):
    """As GitHub makes them: lower case, without punctuation, and numbered from the second of one name."""
    seen = Counter()
    for opening, heading in pairwise(tokens_of(page)):
        if opening.type == "heading_open":
            name = re.sub(r"[^\w -]", "", "".join(part.content for part in heading.children).lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def broken_links(page):
    parts = (part for token in tokens_of(page) for part in token.children or ())
    for link in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        anchor = unquote(address.fragment) if target.suffix == ".md" else ""
        if not address.scheme and (not target.exists() or (anchor and anchor not in anchors_of(target))):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


@pytest.mark.parametrize("page", ["architecture.md", "extending.md"])
def test_the_source_files_that_a_page_names_exist(page):
    named = set(re.findall(r"`((?:bot|checks|tests)/[\w./]*)`", (ROOT / "docs" / page).read_text("utf-8")))
    assert named
    assert [path for path in named if not (ROOT / path).exists() and "pause_added" not in path] == []


def test_the_architecture_names_every_package():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    found = [*ROOT.glob("bot/*/__init__.py"), *ROOT.glob("checks/*/__init__.py")]
    packages = (path.parent.relative_to(ROOT) for path in found)
    assert [package for package in packages if f"`{package}/" not in page] == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    (tmp_path / "b.md").write_text("# `a.b-c`\n\n## Twice\n\n## Twice\n")
    good = "[1](b.md#ab-c) [2](b.md#twice-1) [3](#here) [4](https://example.invalid/) `[5](code.md)`"
    (tmp_path / "a.md").write_text(f"# Here\n\n{good}\n\n| x |\n|---|\n| [6](c.md) [7](b.md#here) ![8](c.png) |\n")
    assert list(broken_links(tmp_path / "a.md")) == ["c.md", "b.md#here", "c.png"]
