"""Every example under docs/rules/ is run through the engine, so the pages stay true.

A line that starts with **Reported** or **Clean** opens an example, and the fences after it are its files, as
`examples.py` describes. Files under "Set-up for the examples" belong to every example.
"""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from checks.engine import CATALOGUE
from tests.examples import Block, verdict_on, with_set_up

PAGES = Path(__file__).parent.parent / "docs" / "rules"
SET_UP = "Set-up for the examples"
OPENING = re.compile(r"\*\*(Reported|Clean)\*\*( \((?:App|truegreen tdd|truegreen prove|too large to show)\))?")


class Example(NamedTuple):
    rule: str
    reported: bool
    elsewhere: bool  # this test cannot raise it; the rule's own tests do
    line: int
    set_up: list
    blocks: list


def examples_of(text):
    set_up, examples = [], []
    heading, blocks = "", None
    tokens = MarkdownIt().parse(text)
    for token, following in pairwise([*tokens, None]):
        if token.type == "heading_open":
            heading = following.content if token.tag == "h2" else heading
            blocks = set_up if heading == SET_UP else None
        elif token.type == "inline":
            for opening in filter(None, map(OPENING.match, token.content.split("\n"))):
                blocks = []
                kind, elsewhere = opening[1] == "Reported", bool(opening[2])
                examples.append(Example(heading.strip("`"), kind, elsewhere, token.map[0] + 1, set_up, blocks))
        elif token.type == "fence" and blocks is not None and " " in token.info.strip():
            blocks.append(Block(*token.info.strip().split(" ", 1), token.content))
    return examples


EXAMPLES = [example for page in sorted(PAGES.glob("*.md")) for example in examples_of(page.read_text("utf-8"))]


@pytest.mark.parametrize(
    "example",
    [example for example in EXAMPLES if not example.elsewhere],
    ids=lambda example: f"{example.rule}-{'reported' if example.reported else 'clean'}-line{example.line}",
)
def test_an_example_gets_the_verdict_that_its_page_says(example):
    assert example.rule in {rule.id for rule in CATALOGUE.rules}, "the example's heading names no rule"
    verdict = verdict_on(with_set_up(example.set_up, example.blocks))
    said = [(finding.rule, finding.message) for finding in verdict.findings]
    assert (example.rule in dict(said)) == example.reported, said


@pytest.mark.parametrize("family", [family.name for family in CATALOGUE.families])
def test_every_rule_has_a_reported_and_a_clean_example(family):
    text = "\n".join(page.read_text("utf-8") for page in PAGES.glob(f"{family}*.md"))
    shown = Counter((e.rule, e.reported) for e in examples_of(text))
    missing = [
        f"{rule.id}: {'Reported' if reported else 'Clean'}"
        for rule in CATALOGUE.rules
        for reported in (True, False)
        if rule.family == family and not shown[rule.id, reported]
    ]
    assert not missing, f"docs/rules/{family}.md lacks {', '.join(missing)}"


def test_a_diff_gives_both_sides():
    (example,) = examples_of("## `a.b`\n\n**Clean** Why.\n\n```diff t.py\n a\n-b\n+c\n```\n\n```diff n.py\n+d\n```\n")
    assert (example.rule, example.reported) == ("a.b", False)
    assert [(block.side("-"), block.side("+")) for block in example.blocks] == [(b"a\nb\n", b"a\nc\n"), (None, b"d\n")]
