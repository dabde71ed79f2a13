"""How Rust writes a check: its assertion macros, those of the common crates, and `unwrap`."""

from collections.abc import Sequence

from checks.languages.rust.macros import MACRO
from checks.languages.rust.patterns import KEPT, compared, failed, there
from checks.suite.language import language_in
from checks.suite.matchers import facet, failure, is_matcher, matched, raises, truths
from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node, links

SHOULD_PANIC = "should_panic"

_FAILURES = {"panic", "unreachable", "unimplemented", "todo", "bail"}
_NEAR = {"relative_eq", "abs_diff_eq", "ulps_eq", "approx_eq", "float_eq"}
_STREAMS = ("stdout", "stderr", "code")


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    if node.kind != Kind.CALL:
        return ()
    name, arguments, receiver = node.name, node.arguments, node.receiver
    if node.text == MACRO:
        return _macro(node, scope)
    if name == SHOULD_PANIC and arguments:
        return [raises(arguments[-1], None, node.keyword("expected"))]
    if receiver is None:
        return ()
    if name in ("unwrap", "unwrap_err") and not arguments:
        checks = truths(failed(receiver) if name == "unwrap_err" else there(receiver))
        return [check._replace(light=name == "unwrap" or node.text == KEPT) for check in checks]
    if name in (*_STREAMS, "success", "failure"):
        return _command(node)
    return ()


def _macro(node: Node, scope: Scope) -> Sequence[Check]:
    name, arguments = node.name.removeprefix("debug_").removeprefix("prop_"), node.arguments
    if name in _FAILURES:
        return [failure()]
    if not arguments or not name.startswith(("assert", "ensure", "expect_", "verify_")):
        return ()
    own = scope.lookup(node.name)
    if own and own.node.kind == Kind.FUNCTION and all(part.kind != Kind.CALL for part in own.node.body.walk()):
        return ()  # the file has put a macro that does nothing in its place
    key = name.partition("_")[2]
    subject, rest = arguments[0], arguments[1:]
    if not key:
        return truths(subject)
    if key in ("eq", "ne") and rest:
        return _equality(subject, rest[0], "!=" if key == "ne" else "==", scope)
    if language_in(scope.module).called(node, scope):
        return ()
    if key in ("ok", "some", "err"):
        checks = truths(failed(subject) if key == "err" else there(subject))
        return [check._replace(light=key != "err") for check in checks]  # they give the value, as `unwrap` does
    if key in _NEAR and rest:
        margins = [m.made(Kind.KEYWORD, "delta", m.value) if m.kind == Kind.ASSIGN else m for m in rest[1:]]
        return matched("near", subject, [rest[0], *margins])
    if key.endswith("_eq") and rest:
        return _equality(subject, rest[0], "==", scope)
    if key.endswith("snapshot"):
        inline = rest[-1] if rest and rest[-1].kind == Kind.OTHER else None
        return [Check(arguments[subject.kind == Kind.STRING and bool(rest)], Accepts.CUSTOM, inline, how="snapshot")]
    if key == "that" and rest and rest[0].name:
        return matched(rest[0].name, subject, rest[0].arguments)
    return matched(key, subject, rest[:1] if is_matcher(key) else rest)


def _equality(left: Node, right: Node, op: str, scope: Scope) -> list[Check]:
    """Comparing an unwrapped error is comparing the whole result."""
    for error, other in ((left, right), (right, left)):
        value = scope.value(error) if error.kind == Kind.NAME else error
        if value.name == "unwrap_err" and value.receiver is not None:
            left, right = value.receiver, other.made(Kind.CALL, "", other.made(Kind.NAME, "Err"), other)
    return truths(compared(left, op, left, right))


def _command(node: Node) -> list[Check]:
    """assert_cmd's `.assert().success().stdout("...")`."""
    command = next((link.receiver for link in links(node)[:-1] if link.name == "assert"), None)
    if command is None:
        return []
    if node.name not in _STREAMS:
        return matched("zero", facet(command, "code"), negated=node.name == "failure")
    expected = next(iter(node.arguments), node)
    if expected.kind == Kind.CALL and is_matcher(expected.name):
        return matched(expected.name, facet(command, node.name), expected.arguments)
    return matched("equal", facet(command, node.name), node.arguments)
