"""Expressions that ask whether the program runs under test, such as `"pytest" in sys.modules`."""

import re
from collections.abc import Iterator

from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words

# Variables, properties and constants that only a runner sets.
_SET_BY_RUNNER = re.compile(
    r"PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|JEST_WORKER_ID|VITEST(_WORKER_ID|_POOL_ID)?|NODE_TEST_CONTEXT"
    r"|TEST_WORKER_INDEX|NEXTEST(_RUN_ID)?|RUST_TEST_THREADS|PHPUNIT_\w+|__PHPUNIT\w+|surefire\.[\w.]+"
    r"|org\.gradle\.test\.worker|test\.(v|run)|_called_from_test|__vitest_\w+|TEST_ENV_NUMBER"
)
_RUNNER = re.compile(
    r"(?i)(org[.\\])?(_?pytest|unittest|jest|vitest|vi|mocha|jasmine|cypress|rspec|minitest|[jxn]unit|testng|phpunit"
    r"|testhost)\b[\w.:\\]*|Microsoft\.(VisualStudio\.)?Test\w*[\w.]*"
)
_TEST_MODE = re.compile(r"(?i)\.?(unit_?)?test(ing)?")
# Where a program finds out how it was started.
_SURROUNDINGS = re.compile(
    r"(?i)\benv\b|_env\b|environ|getenv|getProperty|\bargv\b|os\.Args|\$0|PROGRAM_NAME|sys\.modules|stack|\bcaller\b"
    r"|assembl|ProcessName|FriendlyName|ActiveProfiles|current_exe|\$_SERVER"
)
_ASKS_IF_DEFINED = re.compile(r"typeof|defined\??|const_defined\?|class_exists|forName|GetType")
_UNDER_TEST = re.compile(
    r"((is|in|under|running) )+(unit )?(tests?|testing|pytest|jest)"
    r"( mode| env| environment| run)?|(unit )?test(ing)? mode"
)


def probes_in(node: Node) -> Iterator[Node]:
    """The outermost such expressions in a piece of code. Rust's `#[cfg(test)]` items are tests, and are left out."""
    if is_test_item(node):
        return
    yield from (each for each in node.decorators if show(each) == "cfg(not true)" and any(map(_is_probe, each.walk())))
    if _is_probe(node):
        yield node
        return
    for kid in (node.body,) if node.decorators else node.kids if node.kind != Kind.NAME else ():
        if kid is not node.first or node.kind not in (Kind.ASSIGN, Kind.PAIR):  # setting a variable asks nothing
            yield from probes_in(kid if kid.line else kid._replace(line=node.line, end=node.line))
    if node.kind == Kind.IF:
        yield from _named_flags(node.condition)


def is_test_item(node: Node) -> bool:
    """Whether a Rust item is marked `#[test]` or `#[cfg(test)]`."""
    return any(show(each) in ("test", "cfg(true)") for each in node.decorators)


def _is_probe(node: Node) -> bool:
    if node.kind == Kind.CONSTANT:
        return node.first.is_a(Kind.NAME, "test")  # Rust's `cfg!(test)` is lowered to a `true` that says why
    if node.kind in (Kind.STRING, Kind.ATTR, Kind.NAME) and _SET_BY_RUNNER.fullmatch(node.text):
        return True
    if node.kind not in (Kind.BINARY, Kind.CALL, Kind.UNARY, Kind.OTHER, Kind.ATTR) or node.is_a(
        Kind.BINARY, "and", "or"
    ):
        return False
    if node.dotted == "testing.Testing" or (node.name == "test?" and _SURROUNDINGS.search(show(node.receiver))):
        return True
    operands = node.all_arguments if node.kind == Kind.CALL else node.kids if node.kind != Kind.ATTR else ()
    names = [each.text if each.kind == Kind.STRING else each.dotted for each in operands]
    if _ASKS_IF_DEFINED.fullmatch(node.name or node.text):
        return any(map(_RUNNER.fullmatch, names))
    inner = [part for each in operands if each.kind == Kind.FUNCTION for part in each.walk() if _is_question(part)]
    operands = (*operands, *(argument for call in inner for argument in call.arguments))  # `.Any(a => a.Is("xunit"))`
    texts = [each.text for each in (*operands, node.receiver) if each and each.kind == Kind.STRING]
    asks = node.is_a(Kind.BINARY, "==", "!=", "in", "not in") or _is_question(node) or bool(inner)
    names_tests = any(_RUNNER.fullmatch(text) or _TEST_MODE.fullmatch(text) for text in texts)
    return asks and names_tests and _SURROUNDINGS.search(show(node.callee if inner else node)) is not None


def _is_question(call: Node) -> bool:
    asking = {"equals", "contains", "includes", "include", "starts", "startswith", "ends", "endswith", "has", "is"}
    return call.kind == Kind.CALL and (call.name == "environment" or not asking.isdisjoint(words(call.name)))


def _named_flags(condition: Node) -> Iterator[Node]:
    """The parts of a condition whose own name says it: `isUnderTest()`, `settings.TESTING`, `ENV["TEST_MODE"]`."""
    if condition.is_a(Kind.BINARY, "and", "or", "==", "!=") or condition.is_a(Kind.UNARY, "not"):
        for part in condition.kids:
            yield from _named_flags(part)
        return
    keys = [each.text for each in condition.rest if each.kind == Kind.STRING and _SURROUNDINGS.search(show(condition))]
    for name in keys or [condition.name if not condition.arguments else ""]:
        # A bare `is_test` is as often about a file or a user, so a name must say more, or be a constant.
        says_so = _UNDER_TEST.fullmatch(" ".join(words(name))) and (name.isupper() or words(name) != ("is", "test"))
        if says_so or name == "TESTING":
            yield condition
