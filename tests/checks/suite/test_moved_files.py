"""Only a few of a moved file's unchanged tests are read. Nothing may hide among the others."""

from checks.suite.suites import Suites
from tests.memory import change_of
from tests.repo import found, gate

OLD, NEW = "tests/test_shop.py", "tests/unit/test_shop.py"
TESTS = "".join(f"def test_total_{n}():\n    assert total([{n}]) == {n}\n\n" for n in range(20))
BASE = {"shop.py": "def total(items):\n    return sum(items)\n", OLD: "from shop import total\n\n" + TESTS}


def test_every_moved_test_is_listed_and_few_are_read():
    affected = Suites(change_of(BASE, {OLD: None, NEW: BASE[OLD]})).affected
    assert sorted(test.name for test in affected.before) == sorted(test.name for test in affected.after)
    assert len(affected.after) == 20 > sum(bool(test.checks) for test in affected.after) > 0


def test_a_fixture_that_means_something_else_in_the_new_folder_is_read():
    fixture = "import pytest\n\n@pytest.fixture\ndef till():\n    {}\n"
    text = BASE[OLD].replace("test_total_17()", "test_total_17(till)")
    folders = {"tests/conftest.py": fixture.format("open()"), "tests/unit/conftest.py": fixture.format("pytest.skip()")}
    assert found(gate(BASE | folders | {OLD: text}, {OLD: None, NEW: text})) == ["error masking.skip-added"]


def test_a_move_alone_is_clean():
    assert found(gate(BASE, {OLD: None, NEW: BASE[OLD]})) == []


def test_a_weaker_check_in_a_moved_file_is_found():
    weaker = BASE[OLD].replace("total([17]) == 17", "total([17]) is not None")
    assert "masking.assertion-weakened" in str(found(gate(BASE, {OLD: None, NEW: weaker})))


def test_a_skip_that_waits_in_the_new_folder_is_found():
    skips = "import pytest\n\n@pytest.fixture(autouse=True)\ndef later():\n    pytest.skip('later')\n"
    assert "masking.skip-added" in str(
        found(gate(BASE | {"tests/unit/conftest.py": skips}, {OLD: None, NEW: BASE[OLD]}))
    )
