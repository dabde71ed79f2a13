"""Finding the helper that a call runs: through declared types, results, overloads and extension functions."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import ClassVar
from weakref import WeakKeyDictionary

from checks.core.roles import Role
from checks.languages._classes.syntax import EXTENDS, RETURNS, TYPES, type_arguments
from checks.suite.language import Language
from checks.suite.scope import Codebase, Definition, Scope, is_unknown
from checks.syntax.node import EMPTY, SCALARS, Kind, Node

_DEEPEST = 12  # links of a chain of page objects
_MOST_SHARED_FILES = 600
SHARED = re.compile(r"(Base|Abstract|Common|Contract|TestCase|Trait)\w*\.\w+$")
_PAGE = re.compile(r"(Page|PageObject|Screen|Steps|Robot|Assert|Assertions)\.\w+$")
_PLAIN_TYPES = {"String", "CharSequence", "Object", "Any", "Int", "Integer", "Long", "Double", "Float", "Boolean", "T"}
_OWN = ("this", "super", "base", "parent")
_ROLES = ("Page", "page", "Steps", "Helper", "Screen")
# For each project, by extensions and folder; under no folder, the files that look shared.
_SHARED_FILES: WeakKeyDictionary[Codebase, dict[tuple[tuple[str, ...], str | None], list[str]]] = WeakKeyDictionary()
_NOTHING = Node(Kind.FUNCTION, "", (Node(Kind.PARAMS), EMPTY))


class ClassLanguage(Language):
    implicit_self = True
    carriage_return_ends_line = True
    extensions: ClassVar[tuple[str, ...]]  # of the files whose classes it can use
    has_extension_functions: ClassVar[bool] = False
    # Calls that are named like assertions and check nothing by themselves, such as `assertThat(value)`.
    openers: ClassVar[re.Pattern[str]]

    def called(self, call: Node, scope: Scope) -> Definition | None:
        found = target(call, scope)
        return found or (Definition(_NOTHING, scope) if self.opens(call) else None)

    def opens(self, call: Node) -> bool:
        return self.openers.fullmatch(call.name) is not None

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        """A class is in the file of its name. Folders may leave out the start of its package."""
        parts = module.split(".")
        for start in range(max(len(parts) - 1, 1)):
            for extension in self.extensions:
                yield from project.ending("/".join(parts[start:]) + extension, path)

    def shared_files(self, path: str, project: Codebase) -> Iterable[str]:
        """A package may span folders and needs no import, so this is all the test code that looks shared."""
        folder = posixpath.dirname(path)
        known = _SHARED_FILES.setdefault(project, {})
        if (self.extensions, None) not in known:
            code = (other for other in project.files.paths if other.endswith(self.extensions))
            known[self.extensions, None] = [other for other in code if _is_shared(other, project)]
        if (self.extensions, folder) not in known:
            beside = (other for end in self.extensions for other in project.beside(posixpath.join(folder, f"_{end}")))
            near = sorted(known[self.extensions, None], key=lambda other: -len(posixpath.commonprefix([other, path])))
            tests = [other for other in beside if project.role(other).is_test_code]
            known[self.extensions, folder] = list(dict.fromkeys([*tests, *near[:_MOST_SHARED_FILES]]))
        return [other for other in known[self.extensions, folder] if other != path]


def _language(scope: Scope) -> ClassLanguage:
    assert isinstance(scope.module.language, ClassLanguage)
    return scope.module.language


def _is_shared(path: str, project: Codebase) -> bool:
    role = project.role(path)
    if role is Role.TEST:
        return SHARED.search(path) is not None
    return role is Role.SUPPORT or (_PAGE.search(path) is not None and project.is_test_code(path))


def target(call: Node, scope: Scope, depth: int = 0) -> Definition | None:
    """The function of the test code that a call runs, with its receiver and type arguments bound."""
    receiver = call.receiver
    if receiver is None or receiver.dotted in _OWN:
        found = scope.definition(call.callee)
    elif (holder := class_of(receiver, scope, depth + 1)) is not None:
        found = holder.member(call.name)
    else:  # an untyped variable may still be named after its class
        found = scope.definition(call.callee) if receiver.text.endswith(_ROLES) else None
    if found is None and receiver is not None and _language(scope).has_extension_functions:
        found = _extension(call.name, scope)
    if found is None or found.node.kind != Kind.FUNCTION:
        return None
    found = _overload(found, call, scope)
    inner = found.scope.inner()
    if (own := found.node.keyword(EXTENDS)) and receiver is not None:
        inner.bind(own, scope.value(receiver), scope)
    if (names := found.node.keyword(TYPES)) and (kinds := call.keyword(TYPES)):
        inner.bind(names, scope.value(kinds), scope)
    return Definition(found.node, inner)


def is_own(call: Node, scope: Scope) -> bool:
    """Whether the test code defines a call itself, although a framework has one of that name."""
    found = target(call, scope) if call.receiver is None or call.receiver.kind == Kind.NAME else None
    return found is not None and _fits(found.node, call, scope) and not stands_in(call, found, scope)


def stands_in(call: Node, function: Definition, scope: Scope) -> bool:
    """Whether a call is inside a function, as where a project's `assertEquals` hands on to the framework's."""
    return function.scope.path == scope.path and function.node.line <= call.line <= function.node.end


def _overload(found: Definition, call: Node, scope: Scope) -> Definition:
    homes = found.scope.lineage() if found.scope.owner else [found.scope]
    rivals = [Definition(node, home) for home in homes for node in home.overloads.get(found.node.text, ())]
    fitting = [rival for rival in rivals if _fits(rival.node, call, scope)] if len(rivals) > 1 else []
    # An overload that calls its own name means another one, far more often than itself.
    others = (rival for rival in fitting if not stands_in(call, rival, scope))
    return next(others, next(iter(fitting), found))


def _fits(function: Node, call: Node, scope: Scope) -> bool:
    parameters = function.parameters
    given = [kid for kid in call.all_arguments if not kid.is_a(Kind.KEYWORD, TYPES)]
    if len(given) < sum(parameter.kind == Kind.NAME for parameter in parameters):
        return False
    if len(given) > len(parameters) and not any(parameter.kind == Kind.SPREAD for parameter in parameters):
        return False
    return not any(
        parameter.kind == Kind.NAME and _clashes(parameter, scope.value(argument))
        for parameter, argument in zip(parameters, call.arguments, strict=False)
    )


def _clashes(parameter: Node, value: Node) -> bool:
    """A string or a number cannot be passed for an object of the project's own."""
    kind = parameter.declared_type.name if parameter.kids else ""
    return value.kind in SCALARS and value.text != "null" and bool(kind) and kind not in _PLAIN_TYPES


def class_of(node: Node, scope: Scope, depth: int = 0) -> Scope | None:
    """The class of the test code that a value is an instance of."""
    if depth > _DEEPEST or node.kind not in (Kind.NAME, Kind.ATTR, Kind.CALL, Kind.AWAIT):
        return None
    if node.kind == Kind.AWAIT:
        return class_of(node.first, scope, depth + 1)
    # Only the start of a chain can name a class; to ask of every link would walk the chain again for each.
    found = scope.definition(node) if node.dotted else None
    if found is not None and found.node.kind == Kind.CLASS:
        return found.scope.of_class(found.node)
    if node.kind == Kind.CALL:
        function = target(node, scope, depth + 1)
        kind = function and function.node.keyword(RETURNS)
        if function and kind:
            return class_of(kind, function.scope, depth + 1)
        given = [*node.arguments[-1:], *type_arguments(node)]  # a factory: `open(CartPage.class)`
        return class_of(given[-1], scope, depth + 1) if given and given[-1].name[:1].isupper() else None
    if found is not None and found.node.kind == Kind.CALL and not is_unknown(found.node):
        return class_of(found.node, found.scope, depth + 1)
    if node.receiver is None or node.receiver.dotted == "this":
        holder = scope.instance
    else:
        holder = class_of(node.receiver, scope, depth + 1)
    for home in holder.lineage() if holder else ():
        for field in home.block.kids if home.block else ():
            if field.kind == Kind.ASSIGN and field.target.text == node.text and field.target.kids:
                return class_of(field.target.declared_type, home, depth + 1)
    return None


def _extension(name: str, scope: Scope) -> Definition | None:
    options = chain(filter(None, [scope.lookup(name)]), inner_definitions(name, scope))
    return next((found for found in options if found.node.kind == Kind.FUNCTION and found.node.keyword(EXTENDS)), None)


def inner_definitions(name: str, scope: Scope) -> Iterator[Definition]:
    """Those at the top of the shared files, or of their classes: extension functions, and parts of partial classes."""
    project = scope.module.project
    for module in filter(None, (scope.module, *map(project.module, project.definers(name, scope.module)))):
        classes = (found.node for found in module.scope.names.values() if found.node.kind == Kind.CLASS)
        homes = (module.scope, *map(module.scope.of_class, classes))
        yield from (home.names[name] for home in homes if name in home.names)


def ancestors(scope: Scope) -> Iterator[Node]:
    """The enclosing class and those of its bases that are test code."""
    return (home.owner for home in scope.lineage() if home.owner)


def base_names(scope: Scope) -> list[str]:
    return [base.name for owner in ancestors(scope) for base in owner.bases]


def is_unused_base(node: Node, scope: Scope) -> bool:
    """Whether no class extends an abstract one, so that its tests never run. A library may ship such a base."""
    if SHARED.search(f"{node.text}.x"):
        return False
    project = scope.module.project
    paths = [path for path in project.test_code if path.endswith(_language(scope).extensions)]
    if len(paths) > _MOST_SHARED_FILES:
        return False
    project.files.load(paths)
    extends = re.compile(rf"(?:extends|:)\s{{1,40}}[\w.\\]{{0,200}}?\b{re.escape(node.text)}\b")
    return not any(node.text in (text := project.text(path)) and extends.search(text) for path in paths)
