import pickle
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.core.config.patterns import Patterns, fault, literal
from tests.repo import Repo

NAMES = ["a", "b", "ab", "a.py", ".a", "[a]", "a b", "*"]
GLOBS = [*NAMES, "**", "*.py", "a*", "?", "*a*", "[ab]", "[!a]", "[^a]*", "[a-c].py", r"\[a\]", r"\*"]
paths = st.lists(st.sampled_from(NAMES), min_size=1, max_size=4).map("/".join)
globs = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(GLOBS), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/"]),
)


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("patterns") / "repo")


@settings(max_examples=150)
@given(pattern=globs, names=st.lists(paths, min_size=20, max_size=20))
def test_a_pattern_matches_what_git_matches(oracle, pattern, names):
    oracle.write({".gitignore": pattern + "\n"})
    command = ["git", "check-ignore", "--no-index", "--stdin", "-z"]
    done = subprocess.run(command, cwd=oracle.path, input="\0".join(names), capture_output=True, text=True)
    assert [name for name in names if Patterns((pattern,)).match(name)] == done.stdout.split("\0")[:-1]


def test_the_last_match_decides():
    patterns = Patterns(("tests/", "!tests/keep/", "tests/keep/not.py"))
    assert [patterns.match(f"tests/{name}") for name in ("a.py", "keep/a.py", "keep/not.py")] == [True, False, True]


def test_a_leading_dot_means_the_root():
    assert Patterns(("./e2e/",)).match("e2e/a.ts")
    assert not Patterns(("./e2e/",)).match("app/e2e/a.ts")


def test_a_line_break_in_a_name_is_an_ordinary_character():
    assert not Patterns(("a",)).match("a\n")
    assert Patterns(("*.py",)).match("x\ny/a\n.py")


def test_patterns_that_make_a_regular_expression_backtrack_finish():
    assert not Patterns(("*a" * 40 + "*[b]",)).match("a" * 250)
    assert not Patterns(("**/a/" * 40 + "[b]",)).match("a/" * 200 + "a")


@given(st.lists(st.sampled_from([*NAMES, "!a", "#a", "a?", "{a,b}", "é"]), min_size=1, max_size=3).map("/".join))
def test_a_literal_matches_its_path_alone(path):
    patterns = Patterns((literal(path),))
    assert fault(literal(path)) is None
    assert patterns.match(path)
    assert not patterns.match(f"x/{path}") and not patterns.match(f"{path}x")


def test_used_patterns_can_go_to_a_child_process():
    patterns = Patterns(("*.py",))
    assert patterns.match("a.py") and pickle.loads(pickle.dumps(patterns)) == patterns
