"""Kotlin as one language to the reader. What it shares with Java is read by Java's rules."""

import re
from collections.abc import Iterable, Sequence

from checks.languages._classes.assertions import plainly
from checks.languages._classes.language import target
from checks.languages.java.frameworks import Java
from checks.languages.kotlin.assertions import checks_of
from checks.languages.kotlin.declarations import declared, statement_marks
from checks.languages.kotlin.repairs import clarified, mended
from checks.languages.kotlin.syntax import HANDLERS
from checks.suite.language import Declaration
from checks.suite.model import Check, Mark
from checks.suite.scope import Codebase, Scope
from checks.syntax.lowering import OtherVersion
from checks.syntax.node import Kind, Node, Tree


class Kotlin(Java):
    name = "Kotlin"
    grammar_source = ("tree_sitter_kotlin",)
    handlers = HANDLERS
    has_extension_functions = True
    test_code = re.compile(
        r"^import (?:org\.(?:junit|testng|openqa\.selenium)|kotlin\.test|io\.kotest)\.", re.MULTILINE
    )

    def parse_lines(self, path: str, text: str, other: OtherVersion) -> Tree:
        text = clarified(text)
        tree = super().parse_lines(path, text, other)
        retried = super().parse_lines(path, mended(text), other) if tree.broken else tree
        return min(tree, retried, key=lambda each: sum(map(len, each.misread)))

    def collects(self, path: str) -> bool:
        """Gradle finds tests by their annotations, whatever a file is called."""
        return re.search(r"(^|/)src/(main|\w+Main)/", path) is None

    def declares(self, statement: Node, scope: Scope) -> Declaration | None:
        return super().declares(statement, scope) or declared(statement, scope)

    def marks(self, node: Node, scope: Scope) -> Iterable[Mark]:
        return statement_marks(node, scope) or super().marks(node, scope)

    def checks(self, node: Node, scope: Scope) -> Sequence[Check]:
        if node.kind != Kind.CALL:
            return ()
        made = checks_of(node, scope)
        if made and target(node, scope) is None:
            return [plainly(check, scope) for check in made]
        return super().checks(node, scope)

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        """A file may hold any classes and functions, whatever it is called."""
        yield from super().locate(module, path, project)
        package, _, name = module.rpartition(".")
        importer = project.module(path)
        for other in project.definers(name, importer) if importer else ():
            if f"package {package}" in project.text(other):
                yield other
