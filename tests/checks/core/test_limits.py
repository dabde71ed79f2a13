import pytest

from checks.core.errors import CannotRun, Unreadable
from checks.core.limits import CHANGED_FILES, FILE_BYTES
from tests.repo import changing, gate


@pytest.mark.parametrize(("text", "size"), [("", "5 MiB"), (" 2048 ", "2 KiB"), ("1500", "1,500 bytes")])
def test_a_limit_comes_from_the_environment(monkeypatch, text, size):
    monkeypatch.setenv(FILE_BYTES.variable, text)
    assert FILE_BYTES.size == size


@pytest.mark.parametrize("text", ["0", "-1", "5MB", "1.5", "²", "9" * 30])
def test_a_bad_limit_is_refused(monkeypatch, text):
    monkeypatch.setenv(FILE_BYTES.variable, text)
    with pytest.raises(CannotRun, match=r"TRUEGREEN_MAX_FILE_BYTES is .* whole number"):
        _ = FILE_BYTES.value


def test_too_many_files(monkeypatch):
    monkeypatch.setenv(CHANGED_FILES.variable, "2")
    assert not gate({}, {"a": "", "b": ""}).findings
    with pytest.raises(CannotRun, match=r"3 files, and the limit is 2.*TRUEGREEN_MAX_CHANGED_FILES"):
        gate({}, {"a": "", "b": "", "c": ""})


def test_a_large_file_is_unreadable_and_its_neighbours_are_not(monkeypatch):
    monkeypatch.setenv(FILE_BYTES.variable, "10")
    with changing({}, {"a": "x" * 10, "b": "x" * 3_000_000, "c": "y"}) as change:
        change.head.load(["a", "b", "c"])
        assert (change.head.text("a"), change.head.text("c")) == ("x" * 10, "y")
        with pytest.raises(Unreadable, match="Larger than 10 bytes"):
            change.head.read("b")
