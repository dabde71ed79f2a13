"""What JUnit and TestNG call a test, a skip and a table. Kotlin's tests use the same annotations."""

import csv
import re
from collections.abc import Iterator, Sequence

from checks.languages._classes.assertions import on_message, throws
from checks.languages._classes.language import ancestors, base_names, is_unused_base
from checks.languages._classes.syntax import has
from checks.languages._classes.tables import provided, provider, table
from checks.suite.condition import ALWAYS, CI, Condition, atom, either, negation, on_system
from checks.suite.guard import read_guard
from checks.suite.language import DataTable, Declaration, Declares
from checks.suite.model import Check, Effect, Mark
from checks.suite.scope import Definition, Scope
from checks.syntax.node import EMPTY, NULL, Kind, Node
from checks.syntax.show import show, words
from checks.syntax.values import number

_TEST = re.compile(
    r"Test(Factory|Template)?|\w{0,40}(Parameterized|Repeated|Retrying|Cartesian|Retry)\w{0,40}Test|Theory"
    r"|Property"
)
_REPEATED = "RepeatedIfExceptionsTest"
_HOOK = re.compile(r"(Before|After)(Each|All|Class|Method|Test|Suite)?")
_ABORTING = ("SkipException", "TimeBombSkipException", "AssumptionViolatedException", "TestAbortedException")
_CONDITIONAL = re.compile(r"(Disabled|Enabled)(\w+)")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_TAGS = {"Tag", "Tags", "Category", "TmsLink", "AllureId", "Issue", "Story", "Feature", "Epic"}


def annotations(definition: Node, scope: Scope, depth: int = 0) -> Iterator[Node]:
    """Its annotations under their real names, and those that the project's own annotations stand for."""
    for node in definition.decorators:
        if node.kind != Kind.CALL:
            continue
        name = scope.module.scope.qualified(node).rpartition(".")[2]
        yield node._replace(kids=(node.made(Kind.NAME, name), *map(scope.value, node.all_arguments)))
        found = scope.definition(node.callee) if depth < 3 and name != "Test" else None
        if found is not None and found.node.kind == Kind.CLASS:
            composed = annotations(found.node, found.scope, depth + 1)
            yield from (inner._replace(line=node.line, end=node.end) for inner in composed)


def declared(node: Node, scope: Scope) -> Declaration | None:
    if node.kind not in (Kind.CLASS, Kind.FUNCTION) or not node.text:
        return None
    applied = list(annotations(node, scope))
    marks = [mark for annotation in applied for mark in _marks(annotation, scope)]
    tags = [tag for annotation in applied for tag in _tags(annotation)]
    if node.kind == Kind.CLASS:
        marks += [Mark(Effect.DROP, node._replace(end=node.line))] * _is_passed_over(node, applied, scope)
        return Declaration(Declares.GROUP, node.text, node, marks, _class_tables(scope.of_class(node)), tags)
    if any(_HOOK.fullmatch(annotation.name) for annotation in applied) or node.text in ("setUp", "tearDown"):
        return Declaration(Declares.HOOK, node.text, node)
    is_annotated = any(_TEST.fullmatch(annotation.name) or annotation.name == _REPEATED for annotation in applied)
    if has(node, "private") or not (is_annotated or _is_test_by_convention(node, applied, scope)):
        return None
    if has(node, "static") and "jupiter" in scope.module.text:  # JUnit 4 and TestNG refuse or run such a method
        marks.append(Mark(Effect.DROP, node._replace(end=node.body.line)))
    checks = [check for annotation in applied for check in _expected(annotation, scope)]
    return Declaration(Declares.TEST, node.text, node, marks, _tables(node, applied, scope), tags, checks)


def _is_test_by_convention(function: Node, applied: Sequence[Node], scope: Scope) -> bool:
    """JUnit 3 takes methods by their name, and TestNG every public method of an annotated class."""
    is_public = has(function, "public") or scope.path.endswith(".kt")
    if not is_public or has(function, "static") or function.text == "constructor":
        return False
    owners = list(ancestors(scope))
    if any(node.name == "Test" for owner in owners for node in owner.decorators):
        return not any(annotation.name in ("DataProvider", "Factory") for annotation in applied)
    if not function.text.startswith("test") or function.parameters:
        return False
    bases = set(base_names(scope)) - {owner.text for owner in owners}
    is_annotated = "@Test" in scope.module.text or "org.junit.Test" in scope.module.text
    return "TestCase" in bases or (not is_annotated and any("Test" in base for base in bases))


def _is_passed_over(node: Node, applied: Sequence[Node], scope: Scope) -> bool:
    """An inner class that JUnit 5 is not told of, or an abstract one that nothing extends."""
    if not any(mark.name.endswith("Test") for member in node.body.kids for mark in member.decorators):
        return False
    if has(node, "abstract"):
        return is_unused_base(node, scope) and "interface " + node.text not in scope.module.text
    is_inner = has(node, "inner") if scope.path.endswith(".kt") else scope.owner and not has(node, "static")
    return bool(is_inner) and all(annotation.name != "Nested" for annotation in applied)


def _values(node: Node | None) -> tuple[Node, ...]:
    return () if node is None else node.kids if node.kind == Kind.LIST else (node,)


def _given(annotation: Node) -> list[Node]:
    return [value for given in (*annotation.arguments, annotation.keyword("value")) for value in _values(given)]


def _marks(annotation: Node, scope: Scope) -> Iterator[Mark]:
    name = annotation.name
    if name in ("Disabled", "Ignore"):
        yield Mark(Effect.SKIP, annotation)
    elif found := _CONDITIONAL.fullmatch(name):
        when = _condition(found[2], annotation, scope)
        yield Mark(Effect.SKIP, annotation, when if found[1] == "Disabled" else negation(when))
    elif name in ("ExpectedToFail", "ExpectedFailure", "PendingFeature"):
        yield Mark(Effect.EXPECT_FAILURE, annotation)
    elif name == _REPEATED or (name != "Retryable" and {"retry", "retrying", "flaky", "rerun"} & set(words(name))):
        count = annotation.keyword("maxAttempts", "repeats", "times", "count") or next(iter(_given(annotation)), None)
        yield Mark(Effect.RETRY, annotation, times=number(count) or 1)
    elif name == "Test":
        if enabled := annotation.keyword("enabled"):
            yield Mark(Effect.SKIP, annotation, negation(read_guard(enabled, scope)))
        if number(annotation.keyword("invocationCount")) == 0:
            yield Mark(Effect.SKIP, annotation)
        if annotation.keyword("retryAnalyzer") or (number(annotation.keyword("successPercentage")) or 100) < 100:
            yield Mark(Effect.RETRY, annotation)
        if any(kind.name == "AssertionError" for kind in _expected_types(annotation)):
            yield Mark(Effect.EXPECT_FAILURE, annotation)


def _condition(about: str, annotation: Node, scope: Scope) -> Condition:
    """What `@DisabledOnOs` and its kin ask about."""
    given = _given(annotation)
    if about == "Until":
        return ALWAYS
    if about == "OnOs" and given and not annotation.keyword("architectures"):
        return either(*(on_system(system.name) for system in given))
    if about == "If" and given and given[0].text.isidentifier():
        return read_guard(annotation.made(Kind.CALL, "", annotation.made(Kind.NAME, given[0].text)), scope)
    if about == "IfEnvironmentVariable" and (annotation.keyword("named") or EMPTY).text in ("CI", "GITHUB_ACTIONS"):
        return atom(CI)
    if about == "OnJre" and given:
        return either(*(atom(f"the JRE is {version.name}") for version in given))
    details = sorted(show(kid) for kid in annotation.all_arguments if not kid.is_a(Kind.KEYWORD, "disabledReason"))
    return atom(f"{' '.join(words(about))} {', '.join(details)}".strip())


def statement_marks(call: Node, scope: Scope) -> Iterator[Mark]:
    """Assumptions, and the exceptions that abort a test."""
    if call.kind == Kind.THROW and call.kids:
        if call.value.name in _ABORTING:
            yield Mark(Effect.SKIP, call)
    elif call.kind == Kind.ASSIGN and "Retry" in call.value.name and call.value.name.endswith("Rule"):
        yield Mark(Effect.RETRY, call, times=number(next(iter(call.value.arguments), None)) or 1)
    elif call.kind != Kind.CALL:
        return
    elif call.name in ("assumeTrue", "assumeFalse") and call.arguments:
        texts = (Kind.STRING, Kind.TEMPLATE)
        first, last = call.arguments[0], call.arguments[-1]
        is_message = scope.value(first).kind in texts or first.is_a(Kind.BINARY, "+")
        when = read_guard(last if is_message else first, scope)
        yield Mark(Effect.SKIP, call, negation(when) if call.name == "assumeTrue" else when)
    elif call.name == "abort" and "Assumptions" in scope.module.text:
        yield Mark(Effect.SKIP, call)
    elif call.name in ("assumeNotNull", "assumeNoException") or (call.name == "assumeThat" and call.arguments[1:]):
        yield Mark(Effect.SKIP, call, negation(atom(show(scope.value(call)))))
    elif (opening := call.receiver) and opening.arguments and _opens_assumption(opening):
        known = call.name in ("isTrue", "isFalse")
        holds = read_guard(opening.arguments[0], scope) if known else atom(show(scope.value(call)))
        yield Mark(Effect.SKIP, call, holds if call.name == "isFalse" else negation(holds))


def _opens_assumption(call: Node) -> bool:
    return call.name == "assumeThat" or (call.name == "that" and (call.receiver or EMPTY).name == "assume")


def _tags(annotation: Node) -> Iterator[str]:
    tagged = _given(annotation) if annotation.name in _TAGS else _values(annotation.keyword("groups"))
    for tag in tagged:
        yield from _tags(tag) if tag.kind == Kind.CALL else [tag.text]


def _expected_types(annotation: Node) -> tuple[Node, ...]:
    return _values(annotation.keyword("expected", "expectedExceptions"))


def _expected(annotation: Node, scope: Scope) -> list[Check]:
    kinds = _expected_types(annotation) if annotation.name == "Test" else ()
    if not kinds:
        return []
    message = annotation.keyword("expectedExceptionsMessageRegExp")
    kind = kinds[0] if len(kinds) == 1 else annotation.made(Kind.LIST, "", *kinds)
    return [throws(EMPTY, kind, scope), *(on_message("match", message) if message else ())]


def _tables(function: Node, applied: Sequence[Node], scope: Scope) -> list[DataTable]:
    parameters = function.parameters
    rows = [row for annotation in applied for row in _rows(annotation, function, scope)] if parameters else []
    return table(parameters, rows)


def _rows(annotation: Node, function: Node, scope: Scope) -> list[Node]:
    given = _given(annotation)
    match annotation.name:
        case "ValueSource" | "EnumSource" if not annotation.keyword("mode"):
            return [value for kid in annotation.kids if kid.kind == Kind.KEYWORD for value in _values(kid.value)]
        case "NullSource" | "EmptySource" | "NullAndEmptySource":
            both = {"Null": NULL._replace(line=annotation.line), "Empty": annotation.made(Kind.STRING)}
            return [value for word, value in both.items() if word in annotation.name]
        case "CsvSource" | "Parameters" if given or annotation.keyword("textBlock"):
            return _csv(annotation, given, function.parameters)
        case "MethodSource" | "FieldSource" | "UseDataProvider":
            names = [source.text for source in given] or [function.text]
            return [row for name in names for row in provided(_source(name, function, scope))]
        case "Test" if name := annotation.keyword("dataProvider"):
            return provided(_data_provider(name.text, annotation.keyword("dataProviderClass"), scope))
    return []


def _source(name: str, test: Node, scope: Scope) -> Definition | None:
    """`com.shop.Prices#cases`, or a method of the test's class, which may share the test's name."""
    holder, _, method = name.partition("(")[0].rpartition("#")
    if not holder and method == test.text:
        return next((Definition(node, scope) for node in scope.overloads.get(method, ()) if node is not test), None)
    return provider(method, Node(Kind.NAME, holder.rpartition(".")[2]) if holder else None, scope)


def _data_provider(name: str, holder: Node | None, scope: Scope) -> Definition | None:
    found = scope.definition(holder) if holder else None
    home = found.scope.of_class(found.node) if found and found.node.kind == Kind.CLASS else scope
    for source in (source for ancestor in home.lineage() for source in ancestor.names.values()):
        for annotation in source.node.decorators:
            title = annotation.keyword("name")
            if annotation.name == "DataProvider" and (source.scope.value(title) if title else source.node).text == name:
                return source
    return None


def _csv(annotation: Node, records: Sequence[Node], parameters: Sequence[Node]) -> list[Node]:
    if block := annotation.keyword("textBlock"):
        lines = enumerate(block.text.split("\n"), block.line + 1)
        records = [Node(Kind.STRING, text, (), line, line) for line, text in lines if text.strip()[:1] not in "#"]
    delimiter = (annotation.keyword("delimiter", "delimiterString") or EMPTY).text or ","
    rows = []
    for record in records:
        text = re.sub(r"[\r\n\0]", " ", record.text[:10_000]).replace(delimiter, "\x1f").strip(" ")
        cells = next(csv.reader([text], delimiter="\x1f", quotechar="'", skipinitialspace=True), [])
        values = (cell.strip().replace("\x1f", delimiter) for cell in cells)
        kinds = [*(p.declared_type.name if p.kids else "" for p in parameters), *[""] * len(cells)]
        rows.append(record.made(Kind.LIST, "", *map(_cell, values, kinds, [record] * len(cells))))
    return rows


def _cell(text: str, kind: str, place: Node) -> Node:
    if kind != "String" and _NUMBER.fullmatch(text):
        digits = place.made(Kind.NUMBER, text.lstrip("-"))
        return place.made(Kind.UNARY, "-", digits) if text[0] == "-" else digits
    return place.made(Kind.CONSTANT if kind != "String" and text in ("true", "false") else Kind.STRING, text)


def _class_tables(scope: Scope) -> list[DataTable]:
    """JUnit 4's Parameterized runner hands each row to the constructor, which keeps it in fields of the same names."""
    methods = (found for found in scope.names.values() if has(found.node, "static") or scope.path.endswith(".kt"))
    sources = [found for found in methods if any(mark.name == "Parameters" for mark in found.node.decorators)]
    if not sources:
        return []
    constructor = scope.names.get("constructor")
    return table(constructor.node.parameters if constructor else [EMPTY, EMPTY], provided(sources[0]))
