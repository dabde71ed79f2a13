"""What a page of cases cannot show: bytes, links, sizes, and the parts of a finding."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.core.finding import Side
from checks.core.pull import Pull
from checks.engine import judge
from tests.repo import found, gate

CONFIG = {".github/truegreen.yml": "additive: {paths: [data/]}\n"}
PATH = "data/users.yml"
BLOCKED = ["error additive.line-removed"]


def after(old, new):
    return found(gate({**CONFIG, PATH: old}, {PATH: new}), "additive")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", None, BLOCKED),
        ("ann\nbo\n", b"\0\nann\n", BLOCKED),
        (b"\xff ann\nbo\n", b"bo\n", BLOCKED),
        ("ann\nbo\n".encode("utf-16"), "ann\n".encode("utf-16"), BLOCKED),
        ("ann", "ann\nbo\n", []),
        ("ann\n  \nbo\n", "ann\nbo\n", []),
        ("ann\nbo\n", "ann\r\nbo\r\n", []),
        ("ann\n", "ann\n".encode("utf-8-sig"), []),
        ("", "ann\n", []),
    ],
)
def test_lines_count_however_they_are_saved(old, new, expected):
    assert after(old, new) == expected


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("ab}"), st.booleans()), min_size=30, max_size=80))
def test_insertions_into_repetitive_text_never_block(lines):
    assert after("".join(f"{line}\n" for line, old in lines if old), "".join(f"{line}\n" for line, _ in lines)) == []


def test_the_finding_shows_the_lost_lines_and_says_that_only_a_waiver_helps():
    [finding] = gate({**CONFIG, PATH: "a\nb\nc\nd\n"}, {PATH: "a\nc\n"}, body="- full suite: GREEN").findings
    assert (finding.line, finding.side, finding.evidence) == (2, Side.BASE, ("line 2: b", "line 4: d"))
    assert "waiver" in finding.fix


def test_it_offers_the_table_and_only_warns_where_the_description_is_not_known():
    base = {**CONFIG, PATH: "ann\nbo\n", "tests/test_login.py": "USERS = open('data/users.yml')\n"}
    [finding] = gate(base, {PATH: "ann\n"}, pull=Pull(None)).findings
    assert (finding.rule, finding.blocks) == ("additive.line-removed", False)
    assert finding.template.endswith("|---|---|\n| tests/test_login.py | |")


def test_a_new_mode_is_clean_and_a_link_in_its_place_is_not(repo):
    base = repo.commit({**CONFIG, PATH: "ann\n"})
    (repo.path / PATH).chmod(0o755)
    repo.commit()
    assert found(judge(repo.change(base))) == []
    (repo.path / PATH).unlink()
    (repo.path / PATH).symlink_to("ann")
    repo.commit()
    assert found(judge(repo.change(base))) == BLOCKED


def test_padding_a_file_past_the_limit_hides_nothing(monkeypatch):
    monkeypatch.setenv("TRUEGREEN_MAX_FILE_BYTES", "200")
    assert after("ann\n", "x" * 300) == BLOCKED


def test_a_long_file_that_loses_most_of_its_lines():
    rows = [f"- user {number}\n" for number in range(100_000)]
    [finding] = gate({**CONFIG, PATH: "".join(rows)}, {PATH: rows[0]}).findings
    assert (finding.line, finding.message.partition(" of ")[0]) == (2, "99,999 lines")
