from html.parser import HTMLParser

import pytest
from hypothesis import given

from bot.app.web.details import MOST_LISTED, Link, PageHeading, unchecked_page, verdict_page
from checks.core.verdict import Verdict
from checks.engine import CATALOGUE
from tests.verdicts import CHANGED, MIXED, PENDING, SHARED, SLEEPS, WAIVED, WEAKENED, hostile_text, saying

HEADING = PageHeading("acme/shop", Link("#7", "https://github.com/acme/shop/pull/7"), "1a2b3c4d" * 5)


class Read(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.parts = [], [], []
        self.feed(html)
        self.text = " ".join("".join(self.parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, [name for name, _ in attrs]))
        self.links += [value for name, value in attrs if tag == "a" and name == "href"]

    def handle_data(self, data):
        self.parts.append("" if self.lasttag in ("style", "script") else data)


def text_of(verdict):
    return Read(verdict_page(verdict, HEADING)).text


@pytest.mark.parametrize(
    ("verdict", "headline"),
    [
        (Verdict(), "Nothing blocks this change"),
        (Verdict((SHARED, WAIVED)), "Nothing blocks this change"),
        (Verdict((WEAKENED,)), "1 error blocks this change"),
        (Verdict((WEAKENED, PENDING)), "2 errors block this change"),
        (Verdict((PENDING,)), "This change waits for a person"),
        (Verdict((WEAKENED,), observing=True), "Under mode: enforce, 1 error would block."),
    ],
)
def test_the_headline_gives_the_conclusion(verdict, headline):
    assert headline in text_of(verdict)


def test_it_shows_all_that_a_verdict_holds():
    text = text_of(MIXED)
    for words in (
        WEAKENED.message,
        WEAKENED.fix,
        "tests/test_cart.py:15",
        "assert total() == 42",
        "assert total() is not None",
        "In place of line 15",
        "pages/login.ts:3 (at the base)",
        "e2e/b.spec.ts",
        "| File | Verdict |",
        "Waived by alice, the author: Covered elsewhere.",
        "tests/huge.test.js Larger than 5 MiB.",
        "1 had nothing to check",
        "Change a plan.",
        "GREEN",
    ):
        assert words in text


def test_only_what_blocks_has_a_waive_command():
    text = text_of(MIXED)
    assert text.count("/waive") == 1
    assert "/waive 3fa9c1d2 <reason>" in text


def test_every_rule_says_why_it_counts():
    text = text_of(Verdict(tuple(WEAKENED._replace(rule=rule.id) for rule in CATALOGUE.rules)))
    for rule in CATALOGUE.rules:
        assert " ".join(f"{rule.summary} {rule.explanation}".replace("`", "").split()[:25]) in text.replace("`", "")


def test_a_stored_finding_of_a_rule_that_is_gone_still_shows():
    assert WEAKENED.message in text_of(Verdict((WEAKENED._replace(rule="gone.long-ago"),)))


def test_a_huge_verdict_is_cut_and_says_so():
    html = verdict_page(Verdict((WAIVED,) * MOST_LISTED + (WEAKENED,) * 5), HEADING)
    assert html.count('class="member"') == MOST_LISTED
    assert "5 findings left out" in html
    assert html.count('id="3fa9c1d2"') == 5, "what blocks comes first"


def test_like_findings_are_one_entry_with_their_places():
    html = verdict_page(Verdict(SLEEPS), HEADING)
    text = Read(html).text
    assert (html.count("<article"), text.count(SLEEPS[0].message), text.count(SLEEPS[0].fix)) == (1, 1, 1)
    assert all(f"a.spec.ts:{each.line} {each.id}" in text for each in SLEEPS)
    assert "/waive hygiene.sleep <reason>" in text


def test_behaviour_changes_are_a_table():
    html = verdict_page(Verdict((CHANGED, CHANGED._replace(test="rounds", now=""))), HEADING)
    assert "<article" not in html
    for row in (
        '"adds tax" expect(a || b).toBe(42) expect(a || b).toBe(41)',
        '"rounds" expect(a || b).toBe(42) removed',
    ):
        assert f"{row} cart.test.js:8" in Read(html).text


def test_each_link_of_the_list_of_findings_has_its_target():
    html = verdict_page(MIXED._replace(findings=MIXED.findings + SLEEPS), HEADING)
    assert all(f'id="{link[1:]}"' in html for link in Read(html).links if link.startswith("#"))


@given(hostile_text)
def test_a_change_s_words_stay_text(words):
    verdict = saying(f"<b a='\"{words}".replace("\n", " "))
    # An idle family's sentence is truegreen's own, so there a pair of backticks is meant to become code.
    families = tuple(state._replace(idle=state.idle.replace("`", "")) for state in verdict.families)
    html = verdict_page(verdict._replace(families=families), PageHeading(words, Link(words, "javascript:1")))
    assert Read(html).tags == Read(verdict_page(saying("a"), PageHeading("a", Link("a")))).tags
    assert not set(html.encode().decode()) & set("\0\r\x1b\x85\u202e\u200b\u2028")


def test_the_only_link_out_is_to_the_pull_request():
    links = Read(verdict_page(MIXED, HEADING)).links
    assert [link for link in links if not link.startswith("#")] == ["../", "https://github.com/acme/shop/pull/7"]


def test_a_run_without_a_verdict_gives_the_reason_and_the_ways_out():
    text = Read(unchecked_page("It changes <20,001> files.", HEADING)).text
    assert all(words in text for words in ("It changes <20,001> files.", "/recheck", "/waive unchecked"))
    assert "/waive" not in Read(unchecked_page("Too large.", HEADING, "Waived by alice: vendored.")).text
