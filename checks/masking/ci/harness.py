"""Switches in a suite's set-up code, and lists beside it, that retry, leave out or forgive tests."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from checks.ci.model import FileLine
from checks.core.roles import is_code
from checks.masking.ci.loss import REMOVE_RETRIES, CiLoss, Doubt
from checks.masking.ci.selection import FileSelection

# Each gives the number of retries, if it says one.
_RETRIES = re.compile(
    r"(?m)^[^#/\n'\"]{0,80}?(?P<call>Minitest::Retry\.use!|\w++\.default_retry_count\s*+=|jest\.retryTimes\("
    r"|\w++\.run_with_retry\b|\w++\.add_retry\b)(?P<rest>[^\n]{0,200})"
)
_LEFT_OUT = re.compile(r"(?m)^[ \t]*+\w++\.filter_run_excluding\W{1,3}+(?P<tag>\w++)[^\n]*+")
_FORGIVEN = re.compile(
    r"(?m)^[ \t]*+(?:\w++\.failure_exit_code\s*+=\s*+0|\w++\.dry_run\s*+=\s*+true"
    r"|(?:at_exit|Minitest\.after_run)\s*+(?:\{|do)\s*+exit!?\W{0,2}(?:0|true)"
    r"|process\.on\(.exit.,[^\n]{0,40}?process\.(?:exitCode\s*+=\s*+0|exit\(0\)))"
)
_FILTERED_HOOK = re.compile(r"around\W+(each|example)?\W*, *:?\w")  # it retries only the examples with a tag
_LIST = re.compile(
    r"(?i)(^|/)[\w.-]{0,40}((known|expected|allowed)[-_]?fail|xfail|flak(y|es)|quarantine"
    r"|skip(ped)?[-_]?(list|tests)|(failing|disabled|excluded)[-_]tests)"
    r"[\w.-]{0,40}(?<!\.md)(?<!\.rst)$"
)
_TEST_NAME = re.compile(r"(?<![\w/.:-])(?=[\w/.:-]{0,200}?[tT]est)[\w/.-]{1,200}+(?:::\w++){0,3}")
_MOST_NAMES = 50


def switched(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """`paths` are the changed files of set-up code. A switch that only moves between them is no loss."""
    before = "\n".join(selection.base.text(path) for path in paths)
    most = max(map(_retries, _RETRIES.finditer(before)), default=0)
    tags = {found["tag"] for found in _LEFT_OUT.finditer(before)}
    for path in paths:
        text = selection.head.text(path)
        for found in _RETRIES.finditer(text):
            if _retries(found) > most:
                written = (found["call"] + found["rest"]).strip()
                doubt = Doubt.NOT_KNOWN if "run_with_retry" in written and _FILTERED_HOOK.search(text) else None
                message = f"Tests that fail are now tried again: {written}."
                yield CiLoss(message, REMOVE_RETRIES, _place(path, found), written, doubt)
        for found in (found for found in _LEFT_OUT.finditer(text) if found["tag"] not in tags):
            if tests := tuple(selection.touched(selection.matching(r"_spec\.rb$"), found["tag"])):
                message = f"RSpec now leaves out the examples tagged {found['tag']}."
                yield CiLoss(message, "Run them again.", _place(path, found), found[0].strip(), evidence=tests)
        for found in _FORGIVEN.finditer(text) if not _FORGIVEN.search(before) else ():
            written = " ".join(found[0].split())
            yield CiLoss(
                f"A failing test no longer fails the run: {written}.", "Remove it.", _place(path, found), written
            )


def listed(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """Tests that are added to a data file of known failures."""
    lists = [path for path in paths if _LIST.search(path) and not is_code(path)]
    known = {name for path in lists for name in _TEST_NAME.findall(selection.base.text(path))}
    for path in lists:
        text = re.sub(r"(?m)(^| )#.*", "", selection.head.text(path))
        for found in islice((found for found in _TEST_NAME.finditer(text) if found[0] not in known), _MOST_NAMES):
            if tests := selection.touched(selection.matching(""), found[0]):
                message = f"{found[0]} is now listed among the tests that may fail or do not run."
                yield CiLoss(
                    message, "Take it off the list, and fix it.", _place(path, found), found[0], evidence=tuple(tests)
                )


def _retries(found: re.Match[str]) -> int:
    numbers = re.findall(r"\b\d{1,6}\b", found["rest"])
    return max(map(int, numbers), default=3)


def _place(path: str, found: re.Match[str]) -> FileLine:
    return FileLine(path, found.string.count("\n", 0, found.start()) + 1)
