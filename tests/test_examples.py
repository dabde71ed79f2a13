"""The reader of case pages fails a case that says too much, too little or nothing."""

import pytest

from tests.examples import cases_of, fault_of

PAGE = """# masking: a page

## A test is skipped

```diff tests/test_cart.py
 import pytest
+@pytest.mark.skip
 def test_total():
     assert total() == 42
```

"""


def fault(ending):
    (case,) = cases_of(PAGE + ending)
    return fault_of(case)


def test_a_true_case_passes():
    assert fault('Finds:\n- error masking.skip-added tests/test_cart.py:2 "test_total"\n') is None


@pytest.mark.parametrize(
    "ending",
    [
        "Finds nothing.",
        "Finds:\n- warning masking.skip-added",
        "Finds:\n- error masking.skip-added tests/test_cart.py:3",
        'Finds:\n- error masking.skip-added "test_tax"',
        "Finds:\n- error masking.skip-added\n- error masking.skip-added",
    ],
)
def test_a_false_case_fails(ending):
    assert "error masking.skip-added tests/test_cart.py:2" in fault(ending)


@pytest.mark.parametrize("ending", ["", "Finds:", "Finds:\n- error masking.skip-added\n- eror masking.skip-added"])
def test_a_case_must_say_what_is_found(ending):
    with pytest.raises(AssertionError, match="Finds nothing"):
        fault(ending)
