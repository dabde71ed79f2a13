from hypothesis import given
from hypothesis import strategies as st

from checks.core.excerpts import MOST_CHARACTERS, MOST_FINDINGS, DiffLines, with_excerpts
from checks.core.finding import Finding, Location, Side
from checks.core.git.hunks import Hunks
from tests.repo import changing


def shown(base, head, *locations):
    with changing({"a.py": base}, {"a.py": head}) as change:
        excerpts = DiffLines(base, head, change.hunks("a.py")).excerpts("a.py", locations)
        return [[f"{line.sign}{line.number} {line.text}" for line in excerpt.lines] for excerpt in excerpts]


def at(line, side=Side.HEAD):
    return Location("a.py", line, line, side)


def numbered(template, count):
    return "".join(f"{template.format(number)}\n" for number in range(1, count + 1))


def test_an_edit_is_shown_with_its_other_side_and_its_neighbours():
    base = numbered("line {}", 9)
    head = base.replace("line 5", "five")
    expected = [[" 3 line 3", " 4 line 4", "-5 line 5", "+5 five", " 6 line 6", " 7 line 7"]]
    assert shown(base, head, at(5)) == shown(base, head, at(5, Side.BASE)) == expected


def test_a_line_that_did_not_change_is_not_marked():
    base = numbered("line {}", 9)
    assert shown(base, f"new\n{base}", at(9)) == [[" 7 line 6", " 8 line 7", " 9 line 8", " 10 line 9"]]


def test_related_lines_far_away_are_an_excerpt_of_their_own():
    base = numbered("line {}", 30)
    first, second = shown(base, f"skip\n{base}", at(1), at(20))
    assert (first[0], second[2]) == ("+1 skip", " 20 line 19")


def test_in_a_long_edit_the_likest_line_of_the_other_side_is_shown():
    base = numbered("old step {}", 10) + "assert total() == 42\n" + numbered("old end {}", 10)
    head = numbered("new {}", 20) + "assert total() >= 0\n"
    assert shown(base, head, at(21)) == [
        ["-11 assert total() == 42"],
        ["+19 new 19", "+20 new 20", "+21 assert total() >= 0"],
    ]


def test_a_long_line_is_cut_around_its_change():
    start, end = "a" * 900, "z" * 900
    ((before, after),) = shown(f"{start} == 42 {end}\n", f"{start} >= 0 {end}\n", at(1))
    assert "a == 42 z" in before and "a >= 0 z" in after
    assert before.startswith("-1 …") and before.endswith("…") and len(before) < MOST_CHARACTERS + 10


def test_a_line_past_the_end_shows_nothing():
    assert shown("a\n", "b\n", at(7)) == []


def test_only_the_first_findings_get_an_excerpt_and_a_file_is_read_once():
    asked = []

    def diff_of(path):
        asked.append(path)
        return DiffLines("a\n", "a\n", Hunks())

    findings = with_excerpts([Finding("", "", "a.py", 1)] * (MOST_FINDINGS + 1), diff_of)
    assert [len(finding.excerpts) for finding in findings] == [1] * MOST_FINDINGS + [0]
    assert asked == ["a.py"]


def test_a_file_with_a_credential_is_not_quoted():
    findings = [Finding("", "", "a.py", 1, secret=True), Finding("", "", "a.py", 2), Finding("", "", "b.py", 1)]
    quoted = with_excerpts(findings, lambda path: DiffLines.unchanged("password = 'x'\nsleep(1)\n"))
    assert [bool(finding.excerpts) for finding in quoted] == [False, False, True]


files = st.lists(st.sampled_from("abcd"), min_size=1, max_size=12).map(lambda lines: "\n".join(lines) + "\n")


@given(files, files, st.integers(1, 12), st.sampled_from(Side))
def test_every_line_has_its_true_number_and_text(base, head, line, side):
    for row in (row for excerpt in shown(base, head, at(line, side)) for row in excerpt):
        number, text = row[1:].split()
        assert (base if row[0] == "-" else head).split("\n")[int(number) - 1] == text
