"""What a conftest does to collection and to reports."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import FileLine
from checks.ci.runs.runners.patterns import glob, loose
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.selection import Files, FileSelection
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_SIGNS = re.compile(r"collect_ignore|def pytest_")
_FIX = "Take it out, and fix the tests that fail."


class _Does(Enum):
    IGNORE = "leaves files out of collection"
    DROP = "drops tests from the run"
    SKIP = "skips tests, or expects them to fail"
    RETRY = "retries tests"
    FORGIVE = "turns failures into passes"


class _Effect(NamedTuple):
    does: _Does
    hook: str
    node: Node
    guards: tuple[Node, ...]  # with names replaced by their values
    path: str

    @property
    def words(self) -> set[str]:
        """The names and marks by which it picks its tests."""
        return {
            each.text.removeprefix("not ") for guard in self.guards for each in guard.walk() if each.kind == Kind.STRING
        }


def hooked(paths: Sequence[str], base: ParsedFiles, head: ParsedFiles, selection: FileSelection) -> Iterator[CiLoss]:
    """A hook that only moves between the changed conftests is no loss."""
    if not any(_SIGNS.search(head.text(path)) for path in paths):
        return
    before = [effect for path in paths for effect in _effects(base, path)]
    ignored = frozenset().union(*(_ignored(effect, selection) for effect in before))
    for effect in (effect for path in paths for effect in _effects(head, path)):
        earlier = [other for other in before if other.does is effect.does]
        written = head.snapshot.source(effect.path, effect.node.line, effect.node.line).strip()
        loss = CiLoss(
            f"{effect.hook} now {effect.does.value}: {written}", _FIX, FileLine(effect.path, effect.node.line), written
        )
        folder = effect.path.rpartition("/")[0]
        files = selection.matching(glob(".", folder)) & selection.matching(r"\.py$") - ignored
        if effect.does is _Does.IGNORE:
            if tests := selection.with_tests(_ignored(effect, selection) - ignored, "pytest"):
                yield loss._replace(evidence=tuple(tests))
        elif effect.does is _Does.FORGIVE or not effect.guards:
            if not any(not other.guards or effect.does is _Does.FORGIVE for other in earlier) and files:
                only_when_empty = re.search(r"\b5\b|NO_TESTS", " ".join(map(show, effect.guards)))
                yield loss._replace(certain=not only_when_empty)
        else:
            words = effect.words.difference(*(other.words for other in earlier))
            tests = sorted({path for word in words if word[:1] != "-" for path in selection.touched(files, word)})
            if tests and not any(not other.guards for other in earlier):
                yield loss._replace(evidence=tuple(tests), certain=not _is_asked_for(effect, head))
            elif files and not earlier and not any(word[:1] != "-" for word in effect.words):
                yield loss._replace(certain=False)


def marks_left_out(conftest: str, side: ParsedFiles) -> set[str]:
    """The marks whose tests a conftest's hooks skip or drop, unless CI asks for them."""
    leaving = (effect for effect in _effects(side, conftest) if effect.does in (_Does.SKIP, _Does.DROP))
    return {word for effect in leaving if not _is_asked_for(effect, side) for word in effect.words}


def _is_asked_for(effect: _Effect, side: ParsedFiles) -> bool:
    """Whether the hook hangs on a flag of its own, which CI or the settings pass."""
    flags = re.findall(r"""addoption\(\s*["'](--[\w-]+)""", side.text(effect.path))
    settings = (path for path in side.snapshot.paths if re.search(r"\.(ya?ml|toml|ini|cfg|sh)$|Makefile$", path))
    return bool(side.snapshot.mentioning(flags, settings))


def _ignored(effect: _Effect, selection: FileSelection) -> Files:
    if effect.does is not _Does.IGNORE:
        return frozenset()
    translate, folder = loose if effect.hook.endswith("glob") else glob, effect.path.rpartition("/")[0]
    names = (each.text for each in effect.guards[-1].walk() if each.kind == Kind.STRING and each.text.strip("./"))
    return frozenset().union(*(selection.matching(translate(name, folder), effect.path) for name in names))


def _effects(side: ParsedFiles, path: str) -> Iterator[_Effect]:
    module = side.module(path) if _SIGNS.search(side.text(path)) else None
    if module is None:
        return
    for node in module.tree.root.walk():
        target = node.kids[0] if node.kind == Kind.ASSIGN else node.receiver if node.kind == Kind.CALL else None
        if target and target.dotted.startswith("collect_ignore") and node.name != "remove":
            yield _Effect(_Does.IGNORE, target.dotted, node, (module.scope.value(node.kids[-1]),), path)
        elif node.kind == Kind.FUNCTION and node.text.startswith("pytest_"):
            scope = module.scope.inner(node.body)
            for statement, guards in _guarded(node.body, scope, ()):
                if does := _does(statement, node, scope):
                    picks = statement.kind in (Kind.ASSIGN, Kind.RETURN) and does is _Does.DROP
                    own = (
                        [scope.value(statement.kids[-1])]
                        if picks and show(statement.kids[-1]) not in ("true", "[]")
                        else []
                    )
                    yield _Effect(does, node.text, statement, (*guards, *own), path)


def _guarded(node: Node, scope: Scope, guards: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each statement, with the conditions on the way to it."""
    if node.kind == Kind.IF:
        for branch in node.kids[1:]:
            yield from _guarded(branch, scope, (*guards, scope.value(node.kids[0])))
    elif node.kind in (Kind.BLOCK, Kind.FOR, Kind.WHILE, Kind.TRY, Kind.CATCH, Kind.WITH):
        source = scope.value(node.kids[1]) if node.kind == Kind.FOR else None
        if source and any(each.kind == Kind.STRING for each in source.walk()):
            guards += (source,)
        for kid in node.kids:
            yield from _guarded(kid, scope, guards)
            if kid.kind == Kind.IF and any(each.kind in (Kind.JUMP, Kind.RETURN) for each in kid.kids[1].kids):
                guards += (scope.value(kid.kids[0]),)
    else:
        yield node, guards


def _does(node: Node, hook: Node, scope: Scope) -> _Does | None:
    text = show(scope.value(node))
    if node.name in ("add_marker", "applymarker") or node.dotted in ("pytest.skip", "pytest.xfail"):
        found = re.search(r"\b(?:(skip|skipif|xfail)|flaky|retry)\b", re.sub(r'"[^"]* [^"]*"', "", text))
        return None if not found else _Does.SKIP if found[1] else _Does.RETRY
    if re.search(r'\.outcome = "(passed|skipped)"|\.exitstatus = (0|\S*OK)$|\bos\._exit\(0\)', text):
        return _Does.FORGIVE
    if re.search(r"\.option\.reruns = [1-9]", text):
        return _Does.RETRY
    if re.search(r"\.option\.(markexpr|keyword|deselect) \+?= ", text):
        return _Does.DROP
    if hook.text == "pytest_ignore_collect":
        return (
            _Does.DROP
            if node.kind == Kind.RETURN and node.kids and show(node.kids[0]) not in ("false", "null")
            else None
        )
    if hook.text in ("pytest_pyfunc_call", "pytest_runtestloop", "pytest_runtest_protocol"):
        return _Does.DROP if text == "return(true)" and len(hook.body.kids) == 1 else None
    if hook.text != "pytest_collection_modifyitems":
        return None
    if node.dotted in ("items.remove", "items.pop", "items.clear") or re.match(r"delete_statement\(items", text):
        return None if re.search(r"items\.(append|insert|extend)\(", show(hook.body)) else _Does.DROP
    if node.name == "pytest_deselected":
        return None
    replaced = node.kind == Kind.ASSIGN and node.kids[0].kind == Kind.INDEX and node.kids[0].kids[0].text == "items"
    if not replaced or (value := scope.value(node.kids[1])).kind == Kind.BINARY or value.name in ("sorted", "reversed"):
        return None
    filters = re.search(r"\bif_clause\(|\bfilter\(|^items\[", show(value))
    return _Does.DROP if filters or show(node.kids[1]) == "[]" or "pytest_deselected" in show(hook.body) else None
