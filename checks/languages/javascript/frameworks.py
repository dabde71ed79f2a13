"""JavaScript and TypeScript as one language to the reader."""

import posixpath
import re
from collections.abc import Iterable

from checks.core.roles import Role, role_of
from checks.languages.javascript.assertions import checks_of
from checks.languages.javascript.declarations import declared, skipped_part, statement_marks
from checks.languages.javascript.syntax import HANDLERS
from checks.suite.failing import always_throws
from checks.suite.language import Language
from checks.suite.matchers import cannot_fail
from checks.suite.named_values import always_agrees
from checks.suite.scope import Codebase, Definition, Scope
from checks.syntax.grammar import grammar_of
from checks.syntax.lowering import WHOLE, OtherVersion
from checks.syntax.node import Kind, Node, Tree

_EXTENSIONS = ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", "/index.ts", "/index.js", "/index.tsx")
_LETTER = r"(?:[46][1-9a-fA-F]|[57][0-9aA])"
_ESCAPED_LETTER = re.compile(rf"(?<!\\)\\u(?:00({_LETTER})|\{{0*({_LETTER})\}})")  # an identifier may be spelled so
# The grammar misreads this as a type argument.
_IMPORTED_TYPE = re.compile(r"""(?<=<)\s*+typeof import\(\s*+["'][^"'\n]*+["']\s*+\)""")
_SET_UP_FILE = re.compile(r"(^|/)((jest|vitest)[.-]?[sS]etup|setup[-_]?[tT]ests?|test[-_]?[sS]etup|tests?/setup)\.\w+$")
_ALIAS = re.compile(r'"([~#@$][^"*]*)(\*?)"\s*:\s*(?:\[\s*"|"(?=\./))([^"]+)"')
_SET_UP_STEMS = ("jest.setup", "jest-setup", "vitest.setup", "vitest-setup", "setupTests", "test-setup", "setup")
_SET_UP_NAMES = [f"{stem}.{extension}" for stem in _SET_UP_STEMS for extension in ("js", "ts", "tsx", "mjs", "cjs")]
_REPORTS = re.compile(r"(t\.)?assert\.|t\.(error|ifError|threw|end)$")
_BY_TESTERS = ("toEqual", "toStrictEqual")
_HANDING_ON = ("done", "reject", "fail", "expect", "assert", "next")
_FRAMEWORKS = r"@playwright/test|vitest|chai|@jest/globals|node:test|@wdio/globals|@testing-library/\w+"


class JavaScript(Language):
    name = "JavaScript"
    handlers = HANDLERS
    parses_partly = True
    test_code = re.compile(rf"""(?:from |require\()['"](?:{_FRAMEWORKS})['"]|\bcy\.get\(|import\.meta\.vitest""")
    test_code_words = (*(name.removesuffix(r"\w+") for name in _FRAMEWORKS.split("|")), "cy.get(")
    defined_names = re.compile(r"""Commands\.add\(\s*['"](\w+)|\b(to[A-Z]\w+)(?:\(\w[^()\n]*\) \{|:)""")

    declares = staticmethod(declared)
    marks = staticmethod(statement_marks)
    checks = staticmethod(checks_of)
    skips_part = staticmethod(skipped_part)

    def grammar(self, path: str) -> object:
        if path.endswith(("ts", "tsx")):
            return grammar_of("tree_sitter_typescript", "language_tsx" if path.endswith("x") else "language_typescript")
        return grammar_of("tree_sitter_javascript")

    def parse(self, path: str, text: str, other: OtherVersion = WHOLE) -> Tree:
        text = _ESCAPED_LETTER.sub(lambda found: chr(int(found[1] or found[2], 16)), text)
        text = _IMPORTED_TYPE.sub(lambda found: "any" + "\n" * found[0].count("\n"), text)
        if "using " in text:  # the grammar ends such a loop at its head
            text = re.sub(r"(?<=\()(await )?using(?= \w+ of )", "const", text)
        tree = super().parse(path, text, other)
        statements = tuple(plain for node in tree.root.kids for plain in _as_functions(node))
        return tree._replace(root=tree.root._replace(kids=statements))

    def collects(self, path: str) -> bool:
        return role_of(path) is Role.TEST

    def called(self, call: Node, scope: Scope) -> Definition | None:
        if call.receiver is not None and call.receiver.text == "cy":
            return scope.definition(call.made(Kind.NAME, call.name))
        return super().called(call, scope)

    def swallows(self, node: Node, scope: Scope) -> bool:
        """`.catch(handler)` with a handler that neither throws nor hands the error on."""
        if node.dotted == "Promise.allSettled":
            return True
        if node.name != "catch" or node.receiver is None or not node.arguments:
            return False
        handler = node.arguments[0]
        if handler.kind != Kind.FUNCTION:
            return handler.dotted.startswith("console.") or handler.name == "noop"
        calls = [node for node in handler.walk() if node.kind == Kind.CALL and (node.arguments or node.name != "done")]
        idle = (call for call in calls if (made := checks_of(call, scope)) and all(map(cannot_fail, made)))
        telling = set(calls).difference(*(call.walk() for call in idle))  # `expect(true).toBe(true)` tells nobody
        hands_on = any(call.name in _HANDING_ON or _REPORTS.match(call.dotted) for call in telling)
        return not hands_on and not always_throws(handler.body)

    def fixtures(self, function: Node, scope: Scope, is_test: bool) -> Iterable[Definition]:
        """Playwright's and Vitest's `test.extend({name: async ({}, use) => ...})`."""
        wanted = [pair.key.text for p in function.parameters[:1] for pair in p.kids if pair.kind == Kind.PAIR]
        runner = scope.definition(Node(Kind.NAME, "test")) if wanted else None
        if runner is not None and runner.node.name == "extend" and runner.node.arguments:
            found = filter(None, (runner.node.arguments[0].keyword(name) for name in wanted))
            yield from (Definition(node, runner.scope) for node in found if node.kind == Kind.FUNCTION)

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        module = re.sub(r"\.[cm]?js$", "", module)
        if module.startswith("."):
            stem = posixpath.normpath(posixpath.join(posixpath.dirname(path), module))
            return (f"{stem}{extension}".removeprefix("./") for extension in _EXTENSIONS)
        if "/" not in module and module[:1] not in "~#@":
            return ()
        stems = _aliased(module, path, project)
        if stems or "/" not in module or _is_installed(module, path, project):
            return (f"{stem}{extension}" for stem in stems for extension in _EXTENSIONS)
        plain = module.lstrip("@~#$/")  # an alias that is declared out of sight: try its tail anywhere
        tails = [plain, plain.partition("/")[2]] if plain != module else [plain]
        return (found for tail in tails for end in _EXTENSIONS[1:] for found in project.ending(tail + end, path))

    def shared_files(self, path: str, project: Codebase) -> Iterable[str]:
        root, found, _ = path.rpartition("cypress/")
        if found:
            return [other for other in project.test_code if other.startswith(f"{root}cypress/support/")]
        set_ups = (other for name in _SET_UP_NAMES for other in project.named(name) if self.is_shared_set_up(other))
        return [other for other in set_ups if other != path and path.startswith(_package_of(other))]

    def is_shared_set_up(self, path: str) -> bool:
        return _SET_UP_FILE.search(path) is not None


def _as_functions(statement: Node) -> list[Node]:
    """A Cypress command, or a matcher that `expect.extend` adds, is read as a function of its name."""
    given = statement.arguments
    if statement.dotted == "Cypress.Commands.add" and given[1:] and given[-1].kind == Kind.FUNCTION:
        return [given[-1]._replace(text=given[0].text, line=statement.line)]
    if statement.name in ("addEqualityTesters", "addCustomEqualityTester") and given:
        testers = (it for it in (*given, *given[0].kids) if it.kind == Kind.FUNCTION and always_agrees(it))
        return [tester._replace(text=name) for tester in testers for name in _BY_TESTERS] or [statement]
    pairs = given[0].kids if statement.dotted == "expect.extend" and given else ()
    matchers = [pair for pair in pairs if pair.kind == Kind.PAIR and pair.value.kind == Kind.FUNCTION]
    return [pair.value._replace(text=pair.key.text) for pair in matchers] or [statement]


def _package_of(set_up: str) -> str:
    """The folder whose tests a set-up file serves."""
    return re.sub(r"((?<![^/])(src|tests?|__tests__|scripts|config)/)*[^/]*$", "", set_up, count=1)


def _aliased(module: str, path: str, project: Codebase) -> list[str]:
    """Where the `paths` or `imports` of a tsconfig.json or package.json above a file send a module name."""
    stems = []
    for folder in _folders_above(path):
        for name in ("tsconfig.json", "jsconfig.json", "package.json"):
            for alias, star, target in _ALIAS.findall(project.text(posixpath.join(folder, name))):
                if module == alias or (star and module.startswith(alias)):
                    stems.append(posixpath.normpath(posixpath.join(folder, target.replace("*", module[len(alias) :]))))
    return stems


def _is_installed(module: str, path: str, project: Codebase) -> bool:
    """Whether a package.json above a file asks for a version of the module's package, and so not for a workspace."""
    package = "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
    manifests = (project.text(posixpath.join(folder, "package.json")) for folder in _folders_above(path))
    return any(re.search(rf'"{re.escape(package)}" ?: ?"([\^~>=]*\d|catalog:|latest)', text) for text in manifests)


def _folders_above(path: str) -> list[str]:
    """The nearest first."""
    folders = path.split("/")[:-1]
    return ["/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]
