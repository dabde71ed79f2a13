"""No spelling, place or size of a file hides what happens in it."""

import pytest

from checks.core.finding import Side
from checks.engine import judge
from tests.checks.masking.rules.shops import JAVASCRIPT, PYTHON, SPEC, TESTS
from tests.repo import content, edited, found, gate, judged

SKIP = (TESTS, "def test_label", "@pytest.mark.skip\ndef test_label")
SKIPPED = edited(PYTHON, SKIP)[TESTS].decode()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(SKIPPED.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(SKIPPED.replace("\n", "\r").encode(), id="CR"),
        pytest.param(SKIPPED.encode("utf-8-sig"), id="a byte-order mark"),
        pytest.param(SKIPPED.encode("utf-16"), id="UTF-16"),
        pytest.param(b"# caf\xe9\n" + SKIPPED.encode(), id="Latin-1"),
        pytest.param(("# \u65e5\u672c\u8a9e \u202e \U0001f600\n" + SKIPPED).encode(), id="wide characters"),
        pytest.param(b"# \0\n" + SKIPPED.encode(), id="a NUL"),
        pytest.param(SKIPPED.replace("mark.skip\n", "mark.\uff53kip\n").encode(), id="a letter that Python folds"),
        pytest.param((SKIPPED + "\ndef broken(:\n").encode(), id="a syntax error"),
    ],
)
def test_a_skip_is_seen_through(data):
    assert "error masking.skip-added" in judged(PYTHON, {TESTS: data})


@pytest.mark.parametrize("ends", [3, 100], ids=["a few lines", "every line"])
def test_lone_carriage_returns_at_the_base_hide_no_edit(ends):
    test = "import shop\n\n\ndef test_total():\n    assert shop.total() == 42\n".replace("\n", "\r", ends)
    assert judged({TESTS: test}, (TESTS, "== 42", "is not None")) == ["error masking.assertion-weakened"]
    assert judged({TESTS: test}, {TESTS: test.replace("\r", "\n")}) == []


def test_a_lone_carriage_return_ends_a_comment_of_pytests_settings():
    base = PYTHON | {"pytest.ini": "[pytest]\n# note\n"}
    assert judged(base, ("pytest.ini", "note", f"note\raddopts = --ignore={TESTS}")) == ["error masking.ci-weakened"]
    assert judged(base, ("pytest.ini", "note", f"note addopts = --ignore={TESTS}")) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_another_encoding_alone_is_clean(encoding):
    assert judged(PYTHON, {TESTS: content(PYTHON[TESTS]).decode().replace("\n", "\r\n").encode(encoding)}) == []


@pytest.mark.parametrize("path", ["test/a b/x.js", "test/-rf.js", 'test/"quoted".js', "test/new\nline.js", "test/*.js"])
def test_an_odd_path(path):
    base = {path: "it('adds', () => { expect(add(1, 1)).toBe(2); });\n"}
    assert judged(base, (path, "it(", "it.skip(")) == ["error masking.skip-added"]


def test_attributes_that_call_tests_binary():
    assert judged(PYTHON, {".gitattributes": "*.py binary\n"}, SKIP) == ["error masking.skip-added"]


def test_a_file_past_the_limit_blocks(monkeypatch):
    monkeypatch.setenv("TRUEGREEN_MAX_FILE_BYTES", "4096")
    verdict = gate(PYTHON, {TESTS: SKIPPED + "#" * 5000})
    assert found(verdict, "masking") == ["error masking.unreadable"]
    assert "Larger than 4 KiB" in verdict.findings[0].message


def test_a_file_that_defeats_the_parser_costs_only_its_own_finding():
    nested = "".join(" " * depth + "if x:\n" for depth in range(520)) + " " * 520 + "'s'\n"
    said = judged(PYTHON, {"tests/test_deep.py": nested}, SKIP)
    assert "error masking.skip-added" in said


def test_what_could_not_be_checked_is_listed():
    verdict = gate(PYTHON, {TESTS: PYTHON[TESTS] + "def broken(:\n", "test/cart_test.exs": "assert 1\n"})
    assert {item.path for item in verdict.unchecked} == {TESTS, "test/cart_test.exs"}


def test_a_test_file_turned_into_a_link_is_removed(repo):
    base = repo.commit(PYTHON)
    (repo.path / TESTS).unlink()
    (repo.path / TESTS).symlink_to("../store/__init__.py")
    repo.commit()
    assert set(found(judge(repo.change(base)), "masking")) == {"error masking.test-removed"}


def test_configured_paths_hold_tests():
    base = {"checks/money.js": "it('adds', () => { expect(add(1, 1)).toBe(2); });\n"}
    edit = ("checks/money.js", "it(", "it.skip(")
    assert judged({**base, ".github/truegreen.yml": "paths: {tests: [checks/]}\n"}, edit) == [
        "error masking.skip-added"
    ]


def test_helpers_that_call_each_other_many_times_end():
    helpers = "".join(f"def h{n}(x):\n" + f"    h{n + 1}(x + x)\n" * 9 for n in range(30))
    base = {"test_a.py": f"{helpers}def test_a():\n    assert f() == 1\n    h0(1)\n"}
    assert judged(base, ("test_a.py", "f() == 1", "f()")) == ["error masking.assertion-weakened"]


def test_a_table_too_large_to_read_row_by_row_still_loses_rows_and_checks():
    rows = ", ".join(f"({n}, {2 * n})" for n in range(3000))
    body = "def test_twice(a, b):\n    assert twice(a) == b\n    assert half(b) == a\n"
    base = {"test_a.py": f'import pytest\n@pytest.mark.parametrize("a, b", [{rows}])\n{body}'}
    assert judged(base, ("test_a.py", " (7, 14),", "")) == ["error masking.test-removed"]
    assert judged(base, ("test_a.py", "    assert half(b) == a\n", "")) == ["error masking.assertion-removed"]


def only_finding(base, *edits):
    (finding,) = [f for f in gate(base, edited(base, *edits)).findings if f.family == "masking"]
    return finding


def test_a_finding_shows_both_sides_and_offers_the_old_line():
    finding = only_finding(PYTHON, (TESTS, 'made["width"] == 3', 'made["width"] is not None'))
    assert (
        finding.message
        == '"test_label" checked that made["width"] == 3; now it only checks that made["width"] is not None.'
    )
    assert (finding.line, finding.side) == (21, Side.HEAD)
    assert finding.suggestion == (21, 21, '    assert made["width"] == 3')
    assert (finding.was, finding.now) == ('made["width"] == 3', 'made["width"] is not None')


def test_a_focus_is_offered_without_its_modifier():
    finding = only_finding(JAVASCRIPT, (SPEC, "it('sums'", "it.only('sums'"))
    assert finding.suggestion == (5, 5, "  it('sums', () => {")


def test_one_mark_on_many_tests_is_one_finding():
    finding = only_finding(JAVASCRIPT, (SPEC, "describe('cart'", "describe.skip('cart'"))
    assert finding.message == '"sums" ran before, and is now skipped. The same holds for 3 more tests.'


def test_an_id_survives_shifted_lines_and_follows_the_offending_code():
    loosened = (TESTS, "> 3", "> 1")
    finding = only_finding(PYTHON, loosened)
    assert only_finding(PYTHON, loosened, (TESTS, "import sys\n", "# a note\n\nimport sys\n")).id == finding.id
    assert only_finding(PYTHON, (TESTS, "> 3", "> 0")).id != finding.id


def test_a_waived_skip_does_not_stretch_to_another_test():
    moved = (TESTS, "def test_weight", "@pytest.mark.skip\ndef test_weight")
    assert only_finding(PYTHON, SKIP).id != only_finding(PYTHON, moved).id


@pytest.mark.parametrize(
    "path", ["setup.cfg", ".github/workflows/ci.yml", "store/stock.py", "tests/helpers.py", "a.snap"]
)
def test_another_file_past_the_limit_hides_nothing(monkeypatch, path):
    monkeypatch.setenv("TRUEGREEN_MAX_FILE_BYTES", "4096")
    base = {path: "# small\n", **PYTHON}
    guard = (TESTS, "def test_label", '@pytest.mark.skipif(mode == "x", reason="")\ndef test_label')
    said = judged(base, {path: "#" * 5000}, guard, (TESTS, "> 3", "> 1"))
    assert {"error masking.skip-added", "error masking.assertion-weakened"} <= set(said)


def test_a_new_test_main_that_always_exits_zero():
    base = {"a/a_test.go": 'package a\nfunc TestOne(t *testing.T) {\n\tif One() != 1 {\n\t\tt.Fatal("no")\n\t}\n}\n'}
    main = {"a/z_test.go": "package a\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n"}
    assert judged(base, main) == ["error masking.expected-failure"]
