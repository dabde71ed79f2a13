"""C# as one language to the reader."""

import re
from functools import partial

from checks.core.conventions import LANGUAGES
from checks.languages._classes.language import ClassLanguage
from checks.languages._classes.syntax import type_arguments
from checks.languages.csharp import directives
from checks.languages.csharp.assertions import checks_of
from checks.languages.csharp.declarations import declared, row_of, statement_marks
from checks.languages.csharp.syntax import HANDLERS
from checks.suite.scope import Scope
from checks.syntax.lowering import OtherVersion
from checks.syntax.node import Node, Tree

_FRAMEWORKS = r"Xunit|NUnit|Microsoft\.VisualStudio\.TestTools|OpenQA\.Selenium|Microsoft\.Playwright|FluentAssertions"


class CSharp(ClassLanguage):
    name = "C#"
    grammar_source = ("tree_sitter_c_sharp",)
    handlers = HANDLERS
    extensions = LANGUAGES["csharp"].extensions
    has_extension_functions = True
    openers = re.compile(r"Expect")
    test_code = re.compile(rf"^[ \t]*using (?:{_FRAMEWORKS})\b", re.MULTILINE)
    test_code_words = tuple(_FRAMEWORKS.replace("\\", "").split("|"))
    defined_names = re.compile(
        r"^(?: {0,4}|\t)(?:[a-z]+ ){0,4}(?:class|interface|struct|record) (\w+)"
        r"|\bclass (\w+Attribute)\b|\b(\w++)(?:<[\w, ]{1,80}>)?\(\s{0,40}this ",
        re.MULTILINE,
    )
    failure_types = frozenset({"Exception", "XunitException", "AssertionException", "AssertFailedException"}) | {
        "EqualException",
        "TrueException",
        "ShouldAssertException",
    }

    declares = staticmethod(declared)
    marks = staticmethod(statement_marks)
    row = staticmethod(row_of)
    checks = staticmethod(checks_of)

    def parse_lines(self, path: str, text: str, other: OtherVersion) -> Tree:
        return directives.parse(text, partial(super().parse_lines, path, other=other))

    def swallows(self, node: Node, scope: Scope) -> bool:
        if node.dotted in ("Record.Exception", "Record.ExceptionAsync"):
            return True
        kinds = type_arguments(node) if node.name.startswith(("Throw", "Catch")) else ()
        return any(kind.name in self.failure_types for kind in kinds)
