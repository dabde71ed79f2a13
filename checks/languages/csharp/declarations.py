"""What xUnit, NUnit and MSTest call a test, a skip and a table."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.languages._classes.assertions import throws
from checks.languages._classes.language import ancestors, base_names, inner_definitions, is_unused_base
from checks.languages._classes.syntax import has
from checks.languages._classes.tables import provided, provider, table
from checks.suite.condition import ALWAYS, NEVER, Condition, atom, both, either, negation, on_system
from checks.suite.guard import read_guard
from checks.suite.language import DataTable, Declaration, Declares
from checks.suite.model import Accepts, Check, Effect, Mark
from checks.suite.scope import Module, Scope, once_per_module
from checks.syntax.node import EMPTY, Kind, Node, is_null, links
from checks.syntax.show import show, words
from checks.syntax.values import number

_TEST = re.compile(
    r"\w{0,40}(Fact|Theory|TestMethod)\w{0,40}|Test|TestCase(Source)?|\w{0,40}[a-z]Test|Property|Scenario"
)
_HOOK = re.compile(r"(OneTime|TestFixture)?(SetUp|TearDown)|(Test|Class)(Initialize|Cleanup)|Before|After")
_HOOK_NAMES = {"constructor", "Dispose", "DisposeAsync", "InitializeAsync"}
_ROWS = {"InlineData", "TestCase", "DataRow", "Arguments", "InlineAutoData"}
_SOURCES = {"MemberData", "PropertyData", "TestCaseSource", "DynamicData", "MethodDataSource"}
_FRAMEWORK = re.compile(r"(?i)xunit|nunit|mstest|tunit|UnitTesting|\[(Fact|Test)")
_SKIPPING = {"skip", "ignore", "only", "conditional", "unless", "requires", "quarantined", "condition"}
_PLAIN_BASES = {"", "Fact", "Theory", "Test", "TestMethod", "Category", "ITrait"}
_ROW_SKIP = "Skip"  # a KEYWORD that follows a row's values


class Attribute(NamedTuple):
    node: Node
    when: Condition  # where it is compiled
    home: Scope | None  # its class, if the test code defines it

    @property
    def names(self) -> list[str]:
        """Its own, and those of the attributes that it derives from."""
        return [self.node.name, *(n.removesuffix("Attribute") for n in (base_names(self.home) if self.home else ()))]


def _attributes(nodes: Sequence[Node], scope: Scope, when: Condition = ALWAYS) -> Iterator[Attribute]:
    for node in nodes:
        if node.kind == Kind.IF:
            yield from _attributes(node.then.kids, scope, both(when, read_guard(node.condition, scope)))
        elif node.kind == Kind.CALL:
            alias = scope.module.scope.names.get(node.name)
            name = alias.node.text if alias and alias.node.kind == Kind.IMPORT else node.name
            name = name.removesuffix("Attribute")
            found = scope.definition(Node(Kind.NAME, f"{name}Attribute")) or scope.definition(Node(Kind.NAME, name))
            found = found or next(inner_definitions(f"{name}Attribute", scope), None)
            home = found.scope.of_class(found.node) if found and found.node.kind == Kind.CLASS else None
            named = node._replace(kids=(node.made(Kind.NAME, name), *map(scope.value, node.all_arguments)))
            yield Attribute(named, when, home)


def declared(statement: Node, scope: Scope) -> Declaration | None:
    if statement.kind not in (Kind.CLASS, Kind.FUNCTION) or not statement.text:
        return None
    applied = list(_attributes(statement.decorators, scope))
    marks = [mark._replace(when=both(a.when, mark.when)) for a in applied for mark in _marks(a, scope)]
    tags = [tag for a in applied for tag in _tags(a.node)]
    if statement.kind == Kind.CLASS:
        marks += [Mark(Effect.DROP, statement.first)] * _is_passed_over(statement, applied, scope)
        return Declaration(Declares.GROUP, statement.text, statement, marks, tags=tags)
    declaring = [a for a in applied if any(map(_TEST.fullmatch, a.names))]
    if not declaring and (statement.text in _HOOK_NAMES or any(_HOOK.fullmatch(a.node.name) for a in applied)):
        return Declaration(Declares.HOOK, statement.text, statement)
    if not declaring and not _is_test_by_convention(statement, scope):
        return None
    if declaring and (compiled := either(*(a.when for a in declaring))) != ALWAYS:
        marks.append(Mark(Effect.SKIP, declaring[0].node, negation(compiled)))
    nodes = [a.node for a in applied]
    return Declaration(
        Declares.TEST,
        statement.text,
        statement,
        marks,
        _tables(statement, applied, scope),
        tags,
        _expected(nodes, scope),
    )


def _is_test_by_convention(function: Node, scope: Scope) -> bool:
    """A project with no framework has a runner of its own, which takes the public methods of its test classes."""
    is_plain = has(function, "public") and not function.parameters and not has(function, "static")
    in_test_class = scope.owner is not None and scope.owner.text.endswith("Tests")
    return is_plain and in_test_class and _has_no_framework(scope.module)


@once_per_module
def _has_no_framework(module: Module) -> bool:
    project, folders = module.project, module.path.split("/")[:-1]
    above = ("/".join([*folders[:depth], "_"]) for depth in range(len(folders) + 1))
    builds = [path for folder in above for kind in (".csproj", ".props") for path in project.beside(folder + kind)]
    builds += [path for path in project.named("project.json") if module.path.startswith(posixpath.dirname(path))]
    return bool(builds) and not any(_FRAMEWORK.search(project.text(path)) for path in (module.path, *builds))


def _is_passed_over(node: Node, applied: Sequence[Attribute], scope: Scope) -> bool:
    """A class with tests that its runner does not look into."""
    used = {mark.name for member in node.body.kids for mark in member.decorators}
    if has(node, "partial") or not used & {"Fact", "Theory", "Test", "TestMethod"}:
        return False
    if has(node, "abstract"):
        return is_unused_base(node, scope)
    if "TestMethod" in used:
        is_marked = any("TestClass" in name for a in applied for name in a.names)
        return not is_marked and "Base" not in node.text and is_unused_base(node, scope)
    return "Test" not in used and not has(node, "public")


def _marks(attribute: Attribute, scope: Scope) -> Iterator[Mark]:
    node, name = attribute.node, attribute.node.name
    said = set(words(name))
    if name in _ROWS:
        return
    if {"Ignore", "Explicit"} & set(attribute.names) or name == "Skip":
        yield Mark(Effect.SKIP, node)
    elif (when := _skipped(node, scope)) != NEVER:
        yield Mark(Effect.SKIP, node, when)
    if attribute.home is not None:
        yield Mark(Effect.SKIP, node, _skips_by_itself(node, attribute.home))
    if said & {"retry", "flaky", "rerun"} and (attribute.home is None or _can_rerun(attribute.home)):
        count = node.keyword("MaxRetries", "maxRetries") or next(iter(node.arguments), None)
        yield Mark(Effect.RETRY, node, times=number(count) or 1)
    elif name == "ExpectedException" and "Assert" in show(node):
        yield Mark(Effect.EXPECT_FAILURE, node)
    elif name == "Platform":
        included = node.keyword("Include") or next(iter(node.arguments), None)
        left_out = negation(_systems(included)) if included else NEVER
        yield Mark(Effect.SKIP, node, either(left_out, _systems(node.keyword("Exclude"))))
    elif attribute.home is not None:
        return
    elif (said & _SKIPPING and name not in ("Skip", "Ignore", "RequiresThread")) or name == "ActiveIssue":
        details = [argument for argument in node.arguments if " " not in argument.text and "/" not in argument.text]
        is_bare = not details and not said - _SKIPPING - {"fact", "theory", "test", "active", "issue"}
        when = ALWAYS if is_bare else atom(show(node.made(Kind.CALL, "", node.callee, *details)))
        yield Mark(Effect.SKIP, node, NEVER if is_bare and "conditional" in said else when)


def _can_rerun(home: Scope) -> bool:
    """Whether the project's own attribute has a hand in running a test: by a discoverer, a base or an override."""
    classes = list(ancestors(home))
    bases = set(base_names(home)) - {each.text for each in classes}
    return (
        any(base.removesuffix("Attribute") not in _PLAIN_BASES for base in bases)
        or any("TestCaseDiscoverer" in mark.name for each in classes for mark in each.decorators)
        or any(name.startswith("Execute") for ancestor in home.lineage() for name in ancestor.overloads)
    )


def _skipped(node: Node, scope: Scope) -> Condition:
    """Where an attribute's own arguments switch it off."""
    reason = node.keyword("Skip", "Ignore", "IgnoreReason", "IgnoreMessage")
    when = NEVER if reason is None else ALWAYS if reason.dotted else _is_given(reason, scope)  # a name is a constant
    for key in ("SkipWhen", "SkipUnless"):
        if member := node.keyword(key):
            holds = read_guard(member.made(Kind.NAME, member.text), scope)
            when = holds if key == "SkipWhen" else negation(holds)
    return either(when, read_guard(explicit, scope)) if (explicit := node.keyword("Explicit")) else when


def _is_given(reason: Node, scope: Scope) -> Condition:
    if reason.kind == Kind.IF:
        test = read_guard(reason.condition, scope)
        return either(
            both(test, _is_given(reason.then, scope)), both(negation(test), _is_given(reason.otherwise, scope))
        )
    if reason.is_a(Kind.BINARY, "??"):
        return either(*(_is_given(side, scope) for side in reason.kids if side.name != "Skip"))
    if is_null(reason) or reason.is_a(Kind.STRING, "") or reason.is_a(Kind.CONSTANT, "false"):
        return NEVER
    is_text = reason.kind in (Kind.STRING, Kind.TEMPLATE, Kind.BINARY) or reason.dotted.startswith("RunState.")
    return ALWAYS if is_text or reason.dotted == "string.Format" else atom(f"{show(reason)} gives a reason to skip")


def _systems(names: Node | None) -> Condition:
    return either(*(on_system(name.strip()) for name in names.text.split(","))) if names else NEVER


def _skips_by_itself(node: Node, home: Scope) -> Condition:
    """Where the project's own attribute sets `Skip`, or NUnit's run state."""
    found = []
    for ancestor in home.lineage():
        constructors = ancestor.overloads.get("constructor", [])
        fitting = [f for f in constructors if len(f.parameters) >= len(node.arguments)][:1]
        others = [f for name, functions in ancestor.overloads.items() if name != "constructor" for f in functions]
        for function in (*fitting, *others):
            scope = ancestor.inner()
            for index, parameter in enumerate(function.parameters if function in fitting else ()):
                default = parameter.value if parameter.kind == Kind.ASSIGN else None
                scope.bind(parameter, next(iter(node.arguments[index:]), default))
            found.append(_sets_skip(function.body, scope, function.text == "Skip"))
        if (fixed := ancestor.names.get("Skip")) and fixed.node.kind not in (Kind.FUNCTION, Kind.OTHER):
            found.append(_is_given(ancestor.value(fixed.node), ancestor))
    return either(*found)


def _sets_skip(block: Node, scope: Scope, is_getter: bool) -> Condition:
    found, reached = [], ALWAYS
    for node in block.statements:
        if node.kind == Kind.IF:
            test = read_guard(node.condition, scope)
            for branch, when in ((node.then, test), (node.otherwise, negation(test))):
                found.append(both(reached, when, _sets_skip(branch, scope, is_getter)))
                if any(last.kind == Kind.RETURN for last in (branch, branch.last)):
                    reached = both(reached, negation(when))
        elif node.kind == Kind.ASSIGN and node.target.name in ("Skip", "RunState"):
            found.append(both(reached, _is_given(scope.value(node.value), scope)))
        elif node.kind == Kind.ASSIGN:
            scope.bind(node.target, scope.value(node.value))
        elif node.kind == Kind.RETURN and is_getter and node.kids and node.value.name != "Skip":
            found.append(both(reached, _is_given(scope.value(node.value), scope)))
        else:
            found += (both(reached, mark.when) for mark in statement_marks(node, scope))
    return either(*found)


def statement_marks(node: Node, scope: Scope) -> Iterator[Mark]:
    """Skips in a test's body."""
    if node.kind == Kind.THROW and node.kids:
        if any(re.fullmatch(r"(Skip|Ignore|(Assert)?Inconclusive)\w*Exception", n.name) for n in links(node.value)):
            yield Mark(Effect.SKIP, node)
        return
    name, given = (".".join(node.dotted.split(".")[-2:]), node.arguments) if node.kind == Kind.CALL else ("", ())
    if name in ("Assert.Ignore", "Assert.Inconclusive", "Assert.Skip", "Skip.Test", "Skip.Always"):
        yield Mark(Effect.SKIP, node)
    elif name in ("Skip.If", "Skip.When", "Assert.SkipWhen") and given:
        yield Mark(Effect.SKIP, node, read_guard(given[0], scope))
    elif name in ("Skip.IfNot", "Skip.Unless", "Assert.SkipUnless", "Assume.That", "Assume.True") and given:
        constraint = next((show(c) for c in given[1:2] if c.kind in (Kind.CALL, Kind.ATTR)), "Is.True")
        is_plain = constraint in ("Is.True", "Is.False") or name != "Assume.That"
        holds = read_guard(given[0], scope) if is_plain else atom(f"{show(scope.value(given[0]))} {constraint}")
        yield Mark(Effect.SKIP, node, holds if constraint == "Is.False" else negation(holds))


def _tags(node: Node) -> list[str]:
    is_tag = node.name in ("Trait", "Category", "TestCategory", "AllureId", "AllureTms", "AllureTag", "AllureIssue")
    return [argument.text for argument in node.arguments[node.name == "Trait" :]] if is_tag else []


def _expected(applied: Sequence[Node], scope: Scope) -> list[Check]:
    expecting = (node for node in applied if node.name == "ExpectedException")
    checks = [throws(EMPTY, next(iter(node.arguments), None), scope) for node in expecting]
    if any(node.keyword("ExpectedResult") for node in applied):
        checks.append(Check(EMPTY, Accepts.EXACT, Node(Kind.NAME, "ExpectedResult")))
    return checks


def _tables(function: Node, applied: Sequence[Attribute], scope: Scope) -> list[DataTable]:
    parameters = list(function.parameters)
    rows = [row for attribute in applied for row in _rows(attribute.node, scope)]
    if any(attribute.node.keyword("ExpectedResult") for attribute in applied):
        parameters.append(Node(Kind.NAME, "ExpectedResult"))
    tables = table(parameters, rows) if parameters else []
    for node in function.decorators:  # NUnit's `[Values(1, 2)] int count`
        if node.kind == Kind.KEYWORD and node.value.name in ("Values", "CombinatorialValues"):
            tables += table([Node(Kind.NAME, node.text)], node.value.arguments)
    return tables


def _rows(node: Node, scope: Scope) -> list[Node]:
    given = node.arguments
    if node.name in _ROWS:
        values = [*given, *filter(None, [node.keyword("ExpectedResult")])]
        is_skipped = _skipped(node, scope) == ALWAYS
        return [node.made(Kind.LIST, "", *values, *[node.made(Kind.KEYWORD, _ROW_SKIP, EMPTY)] * is_skipped)]
    if node.name == "ClassData" and given:
        return provided(provider("GetEnumerator", given[0], scope)) or provided(
            provider("constructor", given[0], scope)
        )
    name = next((argument.text for argument in given if argument.kind == Kind.STRING), "")
    if node.name not in _SOURCES or not name:
        return []
    holder = node.keyword("MemberType") or next((argument for argument in given if argument.kind == Kind.NAME), None)
    return [_case_data(row) for row in provided(provider(name, holder, scope))]


def _case_data(row: Node) -> Node:
    """NUnit's `new TestCaseData(1, 2).SetName("small").Ignore("later")`."""
    values, *settings = links(row)
    if values.kind != Kind.LIST:
        return row
    skipping = (link for link in settings if link.name in ("Ignore", "Explicit", "WithSkip"))
    results = (link.arguments[0] for link in settings if link.name == "Returns" and link.arguments)
    return values._replace(kids=(*values.kids, *results, *(n.made(Kind.KEYWORD, _ROW_SKIP, EMPTY) for n in skipping)))


def row_of(item: Node, table: DataTable, scope: Scope) -> tuple[Node, list[Mark]]:
    marks = [Mark(Effect.SKIP, kid) for kid in item.kids if kid.is_a(Kind.KEYWORD, _ROW_SKIP)]
    return item._replace(kids=item.kids[: len(item.kids) - len(marks)]) if marks else item, marks
