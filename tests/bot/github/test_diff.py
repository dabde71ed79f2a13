import pytest

from bot.github.diff import FileDiff
from checks.core.finding import Side

PATCH = "@@ -1,2 +1,3 @@ def a():\n a\n+@@ -50,9 +50,9 @@\n b\n@@ -9 +10 @@\n-c\n+d\n@@ -20,0 +22,1 @@\n+e"


@pytest.mark.parametrize(
    ("side", "first", "last", "shown"),
    [
        (Side.HEAD, 1, 3, True),
        (Side.HEAD, 4, 4, False),
        (Side.HEAD, 10, 10, True),
        (Side.HEAD, 3, 10, False),
        (Side.HEAD, 50, 50, False),
        (Side.BASE, 9, 9, True),
        (Side.BASE, 10, 10, False),
        (Side.BASE, 20, 20, False),
    ],
)
def test_a_comment_must_lie_within_one_hunk_of_its_side(side, first, last, shown):
    assert FileDiff.of({"filename": "a.py", "patch": PATCH}).shows(side, first, last) is shown
