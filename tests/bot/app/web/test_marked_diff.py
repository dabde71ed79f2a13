from hypothesis import given
from hypothesis import strategies as st

from bot.app.web.marked_diff import marked_lines
from checks.core.finding import DiffLine, Excerpt
from tests.verdicts import WEAKENED


def lines_for(old, new):
    lines = (DiffLine(old, base=15, changed=True), DiffLine(new, head=15, changed=True))
    return marked_lines(Excerpt(WEAKENED.path, lines), WEAKENED)


def marks(line):
    return [words.text for words in line.words if words.differ]


def test_the_words_that_differ_are_marked_and_the_line_at_fault_is_picked_out():
    before, after = lines_for("assert total() == 42", "assert total() == 41")
    assert (marks(before), marks(after)) == (["42"], ["41"])
    assert (before.at_fault, after.at_fault) == (False, True)


def test_two_unlike_lines_get_no_marks():
    assert [marks(line) for line in lines_for("assert total() == 42", "pass")] == [[], []]


@given(st.text("ab =(", max_size=12), st.text("ab =(", max_size=12))
def test_marking_loses_no_text(old, new):
    assert ["".join(words.text for words in line.words) for line in lines_for(old, new)] == [old, new]
