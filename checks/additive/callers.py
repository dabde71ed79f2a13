"""Which test files use a function or a file at the base, by themselves or through other test code."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from checks.additive.functions import Function, functions_of
from checks.core.change import Change
from checks.core.git.snapshot import Snapshot
from checks.core.grouping import grouped_by
from checks.core.roles import Role
from checks.suite.language import language_in
from checks.suite.outline import outline
from checks.suite.project import Project
from checks.suite.scope import Definition, Module, Scope
from checks.suite.suites import Suites
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words

_MOST_HOPS = 4  # helpers between a test and the function
_ANY_CLASS = {"page", "test", "tests", "helper", "helpers", "base", "util", "utils", "object"}

_LOADS = r"(?i)fixture|load|read|open|require|import|data|file"  # `cy.fixture("users")` names users.json

_Key = tuple[str, int, str]  # a function's `key`


def callers_of(change: Change, project: Project, functions: Sequence[Function]) -> list[list[str]]:
    """For each function, the other test files that run it."""
    files: dict[_Key, set[str]] = {}
    through: dict[_Key, set[_Key]] = {}
    wanted = list(functions)
    for _ in range(_MOST_HOPS):
        for function in wanted:
            files[function.key], through[function.key] = set(_autouse_tests(function, project)), set()
        search_words = {word for function in wanted for word in _search_words(function)}
        among = dict.fromkeys([*project.test_code, *(function.path for function in wanted)])
        whole = re.compile("|".join(rf"\b{re.escape(word)}(?!\w)" for word in search_words))
        shortlist = [path for path in change.base.mentioning(search_words, among) if whole.search(project.text(path))]
        further: dict[_Key, Function] = {}
        for module in project.each(shortlist):
            is_test = project.role(module.path) is Role.TEST
            own = functions_of(module) if not is_test or any(f.path == module.path for f in wanted) else []
            for function, line in _uses(module, wanted):
                if is_test:
                    files[function.key].add(module.path)
                for helper in (helper for helper in own if helper.holds(line)):
                    through[function.key].add(helper.key)
                    further[helper.key] = helper
        wanted = [function for key, function in further.items() if key not in files]
    return [sorted(_reached(function.key, files, through) - {function.path}) for function in functions]


def _reached(start: _Key, files: dict[_Key, set[str]], through: dict[_Key, set[_Key]]) -> set[str]:
    keys = [start]
    for key in keys:
        keys += through.get(key, set()).difference(keys)
    return set().union(*(files.get(key, ()) for key in keys))


def _search_words(function: Function) -> list[str]:
    """The words to search for: any file that calls the function holds one.

    A hook or a constructor runs wherever its class is named, so the class's name is one of them.
    """
    implicit = function.constructs or function.node.decorators or re.match(r"(?i)set_?up|tear_?down", function.name)
    if function.name == "default":
        return [posixpath.basename(function.path).partition(".")[0]]
    return [*(() if function.constructs else (function.name,)), *(function.owners[-1:] if implicit else ())]


def _autouse_tests(function: Function, project: Project) -> Iterator[str]:
    """The tests that run an automatic fixture without naming it."""
    if function.path.endswith("conftest.py") and any("autouse=true" in show(each) for each in function.node.decorators):
        folder = function.path.removesuffix("conftest.py")
        below = (path for path in project.test_code if path.startswith(folder) and path.endswith(".py"))
        yield from (path for path in below if project.role(path) is Role.TEST)


def _uses(module: Module, functions: Sequence[Function]) -> Iterator[tuple[Function, int]]:
    """Each place where a file refers to one of the functions."""
    named = grouped_by(functions, lambda function: function.owners[-1] if function.constructs else function.name)
    for node in module.scope.imports:  # under another name
        source = module.project.imported(node.text, module.path)
        aliased = [f for f in functions if f.path == source and node.imported_name in ("", f.name, *f.owners[-1:])]
        named[node.bound_name] = list(dict.fromkeys([*named.get(node.bound_name, []), *aliased]))
    for node, scope in _scoped(module.tree.root, module.scope):
        for function in named.get(node.name, ()) if node.kind in (Kind.CALL, Kind.NAME, Kind.ATTR) else ():
            if _refers(node, scope, function):
                yield function, node.line
        if node.kind == Kind.FUNCTION and (node.parameters or node.decorators):
            for fixture in language_in(module).fixtures(node, scope, False):
                yield from ((function, node.line) for function in functions if _is(fixture, function))
    if module.project.role(module.path) is Role.TEST:
        for test in outline(module):
            asked = language_in(module).fixtures(test.node, test.scope, True) if test.node.kind == Kind.FUNCTION else ()
            for hook in (*test.hooks, *asked):
                yield from ((function, test.node.line) for function in functions if _is(hook, function))


def _scoped(root: Node, outer: Scope) -> Iterator[tuple[Node, Scope]]:
    pending = [(root, outer)]
    while pending:
        node, scope = pending.pop()
        yield node, scope
        kids = node.kids
        if node.kind == Kind.FUNCTION:
            scope = scope.inner()
            scope.bind(node.signature, None)
            scope, kids = scope.inner(node.body), node.rest
        elif node.kind == Kind.CLASS:
            pending.append((node.first, scope))
            scope, kids = scope.of_class(node), node.rest
        elif node.kind == Kind.IMPORT:
            kids = ()
        elif node.kind == Kind.ASSIGN and node.target.kind == Kind.NAME:
            is_plain = node.value.kind != Kind.CALL and node.value.end <= node.line
            only_exports = node.target.text == "default" and is_plain
            kids = () if only_exports else (node.value,)
        pending += ((kid, scope) for kid in kids)


def _is(found: Definition, function: Function) -> bool:
    if found.scope.path != function.path:
        return False
    if found.node.kind == Kind.CLASS:
        return function.constructs and found.node.text == function.owners[-1]
    if found.node.kind != Kind.FUNCTION or (found.node.line != function.node.line and found.node.text != function.name):
        return False
    return function.holds(found.node.line) or len(found.scope.overloads.get(function.name, ())) > 1


def _refers(node: Node, scope: Scope, function: Function) -> bool:
    module = scope.module
    found = language_in(module).called(node, scope) if node.kind == Kind.CALL else scope.definition(node)
    if found is not None and found.node.kind in (Kind.FUNCTION, Kind.CLASS):
        return _is(found, function)
    if not node.receiver or function.constructs:
        # Mixins and `require` bring functions in by ways that cannot be followed.
        is_bare_call = found is None and module.language.implicit_self and node.kind == Kind.CALL
        return is_bare_call and _is_distinct(function, module)
    # The receiver's class is out of sight: it may be a fixture's value, a field, or what a method returned.
    owner = {word for name in function.owners[-1:] for word in words(name)} - _ANY_CLASS
    receiver = scope.definition(node.receiver)
    if scope.qualified(node.receiver) != node.receiver.dotted or (receiver and receiver.node.kind == Kind.CLASS):
        return False
    return bool(owner) and (owner <= set(words(node.receiver.name)) or _is_distinct(function, module))


def _is_distinct(function: Function, module: Module) -> bool:
    """Whether a call of this name can only mean the function: the name has several words, and its owner is near."""
    if len(words(function.name)) < 2 or module.path.rpartition(".")[2] != function.path.rpartition(".")[2]:
        return False
    owner = function.owners[-1] if function.owners else posixpath.basename(function.path).partition(".")[0]
    return any(owner in each.text or each.path == function.path for each in module.project.neighbours(module))


def users_of(tree: Snapshot, project: Project, path: str, among: Sequence[str] | None = None) -> list[str]:
    """The test files that import a file or name it in a string, themselves or through other test code.

    `among` are the files to search, where that is not all the test code.
    """
    among = project.test_code if among is None else among
    found = [path]
    wanted = [path]
    for _ in range(_MOST_HOPS):
        stems = {_stem(each) for each in wanted}
        modules = project.each(each for each in tree.mentioning(stems, among) if each not in found)
        users = [module.path for module in modules if any(_names(module, each) for each in wanted)]
        wanted = [each for each in users if project.role(each) is not Role.TEST]
        found += users
    governing = [each.removesuffix("conftest.py") for each in found if each.endswith("conftest.py")]
    below = (each for each in among if each.startswith(tuple(governing)) and each.endswith(".py"))
    return sorted({each for each in (*found, *below) if project.role(each) is Role.TEST})


def replacements_of(change: Change, suites: Suites, path: str, gone: Collection[str]) -> list[str]:
    """The changed test files that take the place of some that used a shared file: they hold their tests, or use it."""
    names = {test.name for test in suites.affected.before if test.path in gone}
    holders = dict.fromkeys(test.path for test in suites.affected.after if test.name in names)
    unsure = change.files.keys() - holders.keys()
    among = [each for each in suites.head.test_code if each in unsure or change.role(each) is not Role.TEST]
    return [each for each in (*holders, *users_of(change.head, suites.head, path, among)) if each in change.files]


def _stem(path: str) -> str:
    folder, _, name = path.rpartition("/")
    stem = name.lstrip(".").partition(".")[0] or name
    return posixpath.basename(folder) or stem if stem in ("index", "__init__", "mod") else stem


def _names(module: Module, path: str) -> bool:
    name, stem = posixpath.basename(path), _stem(path)
    for node in module.tree.root.walk():
        if node.kind == Kind.IMPORT:
            sources = (node.text, f"{node.text.removesuffix('.')}.{node.imported_name}")
            resolved = (module.project.imported(source, module.path) for source in sources)
            if path in resolved or node.text.endswith(f"/{name}"):
                return True
        elif node.kind == Kind.STRING:
            if node.text == name or node.text.endswith((f"/{name}", f"/{stem}")):
                return True
        elif node.kind == Kind.CALL and re.search(_LOADS, node.name):
            if any(argument.is_a(Kind.STRING, stem) for argument in node.arguments):
                return True
        elif node.kind == Kind.NAME and node.text == stem and stem[0].isupper():
            return True  # a class of the same package
    return False
