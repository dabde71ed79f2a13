import pytest

from tests.checks.audit.samples import audit


@pytest.mark.parametrize(
    ("title", "mixed"),
    [("integration: disk", True), ("Cart (e2e)", True), ("unit conversion", False), ("file system", False)],
)
def test_a_group_may_be_of_another_category(title, mixed):
    file = audit("cart.test.js", f"it('a', () => {{}});\ndescribe('{title}', () => {{ it('b', () => {{}}); }});")
    assert [(fault.rule, fault.line) for fault in file.faults] == [("audit.mixed-types", 2)] * mixed
