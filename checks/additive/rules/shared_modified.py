from collections.abc import Generator, Iterator

from checks.additive.callers import callers_of
from checks.additive.family import SharedCode
from checks.additive.functions import Function, functions_of, meaning
from checks.additive.rules.line_removed import line_removed
from checks.core.change import Change
from checks.core.conventions import may_hold_inline_tests
from checks.core.finding import Finding, Severity, Side, Unchecked
from checks.core.roles import Role
from checks.core.rule import Report, rule
from checks.core.text import counted, first_of
from checks.suite.model import Test
from checks.suite.outline import outline
from checks.suite.project import batches, load_together
from checks.suite.scope import Module
from checks.suite.suites import Suites
from checks.syntax.node import Kind
from checks.syntax.show import show

_MOST_LISTED = 50

_Edit = tuple[Function, Function | None]


@rule("additive.shared-modified", Severity.WARNING, Severity.ERROR)
def shared_modified(shared: SharedCode) -> Iterator[Report]:
    """A function of a page object, fixture or helper is changed or deleted, and several test files call it.

    An edit made for one test changes what all the others do. It fires from `additive.min_callers` other test files
    up, counted at the base. Callers are found in the syntax tree: through imports, calls, fixtures, base classes and
    other helpers. A name in a comment or a string is no caller.

    Adding a function is clean. So are reformatting one, editing its comments, and moving it as it is. A constructor
    that only gains new fields gets a warning at most. An edit that `additive.line-removed` reports is not repeated.

    Add a new function instead. If the edit is needed, re-run every caller and name each in the description with its
    passing verdict.
    """
    change = shared.change
    edits = yield from _edits(change, shared.suites)
    if not edits:
        return
    callers = callers_of(change, shared.suites.base, [old for old, _ in edits])
    shrunk = {each.path for each in line_removed.judge(shared) if isinstance(each, Finding)}
    for (old, new), files in zip(edits, callers, strict=True):
        if len(files) >= change.config.min_callers and not (old.path in shrunk and _is_reported_by_line(change, old)):
            yield from shared.reruns.unless_rerun(_finding(change, old, new, files), files)


def _is_reported_by_line(change: Change, old: Function) -> bool:
    """Whether the finding of `additive.line-removed` in a function's file covers its edit, and weighs as much."""
    by_line, own = (change.config.severity(each, old.path) for each in (line_removed, shared_modified))
    return by_line >= own and any(map(old.holds, change.hunks(old.path).removed))


def _edits(change: Change, suites: Suites) -> Generator[Unchecked, None, list[_Edit]]:
    base, head = suites.both
    seen = suites.affected
    paths = seen.redefined + [path for path in seen.files if path in base.unreadable or path in head.unreadable]
    edits: list[_Edit] = []
    moved = set()  # a function that only moves to another file is no edit
    for batch in batches(path for path in paths if (base if path in change.base else head).is_test_code(path)):
        base.release()
        head.release()
        load_together([base, head], batch, partial=True)
        for path in batch:
            if reason := base.unreadable.get(path) or head.unreadable.get(path):
                yield Unchecked(path, reason)
                continue
            gone, added = _differing(base.partial_module(path), head.partial_module(path))
            moved |= {(new.name, meaning(new.node)) for new in added}
            successors = {(new.owners, new.name): new for new in reversed(added)}
            for old in _helpers(gone, base.partial_module(path), seen.before):
                edits.append((old, successors.get((old.owners, old.name))))
    stayed = [(old, new) for old, new in edits if new or (old.name, meaning(old.node)) not in moved]
    return [(old, new) for old, new in stayed if _differs(old, new)]


def _differing(before: Module | None, after: Module | None) -> tuple[list[Function], list[Function]]:
    """The functions that only the old version of a file has, and those that only the new one has."""
    was, now = _written(before), _written(after)
    old = {(f.owners, f.name, meaning(f.node)): f for key, f in was.items() if key not in now}
    new = {(f.owners, f.name, meaning(f.node)): f for key, f in now.items() if key not in was}
    return [f for key, f in old.items() if key not in new], [f for key, f in new.items() if key not in old]


def _written(module: Module | None) -> dict[object, Function]:
    """A file's functions by their text, which is quicker to compare than their meaning."""
    return {(f.owners, f.name, module.source(f.line, f.node.end)): f for f in functions_of(module)} if module else {}


def _helpers(functions: list[Function], module: Module | None, affected: list[Test]) -> list[Function]:
    """Of a file's functions, those that are no tests and that another file could call."""
    if not functions or module is None:
        return []
    role = module.project.role(module.path)
    if role is Role.PRODUCT and may_hold_inline_tests(module.path):
        return []  # inline tests are private to their file, and the rest of it is the product
    if role is Role.TEST and module.language.name == "JavaScript" and "export" not in module.text:
        return []
    tests = {test.place.line for test in affected if test.place.path == module.path}
    if any(function.line not in tests for function in functions):
        tests = {test.node.line for test in outline(module)}
    return [function for function in functions if function.line not in tests]


def _differs(old: Function, new: Function | None) -> bool:
    """Whether a function now does something else for its callers. A new optional parameter alone does not count."""
    if new is None or meaning(old.node.body) != meaning(new.node.body):
        return True
    before, after = ([show(parameter) for parameter in f.node.parameters] for f in (old, new))
    optional = all(parameter.kind in (Kind.ASSIGN, Kind.SPREAD) for parameter in new.node.parameters[len(before) :])
    marks = [[show(each) for each in f.node.decorators if each.text != "export"] for f in (old, new)]
    return not (after[: len(before)] == before and optional and marks[0] == marks[1])


def _only_gains_fields(old: Function, new: Function) -> bool:
    before = [meaning(statement) for statement in old.node.body.kids]
    added = [statement for statement in new.node.body.kids if meaning(statement) not in before]
    fields = {node.text for node in old.node.walk() if node.kind in (Kind.ATTR, Kind.NAME)}
    fresh = all(statement.kind == Kind.ASSIGN and statement.target.text not in fields for statement in added)
    return old.constructs and fresh and bool(added) and len(new.node.body.kids) == len(before) + len(added)


def _finding(change: Change, old: Function, new: Function | None, callers: list[str]) -> Finding:
    edited = sorted(line for line in change.hunks(old.path).added if new and new.holds(line))
    return Finding(
        f"{old.title} is {'changed' if new else 'deleted'}, and {counted(len(callers), 'test file')} "
        f"{'calls' if len(callers) == 1 else 'call'} it.",
        "Keep it as it was, and add a new function for the new behaviour.",
        old.path,
        edited[0] if edited else (new or old).line,
        Side.HEAD if new else Side.BASE,
        subject=old.title,
        tokens=(show(old.node), show(new.node) if new else ""),
        last_line=edited[-1] if edited else (new or old).node.end,
        evidence=first_of(callers, _MOST_LISTED),
        at_most=Severity.WARNING if new and _only_gains_fields(old, new) else Severity.ERROR,
    )
