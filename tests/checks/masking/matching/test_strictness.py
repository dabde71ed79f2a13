import pytest

from checks.masking.matching.strictness import Strictness, strictness
from tests.checks.masking.profiles import claim


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("x <= 4", "x < 5", Strictness.KEPT),
        ("x <= 4", "x < 6", Strictness.LOOSER),
        ("x < limit", "x < limit * 2", Strictness.LOOSER),
        ("x < seconds(5)", "x < seconds(4)", Strictness.KEPT),
        ("x < limit", "x < other", Strictness.CHANGED),
        ("x < 4", "x > 4", Strictness.OPPOSITE),
        ("x == 4", "x != 4", Strictness.OPPOSITE),
        ("x == pytest.approx(4)", "x > 3", Strictness.LOOSER),
        ("x > 3", "isinstance(x, int)", Strictness.LOOSER),
        ("x == 4", "x != 5", Strictness.LOOSER),
        ("x == 1", "x is True", Strictness.CHANGED),
        ("x > 5", "x == 3", Strictness.CHANGED),
        ("x == 0", "x > 0", Strictness.OPPOSITE),
        ("x == 'ok'", "re.match('^ok$', x)", Strictness.KEPT),
        ("x == 'ok'", "re.match('^o.*$', x)", Strictness.LOOSER),
        ("'not found' in x", "'found' in x", Strictness.SHORTER),
        ("'not found' in x", "'missing' in x", Strictness.CHANGED),
        ("x == [1, 2]", "x == [1, ANY]", Strictness.LOOSER),
        ("x == [1, 2]", "x == [1, 3, 4, 5, ANY]", Strictness.LOOSER),
        ("x == [1, 2]", "x == [1, 3, 4, 5, 6, ANY]", Strictness.CHANGED),
        ("isinstance(x, KeyError)", "isinstance(x, LookupError)", Strictness.LOOSER),
        ("x is None", "not x", Strictness.KEPT),
        ("x == pytest.approx(1, abs=0.1)", "x == pytest.approx(1, abs=0.1002)", Strictness.LOOSER),
        ("x == pytest.approx(10, abs=0.1)", "x == pytest.approx(10, rel=0.01)", Strictness.KEPT),
        ("x == pytest.approx(1)", "x == pytest.approx(1, rel=1e-6)", Strictness.KEPT),
        ("x == pytest.approx(1)", "x == pytest.approx(1, rel=1.1e-6)", Strictness.LOOSER),
    ],
)
def test_what_becomes_of_a_check(old, new, expected):
    assert strictness(claim(old).check, claim(new).check) is expected
