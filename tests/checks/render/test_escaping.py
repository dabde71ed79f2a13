"""Judged by GitHub's own Markdown renderer."""

import re
from html.parser import HTMLParser

import pytest
from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options
from hypothesis import given, settings

from checks.core.text import one_line, visible
from checks.render.escaping import code, escape, fence
from tests.verdicts import HOSTILE, hostile_text

# What GitHub turns into something else after rendering, wherever it is not code.
LIVE = re.compile(r"@\w|#\d|\bGH-\d|://|www\.|:\w+:|\$|\b[0-9a-f]{7,40}\b", re.IGNORECASE)


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.prose, self.in_code = [], "", "", False
        self.feed(github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.in_code = tag == "code"

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_comment(self, data):
        self.tags.append("comment")

    def handle_data(self, data):
        self.text += data.replace("\u2060", "")
        self.prose += " " if self.in_code else data


def assert_inert(text):
    escaped = escape(text)
    assert "<!--" not in escaped and "\n" not in escaped and not escaped.startswith("/")
    for markdown, frame, before in (
        (escaped, ["p"], ""),
        (f"- a\n  {escaped}", ["ul", "li"], "a"),
        (f"| a |\n|---|\n| {escaped} |", ["table", "thead", "tr", "th", "tbody", "tr", "td"], "a"),
    ):
        page = Page(markdown)
        assert [tag for tag in page.tags if tag != "code"] == (frame if markdown else [])
        assert page.text.split() == [*before, *one_line(text).split()]
        assert not LIVE.search(page.prose)


@pytest.mark.parametrize("text", HOSTILE)
def test_known_markup_stays_text(text):
    assert_inert(text)
    assert_inert(f"before {text} after")


@settings(max_examples=400)
@given(hostile_text)
def test_any_text_stays_text(text):
    assert_inert(text)


@settings(max_examples=200)
@given(hostile_text)
def test_code_cannot_be_left(text):
    block, span = fence(text), code(text)
    assert Page(f"{block}\nend").tags == ["pre", "code", "p"]
    assert Page(block).text.strip() == visible(text).strip()
    assert Page(f"a {span} b").tags == ["p", "code"]
    assert "<!--" not in block + span
    assert not re.search(r"^\s*/[a-z]", block, re.MULTILINE)


def test_ordinary_words_are_left_as_they_are():
    text = "test_total checked total == 42 (in tests/test_cart.py); now it doesn't."
    assert escape(text) == text


def test_a_mention_becomes_code_and_its_full_stop_does_not():
    assert escape("It gained @Disabled.") == "It gained `@Disabled`."


def test_hidden_characters_are_spelled_out():
    assert fence("a\u202eb\x1b[0m\rc") == "```text\na\\u202eb\\x1b[0m\\rc\n```"
