import pytest

from checks.masking.wording import in_own_words, phrase, token
from tests.checks.masking.profiles import claim


@pytest.mark.parametrize(
    ("expression", "path", "words", "in_fingerprint"),
    [
        ("total is not None", "a.py", "total is not None", "total is not null"),
        ("total is None", "a.rb", "total is nil", "total == null"),
        ("paid", "a.py", "paid is truthy", "paid is true"),
        ("not paid", "A.java", "paid is false", "paid is false"),
        ("paid is True", "a.py", "paid is True", "paid is true"),
        ("items == []", "a.py", "items has length 0", "items == 0"),
        ('state == "null"', "a.py", 'state == "null"', 'state == "null"'),
        ('text == """a\nb"""', "a.js", r'text == "a\n    b"', 'text == "a b"'),
    ],
)
def test_a_check_is_worded_in_its_own_language_and_keeps_its_fingerprint(expression, path, words, in_fingerprint):
    check = claim(expression).check
    assert in_own_words(phrase(check), path).split() == words.split()
    assert token(check) == in_fingerprint
