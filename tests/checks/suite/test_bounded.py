from checks.suite.suites import Suites
from tests.memory import change_of


def checks_of(size):
    def source(answer):
        table = ", ".join(f"'key{n}': [{n}, {n}, {n}]" for n in range(size))
        loop = f"    for key in ('a', 'b'):\n        assert find(TABLE, key) == {answer}\n"
        return f"TABLE = {{{table}}}\ndef test_keys():\n{loop}"

    (test,) = Suites(change_of({"test_a.py": source(1)}, {"test_a.py": source(2)})).affected.after
    return [[part.text for part in check.subject.walk()] for check in test.checks]


def test_a_huge_table_stays_a_name_in_the_subject_of_each_row():
    first, second = checks_of(500)
    assert {"TABLE", "a"} <= set(first) and {"TABLE", "b"} <= set(second)
    assert "key0" not in first


def test_a_small_table_is_filled_in():
    assert "key0" in checks_of(5)[0]
