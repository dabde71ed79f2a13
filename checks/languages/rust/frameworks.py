"""Rust as one language to the reader. Tests and their helpers often share a file with the code that they test."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from checks.languages.rust.assertions import SHOULD_PANIC, checks_of
from checks.languages.rust.constraints import target_marks
from checks.languages.rust.declarations import declared, is_test, row_of, rule_of, statement_marks
from checks.languages.rust.items import INNER
from checks.languages.rust.macros import MACRO, TESTING
from checks.languages.rust.modules import ROOTS, module_marks, switched
from checks.languages.rust.syntax import HANDLERS
from checks.suite.language import Language
from checks.suite.model import Mark
from checks.suite.scope import Codebase, Definition, Module, Scope
from checks.syntax.node import Kind, Node

_MAY_HOLD_MACROS = re.compile(r"(macro|util|common|support|helper)[\w/]*\.rs$|/(mod|main|lib|tests?)\.rs$")


class Rust(Language):
    name = "Rust"
    grammar_source = ("tree_sitter_rust",)
    handlers = HANDLERS
    test_code = re.compile(
        r"#!?\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|test_case)\b)|\n\s{0,40}mod (?:\w+_)?tests?;"
    )
    test_code_words = ("test",)
    defined_names = re.compile(r"macro_rules! *(\w+)")
    self_names = frozenset({"self", "Self"})
    implicit_self = True

    declares = staticmethod(declared)
    marks = staticmethod(statement_marks)
    row = staticmethod(row_of)
    switched_off = staticmethod(switched)
    checks = staticmethod(checks_of)

    def file_marks(self, scope: Scope) -> Iterable[Mark]:
        return [*target_marks(scope.module), *module_marks(scope.module)]

    def called(self, call: Node, scope: Scope) -> Definition | None:
        """The product's own functions are not followed, though they stand in the same file."""
        found = (
            rule_of(call, scope) if call.text == MACRO else scope.definition(call.callee) or self._method(call, scope)
        )
        if found is None or found.node.kind != Kind.FUNCTION:
            return None
        local = found.scope.block is None and found.scope.parent is not None
        asserts = call.text == MACRO and any(is_test(node) for node in found.node.body.walk())
        return found if local or asserts or self._is_for_tests(found.node, found.scope.module) else None

    def _method(self, call: Node, scope: Scope) -> Definition | None:
        """A method of what a function of the tests has built: `Server::start().get(...)`."""
        receiver = call.receiver
        value = scope.value(receiver) if receiver is not None and receiver.kind == Kind.NAME else receiver
        while value is not None and value.kind in (Kind.CALL, Kind.ATTR, Kind.AWAIT, Kind.INDEX):
            maker = scope.definition(value.callee) if value.kind == Kind.CALL else None
            if maker is not None:
                homes = [maker.scope] if maker.scope.owner and call.name in maker.scope.names else _types(maker.scope)
                methods = [home.names[call.name] for home in homes if call.name in home.names]
                return methods[0] if len(methods) == 1 else None
            value = value.first
        return None

    def _is_for_tests(self, function: Node, module: Module) -> bool:
        if module.project.role(module.path).is_test_code:
            return True
        block = module.tree.root
        while True:
            if any(node.is_a(Kind.OTHER, INNER) and self.is_test_only(node) for node in block.kids):
                return True
            around = [node for node in block.kids if node.line <= function.line <= node.end]
            if any(map(self.is_test_only, around)):
                return True
            inner = next((node for node in around if node.kind == Kind.CLASS), None)
            if inner is None:
                return False
            block = inner.body

    def swallows(self, node: Node, scope: Scope) -> bool:
        """A caught panic still fails the test if the result is looked at soon after."""
        if node.name == "catch_unwind":
            return not re.search(r"resume_unwind|is_ok\(|unwrap\(", scope.module.source(node.end, node.end + 12))
        return node.name == SHOULD_PANIC

    def fixtures(self, function: Node, scope: Scope, is_test: bool) -> Iterable[Definition]:
        """rstest hands a test the fixtures that its parameters name."""
        found = (scope.definition(Node(Kind.NAME, parameter.text)) for parameter in function.parameters)
        return [each for each in found if each and any(a.name == "fixture" for a in each.node.decorators)]

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        first, *rest = module.split("::")
        folder = posixpath.dirname(path)
        if module.endswith(".rs"):
            return [posixpath.normpath(posixpath.join(folder, module))]
        own = folder if posixpath.basename(path) in ROOTS else path.removesuffix(".rs")
        if first == "crate":
            starts = list(_upwards(folder))
        elif first == "super":
            starts = [posixpath.dirname(own)]
        else:
            starts, rest = [own, folder], rest if first == "self" else [first, *rest]
        stems = [posixpath.join(start, *rest) for start in starts]
        options = (option for stem in stems for option in (f"{stem}.rs", *(posixpath.join(stem, r) for r in ROOTS)))
        return (option for option in options if option != path)

    def shared_files(self, path: str, project: Codebase) -> Iterable[str]:
        """`#[macro_use]` makes a macro known in the whole crate."""
        crate = next((up for up in _upwards(posixpath.dirname(path)) if up.rpartition("/")[2] in ("tests", "src")), "")
        files = (*project.test_code, *project.named("macros.rs"))
        return [file for file in files if file.startswith(crate) and _MAY_HOLD_MACROS.search(file) and file != path]

    def is_test_only(self, statement: Node) -> bool:
        if statement.kind == Kind.IF:
            return _needs_tests(statement.condition)
        if statement.kind == Kind.FUNCTION and is_test(statement):
            return True
        attributes = statement.kids if statement.is_a(Kind.OTHER, INNER) else statement.decorators
        if any(a.dotted == "cfg" and a.arguments and _needs_tests(a.arguments[0]) for a in attributes):
            return True
        return statement.is_a(Kind.CLASS, "tests", "test")


def _needs_tests(condition: Node) -> bool:
    if condition.is_a(Kind.BINARY, "and"):
        return any(map(_needs_tests, condition.kids))
    return condition._replace(line=0, end=0) == TESTING


def _types(scope: Scope) -> list[Scope]:
    return [scope.of_class(node) for node in scope.block.kids if node.kind == Kind.CLASS] if scope.block else []


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
