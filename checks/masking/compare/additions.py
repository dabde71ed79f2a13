"""Code added to a test that takes the bite out of its checks, and faults that a new test is born with."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.core.tickets import tickets
from checks.masking.compare.phrasing import phrase
from checks.masking.loss import Harm, Loss
from checks.masking.vocabulary import terms
from checks.suite.condition import possible
from checks.suite.matchers import cannot_fail
from checks.suite.model import Action, Check, Test
from checks.suite.project import Project
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.show import show

_IN_PAGE = {"evaluate", "$eval", "$$eval", "evaluateHandle", "execute_script", "executeScript", "execute"}
_WRITES = re.compile(r"setAttribute|\.(textContent|innerText|innerHTML|value|hidden|disabled|checked|display) = ")
_MOCKING = {"patch", "setattr", "spyOn", "mock", "doMock", "stub", "object", "receive", "method"}
_SUSPECT = _IN_PAGE | _MOCKING | {"on", "once"}
_DEFECT = re.compile(r"known[ -]defects?\W(.*)", re.IGNORECASE)


def planted(before: Test, after: Test) -> Iterator[Loss]:
    """A new statement puts the expected value where the check will find it."""
    suspects = [
        a
        for a in after.actions
        if (a.entry or a.node.name == "on") and any(part.name in _SUSPECT for part in a.node.walk())
    ]
    if not suspects:
        return
    known = {show(action.node) for action in before.actions}
    earlier = {(show(check.subject), show(check.expected)) for check in before.checks}
    kept = [check for check in after.checks if (show(check.subject), show(check.expected)) in earlier]
    mocked_before = "\n".join(show(old.node) for old in before.actions if old.node.name in _MOCKING)
    for action in suspects:
        text = show(action.node)
        if text not in known and (first := next(_plants(action, kept, mocked_before), None)):
            check, how = first
            what = f"now {how} before it checks that {phrase(check)}."
            yield Loss(Harm.BYPASSED, what, action.place, Side.HEAD, before, after, (text,), check)


def _plants(action: Action, checks: list[Check], mocked_before: str) -> Iterator[tuple[Check, str]]:
    """The checks that a statement satisfies by itself, and how."""
    text = show(action.node)
    if re.match(r'(cy|Cypress)\.on(ce)?\("fail"', text):
        if "throw(" not in text and "expect(" not in text:
            yield from ((check, "swallows every failure") for check in checks)
    elif action.node.name in _IN_PAGE:
        for check in checks if _WRITES.search(text) else ():
            values = _values(check)
            if action.entry < check.entry and (not values or any(value and value in text for value in values)):
                yield check, "writes to the page itself"
    elif replaced := {term.rpartition(".")[2] for term in _mocked(action.node)}:
        said = terms(action.node)
        for check in checks:
            calls = (part.name for part in check.subject.walk() if part.kind == Kind.CALL and part.name != "len")
            name = next(calls, "")
            if name in replaced and name not in mocked_before and (values := _values(check)) and values <= said:
                yield check, f"replaces {name} with the expected value"


def _values(check: Check) -> set[str]:
    return terms(check.expected) if check.expected and is_literal(check.expected) else set()


def _mocked(statement: Node) -> Iterator[str]:
    """What a statement gives to a mocking call, or reaches on a mock. A builder's `.method(POST)` mocks no more."""
    for part in statement.walk():
        if part.kind == Kind.CALL and part.name in _MOCKING:
            yield from terms(*part.kids[1:])
        elif part.kind == Kind.ATTR and not _MOCKING.isdisjoint(part.dotted.split(".")):
            yield part.text


def softened(
    before: Test | None, after: Test, pairs: list[tuple[Check | None, Check]], head: Project
) -> Iterator[Loss]:
    for old, new in pairs:
        if new.soft and not (old and old.soft) and not _names_defect(new, after, head):
            what = f"{'now checks' if old else 'checks'} softly that {phrase(new)}, and names no known defect."
            yield Loss(Harm.SOFTENED, what, new.place, Side.HEAD, before, after, (phrase(new),), old, new)


def _names_defect(check: Check, test: Test, head: Project) -> bool:
    """The comment may stand on the check, in the lines just above it, or above the whole test."""
    module = head.partial_module(check.place.path)
    lines = {check.place.line, check.place.end}
    for start in (check.place.line, *([test.place.line] if test.place.path == check.place.path else [])):
        for comment in reversed(module.tree.comments) if module else ():
            between = module.source(comment.end + 1, start - 1) if module and comment.end < start else None
            if between is not None and all("soft" in line or "check." in line for line in between.split("\n") if line):
                lines.add(comment.line)
                start = comment.line
    said = [comment.text for comment in (module.tree.comments if module else ()) if comment.line in lines]
    return any(tickets(found) for text in said for found in _DEFECT.findall(text))


def checks_nothing(test: Test) -> Iterator[Loss]:
    real = any(not cannot_fail(check) and not check.muted and possible(check.when) for check in test.checks)
    if not real and (test.checks or test.actions or test.node.line) and possible(test.runs):
        what = "is new, and " + ("none of its checks can fail." if test.checks else "checks nothing.")
        yield Loss(Harm.CHECKS_NOTHING, what, test.place, Side.HEAD, None, test, (show(test.node.body),))
