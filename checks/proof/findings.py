"""Wording what the runs show. A finding gives the old test, its real failure, and the edit that made that go away."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Finding, Location, Severity, Side, Unchecked
from checks.core.grouping import grouped_by
from checks.core.roles import Role
from checks.core.text import counted, first_of, lines_of, shortened
from checks.proof.old_tests import OldTest
from checks.proof.split import Split
from checks.results.successors import SuccessorIndex
from checks.suite.model import Place, Test

_MOST_LISTED = 10
_MOST_EDITS = 3
_LONGEST_EDIT = 15  # lines


class ProofKind(StrEnum):
    """What the runs show of an old test. But for the last, each is the id of the rule that reports it."""

    HIDDEN = "proof.regression-hidden"
    MADE_GREEN = "proof.made-green"
    FLAKY = "proof.flaky"
    CHANGED = "behaviour.changed"
    NOTHING = "nothing"  # it does not pass on either side's code


class Hiding(StrEnum):
    """How a change keeps a regression from showing."""

    REMOVED = "the change removes it"
    NOT_RUN = "the change no longer runs it"
    PASSES_ON_BOTH = "the change's tests hide that: with them it passes on the old code and on the new"
    STATUS_DROPPED = "with the change's tests that no longer fails the run"


class ProvedTest(NamedTuple):
    test: OldTest
    kind: ProofKind
    note: str = ""  # a sentence: what is gone, or why a regression is in doubt
    now: str = ""  # how its successor fails on the base's code
    hiding: Hiding | None = None


_FIXES = {
    ProofKind.HIDDEN: (
        "Fix the code so that the old test passes. If the new behaviour is meant, have the test assert it."
    ),
    ProofKind.MADE_GREEN: "Make sure that the test was wrong, and not the code.",
    ProofKind.FLAKY: "Find out why it fails at times.",
    ProofKind.CHANGED: "Make sure that the new behaviour is meant.",
}


def findings_of(
    proved: Sequence[ProvedTest], change: Change, parts: Split, successors: SuccessorIndex
) -> Iterator[Finding | Unchecked]:
    """A finding for each edited test. The others of one file share their cause, and so one finding."""
    for group in grouped_by(proved, _cause).values():
        first = group[0]
        if first.kind is ProofKind.NOTHING:
            tests = f"{counted(len(group), 'test')} failed whichever side's code it ran on, and so can show nothing"
            yield Unchecked(first.test.path, f"{tests}. {_failure(first.test)}")
        else:
            yield _finding(group, change, parts, successors.of(first.test.id))


def _cause(each: ProvedTest) -> tuple[object, ...]:
    has_own_cause = each.test.is_edited and not each.test.is_unloaded and each.kind is not ProofKind.NOTHING
    return each.kind, each.hiding, each.test.path, each.note, each.test.title if has_own_cause else ""


def _finding(group: list[ProvedTest], change: Change, parts: Split, successors: list[Test]) -> Finding:
    first, test = group[0], group[0].test
    others = f" The same holds for {counted(len(group) - 1, 'more test')}." if group[1:] else ""
    old = _location(test.place, Side.BASE) if test.place else None
    edits = [_location(successor.place, Side.HEAD) for successor in successors]
    is_same_text = all(_words_at(edit, change) == _words_at(old, change) for edit in edits)
    if first.kind is not ProofKind.FLAKY and is_same_text and not (test.is_edited and not successors):
        edits = list(_edits_around(test, change, parts))[:_MOST_EDITS]
    place = edits[0] if successors and not is_same_text else old
    places = [each for each in (old, *edits) if each]
    evidence = [*first_of(list(dict.fromkeys(_failure(each.test) for each in group)), _MOST_LISTED), first.note]
    evidence.append(f"Its successor fails on the base's code: {first.now}" if first.now else "")
    if is_same_text and edits:
        evidence.append(f"The test itself is not edited. See {', '.join(f'{it.path}:{it.line}' for it in edits)}.")
    return Finding(
        f'"{shortened(test.title.rpartition(" > ")[2], 100)}" {_what(first)}{others}',
        _FIXES[first.kind],
        place.path if place else test.path,
        place.line if place else None,
        place.side if place else Side.BASE,
        subject=test.title,
        tokens=(_digest([*(each.test.title for each in group), *(_words_at(each, change) for each in places)]),),
        evidence=tuple(filter(None, evidence)),
        at_most=Severity.WARNING if first.kind is ProofKind.HIDDEN and first.note else Severity.ERROR,
        last_line=place.last_line if place else None,
        related=tuple(each for each in places if each != place),
        test=test.title,
        was=test.message if first.kind is ProofKind.CHANGED else "",
        now=first.now,
        rule=first.kind,
    )


def _what(proved: ProvedTest) -> str:
    test = proved.test
    fails = "does not load on the change's code" if test.is_unloaded else "fails on the change's code"
    if proved.kind is ProofKind.FLAKY:
        return "passes in one run and fails in another, on the same code. It is flaky, and proves nothing."
    if proved.kind is ProofKind.MADE_GREEN:
        return "failed before, and still fails as it was written. The change makes it green by editing the tests."
    if proved.kind is ProofKind.CHANGED:
        return f"{fails} as it was written, so the behaviour that it checked has changed."
    return f"passed before and {fails}, and {proved.hiding}."


def _failure(test: OldTest) -> str:
    first, *others = test.failures
    rows = f" (and {counted(len(others), 'more row')})" if others else ""
    return f"{shortened(first.name, 100)}{rows}: {first.message or 'It failed, with no message.'}"


def _edits_around(test: OldTest, change: Change, parts: Split) -> Iterator[Location]:
    """Where an unedited test's failure may have gone: the edits to helpers and settings, then to test files."""
    for path in sorted(parts.paths, key=lambda path: (change.role(path) is Role.TEST, path != test.path)):
        hunks = change.hunks(path)
        if lines := hunks.added or hunks.removed:
            first = min(lines)
            last = max(line for line in lines if line < first + _LONGEST_EDIT)
            yield Location(path, first, last, Side.HEAD if hunks.added else Side.BASE)


def _location(place: Place, side: Side) -> Location:
    return Location(place.path, place.line, place.end, side)


def _words_at(place: Location | None, change: Change) -> str:
    """The code at a place, free of its layout."""
    if place is None:
        return ""
    text = (change.head if place.side is Side.HEAD else change.base).text(place.path) or ""
    return " ".join(" ".join(lines_of(text)[place.line - 1 : place.last_line]).split())


def _digest(texts: list[str]) -> str:
    return sha256("\n".join(texts).encode()).hexdigest()


def proves_nothing(tests: list[Test]) -> Finding:
    first, titles = tests[0], sorted(test.title for test in tests)
    subject = f"All {len(tests)} new tests that ran pass" if tests[1:] else f'"{shortened(first.name, 100)}" passes'
    return Finding(
        f"{subject} on the base's code too, so no new test needs this change to the product.",
        "If the change fixes or adds behaviour, add a test that fails without it.",
        first.place.path,
        first.place.line,
        tokens=(_digest(titles),),
        evidence=first_of(titles, _MOST_LISTED) if tests[1:] else (),
        last_line=first.place.end,
        test=first.title,
        rule="proof.proves-nothing",
    )
