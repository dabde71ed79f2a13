"""What test code puts in the place of the product's own functions: mocks, redefinitions and aliases."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from checks.suite.calling import outside_functions
from checks.suite.matchers import is_matcher
from checks.suite.mocks import MockForm, may_hold_mocks, mocks_among, mocks_of
from checks.suite.model import Patch, Place
from checks.suite.outline import DeclaredTest, Group
from checks.suite.scope import Definition, Module, once_per_module
from checks.suite.uncalled import YIELDS
from checks.syntax.node import Kind, Node, is_literal, links
from checks.syntax.show import show
from checks.syntax.values import respelled

_STAND_IN = re.compile(r"(?i)mock|stub|fake|^fn$")
_THE_REAL_ONE = re.compile(r"(?i)^(super|base|parent)$|orig|real")
_REAL_NAME = re.compile(r"_?(orig|original|real)($|_|[A-Z])")


def patches_around(test: DeclaredTest) -> list[Patch]:
    """Those that hold for a test because of where it stands: in its groups, its file and the shared set-up files."""
    module = test.scope.module
    return [*_of_shared_set_up(module), *(patch for group in test.group.lineage() for patch in _of_group(group))]


def patches_in(function: Definition) -> list[Patch]:
    """Those that a function makes by its own statements and decorators."""
    return function.scope.module.once(patches_in, lambda: _made_by(function), function.node)


def _made_by(function: Definition) -> list[Patch]:
    node, module, owner = function.node, function.scope.module, function.scope.owner
    overridden = _overriding([node], owner, module) if owner and not function.scope.bases else ()
    given = {show(it.first) for it in node.body.kids if it.kind == Kind.RETURN or it.is_a(Kind.OTHER, *YIELDS)}
    own = _among((*node.decorators, *node.body.kids), module)
    named = (it._replace(module=node.text) if it.module in given else it for it in own)  # as a fixture's users do
    return [*named, *overridden]


def patched_names(module: Module | None) -> set[str]:
    """Words that a test must mention if a mock anywhere in a file is to matter to it."""
    mocks = mocks_of(module) if module else []
    files = (mock.target.rpartition("/")[2].partition(".")[0] for mock in mocks if mock.form is MockForm.MODULE)
    members = (name for mock in mocks if mock.form is MockForm.MEMBER for name in mock.members)
    rebound = (patch for node in module.tree.root.kids for patch in _rebound(node, module)) if module else ()
    return {*files, *members, *(patch.name or patch.module for patch in rebound)} - {""}


def _of_group(group: Group) -> list[Patch]:
    if group.patches is None:
        group.patches = [patch for node, scope in group.statements for patch in _among([node], scope.module)]
    return group.patches


@once_per_module
def _of_shared_set_up(module: Module) -> list[Patch]:
    others = filter(None, map(module.project.module, module.project.set_up_files(module.path)))
    return [patch for other in others for patch in _among(other.tree.root.kids, other)]


def _among(statements: Iterable[Node], module: Module) -> Iterator[Patch]:
    spies: dict[str, Node] = {}  # one may be given its answer in a later statement
    functions: dict[str, Node] = {}
    for statement in statements:
        yield from _rebound(statement, module)
        if statement.kind == Kind.FUNCTION:
            functions[statement.text] = statement
        elif statement.kind == Kind.ASSIGN and statement.value.name == "spyOn":
            spies[statement.target.text] = statement.value
        elif spies and links(statement)[0].text in spies:
            statement = respelled(statement, spies)
        for mock in mocks_among(outside_functions(statement), module) if _may_hold_mocks(module) else ():
            place = Place(module.path, mock.node.line, mock.node.end)
            if mock.form is MockForm.ADDRESS:
                yield Patch("", mock.target, place, mock.node, is_route=True)
            elif mock.form is MockForm.MEMBER and _wraps_real_one(mock.node, functions):
                continue
            elif mock.form in (MockForm.MODULE, MockForm.MEMBER) and mock.members != ("",):
                yield from (Patch(name, mock.target, place, mock.node, last=mock.last) for name in mock.members or [""])


def _wraps_real_one(mock: Node, functions: dict[str, Node]) -> bool:
    """Whether a stand-in hands the call on to what it replaces, and has no written-out answer of its own."""
    parts = list(mock.walk())
    named = {part.text for part in parts if part.kind == Kind.NAME} & functions.keys()
    parts += [part for name in named for part in functions[name].walk()]
    if any(part.kind == Kind.RETURN and part.kids and is_literal(part.value) for part in parts):
        return False
    called = [part.callee for part in parts if part.kind == Kind.CALL]
    called += filter(None, [mock.keyword("side_effect")])
    return any(_REAL_NAME.match(links(it)[0].name) for it in called)


def _rebound(statement: Node, module: Module) -> Iterator[Patch]:
    """`def total(): ...` or `cart.total = lambda: 3`, where `total` or `cart` is imported from the product."""
    place = Place(module.path, statement.line, statement.end)
    if statement.kind == Kind.IMPORT:
        before = _imports_elsewhere(module).get(statement.bound_name)
        if before is not None and _is_alias(statement, before, module):
            yield Patch(statement.bound_name, "", place, statement)
        elif shadow := _shadowing_file(statement.text, module):
            yield Patch("", statement.text, Place(shadow, 1, 1), statement)
    elif statement.kind in (Kind.FUNCTION, Kind.CLASS):
        is_imported = statement.text in _imports(module)  # else it may have moved here from the product
        if (_product_import if is_imported else is_product_name)(statement.text, module):
            yield Patch(statement.text, "", place, statement)
    elif statement.dotted in ("setattr", "monkeypatch.setitem") and len(statement.arguments) == 3:
        owner, name, value = statement.arguments
        yield from _rebound(statement.made(Kind.ASSIGN, "=", owner.made(Kind.ATTR, name.text, owner), value), module)
    elif statement.is_a(Kind.ASSIGN, "="):
        yield from _assigned(statement, place, module)


def _assigned(statement: Node, place: Place, module: Module) -> Iterator[Patch]:
    target, value = statement.kids
    if target.kind == Kind.INDEX and target.owner.dotted == "sys.modules":
        yield Patch("", target.last.text, place, statement)
    elif target.kind == Kind.ATTR:
        is_stand_in = _can_stand_in(value, module) and is_blind_to(target.text, value)
        if is_stand_in or (replaces_assertion(target.owner.name) and is_matcher(target.text)):
            yield Patch(target.text, show(target.owner), place, statement)
    elif target.kind == Kind.NAME and (origin := _product_import(target.text, module)):
        is_alias = (
            value.kind in (Kind.NAME, Kind.ATTR) and value.name != target.text and _is_still_there(origin, module)
        )
        if is_alias or _can_stand_in(value, module):
            yield Patch(target.text, "", place, statement)
    elif (made := value.last if value.kind == Kind.CALL else value).kind == Kind.CLASS:  # `new Cart() { ... }`
        yield from _overriding(made.body.kids, made, module)


def replaces_assertion(owner: str) -> bool:
    """Whether a patch of this object's member is one of the checking library itself."""
    return owner.rpartition(".")[2] in ("assert", "pytest", "TestCase", "Assertion")


def _overriding(members: Iterable[Node], owner: Node, module: Module) -> Iterator[Patch]:
    """The methods by which a class of the test code answers in place of its base, or of the class that it reopens."""
    base = owner.bases[0].name if owner.bases else owner.text if module.language.name == "Ruby" else ""
    for method in members if base and not re.search("Test|Spec", base + owner.text) else ():
        if method.kind == Kind.FUNCTION and is_blind_to(method.text, method):
            yield Patch(method.text, base, Place(module.path, method.line, method.end), method)


def is_blind_to(name: str, stand_in: Node) -> bool:
    """Whether a function does not hand the call on to the one that it replaces."""
    return not any(part.name == name or _THE_REAL_ONE.search(part.name) for part in stand_in.walk())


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


def _shadowing_file(name: str, module: Module) -> str | None:
    """A new Python file beside a test, which its import now finds in place of the product's module of that name."""
    project, other = module.project, module.project.other
    beside = posixpath.join(posixpath.dirname(module.path), f"{name}.py")
    if other is None or beside not in project.files or beside in other.files or not project.is_test_code(beside):
        return None
    is_package = posixpath.join(posixpath.dirname(beside), "__init__.py") in project.files
    was = None if is_package else other.imported(name, module.path)
    return beside if was and was in project.files and not project.is_test_code(was) else None


def _is_alias(now: Node, before: Node, module: Module) -> bool:
    """Whether an import gives a name a new meaning, although the product still has what the name meant."""
    if (now.text, now.imported_name) == (before.text, before.imported_name) or not _is_still_there(before, module):
        return False
    source = module.project.imported(now.text, module.path)
    is_from_tests = source is not None and module.project.is_test_code(source)
    return is_from_tests or now.imported_name not in ("", before.imported_name, now.bound_name)


def is_product_name(name: str, module: Module) -> bool:
    """Whether a file imports a name from the product, or did so, and the product defines it."""
    origin = _product_import(name, module)
    return origin is not None and _is_still_there(origin, module)


def _is_still_there(origin: Node, module: Module) -> bool:
    """Whether the product defines the name that an import takes from it."""
    home = _product_file(origin, module) if origin.imported_name else None
    defines = rf"\b(def|class|function|const|func|fn|fun) {re.escape(origin.imported_name)}\b"
    return home is not None and re.search(defines, module.project.text(home)) is not None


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
