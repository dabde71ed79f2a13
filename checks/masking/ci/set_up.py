"""Set-up code that newly leaves out, retries or forgives tests, or that ends the run with status zero."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from checks.ci.conftest_hooks import HookEffect, HookStatement, hook_statements, is_lifted_in_ci
from checks.ci.exits import process_exits
from checks.ci.model import FileLine
from checks.ci.runs.runners.patterns import glob, loose
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.selection import Files, FileSelection
from checks.suite.condition import both, condition_of, implies
from checks.syntax.node import Kind
from checks.syntax.show import show

_NO_TESTS_COLLECTED = re.compile(r"\b5\b|NO_TESTS")  # pytest's exit status for it
# Set-up code that a runner loads unasked. Other helpers are often programs that the tests start.
_LOADED_BY_RUNNER = re.compile(
    r"(?i)(^|/)((conftest|__init__|sitecustomize)\.py|(test_|spec_|rails_)?helper\.rb|bootstrap\.php|[^/]*(setup|teardown)[^/]*)$"
    r"|(^|/)spec/support/"
)


def new_exits(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """`paths` are the changed files of test code. An exit that only moves between them is no loss."""
    had = Counter(show(each.node) for path in paths for each in process_exits(selection.base, path))
    for path in paths:
        if not _LOADED_BY_RUNNER.search(path) and not selection.with_tests(selection.matching("") & {path}, ""):
            continue
        exits = process_exits(selection.head, path)
        for each in (each for each in exits if each.succeeds):
            had[show(each.node)] -= 1
            if had[show(each.node)] < 0:
                # A script that can also exit with a failure reports its own results.
                doubt = Doubt.NOT_KNOWN if each.conditional or not all(it.succeeds for it in exits) else None
                written = selection.head.line(place := FileLine(path, each.node.line)).strip()
                message = f"The run now ends with status zero, whatever its tests found: {written}"
                yield CiLoss(message, "Let the runner choose the exit status.", place, written, doubt)


def hooked(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """A hook that only moves between the changed conftests is no loss."""
    conftests = [path for path in paths if f"/{path}".endswith("/conftest.py")]
    after = [statement for path in conftests for statement in hook_statements(selection.head, path)]
    before = [statement for path in conftests if after for statement in hook_statements(selection.base, path)]
    ignored = frozenset().union(*(_ignored(each, selection) for each in before if each.effect is HookEffect.IGNORE))
    for statement in after:
        place = FileLine(statement.path, statement.node.line)
        written = selection.head.line(place).strip()
        message = f"{statement.hook} now {statement.effect.value}: {written}"
        loss = CiLoss(message, "Take it out, and fix the tests that fail.", place, written)
        earlier = [other for other in before if other.effect is statement.effect]
        folder = statement.path.rpartition("/")[0]
        files = selection.matching(glob(".", folder)) & selection.matching(r"\.py$") - ignored
        if statement.effect is HookEffect.IGNORE:
            if tests := selection.with_tests(_ignored(statement, selection) - ignored, "pytest"):
                yield loss._replace(evidence=tuple(tests))
        elif files and not any(map(_holds_for_every_test, earlier)):
            yield from _on_tests(loss, statement, earlier, files, selection)


def _on_tests(
    loss: CiLoss, statement: HookStatement, earlier: list[HookStatement], files: Files, selection: FileSelection
) -> Iterator[CiLoss]:
    picks = statement.picks.difference(*(other.picks for other in earlier))
    if _holds_for_every_test(statement):
        only_when_empty = any(_NO_TESTS_COLLECTED.search(show(guard)) for guard in statement.guards)
        yield loss.doubted(Doubt.NOT_KNOWN if only_when_empty else None)
    elif tests := sorted({path for name in picks for path in selection.touched(files, name)}):
        doubt = Doubt.OTHER_JOB if is_lifted_in_ci(statement, selection.head) else None
        yield loss._replace(evidence=tuple(tests)).doubted(Doubt.NOT_KNOWN if statement.probes_the_machine else doubt)
    elif (not earlier and not statement.picks) or _is_widened(statement, earlier):
        yield loss.doubted(Doubt.NOT_KNOWN)


def _is_widened(statement: HookStatement, earlier: list[HookStatement]) -> bool:
    """Whether its condition is that of an earlier statement, made wider."""
    now, *before = (both(*map(condition_of, each.guards)) for each in (statement, *earlier))
    return now not in before and any(implies(was, now) and not implies(now, was) for was in before)


def _holds_for_every_test(statement: HookStatement) -> bool:
    """The guards of a statement that forgives ask whether a test failed, and not which test it is."""
    return statement.effect is HookEffect.FORGIVE or not statement.guards


def _ignored(statement: HookStatement, selection: FileSelection) -> Files:
    translate, folder = loose if statement.hook.endswith("glob") else glob, statement.path.rpartition("/")[0]
    names = (each.text for each in statement.guards[-1].walk() if each.kind == Kind.STRING and each.text.strip("./"))
    return frozenset().union(*(selection.matching(translate(name, folder), statement.path) for name in names))
