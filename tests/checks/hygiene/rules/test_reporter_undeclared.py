import pytest

from checks.core.pull import Pull
from tests.checks.hygiene.rules.settings import BASE, JUNIT, config
from tests.shop import CASE, said


@pytest.mark.parametrize(
    ("description", "findings"),
    [
        ("Adds the `json` reporter.", []),
        ("Tidies the config.", ["error reporter-undeclared"]),
        ("<!-- json -->", ["error reporter-undeclared"]),
        (None, ["warning reporter-undeclared"]),
    ],
)
def test_a_new_reporter_is_named_in_the_description(description, findings):
    assert said(CASE | BASE, config(f"[['html'], {JUNIT}, ['json']]"), "hygiene", pull=Pull(description)) == findings
