"""Each degree of likeness at its edge, so that none moves unseen."""

import pytest

from checks.masking import likeness

HUNDRED = set(map(str, range(100)))


def sharing(count):
    """A hundred terms, so many of which are in HUNDRED."""
    return {str(n if n < count else -n - 1) for n in range(100)}


@pytest.mark.parametrize(
    ("holds", "least"),
    [
        (likeness.is_mostly_in, 75),
        (likeness.are_alike, 60),
        (likeness.are_related, 33),
    ],
)
def test_a_degree_starts_at_its_share(holds, least):
    assert holds(sharing(least), HUNDRED)
    assert not holds(sharing(least - 1), HUNDRED)


def test_short_and_telling_texts():
    assert [likeness.is_short("x" * length) for length in (3, 4)] == [True, False]
    assert [likeness.is_telling("x" * length) for length in (7, 8)] == [False, True]


def test_nothing_is_like_nothing():
    assert likeness.likeness(set(), set()) == 0
