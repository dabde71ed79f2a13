"""A test that catches up with an earlier change to the product."""

import pytest

from checks.core.limits import FILE_BYTES
from checks.engine import judge
from tests.repo import Repo, found

KIOSK = "class Kiosk(Base):\n    def pay(self):\n        return 250\n"
TESTS = "def test_pay(kiosk):\n    assert kiosk.pay() == 250\n"


def history(repo, name, commits_since=0, elsewhere=None):
    """A method comes with its test, and goes without it. Then the test goes."""
    method = f"\n    def {name}(self):\n        return 0\n"
    test = f"\ndef test_other(kiosk):\n    assert kiosk.{name}() == 0\n"
    repo.commit({"kiosk.py": KIOSK + method, "tests/test_kiosk.py": TESTS + test, **(elsewhere or {})})
    base = repo.commit({"kiosk.py": KIOSK})
    for number in range(commits_since):
        base = repo.commit({"README.md": str(number)})
    repo.commit({"tests/test_kiosk.py": TESTS})
    return found(judge(repo.change(base)), "masking")


@pytest.mark.parametrize(("commits_since", "severity"), [(0, "warning"), (29, "warning"), (30, "error")])
def test_a_name_that_went_lately_lowers_the_removal_of_its_test(repo, commits_since, severity):
    assert history(repo, "night_fare", commits_since) == [f"{severity} masking.test-removed"]


@pytest.mark.parametrize(
    "elsewhere",
    [
        {"base.py": "class Base:\n    def night_fare(self):\n        return 0\n"},
        {"tests/test_night.py": "def test_late(bus):\n    assert bus.night_fare(23) == 100\n"},
    ],
    ids=["the product still has it", "another test still uses it"],
)
def test_a_name_that_lives_on_explains_nothing(repo, elsewhere):
    assert history(repo, "night_fare", elsewhere=elsewhere) == ["error masking.test-removed"]


def test_a_plain_word_explains_nothing(repo):
    assert history(repo, "discount") == ["error masking.test-removed"]


def test_a_file_that_grew_too_large_to_read_has_lost_no_name(repo, monkeypatch):
    monkeypatch.setenv(FILE_BYTES.variable, "2000")
    method = "\n    def night_fare(self):\n        return 0\n"
    test = "\ndef test_night(kiosk):\n    assert kiosk.night_fare() == 0\n"
    repo.commit({"kiosk.py": KIOSK + method, "tests/test_kiosk.py": TESTS + test})
    base = repo.commit({"kiosk.py": KIOSK + method + "\n" * 2000})
    repo.commit({"tests/test_kiosk.py": TESTS})
    assert found(judge(repo.change(base)), "masking") == ["error masking.test-removed"]


@pytest.mark.parametrize(("depth", "severity"), [(2, "error"), (3, "warning")])
def test_a_shallow_clone_is_searched_as_far_as_it_goes(repo, tmp_path, depth, severity):
    history(repo, "night_fare")
    clone = Repo(tmp_path / "clone")
    clone.git("fetch", "--quiet", f"--depth={depth}", repo.path.as_uri(), "main:fetched")
    assert found(judge(clone.change("fetched~", "fetched")), "masking") == [f"{severity} masking.test-removed"]


def test_a_repository_too_large_to_search_gives_no_evidence(repo, monkeypatch):
    monkeypatch.setattr("checks.masking.evidence.earlier._MOST_SEARCHED", 1)
    assert history(repo, "night_fare") == ["error masking.test-removed"]
