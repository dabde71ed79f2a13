import pytest

from checks.reports.model import TEMPLATE
from tests.repo import found, gate


@pytest.mark.parametrize(
    "row",
    [
        "**Implementer-local verdict:** GREEN 3/3 | RED 0/3 | BLOCKED",
        "**Implementer-local verdict:** passed",
        "**Steps passed:** (list each step)",
        "**Failure type:** infrastructure | product-isolated | product-blocking",
        "**Reruns:** f\u0130ve",
        "**Reruns:** a few",
        "**Recommendation:** whatever",
    ],
)
def test_a_value_of_the_wrong_form(row):
    assert found(gate({}, {}, f"## Run Report\n- {row}\n")) == [
        "error report.invalid-field",
        "error report.missing-field",
    ]


def test_the_template_does_not_pass_unfilled():
    assert found(gate({}, {}, TEMPLATE)) == ["error report.invalid-field"] * 12
