import pytest
import yaml

from checks.core.safe_yaml import BadYaml, compose, load


@pytest.fixture(autouse=True, params=["libyaml", "python"])
def either_parser(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setattr(yaml, "__with_libyaml__", False)


def test_plain_values_and_aliases():
    assert load("a: &x [1, two]\nb: *x\n") == {"a": [1, "two"], "b": [1, "two"]}
    assert load("") is None


@pytest.mark.parametrize(
    "text",
    [
        "!!python/object/apply:os.getcwd []",
        "!!int x",
        "!!int ''",
        "!!bool x",
        "!!timestamp x",
        "2024-13-45",
        "{[a]: b}",
        '"\\Uffffffff"',
        "9" * 5000,
        "&a [*a]",
        "[" * 100_000,
        "- " * 100_000,
        "a: \ud800",
        "a: \0",
        "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)),
    ],
    ids=lambda text: text[:20],
)
def test_whatever_cannot_be_read_is_bad_yaml(text):
    with pytest.raises(BadYaml):
        load(text)


def test_an_error_has_its_line():
    with pytest.raises(BadYaml, match="line 2: mapping values") as error:
        load("a: b\nc: d: e\n")
    assert error.value.line == 2


def test_escaped_surrogates_become_whole_characters():
    assert load('["\\ud83d\\ude00", "a\\ud800"]') == ["\U0001f600", "a\ufffd"]


def test_reading_stops_at_the_bound_and_not_at_the_end():
    with pytest.raises(BadYaml, match="more than 50 values"):
        compose("- a\n" * 1_000 + '"', most=50)
