"""A file of tests is compiled only because a `mod` line in another file names it, and only where that line holds."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.languages.rust.constraints import compiled, is_for_tests, is_needed, manifest_of
from checks.languages.rust.items import INNER, MODULE, names_file
from checks.languages.rust.macros import MACRO
from checks.suite.condition import ALWAYS, Condition, both, either, negation
from checks.suite.guard import read_guard
from checks.suite.model import Effect, Mark
from checks.suite.scope import Codebase, Module
from checks.syntax.lowering import as_block
from checks.syntax.node import Kind, Node

ROOTS = ("lib.rs", "main.rs", "mod.rs")  # the files that stand for their folder

_MOD_LINE = re.compile(r"\bmod\s+[\w#]+\s*;")
_NO_DISCOVERY = re.compile(r"^\s*autotests\s*=\s*false", re.MULTILINE)
_DEEPEST = 8  # modules in modules; `#[path]` can make a circle of them
_MOST_NEIGHBOURS = 500


class _ModLine(NamedTuple):
    parent: str
    node: Node
    child: str
    when: Condition


def module_marks(module: Module) -> Iterator[Mark]:
    """What the `mod` lines that lead to a file of tests do to them."""
    project, path = module.project, module.path
    for _ in range(_DEEPEST):
        if not is_for_tests(path, project) or _is_target(path, project):
            return
        lines = _lines_naming(path, project)
        if not lines:
            if (mark := _dropped(path, project)) and not _may_be_named_by_macro(path, project):
                yield mark
            return
        first, when = lines[0], either(*(line.when for line in lines))
        if when != ALWAYS and not is_needed(when, module.tree.root, module.scope, first.parent):
            yield Mark(Effect.SKIP, first.node, negation(when), path=first.parent)
        if lines[1:]:
            return
        path = first.parent


def switched(path: str, base: Codebase, head: Codebase) -> Iterator[str]:
    """The files of tests whose `mod` line in this file is gone or has another condition, and those below them."""
    was, now = ([(line.child, line.when) for line in _lines_in(path, side)] for side in (base, head))
    children = list(dict.fromkeys(child for child, when in was if (child, when) not in now))
    for child in children:
        if is_for_tests(child, base):
            yield child
            children += (line.child for line in _lines_in(child, base) if line.child not in children)


def _is_target(path: str, project: Codebase) -> bool:
    """Whether cargo compiles a file by itself."""
    manifest = manifest_of(path, project) or "Cargo.toml"
    settings = project.text(manifest)
    inside = path.removeprefix(manifest.removesuffix("Cargo.toml"))
    folder, name = posixpath.split(inside)
    if name in ("lib.rs", "main.rs") or f'{inside}"' in settings:
        return True
    return folder == "tests" and (not _NO_DISCOVERY.search(settings) or f'"{name.removesuffix(".rs")}"' in settings)


def _dropped(path: str, project: Codebase) -> Mark | None:
    """A build script may bring a file in unseen, so one with no line is left out only if the change has to do with it.

    That is a file whose line the other side has, or one that the other side lacks.
    """
    other, start = project.other, Node(Kind.OTHER, MODULE, (), 1, 1)
    if other is None:
        return None
    if path not in other.files:
        has_parent = any(parent in project.files for parent in _usual_parents(path))
        return Mark(Effect.DROP, start, path=path) if has_parent else None
    lines = _lines_naming(path, other)
    if not lines:
        return None
    parent = project.module(lines[0].parent)
    if parent is None:
        return Mark(Effect.DROP, start, path=path)
    number = max(min(lines[0].node.line, len(parent.lines)), 1)  # about where the line stood
    return Mark(Effect.DROP, start._replace(line=number, end=number), path=parent.path)


def _module_path(path: str) -> str:
    """`src/cart` for both `src/cart.rs` and `src/cart/mod.rs`."""
    return path.removesuffix(".rs").removesuffix("/mod")


def _usual_parents(path: str) -> list[str]:
    folder = posixpath.dirname(_module_path(path))
    return [f"{folder}.rs", *(posixpath.join(folder, root) for root in ROOTS)]


def _neighbours(path: str, project: Codebase) -> list[str]:
    """The files of each folder up to the crate's. One may be a target of any name, or use `#[path]`."""
    crate = posixpath.dirname(manifest_of(path, project) or "")
    folders = path.split("/")[:-1]
    above = ("/".join(folders[:depth]) for depth in range(len(folders), -1, -1))
    found = [file for up in above if up.startswith(crate) for file in project.beside(posixpath.join(up, "_.rs"))]
    found = [file for file in found if file != path][:_MOST_NEIGHBOURS]
    project.files.load(found)
    return found


def _lines_naming(path: str, project: Codebase) -> list[_ModLine]:
    name = posixpath.basename(_module_path(path))
    sign = re.compile(rf'\bmod\s+{re.escape(name)}\s*;|{re.escape(name)}(/mod)?\.rs"')

    def among(parents: list[str]) -> list[_ModLine]:
        likely = (parent for parent in parents if sign.search(project.text(parent)))
        return [line for parent in likely for line in _lines_in(parent, project) if line.child == path]

    return among(_usual_parents(path)) or among(_neighbours(path, project))


def _may_be_named_by_macro(path: str, project: Codebase) -> bool:
    """`include!("cart.rs")`, `automod::dir!("tests/cases")` and the like, or a line in code that does not parse."""
    name = posixpath.basename(_module_path(path))
    for neighbour in _neighbours(path, project):
        text = project.text(neighbour)
        if "automod" in text or neighbour in project.unreadable:
            return True
        is_parent = neighbour in _usual_parents(path)
        if (name if is_parent else f"{name}.rs") not in text:
            continue
        module = project.module(neighbour)
        if module is None or (module.tree.broken and is_parent):
            return True
        calls = (node for node, _, _ in _items(module.tree.root, module) if node.is_a(Kind.CALL, MACRO))
        if any(posixpath.basename(part.text) in (name, f"{name}.rs") for call in calls for part in call.walk()):
            return True
    return False


def _lines_in(path: str, project: Codebase) -> Iterator[_ModLine]:
    module = project.module(path) if _MOD_LINE.search(project.text(path)) else None
    if module is None:
        return
    for node, when, inside in _items(module.tree.root, module):
        if names_file(node) and (child := project.imported(node.text.replace("self::", inside, 1), path)):
            yield _ModLine(path, node, child, when)


def _items(
    block: Node, module: Module, when: Condition = ALWAYS, inside: str = "self::"
) -> Iterator[tuple[Node, Condition, str]]:
    """The items of a file and of its inline modules, each with its condition and the path of its module."""
    if is_for_tests(module.path, module.project):  # on the product, `#![cfg]` takes the subject along too
        when = both(when, *(compiled(node.kids, module.scope) for node in block.kids if node.is_a(Kind.OTHER, INNER)))
    for node in block.kids:
        if node.kind == Kind.IF:
            test = read_guard(node.condition, module.scope)
            yield from _items(node.then, module, both(when, test), inside)
            yield from _items(as_block(node.otherwise), module, both(when, negation(test)), inside)
        elif node.kind == Kind.CLASS and node.first.text == MODULE:
            own = both(when, compiled(node.decorators, module.scope))
            yield from _items(node.body, module, own, f"{inside}{node.text}::")
        else:
            yield node, when, inside
