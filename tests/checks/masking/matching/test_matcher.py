from hypothesis import given
from hypothesis import strategies as st

from checks.masking.matching.matcher import match
from tests.checks.masking.profiles import in_file


def suite(*groups, prefix="test"):
    """One test for each list of numbers, with a check for each number."""
    checks = ("".join(f"    assert twice({n}) == {2 * n}\n" for n in group) for group in groups)
    return in_file("".join(f"def {prefix}_{index}():\n{body}" for index, body in enumerate(checks) if body))


def unaccounted(matching):
    """The checks of the base that nothing implies."""
    lost = [claim for found in matching.matches for claim in found.lost]
    lost += [old for found in matching.matches for old, new in found.pairs if old.key != new.key]
    return {claim.subject for claim in (*lost, *(claim for gone in matching.gone for claim in gone.claims))}


@st.composite
def regroupings(draw):
    numbers = draw(st.lists(st.integers(2, 99), min_size=2, max_size=8, unique=True))
    homes = [draw(st.lists(st.integers(0, 2), min_size=len(numbers), max_size=len(numbers))) for _ in "ab"]
    return [[[n for n, home in zip(numbers, side, strict=True) if home == test] for test in range(3)] for side in homes]


@given(regroupings())
def test_checks_may_be_dealt_to_other_tests_in_any_way(sides):
    before, after = sides
    assert unaccounted(match(suite(*before), suite(*after, prefix="test_new"))) == set()


@given(regroupings())
def test_a_check_that_is_dealt_to_none_is_unaccounted_for(sides):
    before, after = sides
    dropped = next(group for group in after if group).pop()
    assert f"twice({dropped})" in unaccounted(match(suite(*before), suite(*after, prefix="test_new")))


def test_a_long_test_that_follows_a_new_signature_pairs_in_order():
    before, after = (
        in_file("def test_a():\n" + "".join(f"    assert parity({n}{extra}) == {n % 2}\n" for n in range(400)))
        for extra in ("", ", strict=True")
    )
    (found,) = match(before, after).matches
    assert [old.check.entry for old, _ in found.pairs] == [new.check.entry for _, new in found.pairs]
    assert found.lost == []


def test_a_body_that_lives_on_under_another_name_is_followed():
    (found,) = match(suite([5]), suite([7], [5])).matches
    assert found.after.test.name == "test_1"
