"""The named things in a test file that are no tests, and which of them a change reaches."""

import re
from collections.abc import Collection, Iterator, Mapping

from checks.suite.language import language_in
from checks.suite.outline import DeclaredTest
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

# For each name whose meaning may have changed, the edited definitions ("path:name") that it leads to.
Causes = dict[str, frozenset[str]]

_IDENTIFIER = re.compile(r"[^\W\d]\w*")
_MOST_CAUSES = 16  # that are kept for one name; in a rebuilt bundle, every name leads to every other
_IMPORTED = "\0"


def definitions(module: Module | None, tests: list[DeclaredTest]) -> dict[str, str]:
    """The source of each, by name."""
    found: dict[str, list[str]] = {}
    if module is not None:
        root = module.tree.root
        is_product = not module.project.role(module.path).is_test_code  # then only its inline tests count
        inline = tuple(filter(language_in(module).is_test_only, root.kids)) if is_product else ()
        for name, text in _named(root._replace(kids=inline or root.kids), module, {id(test.node) for test in tests}):
            name = name.strip("@$?!") or name
            found.setdefault(name, []).append(text)
    return {name: "".join(texts) for name, texts in found.items()}


def is_import(source: str) -> bool:
    return source.startswith(_IMPORTED)


def _named(parent: Node, module: Module, tests: set[int]) -> Iterator[tuple[str, str]]:
    for node in parent.kids:
        if id(node) in tests or not node.kids:
            continue
        if node.kind == Kind.IMPORT:
            yield node.bound_name, _IMPORTED + show(node)
        elif node.kind == Kind.CLASS:
            yield from _named(node.body, module, tests)
            if not any(id(member) in tests for member in node.body.kids):  # a page object, or a mixin of tests
                yield node.text, module.text_of(node)
        elif node.kind == Kind.FUNCTION and node.text:
            yield node.text, module.text_of(node)
        elif node.kind == Kind.ASSIGN:
            names = [node.target.name] if node.target.name else [part.text for part in node.target.walk()]
            yield from ((name, module.text_of(node)) for name in names if name)
            if node.value.kind == Kind.MAP:
                yield from ((p.key.text, show(p)) for p in node.value.kids if p.kind == Kind.PAIR)
        else:
            yield from _named(node, module, tests)


def with_users(changed: Causes, sources: Mapping[str, str]) -> Causes:
    """The changed names, and every definition that uses one of them, however indirectly."""
    names = sources.keys() | changed.keys()
    users: dict[str, list[str]] = {}
    for name, text in sources.items() if changed else ():
        for used in mentioned(text, names):
            users.setdefault(used, []).append(name)
    found, pending = dict(changed), list(changed)
    while pending:
        used = pending.pop()
        for name in users.get(used, ()):
            known = found.get(name, frozenset())
            if len(known) < _MOST_CAUSES and not found[used] <= known:
                found[name] = known | found[used]
                pending.append(name)
    return found


def mentioned(text: str, names: Collection[str]) -> list[str]:
    if len(names) < 20 and not any(name in text for name in names):
        return []
    return [word for word in dict.fromkeys(_IDENTIFIER.findall(text)) if word in names]
