"""Over every example of every rule: a line that an excerpt marks as removed or added is so in git's own diff."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from checks.engine import judge
from tests.examples import change_of, with_set_up
from tests.test_rule_pages import EXAMPLES


def git_diff(before, after):
    """Each line of either side as (sign, number, text), by `git diff` with the whole file as context."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("a", before), ("b", after)):
            Path(folder, name).write_text(text, "utf-8")
        command = ["git", "diff", "--no-index", "--unified=100000", "a", "b"]
        output = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    rows = output.partition("\n@@")[2].split("\n")[1:-1] or [f" {line}" for line in after.split("\n")]
    old = [row for row in rows if row[0] in "- "]
    new = [row for row in rows if row[0] in "+ "]
    removed = {(row[0], number, row[1:]) for number, row in enumerate(old, 1) if row[0] == "-"}
    return removed | {(row[0], number, row[1:]) for number, row in enumerate(new, 1)}


def assert_true_excerpts(change, findings):
    for finding in (finding for finding in findings if finding.path and finding.line):
        for excerpt in finding.excerpts:
            true = git_diff(change.base.text(excerpt.path) or "", change.head.text(excerpt.path) or "")
            for line in excerpt.lines:
                shown = [text for *where, text in true if where == [line.sign, line.number]]
                assert shown and line.text.strip("…") in shown[0], (finding.rule, line)


@pytest.mark.parametrize(
    "example",
    [example for example in EXAMPLES if example.reported and not example.elsewhere],
    ids=lambda example: f"{example.rule}-line{example.line}",
)
def test_an_excerpt_is_true_and_holds_the_line_at_fault(example):
    with change_of(with_set_up(example.set_up, example.blocks)) as change:
        findings = judge(change).findings
        assert_true_excerpts(change, findings)
    quoted = [finding for finding in findings if finding.line and not any(each.secret for each in findings)]
    for finding in (finding for finding in quoted if finding.rule == example.rule and finding.path):
        lines = (line for excerpt in finding.excerpts if excerpt.path == finding.path for line in excerpt.lines)
        assert finding.line in [getattr(line, finding.side) for line in lines]
