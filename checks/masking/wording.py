"""A check in plain words."""

import re

from checks.core.text import shortened
from checks.suite.model import Accepts, Check
from checks.syntax.node import is_null
from checks.syntax.show import show

_PRESENT = {"truthy": "true", "some": "not empty", "visible": "visible"}
_ABSENT = {"truthy": "false", "some": "empty", "visible": "not visible"}
_PATTERNS = {"prefix": "start with", "suffix": "end with"}
_QUOTED = 70  # characters
_COMPARISON = re.compile(r"([\w.()\[\]]+) (?:[<>]=?|[!=]=) [\w.\"-]+")
_BOOLEAN = {"truthy": "true", "falsy": "false"}
_COUNTS = re.compile(r"len|size|count", re.IGNORECASE)
_CONSTANTS = {
    "py": {"null": "None", "true": "True", "false": "False"},
    "rb": {"null": "nil"},
    "go": {"null": "nil", **_BOOLEAN},
    "rs": {"null": "None", **_BOOLEAN},
    **dict.fromkeys(("java", "kt", "cs"), _BOOLEAN),
}
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_QUOTED_OR_WORD = re.compile(r'"[^"]*"|[\w.]+\w|\w')


def phrase(check: Check, most: int = _QUOTED) -> str:
    """Words that follow "checks that", with at most so many characters of each side."""
    written = check.written or show(check.subject)
    if check.accepts is not Accepts.PRESENCE and (comparison := _COMPARISON.fullmatch(written)):
        written = comparison[1]  # the condition of an `if` that fails the test is written whole
    subject, expected = (shortened(text.replace("\n", "\\n"), most) for text in (written, show(check.expected)))
    if check.how == "truthy" and check.qualifier is None:
        return f"{subject} is {'falsy' if check.negated else 'truthy'}"
    if check.how == "defined" and _SCRIPT.search(check.place.path):  # where `undefined` is not `null`
        return f"{subject} is {'absent' if check.negated else 'present'}"
    if check.accepts is Accepts.EXACT and check.expected is not None and is_null(check.expected):
        return f"{subject} is {expected}"
    if check.accepts is Accepts.EXACT and check.subject.dotted == "len" and not _COUNTS.search(subject):
        return f"{subject} {_verb('have', check)} length {expected}"
    return _worded(check, subject, expected, most)


def token(check: Check) -> str:
    """A check as a finding's fingerprint holds it. Stored waivers depend on every letter."""
    subject, expected = (
        shortened(text, _QUOTED) for text in (check.written or show(check.subject), show(check.expected))
    )
    return _worded(check, subject, expected, 50)


def _worded(check: Check, subject: str, expected: str, most_of_message: int) -> str:
    no = "not " if check.negated else ""
    match check.accepts:
        case Accepts.EXACT:
            return f"{subject} {'!=' if no else '=='} {expected}"
        case Accepts.NEAR:
            margin = show(check.qualifier)[1:-1]
            return f"{subject} is {no}close to {expected}" + (f" ({margin})" if margin else "")
        case Accepts.BOUND:
            return f"{subject} {check.how} {expected}"
        case Accepts.PATTERN:
            return f"{subject} {_verb(_PATTERNS.get(check.how, 'match'), check)} {expected}"
        case Accepts.SUBSET:
            return f"{subject} {_verb('contain', check)} {expected}" + " in any order" * (check.how == "unordered")
        case Accepts.ONE_OF:
            return f"{subject} is {no}one of {expected}"
        case Accepts.TYPE:
            return f"{subject} is {no}of type {expected}"
        case Accepts.PRESENCE:
            return f"{subject} is {(_ABSENT if no else _PRESENT).get(check.how, 'null' if no else 'not null')}"
        case Accepts.RAISES:
            message = f" with {shortened(show(check.qualifier), most_of_message)}" if check.qualifier else ""
            return f"{subject} {_verb('raise', check)} {expected or 'an error'}{message}"
        case Accepts.CUSTOM:
            return f"{subject} {_verb('satisfy', check)} {check.how}({expected})"
    return f"{subject} is anything at all"


def _verb(verb: str, check: Check) -> str:
    if check.negated:
        return f"does not {verb}"
    first, space, rest = verb.partition(" ")
    return {"match": "matches", "satisfy": "satisfies", "have": "has"}.get(first, f"{first}s") + space + rest


def in_own_words(text: str, path: str) -> str:
    """Neutral code as a file's language writes it: in Python, `total is not null` is `total is not None`."""
    constants = _CONSTANTS.get(path.rpartition(".")[2], {})
    return _QUOTED_OR_WORD.sub(lambda found: constants.get(found[0], found[0]), text)
