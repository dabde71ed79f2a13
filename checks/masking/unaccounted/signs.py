"""The statements that read as a check, or as a way to keep a test from failing, in any language or framework."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.core.conventions import is_known

LONGEST_LINE = 1_000  # a longer one is generated or minified
_MOST_LINES = 40  # of one statement
_STARTS = r"(?:^|[{;]\s*+|=>\s*+|\b(?:do|then|await|return|try|assert)\s++|\)\s++)"
_RECEIVER = r"(?:[\w$]++(?:\.|->|::))?"

CHECK = "(?m)" + "|".join(
    (
        rf"{_STARTS}{_RECEIVER}(?:_?(?:debug_|prop_|XCT|c)?[aA]ssert(?!ion)|refute)\w*+!?+(?:[.(<:]|\s++[^=\s}}])",
        rf"{_STARTS}{_RECEIVER}(?:[eE]xpect(?!ed|ation)|[vV]erify|check_?[eE]qual|should)\w*+(?:\.\w++)?\s?[({{]",
        r"\.(?:[sS]hould|must|wont|assert_)\w*+(?:[.(]| [\w\":])",
        r"[\w)\"\]]\s(?:should|must)(?:[A-Z]\w*+|\s++(?:be|equal|not|have|contain))\b\s*+[\w(\"{]",
        r"^(?:BOOST_|Q)?(?:EXPECT|ASSERT|REQUIRE|CHECK|VERIFY|COMPARE|TEST_ASSERT|TEST_CHECK)\w*+\s?\(",
        r"^(?:require|t|tap)\.(?i:error|fatal|no|equal|true|false|nil|len|is|ok|same|deep|strict|throws)\w*+\(",
        r"^\(?(?:is|isnt|is_deeply|ok|like|cmp_ok)[ (]|^[#@](?:expect|require|test)(?:_\w++)?[ (]|^\[\[? .*\]\]?$",
        r"^(?:Then|Should \w++|\w++ Should) ",
    )
)
_OFF = r"(?i:skip|ignore|disabled?|pending|xfail|expected_?fail|flaky|retry|retries|quarantine|broken|wip)"
_RUNNER = r"(?:\w*[tT]est|it|describe|context|suite|scenario|specify|t|this|self|ctx|Assert|Assume|\$this)"
SWITCH = re.compile(
    "|".join(
        (
            rf"(?:^#?\[|@)(?:[\w:]++[.: ]++)*{_OFF}(?!d|[A-Z]\w*(?:Prop|Case|Null))\w*+",  # an annotation or a tag
            rf"\b{_RUNNER}(?:\.\w++)*(?:\.|->)(?:[sS]kip|only|todo|fixme|failing|fails|retr|markTest)\w*+(?=[ .(])",
            r"^(?:[xf](?:it|describe|context|test|scenario)|ignore(?= ?\(?\"))\b(?=\s?[(\"])",
            r"^(?:throw |try )?(?:skip(?:_\w++)?|pending|SKIP|GTEST_SKIP|XCTSkip\w*+|XCTExpectFailure|QSKIP)\b"
            r"(?!\s*+[-+.,=:)\[])",
            r"\bDISABLED_\w|\b(?:[sS]kip|only)\s?[:=]\s?(?:true|\"\")|\.disabled\(|\bin ignore\b|\"\" ignore\b",
            r"^(?:os[.:]|System\.)?(?:exit|halt)[ (]0\b|\bmain\(.*\bexit=False|^def load_tests\(",
            r"\badd(?:Custom)?EqualityTesters?\(|\.__eq__ = |^(?:global\w*+\.expect|process\.exit) = (?:\(|function)",
            r"@test_(?:broken|skip)\b|\bwithKnownIssue\b",
            r"\bcurrentTest\.(?:(?:fn|state|pending) = |skip\(|retries\()",
            r"^(?:undef|undef_method|remove_method)\W++test_",
        )
    ),
    re.MULTILINE,
)
WORD = re.compile(r"\w++|[=!<>]=++|[<>!]|\[\.(?=\w*+\])")
# In a language that is read, the model answers for these. Each is searched for in a line and the next.
_DISARMS = (
    r"^return(?: \w++)?;?\n(?![})\]]|end|else|fi|;;|$)|^if\W{1,2}(?:false|0)\W*+(?:then|do)?\n"
    r"|^if .{0,80}\breturn\W*+\n|^.*\bcatch\b[^{\n]*+\{\s*+\}"
)
_DECLARES = (
    r"\b(?:func|sub|void|def|function|fn|proc) test|^(?:TEST(?:_[FP]|_CASE\w*+)?|SCENARIO)\("
    r"|^@Test\b|^\(deftest |^Scenario"
)
_HIDING_TAGS = frozenset({"mayfail", "shouldfail", "[."})  # Catch2 writes them in a string
_ROOT_HOOK = r"(?m)^(?:(?:before|after)(?:Each|All)?\(|.{0,30}\bmochaHooks\b)"
ASSIGNMENT = re.compile(r"(?:(?:const|let|var|val) )?(\w++)\s?=(?!=)")
_MATCHER = r"(?i:assert|refute|expect|should|verify|must).*|to[A-Z_].*|is[A-Z].*|not|[=!<>].*|\d.*|(?i:true|false)"


class CodeLine(NamedTuple):
    code: str  # without comments, and with each string as `""`
    words: tuple[str, ...]  # names, numbers, comparisons and the words in strings; no layout, quotes or brackets
    literals: tuple[str, ...]  # the words in strings


class Sign(NamedTuple):
    """One such statement."""

    path: str
    line: int
    last_line: int
    words: tuple[str, ...]  # the same for a statement that was moved or reformatted
    gist: tuple[str, ...]  # its matchers, comparisons and literals: the same where only variables were renamed


def checks_in(path: str, lines: list[CodeLine]) -> Iterator[Sign]:
    at = 0
    while at < len(lines):
        last = at
        if re.search(CHECK, lines[at].code):
            last = _end_of_statement(lines, at)
            words = tuple(word for line in lines[at : last + 1] for word in line.words)
            matchers = (word for word in words if re.fullmatch(_MATCHER, word))
            literals = (word for line in lines[at : last + 1] for word in line.literals)
            yield Sign(path, at + 1, last + 1, words, (*matchers, *literals))
        elif not is_known(path) and re.search(_DECLARES, lines[at].code):
            yield Sign(path, at + 1, at + 1, ("test",), ("test",))  # it may be renamed, so its words do not count
        at = last + 1


def switches_in(path: str, lines: list[CodeLine]) -> Iterator[Sign]:
    variables = {named[1] for line in lines if (named := ASSIGNMENT.match(line.code))}  # a bare `pending` may be one
    for number, line in enumerate(lines, 1):
        if (found := SWITCH.search(line.code)) and line.code not in variables:
            yield Sign(path, number, number, line.words, tuple(re.findall(r"\w+", found[0])))
        elif not is_known(path) and _disarms(line, lines[number : number + 1]):
            yield Sign(path, number, number, line.words, line.words[:1])


def _disarms(line: CodeLine, following: list[CodeLine]) -> bool:
    """Whether a line ends a test early, swallows its failure, or hides it from the runner."""
    both = "\n".join([line.code, *(each.code for each in following)])
    return re.match(_DISARMS, both) is not None or not _HIDING_TAGS.isdisjoint(line.literals)


def may_stop_old_tests(before: str, after: str) -> bool:
    """Whether a file's switches may concern tests that were there. In Mocha, a hook at its top runs with all tests."""
    return bool(before or (re.search(_ROOT_HOOK, after) and not re.search(r"\b(it|test|describe)[.(]", after)))


def _end_of_statement(lines: list[CodeLine], first: int) -> int:
    """A statement goes on while a round or square bracket is open, or the next line starts with a dot."""
    depth = 0
    for at in range(first, min(first + _MOST_LINES, len(lines))):
        code = lines[at].code
        depth += code.count("(") + code.count("[") - code.count(")") - code.count("]")
        following = lines[at + 1].code if at + 1 < len(lines) else ""
        if (depth <= 0 and not following.startswith(".")) or (at > first and re.match(CHECK, following)):
            return at
    return first
