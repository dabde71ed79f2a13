"""What names mean in a parsed file: local values, definitions, members and base classes.

A name may lead into another file. `Codebase` and `ImportedNames` say what that takes, and `project.py` provides it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from checks.core.text import lines_of
from checks.suite.layout import Layout
from checks.syntax.bindings import VARYING, bindings, final_bindings
from checks.syntax.node import EMPTY, Kind, Node, Tree
from checks.syntax.show import show
from checks.syntax.values import folded, is_too_large, items, part, respelled, without_class

T = TypeVar("T")

_DEEPEST = 8  # names that stand for other names, imports of imports, bases of bases
_CALLABLE = (Kind.FUNCTION, Kind.CLASS)
_OPAQUE = frozenset({Kind.STRING, Kind.NUMBER, Kind.CONSTANT, Kind.REGEX, Kind.PARAMS, Kind.CLASS, Kind.IMPORT})
_LONGEST_LINE = 1000  # characters, in code that a person wrote
_UNKNOWN = "?"


class NamingRules:
    """The part of a `Language` that says what names mean."""

    name: ClassVar[str]
    self_names: ClassVar[frozenset[str]] = frozenset({"this"})
    implicit_self: ClassVar[bool] = False  # whether a bare name can mean a member of the enclosing class
    # The error types whose handler also catches a failed assertion. So does a handler with no type.
    failure_types: ClassVar[frozenset[str]] = frozenset()


class Codebase(Layout, ABC):
    """What a parsed file may ask about the other files of its side of the change. See `Project` for each method."""

    other: "Codebase | None" = None  # the other side
    checking_names: tuple[str, ...] = ()  # the `assertions` of the configuration

    @abstractmethod
    def module(self, path: str) -> "Module | None": ...
    @abstractmethod
    def partial_module(self, path: str) -> "Module | None": ...
    @abstractmethod
    def is_test_code(self, path: str) -> bool: ...
    @abstractmethod
    def imported(self, module: str, path: str) -> str | None: ...
    @abstractmethod
    def definers(self, name: str, module: "Module") -> list[str]: ...
    @abstractmethod
    def set_up_files(self, path: str) -> list[str]: ...
    @abstractmethod
    def neighbours(self, module: "Module", holding: str = "") -> list["Module"]: ...
    @abstractmethod
    def names_imported_by(self, module: "Module") -> "ImportedNames": ...
    @abstractmethod
    def parse_text(self, path: str, text: str) -> Tree | None: ...


class ImportedNames(Protocol):
    """See `Imports`."""

    def imported(self, node: Node, depth: int) -> "Definition | None": ...
    def unimported(self, name: str, depth: int) -> "Definition | None": ...
    def class_called(self, variable: str, depth: int) -> "Definition | None": ...


class Module:
    """One parsed file."""

    def __init__(self, project: Codebase, path: str, language: NamingRules, text: str, tree: Tree) -> None:
        self.project = project
        self.path = path
        self.language = language  # `language_in(module)` gives the whole of it
        self.text = text
        self.tree = tree
        self._memo: dict[object, Any] = {}  # what later steps work out from it once, such as its list of tests

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text)

    @cached_property
    def scope(self) -> "Scope":
        return Scope(self, block=self.tree.root)

    @cached_property
    def imported_names(self) -> ImportedNames:
        return self.project.names_imported_by(self)

    def once(self, key: object, work: Callable[[], T], node: Node | None = None) -> T:
        """The result of `work`, kept under `key`, and for this very `node` if one is given."""
        if (kept := self._memo.get((key, id(node)))) is None:
            kept = self._memo[key, id(node)] = work(), node  # the node is kept, so that its id stays its own
        result: T = kept[0]
        return result

    def forget(self) -> None:
        """Drop what was worked out from the tree. It refers back to this module, which would keep both alive."""
        self._memo = {}
        for name in ("scope", "imported_names"):
            self.__dict__.pop(name, None)

    def source(self, first: int, last: int) -> str:
        return "\n".join(self.lines[max(first, 1) - 1 : last])

    def text_of(self, node: Node) -> str:
        """A node's lines. In minified code, where one line holds thousands of nodes, only the node itself."""
        ends = (*self.lines[node.line - 1 : node.line], *self.lines[node.end - 1 : node.end])
        return show(node) if any(len(line) > _LONGEST_LINE for line in ends) else self.source(node.line, node.end)


def once_per_module(work: Callable[[Module], T]) -> Callable[[Module], T]:
    return lambda module: module.once(work, lambda: work(module))


class Scope:
    """A file, a class, a group, or one run of a function."""

    def __init__(
        self, module: Module, parent: "Scope | None" = None, block: Node | None = None, owner: Node | None = None
    ) -> None:
        """The definitions in `block` are seen from anywhere in it. `owner` is the class whose body it is."""
        self.module = module
        self.parent = parent
        self.block = block
        self.owner = owner
        self.instance: Scope | None = self if owner else parent.instance if parent else None  # what `self` means
        self._values: dict[str, Node] = {}
        self.spellings: dict[str, Node] = {}  # for each parameter, the argument as the test wrote it
        self._classes: dict[int, Scope] = {}
        if block is None:  # most scopes are such, and a cached property takes a lock
            self.names = {}

    @property
    def path(self) -> str:
        return self.module.path

    @cached_property
    def names(self) -> "dict[str, Definition]":
        return {name: Definition(node, self) for name, node in final_bindings(self.block or EMPTY).items()}

    @cached_property
    def overloads(self) -> dict[str, list[Node]]:
        """Every function of each name."""
        found: dict[str, list[Node]] = {}
        for name, node in bindings(self.block) if self.block else ():
            if node.kind == Kind.FUNCTION:
                found.setdefault(name, []).append(node)
        return found

    def inner(self, block: Node | None = None) -> "Scope":
        return Scope(self.module, self, block)

    def of_class(self, node: Node) -> "Scope":
        if id(node) not in self._classes:
            self._classes[id(node)] = Scope(self.module, self, node.body, node)
        return self._classes[id(node)]

    def bind(self, target: Node, value: Node | None, origin: "Scope | None" = None) -> None:
        """Give a name or a pattern a value whose own names are already replaced. None makes it unknown."""
        if target.kind == Kind.NAME:
            if value is None or (value.kids and value.kind not in _CALLABLE and is_too_large(value)):
                value = target.made(Kind.CALL, "", target.declared_type) if target.kids else VARYING
                self.names[target.text] = Definition(value._replace(text=_UNKNOWN), self, settled=True)
            else:
                self.names[target.text] = Definition(value, origin or self, settled=True)
        elif target.kind == Kind.ASSIGN:
            self.bind(target.target, value, origin)
        elif target.kind in (Kind.LIST, Kind.PARAMS):
            for index, item in enumerate(target.kids):
                key = Node(Kind.NUMBER, str(index))
                self.bind(item, value and (part(value, key) or value.made(Kind.INDEX, "", value, key)), origin)
        elif target.kind == Kind.MAP:
            for key, item in (pair.kids for pair in target.kids if pair.kind == Kind.PAIR):
                default = item.value if item.kind == Kind.ASSIGN and value and items(value) is not None else None
                taken = value and (part(value, key) or default or value.made(Kind.ATTR, key.text, value))
                self.bind(item, taken, origin)
            if target.last.kind == Kind.SPREAD:
                self.bind(target.last.value, value and value.made(Kind.ATTR, "rest", value), origin)
        elif target.kind == Kind.SPREAD:
            self.bind(target.value, None)

    def forget(self, name: str) -> None:
        """A variable changes in a way that cannot be followed. A callback that doubts it only hides the outer one."""
        scope: Scope | None = self
        while scope is not None and scope.block is None:
            if name in scope.names and not is_unknown(scope.names[name].node):
                scope.bind(Node(Kind.NAME, name), None)
                return
            scope = scope.parent
        self.bind(Node(Kind.NAME, name), None)

    def lookup(self, name: str) -> "Definition | None":
        """What a name is bound to in this file."""
        scope: Scope | None = self
        while scope is not None:
            if (scope.owner is None or scope is self) and name in scope.names:
                return scope.names[name]
            members = (self.instance, scope) if scope.owner and self.module.language.implicit_self else ()
            for holder in filter(None, members):
                if found := holder.member(name):
                    return found
            scope = scope.parent
        return None

    def definition(self, node: Node, depth: int = 0) -> "Definition | None":
        """What a name, a member or an instance stands for, in this file or in other test code."""
        if depth > _DEEPEST:
            return None
        if node.kind in _CALLABLE:
            return Definition(node, self)
        if node.kind == Kind.AWAIT:
            return self.definition(node.value, depth + 1)
        if node.kind == Kind.CALL:
            made = self.definition(node.callee, depth + 1)
            if made is None and node.name == "new" and node.receiver:
                made = self.definition(node.receiver, depth + 1)
            return made if made and made.node.kind == Kind.CLASS else None
        if node.kind == Kind.ATTR:
            return self._member_of(node, depth)
        if node.kind != Kind.NAME:
            return None
        return followed(self.lookup(node.text) or self.module.imported_names.unimported(node.text, depth), depth)

    def _member_of(self, node: Node, depth: int) -> "Definition | None":
        receiver = node.owner
        if self.instance and without_class(receiver).dotted in self.module.language.self_names:
            return followed(self.instance.member(node.text), depth)
        if self.instance and receiver.dotted in ("super", "base", "parent"):
            inherited = (base.names[node.text] for base in self.lineage()[1:] if node.text in base.names)
            return next(inherited, None)
        holder = self.definition(receiver, depth + 1)
        if holder is None or holder.node.kind not in (Kind.CLASS, Kind.MAP, Kind.BLOCK):
            is_variable = receiver.kind != Kind.CALL
            holder = self.module.imported_names.class_called(receiver.name, depth) if is_variable else None
        if holder is None:
            return None
        if holder.node.kind == Kind.CLASS:
            return followed(holder.scope.of_class(holder.node).member(node.text), depth)
        if holder.node.kind == Kind.MAP:
            value = holder.node.keyword(node.text)
            return followed(value and Definition(value, holder.scope), depth)
        return holder.scope.definition(node.made(Kind.NAME, node.text), depth + 1)

    @cached_property
    def imports(self) -> list[Node]:
        return [node for _, node in bindings(self.block) if node.kind == Kind.IMPORT] if self.block else []

    @cached_property
    def wildcards(self) -> list[Node]:
        return [node for node in self.imports if node.bound_name == "*"]

    def lineage(self) -> list["Scope"]:
        """The enclosing class and those of its bases that are test code, in the order that members are sought."""
        return self.instance._ancestry if self.instance else []

    @cached_property
    def _ancestry(self) -> list["Scope"]:
        found = [self]
        for scope in found:
            for base in scope.bases if len(found) < 4 * _DEEPEST else ():
                if all(base.owner is not known.owner for known in found):
                    found.append(base)
        return found

    @cached_property
    def bases(self) -> list["Scope"]:
        assert self.owner is not None and self.parent is not None
        self.__dict__["bases"] = []  # a class may name itself among its bases
        names = (base.owner if base.kind == Kind.INDEX else base for base in self.owner.bases)
        found = filter(None, (self.parent.definition(name) for name in names))
        return [base.scope.of_class(base.node) for base in found if base.node.kind == Kind.CLASS]

    def member(self, name: str) -> "Definition | None":
        return next((scope.names[name] for scope in self.lineage() if name in scope.names), None)

    def qualified(self, node: Node, depth: int = 0) -> str:
        """The full name of a chain of names or of its call, through imports and aliases: `pytest.mark.skip`."""
        first, dot, rest = node.dotted.partition(".")
        found = self.lookup(first) if first and depth < _DEEPEST else None
        if found is None:
            return node.dotted
        if found.node.kind == Kind.IMPORT:
            return ".".join(filter(None, (found.node.text, found.node.imported_name, rest)))
        if found.node.kind in (Kind.NAME, Kind.ATTR) and found.node.dotted.partition(".")[0] not in ("", first):
            return found.scope.qualified(found.node, depth + 1) + dot + rest
        return node.dotted

    def value(self, node: Node, depth: int = 0) -> Node:
        """The expression with every name that has one known value replaced by it."""
        kind, text, kids, line, end = node
        if kind == Kind.NAME:
            return self._named(self.lookup(text), node, depth)
        if not kids or kind in _OPAQUE:
            return node
        if kind == Kind.AWAIT:
            return self.value(node.value, depth)
        if kind == Kind.FUNCTION:
            inner = self.inner()
            inner.bind(node.signature, None)
            return Node(kind, "", (node.signature, inner.value(node.body, depth)), line, end)
        if kind == Kind.ASSIGN:
            return Node(kind, text, (node.target, self.value(node.value, depth)), line, end)
        scope = self
        for clause in (kid for kid in kids if kid.text == "for_in_clause") if kind == Kind.OTHER else ():
            scope = scope.inner()
            scope.bind(clause.first, None)  # a comprehension's own variable
        return folded(Node(kind, text, tuple([scope.value(kid, depth) for kid in kids]), line, end))

    def _named(self, found: "Definition | None", name: Node, depth: int) -> Node:
        if found is not None and found.node.kind == Kind.IMPORT:
            found = found.scope.module.imported_names.imported(found.node, depth) if depth < _DEEPEST else None
        if found is None or found.node.kind in (*_CALLABLE, Kind.BLOCK) or found.node is VARYING:
            return name
        if found.settled:
            return name if is_unknown(found.node) else found.node
        scope = found.scope
        if name.text not in scope._values:
            scope._values[name.text] = name  # a value may refer to itself
            value = scope.value(found.node, depth + 1) if depth < _DEEPEST else name
            scope._values[name.text] = name if is_too_large(value) and not is_too_large(found.node) else value
        return scope._values[name.text]

    def spelled(self, node: Node) -> Node:
        """An expression of a helper in the words of the test that called it."""
        scope: Scope | None = self
        while scope is not None and not scope.spellings and scope.block is None:
            scope = scope.parent
        return respelled(node, scope.spellings) if scope and scope.spellings else node


class Definition(NamedTuple):
    """What a name stands for: a function, a class, an import or a value."""

    node: Node
    scope: Scope  # where the names inside it are looked up
    settled: bool = False  # its names have been replaced by their values already


def is_unknown(value: Node) -> bool:
    """Whether it is what `bind` gives a name whose value is not known. Where its type is, it is a call of that."""
    return value.text == _UNKNOWN and value.kind != Kind.STRING


def followed(found: Definition | None, depth: int) -> Definition | None:
    """Go on from an import, an alias or an instance to what it stands for."""
    if found is None or depth > _DEEPEST:
        return None
    if found.node.kind == Kind.IMPORT:
        return found.scope.module.imported_names.imported(found.node, depth + 1)
    if found.node.kind in (Kind.NAME, Kind.ATTR, Kind.CALL, Kind.AWAIT):
        return found.scope.definition(found.node, depth + 1) or found
    return found
