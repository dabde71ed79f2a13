import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.core.finding import Side
from checks.core.pull import Pull
from checks.engine import judge
from tests.repo import Repo, found, gate

CONFIG = {".github/truegreen.yml": "additive: {paths: [data/, e2e/cart.spec.ts]}\n"}
PATH = "data/users.yml"
BLOCKED = ["error additive.line-removed"]


def after(old, new, path=PATH):
    return found(gate({**CONFIG, path: old}, {path: new}), "additive")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- ann\n- bo\n", "- ann\n"),
        ("---\nann\n", "ann\n"),
        ("ann\nbo\n", "bo\nann\n"),
        ("ann\nann\n", "ann\n"),
        ("ann\n", "  ann\n"),
        ("ann\n", None),
        ("", None),
        ("ann\nbo\n", b"\0\nann\n"),
        (b"\xff ann\nbo\n", b"bo\n"),
        ("ann\nbo\n".encode("utf-16"), "ann\n".encode("utf-16")),
        ("mail: ann\n", "mail: ann @home\n"),
    ],
)
def test_losing_a_line_blocks(old, new):
    assert after(old, new) == BLOCKED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ann\ncy\n", "al\nann\nbo\ncy\ndi\n"),
        ("ann", "ann\nbo\n"),
        ("ann\n\n  \nbo\n", "ann\nbo\n"),
        ("ann\nbo\n", "ann\r\nbo\r\n"),
        ("ann\n", "ann\n".encode("utf-8-sig")),
        ("", "ann\n"),
    ],
)
def test_growing_is_clean(old, new):
    assert after(old, new) == []


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from("ab}"), st.booleans()), min_size=30, max_size=80))
def test_insertions_into_repetitive_text_never_block(lines):
    assert after("".join(f"{line}\n" for line, old in lines if old), "".join(f"{line}\n" for line, _ in lines)) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("test.describe('Cart @TC-1', () => {", "test.describe('Cart @TC-1 @TC-2', () => {", []),
        ("test.describe('Cart', () => {", "test.describe('Cart', { tag: ['@TC-2'] }, () => {", []),
        ("describe('Cart', { tag: '@TC-1' }, () => {", "describe('Cart', { tag: ['@TC-1', '@TC-2'] }, () => {", []),
        ("describe('Cart [C1]', () => {", "describe('Cart [C1] [C2]', () => {", []),
        ("test.describe('Cart @TC-1', () => {", "test.describe('Cart @TC-2', () => {", BLOCKED),
        ("test.describe('Cart @TC-1', () => {", "test.describe.serial('Cart @TC-1 @TC-2', () => {", BLOCKED),
        ("test.describe('Cart @TC-1', () => {", "test.describe('Basket @TC-1 @TC-2', () => {", BLOCKED),
    ],
)
def test_a_group_may_gain_a_tag(old, new, expected):
    assert after(f"{old}\n}});\n", f"{new}\n}});\n", "e2e/cart.spec.ts") == expected


def test_the_finding_shows_the_lost_lines_and_says_that_only_a_waiver_helps():
    [finding] = gate({**CONFIG, PATH: "a\nb\nc\nd\n"}, {PATH: "a\nc\n"}, body="- full suite: GREEN").findings
    assert (finding.line, finding.side, finding.evidence) == (2, Side.BASE, ("line 2: b", "line 4: d"))
    assert "waiver" in finding.fix


def test_rerunning_the_tests_that_read_the_file_clears_it():
    base = {
        **CONFIG,
        PATH: "ann\nbo\n",
        "tests/loading.py": "def users():\n    return open('data/users.yml')\n",
        "tests/test_login.py": "from tests.loading import users\n",
        "tests/test_other.py": "# data/users.yml\n",
    }
    [finding] = gate(base, {PATH: "ann\n"}).findings
    assert finding.template.endswith("|---|---|\n| tests/test_login.py | |")
    assert found(gate(base, {PATH: "ann\n"}, body="- tests/test_login.py: GREEN 3/3")) == []
    assert found(gate(base, {PATH: "ann\n"}, pull=Pull(None))) == ["warning additive.line-removed"]


def test_a_new_mode_is_clean_and_a_link_in_its_place_is_not(tmp_path):
    repo = Repo(tmp_path / "repo")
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


def test_the_covering_spec_of_an_extension_only_grows():
    path = "tests/cart.spec.ts"
    code = "test.describe('Cart @TC-1', () => {\n  const user = 'ann';\n});\n"
    spec = f"# TC-2\n\n**Status:** extend-existing\n\n## Extension target\n\n`{path}`\n"
    head = {"test-specs/cart/lextend_coupon_TC-2.md": spec, path: code.replace("@TC-1", "@TC-1 @TC-2")}
    assert found(gate({path: code}, head), "additive") == []
    assert found(gate({path: code}, {**head, path: head[path].replace("ann", "bo")}), "additive") == BLOCKED


def test_a_long_file_that_loses_most_of_its_lines():
    rows = [f"- user {number}\n" for number in range(100_000)]
    [finding] = gate({**CONFIG, PATH: "".join(rows)}, {PATH: rows[0]}).findings
    assert (finding.line, finding.message.partition(" of ")[0]) == (2, "99,999 lines")
