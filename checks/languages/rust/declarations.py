"""How Rust declares tests: by attribute, in modules, with cases, and through macros."""

from collections.abc import Iterator, Sequence

from checks.languages.rust.assertions import SHOULD_PANIC
from checks.languages.rust.constraints import is_needed
from checks.languages.rust.items import INNER, MODULE
from checks.languages.rust.macros import ITEMS, MACRO, REPEATS, TESTING
from checks.languages.shapes import closure
from checks.suite.condition import ALWAYS, Condition, atom, both, negation
from checks.suite.guard import read_guard
from checks.suite.language import DataTable, Declaration, Declares
from checks.suite.model import Accepts, Check, Effect, Mark
from checks.suite.scope import Definition, Scope
from checks.syntax.node import Kind, Node
from checks.syntax.show import words
from checks.syntax.values import number

_TESTS = {
    "test",
    "rstest",
    "test_case",
    "test_matrix",
    "quickcheck",
    "proptest",
    "parameterized",
    "gtest",
    "rstest_case",
}
_NO_TESTS = {"traced_test", "serial_test", "should_test", "cfg_test"}
_CASE = "case"
_EXPECTED = Node(Kind.NAME, "the expected result")


def declared(statement: Node, scope: Scope) -> Declaration | None:
    if statement.kind == Kind.CLASS and statement.first.text == MODULE:
        return Declaration(
            Declares.GROUP, statement.text, statement, _own_marks(statement, statement.decorators, scope)
        )
    if statement.kind == Kind.CALL and statement.text == MACRO:
        return _made_by_macro(statement, scope)
    if statement.kind != Kind.FUNCTION or not is_test(statement):
        return None
    attributes = statement.decorators
    cases = [index for index, attribute in enumerate(attributes) if attribute.dotted.partition(".")[0] == _CASE]
    # rstest gives the attributes that stand between its cases to the case that follows them.
    own = [a for index, a in enumerate(attributes) if not cases or not cases[0] < index < cases[-1]]
    marks = _own_marks(statement, own, scope)
    if statement.body.kids and all(node.kind in ITEMS and node.text for node in statement.body.kids):
        marks = [mark for mark in marks if mark.node.name != "ignore"]  # it only has to compile, ignored or not
    return Declaration(Declares.TEST, statement.text, _as_run(statement, own, scope), marks, list(_tables(statement)))


def _own_marks(item: Node, attributes: Sequence[Node], scope: Scope) -> list[Mark]:
    """A `cfg` takes nothing from a test that could not be compiled without it."""
    marks = attribute_marks(attributes, scope)
    return [mark for mark in marks if mark.node.dotted != "cfg" or not is_needed(negation(mark.when), item, scope)]


def _applied(attributes: Sequence[Node], scope: Scope, when: Condition = ALWAYS) -> Iterator[tuple[Node, Condition]]:
    for attribute in attributes:
        if attribute.dotted == "cfg_attr" and attribute.arguments:
            yield from _applied(attribute.arguments[1:], scope, both(when, read_guard(attribute.arguments[0], scope)))
        elif attribute.kind == Kind.ASSIGN:
            yield attribute.made(Kind.CALL, "", *attribute.kids), when
        else:
            yield attribute, when


def is_test(function: Node) -> bool:
    attributes = (
        a for outer in function.decorators for a in (outer.arguments if outer.dotted == "cfg_attr" else [outer])
    )
    return any(a.name in _TESTS or (a.name.endswith("_test") and a.name not in _NO_TESTS) for a in attributes)


def attribute_marks(attributes: Sequence[Node], scope: Scope) -> Iterator[Mark]:
    for attribute, when in _applied(attributes, scope):
        name, arguments = attribute.name, attribute.arguments
        if name == "ignore":
            yield Mark(Effect.SKIP, attribute, when)
        elif name == "cfg" and arguments and arguments[0] != TESTING:
            yield Mark(Effect.SKIP, attribute, both(when, negation(read_guard(arguments[0], scope))))
        elif attribute.dotted.startswith("test_with."):
            yield Mark(Effect.SKIP, attribute, both(when, negation(read_guard(attribute, scope))))
        elif {"retry", "flaky"} & set(words(name)):
            counts = [count for part in attribute.walk() if (count := number(part))]
            yield Mark(Effect.RETRY, attribute, when, times=counts[0] if counts else 2)


def statement_marks(node: Node, scope: Scope) -> Iterator[Mark]:
    """`#![cfg(...)]`, on the file or the module that it stands in."""
    if node.is_a(Kind.OTHER, INNER):
        yield from attribute_marks(node.kids, scope)


def _as_run(function: Node, attributes: Sequence[Node], scope: Scope) -> Node:
    """A test's function, with the checks that its attributes make."""
    statements = function.body.kids
    if any(a.name == "test_case" and a.keyword("expected") for a in attributes) and statements:
        last = statements[-1].value if statements[-1].kind == Kind.RETURN and statements[-1].kids else statements[-1]
        statements = (*statements[:-1], last.made(Kind.CALL, MACRO, Node(Kind.NAME, "assert_eq"), last, _EXPECTED))
    for attribute, when in _applied(attributes, scope):
        if attribute.name == SHOULD_PANIC and when == ALWAYS:
            texts = [part.made(Kind.KEYWORD, "expected", part) for part in attribute.walk() if part.kind == Kind.STRING]
            inner = closure(function, *statements)
            statements = (attribute.made(Kind.CALL, "", Node(Kind.NAME, SHOULD_PANIC), *texts[:1], inner),)
    if statements is function.body.kids:
        return function
    return function._replace(kids=(function.signature, function.body._replace(kids=statements), *function.decorators))


def _tables(function: Node) -> Iterator[DataTable]:
    """Each row is the LIST of a case's values, followed by the attributes that belong to it alone."""
    parameters = function.parameters
    tagged = {a.text: a.value for a in function.decorators if a.kind == Kind.KEYWORD}
    for name, attribute in tagged.items():
        if attribute.name == "values":
            yield DataTable(Node(Kind.NAME, name), attribute.made(Kind.LIST, "", *attribute.arguments))
    rows: list[Node] = []
    pending: list[Node] = []
    for attribute in function.decorators:
        if attribute.dotted.partition(".")[0] == _CASE or attribute.name == "test_case":
            values = [*attribute.arguments, *filter(None, [attribute.keyword("expected")])]
            rows.append(attribute.made(Kind.OTHER, _CASE, attribute.made(Kind.LIST, "", *values), *pending))
            pending = []
        elif rows and _CASE in (kind.name for kind in tagged.values()):
            pending.append(attribute)
    cased = [parameter for parameter in parameters if parameter.text in tagged and tagged[parameter.text].name == _CASE]
    if rows:
        names = cased or [*parameters, _EXPECTED]
        yield DataTable(function.made(Kind.LIST, "", *names), function.made(Kind.LIST, "", *rows))


def row_of(item: Node, table: DataTable, scope: Scope) -> tuple[Node, list[Mark]]:
    if not item.is_a(Kind.OTHER, _CASE):
        return item, []
    return item.first, list(attribute_marks(item.rest, scope))


def rule_of(call: Node, scope: Scope) -> Definition | None:
    """The macro that a call runs. Among rules that no word selects, the reader chooses by the number of arguments."""
    macro = scope.definition(call.callee)
    if macro is None or macro.node.kind != Kind.FUNCTION:
        return None
    return macro.scope.names.get(f"{call.name} {call.arguments[0].text}", macro) if call.arguments else macro


def _made_by_macro(call: Node, scope: Scope) -> Declaration | None:
    """A call of a macro that holds a test is that test. The reader follows the call as it would a helper's."""
    macro = rule_of(call, scope)
    made = list(_tests_in(macro, 0)) if macro and call.arguments else []
    if macro is None or not made:
        return None
    arguments, parameters = call.arguments, macro.node.signature
    size = len(parameters.kids)
    if parameters.text == REPEATS and 0 < size < len(arguments) and len(arguments) % size == 0:
        chunks = [arguments[start : start + size] for start in range(0, len(arguments), size)]
        calls = [Node(Kind.CALL, MACRO, (call.callee, *chunk), chunk[0].line, chunk[-1].end) for chunk in chunks]
        return Declaration(Declares.GROUP, "", closure(call, *calls))
    first = arguments[0]
    labelled = first.text == "name" or macro.node.text != call.name
    named = arguments[1] if labelled and arguments[1:] else first.last if first.kind == Kind.IF else first
    name = next((part.text for part in named.walk() if part.kind in (Kind.NAME, Kind.STRING)), named.text)
    marks = [*_marks_of_rules(made), *_passed_marks(call, first, scope)]
    rules = macro.scope.overloads.get(macro.node.text, [])
    fits = any(
        len(r.parameters) == len(arguments) and all(p.kind == Kind.NAME for p in r.signature.rest) for r in rules
    )
    # Where the arguments cannot be matched to the macro's parameters, they are themselves what the test is about.
    data = [argument for argument in arguments if argument is not named and argument.kind != Kind.FUNCTION]
    checks = (
        [] if fits or not data else [Check(call.callee, Accepts.CUSTOM, call.made(Kind.LIST, "", *data), how=call.name)]
    )
    return Declaration(Declares.TEST, name, closure(call, call), marks, checks=checks)


def _passed_marks(call: Node, first: Node, scope: Scope) -> Iterator[Mark]:
    """Attributes that are handed to the macro before the test's name."""
    if first.kind == Kind.IF:
        yield Mark(Effect.SKIP, first.condition, negation(read_guard(first.condition, scope)))
    heading = scope.module.source(call.line, first.end)
    if "#[ignore" in heading.partition("!")[2].partition(first.text or ",")[0]:
        yield Mark(Effect.SKIP, call._replace(end=first.end))


def _tests_in(macro: Definition, depth: int) -> Iterator[Definition]:
    """The tests that the rules of a macro make."""
    for rule in macro.scope.overloads.get(macro.node.text, ()):
        yield from (Definition(it, macro.scope) for it in rule.body.walk() if it.kind == Kind.FUNCTION and is_test(it))
        for node in rule.body.kids if depth < 2 else ():
            other = macro.scope.definition(node.callee) if node.kind == Kind.CALL and node.text == MACRO else None
            if other and other.node.text != macro.node.text:
                yield from _tests_in(other, depth + 1)


def _marks_of_rules(made: list[Definition]) -> Iterator[Mark]:
    """Which rule fits a call is not worked out, so the marks of any but the first only may apply."""
    for place, test in enumerate(made, 1):
        applies = ALWAYS if place == 1 else atom(f"it is the macro's test number {place}")
        for mark in attribute_marks(test.node.decorators, test.scope):
            yield mark._replace(path=test.scope.path, when=both(applies, mark.when))
