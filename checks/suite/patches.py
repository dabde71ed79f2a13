"""What test code puts in the place of the product's own functions: mocks, redefinitions and aliases."""

import re
from collections.abc import Iterable, Iterator

from checks.suite.mocks import MockForm, may_hold_mocks, mocks_among, mocks_of
from checks.suite.model import Patch, Place
from checks.suite.outline import DeclaredTest, Group
from checks.suite.scope import Definition, Module, once_per_module
from checks.syntax.node import Kind, Node, links

_STAND_IN = re.compile(r"(?i)mock|stub|fake|^fn$")
_NO_SOURCE = (Kind.FUNCTION, Kind.CLASS, Kind.UNREAD)


def patches_around(test: DeclaredTest) -> list[Patch]:
    """Those that hold for a test because of where it stands: in its groups, its file and the shared set-up files."""
    module = test.scope.module
    return [*_of_shared_set_up(module), *(patch for group in test.group.lineage() for patch in _of_group(group))]


def patches_in(function: Definition) -> list[Patch]:
    """Those that a function makes by its own statements and decorators."""
    node, module = function.node, function.scope.module
    key = (patches_in, id(node))
    if key not in module.memo:  # the node is kept, so that its id stays its own
        module.memo[key] = node, list(_among((*node.decorators, *node.body.kids), module))
    patches: list[Patch] = module.memo[key][1]
    return patches


def patched_names(module: Module | None) -> set[str]:
    """Words that a test must mention if a mock anywhere in a file is to matter to it."""
    mocks = mocks_of(module) if module else []
    files = (mock.target.rpartition("/")[2].partition(".")[0] for mock in mocks if mock.form is MockForm.MODULE)
    return {*files, *(name for mock in mocks if mock.form is MockForm.MEMBER for name in mock.members)} - {""}


def _of_group(group: Group) -> list[Patch]:
    if group.patches is None:
        group.patches = [patch for node, scope in group.statements for patch in _among([node], scope.module)]
    return group.patches


@once_per_module
def _of_shared_set_up(module: Module) -> list[Patch]:
    others = filter(None, map(module.project.module, module.project.set_up_files(module.path)))
    return [patch for other in others for patch in _among(other.tree.root.kids, other)]


def _among(statements: Iterable[Node], module: Module) -> Iterator[Patch]:
    for statement in statements:
        yield from _rebound(statement, module)
        for mock in mocks_among(_outside_functions(statement), module) if _may_hold_mocks(module) else ():
            place = Place(module.path, mock.node.line, mock.node.end)
            if mock.form is MockForm.ADDRESS:
                yield Patch("", mock.target, place, mock.node, is_route=True)
            elif mock.form in (MockForm.MODULE, MockForm.MEMBER) and mock.members != ("",):
                yield from (Patch(name, mock.target, place, mock.node) for name in mock.members or ("",))


def _outside_functions(node: Node) -> Iterator[Node]:
    """A function's own statements count only where it is seen to run."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.kind not in _NO_SOURCE:
            yield node
            pending += reversed(node.kids)


def _rebound(statement: Node, module: Module) -> Iterator[Patch]:
    """`def total(): ...` or `cart.total = lambda: 3`, where `total` or `cart` is imported from the product."""
    place = Place(module.path, statement.line, statement.end)
    if statement.kind == Kind.IMPORT:
        before = _imports_elsewhere(module).get(statement.bound_name)
        if before is not None and _is_alias(statement, before, module):
            yield Patch(statement.bound_name, before.text, place, statement)
    elif statement.kind in (Kind.FUNCTION, Kind.CLASS):
        if origin := _product_import(statement.text, module):
            yield Patch(statement.text, origin.text, place, statement)
    elif statement.dotted == "setattr" and len(statement.arguments) == 3:
        owner, name, value = statement.arguments
        yield from _rebound(statement.made(Kind.ASSIGN, "=", owner.made(Kind.ATTR, name.text, owner), value), module)
    elif statement.is_a(Kind.ASSIGN, "=") and _can_stand_in(statement.value, module):
        target = statement.target
        if target.kind == Kind.INDEX and target.owner.dotted == "sys.modules":
            yield Patch("", target.last.text, place, statement)
        elif target.dotted and (origin := _product_import(links(target)[0].text, module)):
            yield Patch(target.name, origin.text, place, statement)


def _can_stand_in(value: Node, module: Module) -> bool:
    """Whether a value is a function of the tests' own making, or a mock."""
    if value.kind == Kind.NAME and (found := module.scope.lookup(value.text)):
        value = found.node
    return value.kind == Kind.FUNCTION or any(_STAND_IN.search(link.name) for link in links(value))


def _product_import(name: str, module: Module) -> Node | None:
    """The import by which a file, in this version or its other one, takes a name from the product."""
    origin = _imports(module).get(name) or _imports_elsewhere(module).get(name)
    return origin if origin is not None and _product_file(origin, module) else None


def _product_file(origin: Node, module: Module) -> str | None:
    path = module.project.imported(origin.text, module.path)
    return path if path and not module.project.is_test_code(path) else None


def _is_alias(now: Node, before: Node, module: Module) -> bool:
    """Whether an import gives a name a new meaning, although the product still has what the name meant."""
    if (now.text, now.imported_name) == (before.text, before.imported_name) or not before.imported_name:
        return False
    home = _product_file(before, module)
    defines = rf"\b(def|class|function|const|func|fn|fun) {re.escape(before.imported_name)}\b"
    if home is None or not re.search(defines, module.project.text(home)):
        return False
    source = module.project.imported(now.text, module.path)
    is_from_tests = source is not None and module.project.is_test_code(source)
    return is_from_tests or now.imported_name not in ("", before.imported_name)


@once_per_module
def _imports(module: Module) -> dict[str, Node]:
    return {node.bound_name: node for node in module.scope.imports}


@once_per_module
def _imports_elsewhere(module: Module) -> dict[str, Node]:
    """Those of the file's version on the other side of the change."""
    other = module.project.other
    differs = other is not None and other.text(module.path) not in ("", module.text)
    version = other.partial_module(module.path) if other and differs else None
    return _imports(version) if version else {}


@once_per_module
def _may_hold_mocks(module: Module) -> bool:
    return may_hold_mocks(module.text)
