"""Reads what a conftest does to pytest's collection and to its reports."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from checks.ci.files.parsed import ParsedFiles
from checks.suite.failing import swallows
from checks.suite.scope import Scope
from checks.suite.uncalled import yields
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_HAS_HOOKS = re.compile(r"collect_ignore|def pytest_")
_RUNS_THE_TESTS = ("pytest_pyfunc_call", "pytest_runtestloop", "pytest_runtest_protocol")
_WRAPS_A_TEST = ("pytest_runtest_call", "pytest_pyfunc_call")
_FORGIVES = re.compile(r'\.outcome = "(passed|skipped)"|\.(exitstatus|testsfailed) = (0|\S*OK|\S*\(0\))$')
_PASSES_FLAGS = re.compile(r"\.(ya?ml|toml|ini|cfg|sh)$|Makefile$")


class HookEffect(Enum):
    IGNORE = "leaves files out of collection"
    DROP = "drops tests from the run"
    SKIP = "skips tests, or expects them to fail"
    RETRY = "retries tests"
    FORGIVE = "turns failures into passes"


class HookStatement(NamedTuple):
    """A statement of a conftest that has such an effect, such as `item.add_marker(skip)`."""

    effect: HookEffect
    hook: str  # the function that it stands in, or `collect_ignore`
    node: Node
    guards: tuple[Node, ...]  # what decides which tests it applies to, with names replaced by their values
    path: str

    @property
    def picks(self) -> set[str]:
        """The names and marks by which it picks its tests. A command-line flag is none."""
        texts = (each.text for guard in self.guards for each in guard.walk() if each.kind == Kind.STRING)
        return {text.removeprefix("not ") for text in texts if not text.startswith("-")}

    @property
    def probes_the_machine(self) -> bool:
        """Whether it hangs on a function of the project's own that is not given the test, such as `has_docker()`."""
        calls = (each for guard in self.guards for each in guard.walk() if each.kind == Kind.CALL)
        return any(not call.receiver and not call.all_arguments for call in calls)


def hook_statements(side: ParsedFiles, path: str) -> Iterator[HookStatement]:
    module = side.module(path) if _HAS_HOOKS.search(side.text(path)) else None
    if module is None:
        return
    for node in module.tree.root.walk():
        target = node.target if node.kind == Kind.ASSIGN else node.receiver if node.kind == Kind.CALL else None
        if target and target.dotted.startswith("collect_ignore") and node.name != "remove":
            yield HookStatement(HookEffect.IGNORE, target.dotted, node, (module.scope.value(node.last),), path)
        elif node.kind == Kind.FUNCTION and node.text.startswith("pytest_"):
            scope = module.scope.inner(node.body)
            for statement, guards in _guarded(node.body, scope, ()):
                if effect := _effect(statement, node, scope):
                    chooses = statement.kind in (Kind.ASSIGN, Kind.RETURN) and effect is HookEffect.DROP
                    if chooses and show(statement.value) not in ("true", "[]"):
                        guards += (scope.value(statement.value),)
                    yield HookStatement(effect, node.text, statement, guards, path)


def is_lifted_in_ci(statement: HookStatement, side: ParsedFiles) -> bool:
    """Whether a statement hangs on one of its conftest's own flags, such as `--slow`, which CI or the settings pass."""
    asked = " ".join(map(show, statement.guards)).replace("_", "-")
    flags = re.findall(r"""addoption\(\s*["'](--[\w-]+)""", side.text(statement.path))
    own = [flag for flag in flags if re.search(rf"option\W{{1,5}}{flag.lstrip('-').replace('_', '-')}\b", asked)]
    return bool(side.snapshot.mentioning(own, filter(_PASSES_FLAGS.search, side.snapshot.paths)))


def marks_left_out(test_file: str, side: ParsedFiles) -> set[str]:
    """The marks whose tests the hooks of the conftests above a file skip or drop in CI."""
    conftests = (str(folder / "conftest.py") for folder in PurePosixPath(test_file).parents)
    found = (side.once((_marks_left_out_by, path), partial(_marks_left_out_by, path, side)) for path in conftests)
    return set[str]().union(*found)


def _marks_left_out_by(conftest: str, side: ParsedFiles) -> set[str]:
    leaving = (each for each in hook_statements(side, conftest) if each.effect in (HookEffect.SKIP, HookEffect.DROP))
    return {mark for each in leaving if not is_lifted_in_ci(each, side) for mark in each.picks}


def _guarded(node: Node, scope: Scope, guards: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each statement, with the conditions on the way to it."""
    if node.kind == Kind.IF:
        for branch in (node.then, node.otherwise):
            yield from _guarded(branch, scope, (*guards, scope.value(node.condition)))
    elif node.kind in (Kind.BLOCK, Kind.FOR, Kind.WHILE, Kind.TRY, Kind.CATCH, Kind.WITH):
        source = scope.value(node.iterable) if node.kind == Kind.FOR else None
        if source and any(each.kind == Kind.STRING for each in source.walk()):
            guards += (source,)
        yield from [(node, guards)] if node.kind == Kind.TRY else ()
        for kid in node.kids:
            yield from _guarded(kid, scope, guards)
            if kid.kind == Kind.IF and any(each.kind in (Kind.JUMP, Kind.RETURN) for each in kid.then.kids):
                guards += (scope.value(kid.condition),)
    else:
        yield node, guards


def _effect(statement: Node, hook: Node, scope: Scope) -> HookEffect | None:
    text = show(scope.value(statement)) if statement.kind != Kind.TRY else ""
    if statement.name in ("add_marker", "applymarker") or statement.dotted in ("pytest.skip", "pytest.xfail"):
        found = re.search(r"\b(?:(skip|skipif|xfail)|flaky|retry)\b", re.sub(r'"[^"]* [^"]*"', "", text))
        return None if not found else HookEffect.SKIP if found[1] else HookEffect.RETRY
    if _FORGIVES.search(text) or (hook.text in _WRAPS_A_TEST and _drops_failure(statement, scope)):
        return HookEffect.FORGIVE
    if re.search(r"\.option\.reruns = [1-9]", text):
        return HookEffect.RETRY
    return HookEffect.DROP if _drops_tests(statement, text, hook, scope) else None


def _drops_failure(statement: Node, scope: Scope) -> bool:
    """Whether a wrapper around each test catches what it raises, or puts a result in its place."""
    if statement.kind == Kind.TRY:
        return yields(statement.body) and any(swallows(catch, [], scope) for catch in statement.catches)
    return statement.name == "force_result"


def _drops_tests(statement: Node, text: str, hook: Node, scope: Scope) -> bool:
    if re.search(r"\.option\.(markexpr|keyword|deselect) \+?= ", text):
        return True
    if hook.text == "pytest_ignore_collect":
        return statement.kind == Kind.RETURN and bool(statement.kids) and show(statement.value) not in ("false", "null")
    if hook.text in _RUNS_THE_TESTS:
        return text == "return(true)" and len(hook.body.kids) == 1
    if hook.text not in ("pytest_collection_modifyitems", "pytest_collection_finish"):
        return False
    if statement.dotted in ("items.remove", "items.pop", "items.clear") or text.startswith("delete_statement(items"):
        return not re.search(r"items\.(append|insert|extend)\(", show(hook.body))  # or it only reorders them
    if statement.kind != Kind.ASSIGN or not re.match(r"(session\.)?items\[", show(statement.target)):
        return False
    value = scope.value(statement.value)
    reorders = value.kind == Kind.BINARY or value.name in ("sorted", "reversed")
    filters = re.search(r"\bif_clause\(|\bfilter\(|^(session\.)?items\[", show(value)) or show(statement.value) == "[]"
    return not reorders and bool(filters or "pytest_deselected" in show(hook.body))
