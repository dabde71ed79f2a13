"""Reading commands out of a comment."""

import re
import string
from contextlib import suppress

import cmarkgfm
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.waivers import authority
from bot.waivers.authority import Access, Person, Refused
from bot.waivers.parsing import MOST_COMMANDS, Command, Verb, commands_in
from checks.core.config.model import Gate, SelfWaiver
from checks.core.finding import Finding

WAIVE = "/waive 1a2b3c4d it hangs"


@pytest.mark.parametrize(
    "body",
    [
        WAIVE,
        "/WAIVE  1a2b3c4d\tit hangs  ",
        f"\ufeff{WAIVE}",
        f"Agreed.\r\n{WAIVE}\r\nThanks!",
        f"   {WAIVE}",
        f"> Shall we?\n\n{WAIVE}",
        f"```\ncode\n```\n{WAIVE}",
        f"A lone ` tick.\n{WAIVE}",
        f"<!-- a note -->\n{WAIVE}",
        f"<pre>\nlog\n</pre>\n\n{WAIVE}",
        f"See `<code>` there.\n{WAIVE}",
        f"- a point\n{WAIVE}",
    ],
)
def test_a_command_starts_a_line(body):
    assert commands_in(body) == [Command(Verb.WAIVE, "1a2b3c4d it hangs")]


@pytest.mark.parametrize(
    "body",
    [
        f"Please {WAIVE}",
        "/waivers-list 1a2b3c4d",
        "/waive/1a2b3c4d",
        "/rechec\u212a",
        f"> {WAIVE}",
        f"> They wrote:\n{WAIVE}",
        f"    {WAIVE}",
        f"\t{WAIVE}",
        f"`{WAIVE}`",
        f"Type `\n{WAIVE}\n` there.",
        f"```\n{WAIVE}\n```",
        f"~~~text\n{WAIVE}",
        f"````\n```\n{WAIVE}\n````",
        f"- item\n  ```\n  {WAIVE}\n  ```",
        f"<!--\n\n{WAIVE}\n\n-->",
        f"Hello <!--\n{WAIVE}\n-->",
        f"<pre>\n\n{WAIVE}\n</pre>",
        f"<blockquote>\n\n{WAIVE}\n\n</blockquote>",
        f"a\u2028{WAIVE}",
        f"a\x0c{WAIVE}",
        f'[link](x "\n{WAIVE}\n")',
        f'<a title="\n{WAIVE}\n">x</a>',
        f"![\n{WAIVE}\n](x)",
        f"> <!--\n\n{WAIVE}",
        f"&#xe000;2&#57344;\ue0002\ue000\n```\n{WAIVE}\n```",
        f"<!-- -- >\n{WAIVE}",
        f"> [a]: b\n{WAIVE}",
        f'[a]: b "\n{WAIVE}\n"',
        f"<div><![x\n{WAIVE}",
    ],
)
def test_quotes_code_and_hidden_text_hold_none(body):
    assert commands_in(body) == []


def test_a_comment_holds_several_up_to_a_limit():
    assert [command.verb for command in commands_in("/unwaive a\n/gate GREEN 3/3\n/recheck")] == [
        Verb.UNWAIVE,
        Verb.GATE,
        Verb.RECHECK,
    ]
    assert len(commands_in("/recheck\n" * 5000)) == MOST_COMMANDS


PIECES = [
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "    ",
    "\t",
    "> ",
    "- ",
    "1. ",
    "#",
    "`",
    "``",
    "```",
    "~~~",
    "\\",
    "a",
    "|",
    "---",
]
PIECES += ["<!--", "-->", "<pre>", "</pre>", "<code>", "</code>", "<blockquote>", "</blockquote>", "<div>", "<?", "?>"]
PIECES += ["[", "]", "![", "](x)", '](x "', '")', "]: x", '<a title="', '">', "*", "\0", "<", ">"]
markup = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def shown_as_own_words(body):
    """Whether GitHub's own parser shows the command, outside quotes and code."""
    html = cmarkgfm.github_flavored_markdown_to_html(body, cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE)
    before = html.partition("/recheck")[0] if "/recheck" in html else "<!--"
    tag = r"""</?[a-z](?:[^>=]|=\s*"[^"]*"|=(?!\s*"))*>"""
    closed = rf"<!-->|<!--->|<!--.*?-->|<(?:\?|!(?!--)|/(?![a-z]))[^>]*>|({tag})|(<[a-z/!?].*)"
    marks = list(re.finditer(closed, before, re.DOTALL))
    open_tag = any(mark[2] for mark in marks)
    before = "".join(re.match(r"</?\w+", mark[1])[0] + ">" for mark in marks if mark[1])
    quoted = any(
        len(re.findall(f"<{tag}[ >]", before)) > before.count(f"</{tag}>") for tag in ("blockquote", "pre", "code")
    )
    return not (open_tag or quoted)


@settings(max_examples=400)
@given(markup, markup)
@example("`\\", "`")
def test_no_command_is_read_where_github_would_not_show_one(before, after):
    body = f"{before}\n/recheck\n{after}"
    assert not commands_in(body) or shown_as_own_words(body)


@given(st.text(), st.sampled_from(Verb))
def test_a_command_on_the_first_line_counts_whatever_follows(rest, verb):
    assert commands_in(f"/{verb}\n\n{rest}")[0] == Command(verb)


@settings(max_examples=300)
@given(st.sampled_from(Verb), st.text() | st.text(string.hexdigits + " /.`٣") | st.from_regex(r"(GREEN|RED) \d+/\d+.*"))
def test_any_words_are_accepted_or_refused_and_never_crash(verb, words):
    person, finding = Person("max", Access.ADMIN), Finding("", "", rule="masking.skip-added", fingerprint="a" * 64)
    for command in commands_in(f"/{verb} {words}"):
        with suppress(Refused):
            assert set(authority.waive(command, person, SelfWaiver.ADMIN, [finding])) == {finding.fingerprint}
        with suppress(Refused):
            assert re.match(r"(GREEN|RED) [0-9]+/[1-9]", authority.gate(command, person, Gate.FILLED))
        with suppress(Refused):
            assert authority.unwaive(command, person)


@pytest.mark.parametrize(
    ("word", "verb"),
    [
        ("wave", "waive"),
        ("re-check", "recheck"),
        ("Unwave", "unwaive"),
        ("check", None),
        ("retest", None),
        ("date", None),
    ],
)
def test_a_near_miss_is_ours_and_another_bots_command_is_not(word, verb):
    assert commands_in(f"/{word} it") == ([Command(Verb(verb), "it", word)] if verb else [])
