"""What pytest and unittest call a test, a fixture and a check."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from checks.languages.python import marks as marking
from checks.languages.python.syntax import HANDLERS
from checks.suite.condition import both
from checks.suite.guard import choices
from checks.suite.language import DataTable, Declaration, Declares, Language
from checks.suite.matchers import facet, failure, is_matcher, matched, matcher_name, raises
from checks.suite.model import Accepts, Check, Mark
from checks.suite.scope import Codebase, Definition, Scope
from checks.suite.web import web_checks
from checks.syntax.lowering import WHOLE, OtherVersion
from checks.syntax.node import EMPTY, Kind, Node, Tree, is_null
from checks.syntax.show import show

_HOOK = re.compile(r"(async)?_?(set_?up|tear_?down)(_?(method|class|module|function))?", re.IGNORECASE)
_RAISES = re.compile(r"(assert_?)?(raises|warns|logs)(_?regexp?|Message|Group|Exc)?|deprecated_call", re.IGNORECASE)
_ONE_ARGUMENT = {"true", "false", "none", "ok", ""}
_NO_TAGS = ("parametrize", "skip", "skipif", "xfail")
_MARGINS = ("places", "delta", "rel", "abs", "rtol", "atol", "decimal", "rel_tol", "abs_tol")


class Python(Language):
    name = "Python"
    grammar_source = ("tree_sitter_python",)
    handlers = HANDLERS
    comment_opens = b"#"
    test_code_words = ("pytest", "playwright", "selenium", "allure")
    test_code = re.compile(rf"^(?:from|import) (?:{'|'.join(test_code_words)})\b", re.MULTILINE)
    automatic_set_up = re.compile("autouse")
    self_names = frozenset({"self", "cls"})
    parses_partly = True
    has_decorators = True
    redefines = True
    replaces_classes = True
    carriage_return_ends_line = True
    failure_types = frozenset({"AssertionError", "Exception", "BaseException", "failureException"})

    def parse(self, path: str, text: str, other: OtherVersion = WHOLE) -> Tree:
        """As Python does, fold the letters of names."""
        if not text.isascii():
            text = re.sub(r"(?<=[.@A-Za-z_])[^\W\x00-\x7f]+", lambda name: unicodedata.normalize("NFKC", name[0]), text)
        return super().parse(path, text, other)

    def collects(self, path: str) -> bool:
        return re.search(r"(^|/)test[^/]*$|_tests?\.py$", path) is not None

    def declares(self, statement: Node, scope: Scope) -> Declaration | None:
        if statement.kind not in (Kind.FUNCTION, Kind.CLASS) or (scope.parent and not scope.instance):
            return None
        name, fixture = statement.text, _fixture_mark(statement)
        if statement.kind == Kind.FUNCTION and (_HOOK.fullmatch(name) or (fixture and _is_automatic(fixture))):
            return Declaration(Declares.HOOK, name, statement)
        if statement.kind == Kind.CLASS:
            if not _is_test_class(statement, scope):
                return None
        elif fixture or not name.startswith("test"):
            return None
        decorators = statement.decorators
        marks = [mark for decorator in decorators for mark in marking.decorator_marks(decorator, scope)]
        return Declaration(
            Declares.GROUP if statement.kind == Kind.CLASS else Declares.TEST,
            name,
            statement,
            marks=[*marks, *marking.passed_over(statement, scope)],
            tables=[table for decorator in decorators for table in marking.tables(decorator, statement, scope)],
            tags=[tag for decorator in (*decorators, *_shared_marks(scope)) for tag in _tags(decorator, scope)],
        )

    def marks(self, node: Node, scope: Scope) -> Iterable[Mark]:
        return marking.statement_marks(node, scope)

    def row(self, item: Node, table: DataTable, scope: Scope) -> tuple[Node, Sequence[Mark]]:
        if item.kind == Kind.IF:  # `param(x, marks=skip) if ... else x` is one row
            rows, chosen = {}, list[Mark]()
            for way, when in choices(item, scope):
                values, given = self.row(way, table, scope)
                rows[show(values)] = values
                chosen += [mark._replace(when=both(when, mark.when)) for mark in given]
            return (values if len(rows) == 1 else item), chosen
        if item.kind != Kind.CALL or item.name != "param":
            return item, ()
        values = item.made(Kind.LIST, "", *item.arguments)
        single = table.target.kind != Kind.LIST and len(values.kids) == 1
        marks = item.keyword("marks")
        return values.first if single else values, marking.decorator_marks(marks, scope) if marks else ()

    def checks(self, node: Node, scope: Scope) -> Sequence[Check]:
        if node.kind != Kind.CALL:
            return ()
        name, arguments, receiver = node.name, node.arguments, node.receiver
        full = scope.qualified(node)
        if _RAISES.fullmatch(name) and (name.startswith(("assert", "raises")) or full.startswith("pytest")):
            return _raising(node)
        if full in ("pytest.fail", "self.fail"):
            return [failure()]
        if receiver is not None and receiver.kind == Kind.CALL and name.startswith(("to_", "not_to_")):
            return _web_check(node, receiver)
        if receiver is not None and re.match(r"assert_(not_|any_|has_)?(call|await)", name):
            return _mock_check(node, receiver)
        soft = full.startswith("pytest_check.") or (
            full.startswith("check.") and not scope.definition(receiver or node)
        )
        if full == "pytest.assume" and arguments:
            return [check._replace(soft=True) for check in matched("true", arguments[0])]
        if not (soft or name.startswith("assert")) or not arguments or scope.definition(node.callee):
            return ()
        return [check._replace(soft=soft) for check in _assertion(node)]

    def swallows(self, node: Node, scope: Scope) -> bool:
        if node.name == "suppress":
            return any(kind.name in self.failure_types for kind in node.arguments)
        return bool(_RAISES.fullmatch(node.name)) and any(k.name == "AssertionError" for k in node.arguments[:1])

    def fixtures(self, function: Node, scope: Scope, is_test: bool) -> Iterable[Definition]:
        wanted = [parameter.text for parameter in function.parameters if parameter.kind == Kind.NAME]
        of_class = [mark for home in scope.lineage()[:1] if home.owner for mark in home.owner.decorators]
        marks = [*function.decorators, *of_class, *(_shared_marks(scope.module.scope) if is_test else ())]
        wanted += [name.text for mark in marks if mark.name == "usefixtures" for name in mark.arguments]
        project = scope.module.project
        conftests = [
            module.scope for path in self.shared_files(scope.path, project) if (module := project.module(path))
        ]
        for name in wanted:
            homes = (*scope.lineage(), scope.module.scope, *conftests)
            options = (home.definition(Node(Kind.NAME, name)) for home in homes if name in home.names)
            yield from [
                found for found in options if found and found.node is not function and _fixture_mark(found.node)
            ][:1]
        for conftest in conftests if is_test else ():
            yield from (found for found in conftest.names.values() if _is_automatic(_fixture_mark(found.node)))

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        relative = module.lstrip(".")
        stem = relative.replace(".", "/")
        if relative != module:
            folder = posixpath.join(posixpath.dirname(path), *[".."] * (len(module) - len(relative) - 1), stem)
            return [posixpath.normpath(f"{folder}{tail}") for tail in (".py", "/__init__.py")]
        found = project.ending(f"{stem}.py", path) + project.ending(f"{stem}/__init__.py", path)
        # `import json` does not mean some package's json.py, unless that stands beside the importer.
        roots = {option: option[: option.rindex(stem)] for option in found}
        return [o for o, root in roots.items() if f"{root}__init__.py" not in project.files or path.startswith(root)]

    def shared_files(self, path: str, project: Codebase) -> Iterable[str]:
        folders = path.split("/")[:-1]
        options = ("/".join([*folders[:depth], "conftest.py"]) for depth in range(len(folders), -1, -1))
        return [option for option in options if option in project.files and option != path]

    def switched_off(self, path: str, base: Codebase, head: Codebase) -> Iterable[str]:
        """A new module that is named like one of the product's shadows it for the tests beside it."""
        folder, name = posixpath.split(path)
        if path in base.files or self.collects(path) or name in ("conftest.py", "__init__.py"):
            return ()
        beside = (other for other in head.test_code if posixpath.dirname(other) == folder and self.collects(other))
        return beside if base.imported(name.removesuffix(".py"), path) else ()

    def is_shared_set_up(self, path: str) -> bool:
        return posixpath.basename(path) == "conftest.py"


def _is_test_class(node: Node, scope: Scope) -> bool:
    """pytest's own rule, and subclasses of TestCase. A project may name its own prefix, such as `test_`."""
    if node.text.lower().startswith("test") or any(marking.is_collection_switch(it, "true") for it in node.body.kids):
        return True
    if not node.bases:
        return node.text.endswith(("Test", "Tests", "Suite")) and not re.search("Base|Mixin|Abstract", node.text)
    lineage = scope.of_class(node).lineage()
    bases = (base.name for ancestor in lineage if ancestor.owner for base in ancestor.owner.bases)
    return node.text.endswith(("Test", "Tests")) or any(re.search("Test|Case$", base) for base in bases)


def _fixture_mark(function: Node) -> Node | None:
    return next((mark for mark in function.decorators if mark.name in ("fixture", "yield_fixture")), None)


def _is_automatic(fixture: Node | None) -> bool:
    return fixture is not None and (fixture.keyword("autouse") or EMPTY).text == "true"


def _shared_marks(scope: Scope) -> Sequence[Node]:
    """The marks that `pytestmark` puts on every test of a file or a class."""
    found = scope.names.get("pytestmark")
    marks = scope.value(found.node) if found else EMPTY
    return marks.kids if marks.kind == Kind.LIST else (marks,) if found else ()


def _tags(decorator: Node, scope: Scope) -> Iterator[str]:
    full = scope.qualified(decorator)
    if full.startswith(("pytest.mark.", "allure.")) and decorator.name not in _NO_TAGS:
        yield decorator.name
        yield from (argument.text for argument in decorator.arguments if argument.kind == Kind.STRING)


def _raising(node: Node) -> list[Check]:
    arguments = list(node.arguments)
    kind = node.keyword("expected_exception", "expected_warning") or (arguments.pop(0) if arguments else None)
    message = node.keyword("match", "expected_regex")
    if arguments and re.search("regex|message", node.name.lower()):
        message = arguments.pop(0)
    if node.name == "RaisesGroup":
        kind, arguments = node.made(Kind.CALL, "", node.made(Kind.NAME, "ExceptionGroup"), *node.arguments), []
    if kind is not None and is_null(kind):
        return []  # `pytest.warns(None)` only records
    return [raises(node.made(Kind.CALL, "", *arguments) if arguments else EMPTY, kind, message)]


def _assertion(node: Node) -> list[Check]:
    """unittest's methods, and the functions of nose, NumPy and pytest-check that are named like them."""
    name, (subject, *rest) = node.name, node.arguments
    key, negated = matcher_name(name)
    margins = [keyword for keyword in node.keywords if keyword.text in _MARGINS]
    is_table = key in ("arrayequal", "frameequal", "seriesequal")
    if key == "in" and rest:
        checks = matched("true", node.made(Kind.BINARY, "in", subject, rest[0]), negated=negated)
    elif rest and (key in ("almostequal", "almostequals", "allclose", "arrayalmostequal") or (margins and is_table)):
        margins += [m.made(Kind.KEYWORD, "rtol" if key == "allclose" else "places", m) for m in rest[1:2]]
        checks = matched("near", subject, [rest[0], *margins], negated)
    elif is_table or (key == "" and name not in ("assert_", "assert_that")):
        checks = matched("equal", subject, rest[:1], negated)
    elif is_matcher(name):
        checks = matched(name, subject, [] if key in _ONE_ARGUMENT else rest[:1])
    else:
        checks = matched(name, subject, rest)
    return checks


def _mock_check(node: Node, mock: Node) -> list[Check]:
    said = node.name.split("_")
    given = node.made(Kind.LIST, "", *node.all_arguments)
    checks = []
    if "once" in said or "not" in said:
        checks.append(Check(facet(mock, "call_count"), Accepts.EXACT, Node(Kind.NUMBER, str(int("once" in said)))))
    if "with" in said:
        checks.append(Check(facet(mock, "call_args"), Accepts.EXACT, given))
    elif "any" in said or "has" in said:
        checks.append(Check(facet(mock, "call_args"), Accepts.SUBSET, given))
    return checks or [Check(facet(mock, "called"), Accepts.PRESENCE, how="truthy")]


def _web_check(node: Node, opening: Node) -> list[Check]:
    """Playwright's `expect(locator).to_have_text(...)`."""
    if "expect" not in opening.dotted.split(".") or not opening.arguments:
        return []
    checks = web_checks(node.name, opening.arguments[0], node.arguments, False)
    return [check._replace(soft=opening.name == "soft") for check in checks]
