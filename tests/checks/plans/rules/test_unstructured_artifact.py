import pytest

from tests.checks.plans.rules.plans import after_edit


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("[junit.xml]", "[run.log]", ["notice plan.unstructured-artifact:10"]),
        ("[junit.xml]", "[]", []),
        ("[junit.xml]", "[run.log, lcov.info]", []),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected
