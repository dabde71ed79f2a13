"""PHP as one language to the reader."""

import re
from collections.abc import Iterable

from checks.languages._classes.language import SHARED, ClassLanguage
from checks.languages.php.assertions import checks_of
from checks.languages.php.declarations import declared, file_marks, statement_marks
from checks.languages.php.syntax import HANDLERS
from checks.suite.scope import Codebase


class PHP(ClassLanguage):
    name = "PHP"
    grammar_source = ("tree_sitter_php", "language_php")
    handlers = HANDLERS
    extensions = (".php",)
    openers = re.compile(r"expects?|expectNotToPerformAssertions|assert")
    comment_opens = rb"//|/\*|#"
    test_code = re.compile(r"^use (?:PHPUnit|Facebook\\WebDriver|Laravel\\Dusk)\\", re.MULTILINE)
    defined_names = re.compile(r"^(?:\w+ ){0,2}(?:class|trait|interface|function) (\w+)", re.MULTILINE)
    # PHPUnit's failures are runtime exceptions.
    failure_types = frozenset(
        {"AssertionFailedError", "ExpectationFailedException", "RuntimeException", "Exception", "Throwable"}
    )

    declares = staticmethod(declared)
    marks = staticmethod(statement_marks)
    file_marks = staticmethod(file_marks)
    checks = staticmethod(checks_of)

    def collects(self, path: str) -> bool:
        return path.endswith(("Test.php", "Cest.php")) or SHARED.search(path) is not None

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        """Composer maps a namespace to any folder, so even the bare file name is tried."""
        yield from super().locate(module, path, project)
        if "." in module and not module.startswith("PHPUnit."):
            yield from project.ending(f"{module.rpartition('.')[2]}.php", path)
