"""Compile conditions that a test has whatever its own attributes say: its target's, and those of what it uses."""

import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator

from checks.languages.rust.items import names_file
from checks.suite.condition import ALWAYS, Condition, atom, both, either, implies, negation
from checks.suite.guard import read_guard
from checks.suite.language import language_in
from checks.suite.model import Effect, Mark
from checks.suite.scope import Codebase, Module, Scope
from checks.syntax.node import Kind, Node

_WORD = re.compile(r"\w+")
_TOP_LEVEL_TEST = re.compile(r"^#\[(?:\w+::)*(?:test|rstest|test_case)\b", re.MULTILINE)
_SHIPS = re.compile(r"^(?:pub|impl)\b", re.MULTILINE)
_MOST_FILES = 6


def manifest_of(path: str, project: Codebase) -> str | None:
    above = (found for found in project.named("Cargo.toml") if path.startswith(found.removesuffix("Cargo.toml")))
    return max(above, key=len, default=None)


def is_for_tests(path: str, project: Codebase) -> bool:
    """Whether a whole file is test code. A module of the product with inline tests is not: it holds their subject."""
    if project.role(path).is_test_code:
        return True
    text = project.text(path)
    return _TOP_LEVEL_TEST.search(text) is not None and not _SHIPS.search(text)


def compiled(attributes: Iterable[Node], scope: Scope) -> Condition:
    """Where the `cfg`s among an item's attributes let it exist."""
    return both(*(read_guard(given, scope) for a in attributes if a.dotted == "cfg" for given in a.arguments[:1]))


def target_marks(module: Module) -> Iterator[Mark]:
    """The `required-features` of the `[[test]]` that a file is."""
    path = manifest_of(module.path, module.project)
    text = module.project.text(path) if path else ""
    if path is None or "required-features" not in text:
        return
    try:
        targets = tomllib.loads(text).get("test")
    except (tomllib.TOMLDecodeError, RecursionError):
        return  # cargo itself refuses it, so no test passes
    for target in targets if isinstance(targets, list) else ():
        features = target.get("required-features") if isinstance(target, dict) else None
        if not isinstance(features, list):
            continue
        file = str(target.get("path") or f"tests/{target.get('name')}.rs")
        if posixpath.normpath(posixpath.join(posixpath.dirname(path), file)) == module.path:
            line = text.count("\n", 0, max(text.find(f'"{target.get("name")}"'), 0)) + 1
            needed = both(*(atom(f'feature "{feature}"') for feature in features))
            yield Mark(Effect.SKIP, Node(Kind.OTHER, "required-features", (), line, line), negation(needed), path=path)


def is_needed(condition: Condition, item: Node, scope: Scope, parent: str = "") -> bool:
    """Whether an item could not be compiled anyway where a condition fails, for want of the product code it names.

    Where the condition stands on the `mod` line of a whole file, `parent` holds that line.
    """
    module, project = scope.module, scope.module.project
    source = module.source(item.line, item.end)
    used = set(_WORD.findall(source))
    for helper in _helpers(module.tree.root, module, False):
        used |= set(_WORD.findall(module.source(helper.body.line, helper.end))) if helper.text in used else set()
    imports = [node for node in module.scope.imports if node.bound_name in used]
    used |= {word for node in imports for word in _WORD.findall(node.text)}
    manifest = manifest_of(module.path, module.project)
    files = [module.path, *([f"{manifest.removesuffix('Cargo.toml')}src/lib.rs"] if manifest else [])]
    if not project.role(module.path).is_test_code:  # the modules that it stands in
        folder = posixpath.dirname(module.path)
        files += (f"{folder}/mod.rs", f"{folder}.rs")
        used |= set(_WORD.findall(module.path))
    files += [parent] if parent else []
    files += filter(None, (project.imported(node.text, module.path) for node in imports))
    gates: dict[str, list[Condition]] = {}
    for path in [path for path in dict.fromkeys(files) if path in project.files][:_MOST_FILES]:
        shipped = not project.role(path).is_test_code and "cfg(" in project.text(path)
        if shipped and (home := project.module(path)):
            for name, when in _gates(home.tree.root, ALWAYS, home.scope, used):
                gates.setdefault(name, []).append(when)
    return any(implies(either(*whens), condition) for whens in gates.values() if ALWAYS not in whens)


def _helpers(block: Node, module: Module, for_tests: bool) -> Iterator[Node]:
    """The functions that are there for tests alone. What they need, their callers need."""
    for node in block.kids:
        if node.kind == Kind.CLASS:
            yield from _helpers(node.body, module, for_tests or language_in(module).is_test_only(node))
        elif node.kind == Kind.FUNCTION and (for_tests or language_in(module).is_test_only(node)):
            yield node


def _gates(block: Node, when: Condition, scope: Scope, wanted: set[str]) -> Iterator[tuple[str, Condition]]:
    """The wanted items of the product, each with the condition under which it exists."""
    for node in block.kids:
        if node.kind == Kind.IF:
            yield from _gates(node.then, both(when, read_guard(node.condition, scope)), scope, wanted)
        elif node.kind == Kind.IMPORT and node.bound_name in wanted and not _names_tests(node, scope):
            yield node.bound_name, when
        elif node.kind in (Kind.FUNCTION, Kind.CLASS) and not language_in(scope.module).is_test_only(node):
            own = both(when, compiled(node.decorators, scope))
            if node.text in wanted:
                yield node.text, own
            if node.kind == Kind.CLASS:
                yield from _gates(node.body, own, scope, wanted)


def _names_tests(node: Node, scope: Scope) -> bool:
    """The condition on `mod tests;` is no reason for itself."""
    project = scope.module.project
    child = project.imported(node.text, scope.path) if names_file(node) else None
    return child is not None and is_for_tests(child, project)
