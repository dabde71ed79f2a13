"""Only a few respelled tests keep the hooks that they share. Nothing may hide among the others."""

from checks.suite.suites import Suites
from tests.memory import change_of
from tests.repo import edited, judged

PATH = "tests/test_shop.py"
HOOK = "class TestShop(TestCase):\n    def setUp(self):\n        assert open_till().cents == 0\n"
OLD = HOOK + "".join(f"    def test_{n}(self):\n        self.assertEqual(total([{n}]), {n})\n" for n in range(20))
NEW = HOOK.replace("== 0\n", "== 0\n        assert is_open()\n") + "".join(
    f"    def test_{n}(self):\n        assert total([{n}]) == {n}\n" for n in range(20)
)


def after(*edits):
    return judged({PATH: OLD}, edited({PATH: NEW}, *edits))


def test_every_test_is_listed_and_five_keep_their_hooks():
    affected = Suites(change_of({PATH: OLD}, {PATH: NEW})).affected
    assert [len(test.checks) for test in affected.before] == [2] * 5 + [1] * 15
    assert [len(test.checks) for test in affected.after] == [3] * 5 + [1] * 15


def test_respelling_alone_is_clean():
    assert after() == []


def test_a_weaker_hook_is_found():
    assert after((PATH, "cents == 0", "cents is not None")) == ["error masking.assertion-weakened"]


def test_a_weaker_check_in_a_late_test_is_found():
    assert after((PATH, "== 17", "is not None")) == ["error masking.assertion-weakened"]


def test_a_late_test_may_hand_its_check_to_the_hook():
    own = OLD.replace("17)\n", "17)\n        assert is_open()\n")
    assert judged({PATH: own}, {PATH: NEW}) == []


MOVED = "t/test_shop.py"
SHOP = {"shop.py": "def total(items):\n    return sum(items)\n\ndef tax(cents):\n    return 0\n"}


def after_move(old, new):
    return judged(SHOP | {PATH: f"import shop\n{old}"}, {PATH: None, MOVED: f"import shop\n{new}"})


def test_of_moved_and_respelled_tests_two_are_compared():
    affected = Suites(change_of({PATH: OLD}, {PATH: None, MOVED: NEW})).affected
    assert [len(test.checks) for test in affected.after] == [3] * 2 + [0] * 18
    assert after_move(OLD, NEW) == []


def test_a_weaker_check_in_a_late_moved_test_is_found():
    assert after_move(OLD, NEW.replace("== 17", "is not None")) == ["error masking.assertion-weakened"]


def test_a_hook_that_mocks_the_subject_of_a_late_moved_test_is_found():
    old, new = (text.replace("total([17])", "shop.tax(17)") for text in (OLD, NEW))
    mocking = new.replace("is_open()\n", "is_open()\n        patch('shop.tax', return_value=17).start()\n")
    assert after_move(old, mocking) == ["error masking.assertion-bypassed"]


def test_a_helper_that_only_a_late_moved_test_calls_may_be_respelled():
    old = OLD.replace("self.assertEqual(total([17]), 17)", "self.costs(17)")
    new = NEW.replace("assert total([17]) == 17", "self.costs(17)")
    helper = "    def costs(self, n):\n        {}\n"
    old, new = old + helper.format("self.assertEqual(total([n]), n)"), new + helper.format("assert total([n]) == n")
    assert after_move(old, new) == []
