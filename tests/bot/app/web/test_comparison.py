from hypothesis import given
from hypothesis import strategies as st

from bot.app.web.comparison import MOST_CHARACTERS, MOST_LINES, compare
from checks.core.finding import Excerpt, Finding, Side


def compared(before, after, **more):
    sides = [None if lines is None else Excerpt("t.py", 1, "\n".join(lines) + "\n") for lines in (before, after)]
    return compare(Finding("m", "f", "t.py", before=sides[0], after=sides[1], **more))


def shown(stretches, side):
    return [line for stretch in stretches for line in getattr(stretch, side)]


def marked(line):
    return "".join(piece.text for piece in line.pieces if piece.differs)


def test_only_the_words_that_differ_are_marked():
    same, changed = compared(["def test():", "    assert total == 42"], ["def test():", "    assert total >= 42"])
    assert (same.changed, changed.changed) == (False, True)
    assert (marked(changed.before[0]), marked(changed.after[0])) == ("=", ">")


def test_unrelated_lines_get_no_marks():
    (changed,) = compared(["assert cart.total==42"], ["pass"])
    assert marked(changed.before[0]) == marked(changed.after[0]) == ""


def test_an_added_line_faces_nothing():
    added, same = compared(["def test():"], ["@skip", "def test():"])
    assert (added.before, [line.text for line in added.after]) == ([], ["@skip"])
    assert (same.before[0].number, same.after[0].number) == (1, 2)


def test_an_edit_deep_in_a_long_test_is_shown():
    before = [f"step({n})" for n in range(5_000)]
    stretches = compared(before, [*before[:3_000], *before[3_001:]])
    assert [line.text for s in stretches if s.changed for line in s.before] == ["step(3000)"]
    assert len(shown(stretches, "before")) < 30


def test_the_line_at_fault_is_never_folded_away():
    stretches = compared([f"step({n})" for n in range(1_000)], None, line=500, side=Side.BASE)
    assert [line.number for line in shown(stretches, "before") if line.at_fault] == [500]
    assert len(shown(stretches, "before")) < 200


def test_a_huge_rewrite_is_cut():
    (stretch,) = compared(["a" * 10_000] * 1_000, ["b"] * 900)
    assert (len(stretch.before), stretch.left_out) == (MOST_LINES, 1_000 - MOST_LINES)
    assert len(stretch.before[0].text) == MOST_CHARACTERS


runs = st.lists(st.tuples(st.sampled_from(["a", "a b", "b(a)", "", " "]), st.integers(1, 20)), min_size=1, max_size=5)
code = runs.map(lambda pairs: [line for line, times in pairs for _ in range(times)])


@given(code, code, st.integers(1, 60))
def test_every_line_is_shown_once_under_its_number_or_counted(before, after, line):
    stretches = compared(before, after, line=line)
    for side, lines in (("before", before), ("after", after)):
        seen = shown(stretches, side)
        assert all(lines[each.number - 1] == each.text for each in seen)
        assert [each.number for each in seen] == sorted({each.number for each in seen})
        assert len(seen) + sum(stretch.left_out for stretch in stretches) == len(lines)
    assert any(stretch.changed for stretch in stretches) == (before != after)
