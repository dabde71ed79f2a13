from checks.core.finding import TestCounts as Counts
from checks.engine import judge
from tests.memory import change_of


def source(**tests):
    return "".join(f"def test_{name}():\n    assert {check}\n" for name, check in tests.items())


def test_each_test_counts_once():
    base = source(same="a() == 1", edited="b() == 2", old_name="c() == 3", gone="d() == 4", off="e() == 5")
    head = source(same="a() == 1", edited="b() == 20", new_name="c() == 3", born="f() == 6")
    head = f"import pytest\n{head}@pytest.mark.skip\n{source(off='e() == 5')}"
    counts = judge(change_of({"test_a.py": base}, {"test_a.py": head})).counts
    assert counts == Counts(added=1, changed=1, moved=1, removed=1, skipped=1)
