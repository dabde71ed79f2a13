import pytest

from checks.specs.cases.steps import own_steps


@pytest.mark.parametrize(
    ("title", "numbers"),
    [
        ("Step 2: Pay", (2,)),
        ("2. Pay", (2,)),
        ("4-5 click Run", (4, 5)),
        ("Part A steps 1–3 (pay)", (1, 2, 3)),
        ("Steps 2 and 4", (2, 4)),
        ("Step 2 - 3 rows show", (2,)),
        ("7 Repeat 4-6 for a lamp", (7,)),
        ("Repeat steps 4-6", ()),
        ("Result (restates step 3)", ()),
        ("32-character names", ()),
    ],
)
def test_a_title_gives_its_own_numbers(title, numbers):
    assert own_steps(title).numbers == numbers
