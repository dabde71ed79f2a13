"""How Minitest, test-unit, Rails and RSpec write a check."""

import re
from collections.abc import Sequence

from checks.suite.condition import MIRRORED
from checks.suite.language import language_in
from checks.suite.matchers import facet, failure, is_matcher, matched, matcher_name, raises, truths
from checks.suite.model import Accepts, Check
from checks.suite.named_values import always_agrees, helper_of
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, NULL, Kind, Node, links

_ASSERTION = re.compile(r"(assert|refute)(_\w+)?")
_STANDARD = re.compile(r"assert|refute|(assert|refute|must|wont)_(not_|no_)?(equal|match|nil|includes?|empty|raises?)")
_EXPECTED_FIRST = {"equal", "same", "match", "instance", "kind", "indelta", "inepsilon", "domequal"}
_ONE_ARGUMENT = {"", "nil", "empty", "true", "false", "pathexists", "response"}
_VERBS = {"to": False, "should": False, "not_to": True, "to_not": True, "should_not": True}
_WRAPPERS = ("_", "expect", "value")
# Any other `be_x` asks the subject's own `x?`.
_STATES = {"nil", "true", "truthy", "false", "falsey", "falsy", "empty", "between", "zero", "positive", "negative"}
_PARTIAL = ("a_hash_including", "hash_including", "a_string_including", "a_collection_including", "including")
_TYPES = re.compile(r"(be_)?(an?_)?(kind|instance)_of|be_an?")
_TOLERANCE = Node(Kind.NUMBER, "0.001")  # Minitest's default


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    if node.kind == Kind.BINARY:
        return _operator(node)
    if node.kind not in (Kind.CALL, Kind.NAME):
        return ()
    name, receiver = node.name, node.receiver
    if name in _VERBS and (subject := _subject(node)) is not None and len(node.kids) > 1:
        matcher, block = node.all_arguments[0], node.last
        if block is not matcher and block.kind == Kind.FUNCTION and matcher.kind == Kind.NAME:
            matcher = matcher.made(Kind.CALL, "", matcher, block)
        return _applied(matcher, subject, _VERBS[name], scope) if matcher.kind != Kind.STRING else ()
    if receiver is None or receiver.text == "self":
        if name == "flunk":
            return [failure()]
        if _ASSERTION.fullmatch(name) and node.kind == Kind.CALL:
            return () if _is_ours(node, scope) else _assertion(node)
        return ()
    if name.startswith(("must_", "wont_")):
        return () if _is_ours(node, scope) else _expectation(node, _unwrapped(receiver))
    if name in ("expects", "should_receive", "should_not_receive") and node.arguments:
        return [Check(facet(receiver, node.arguments[0].text), Accepts.CUSTOM, None, "not" in name, "receive")]
    if name == "verify" and not node.arguments:
        return [Check(receiver, Accepts.CUSTOM, how="verify")]
    return _bacon(node)


def _is_ours(call: Node, scope: Scope) -> bool:
    """A project's own assertion is followed. One under a standard name is, only if it does nothing."""
    own = language_in(scope.module).called(call, scope)
    if own is None or not _STANDARD.fullmatch(call.name):
        return own is not None
    return all(part.kind not in (Kind.CALL, Kind.THROW) and part.text != "super" for part in own.node.walk())


def _given(call: Node) -> list[Node]:
    """A call's arguments, with its keywords as the hash that they are."""
    if call.kind != Kind.CALL:
        return []
    pairs = [k.made(Kind.PAIR, "", k.made(Kind.STRING, k.text), *k.kids) for k in call.kids if k.kind == Kind.KEYWORD]
    plain = [argument for argument in call.arguments if argument.kind != Kind.FUNCTION or argument is not call.last]
    return plain + [call.made(Kind.MAP, "", *pairs)] * bool(pairs)


def _block(call: Node) -> Node:
    return call.last if call.kind == Kind.CALL and call.last.kind == Kind.FUNCTION else EMPTY


def _method(subject: Node, name: str, *arguments: Node) -> Node:
    if name == "nil?":
        return subject.made(Kind.BINARY, "==", subject, NULL)
    if name in MIRRORED or name == "=~":
        return subject.made(Kind.BINARY, name, subject, arguments[0] if arguments else NULL)
    return subject.made(Kind.CALL, "", facet(subject, name), *arguments)


def _assertion(call: Node) -> list[Check]:
    key, negated = matcher_name(call.name)
    given, block = _given(call), _block(call)
    if block is not EMPTY and (key not in _EXPECTED_FIRST or not given[1:]) and (key not in _ONE_ARGUMENT or not given):
        return _on_block(key, block, given, negated)
    if not given:
        return [Check(call.made(Kind.NAME, "self"), Accepts.CUSTOM, None, negated, key)]
    if key in _EXPECTED_FIRST and given[1:]:
        given[:2] = given[1::-1]
    if key == "response":
        return matched("equal", facet(call.made(Kind.NAME, "response"), "status"), given[:1])
    return _matching(key, given[0], given[1:], negated)


def _on_block(key: str, block: Node, given: list[Node], negated: bool) -> list[Check]:
    subject = raises(block).subject
    if key in ("raise", "raises", "raisekind"):
        types = [node for node in given if node.kind not in (Kind.STRING, Kind.TEMPLATE, Kind.MAP)]
        message = next((node.keyword("match") for node in given if node.kind == Kind.MAP), None)
        kind = subject.made(Kind.LIST, "", *types) if types[1:] else next(iter(types), None)
        return [raises(block, kind, message)._replace(negated=negated)]
    if key in ("raisewithmessage", "raisemessage") and given:
        return [raises(block, given[0] if given[1:] else None, given[1] if given[1:] else given[0])]
    if key in ("nothingraised", "nothingthrown"):
        return [raises(block)._replace(negated=True)]
    if key in ("", "block"):
        return truths(subject, not negated)
    expected = subject.made(Kind.LIST, "", *given) if given else None
    return [Check(subject, Accepts.CUSTOM, expected, negated, key)]


def _matching(key: str, subject: Node, rest: list[Node], negated: bool) -> list[Check]:
    """What may follow the arguments that a matcher needs is a message."""
    if key in ("operator", "predicate") and rest and rest[0].kind == Kind.STRING:
        return truths(_method(subject, rest[0].text, *rest[1 : 1 + (key == "operator")]), not negated)
    if key in _ONE_ARGUMENT:
        return matched(key or "true", subject, [], negated)
    if key in ("indelta", "inepsilon", "close", "withindelta", "withinepsilon") and rest:
        margin = next((node for node in rest[1:2] if node.kind != Kind.STRING), _TOLERANCE)
        margin = margin.made(Kind.KEYWORD, "rel", margin) if "epsilon" in key else margin
        return matched("near", subject, [rest[0], margin], negated)
    if key == "match" and rest and rest[0].kind in (Kind.STRING, Kind.TEMPLATE):
        key = "include"
    if key in ("include", "includes") and subject.kind == Kind.LIST and rest and not negated:
        return truths(subject.made(Kind.BINARY, "in", rest[0], subject))
    if key == "respond" and rest:
        return truths(_method(subject, "respond_to?", rest[0]), not negated)
    return matched(key, subject, rest[:1] if is_matcher(key) else rest, negated)


def _unwrapped(node: Node) -> Node:
    wraps = node.kind == Kind.CALL and node.dotted in _WRAPPERS and len(node.kids) > 1
    return node.all_arguments[0] if wraps else node


def _expectation(call: Node, subject: Node) -> list[Check]:
    """Minitest's `_(x).must_equal y`."""
    key, negated = matcher_name(call.name)
    given = _given(call)
    if subject.kind == Kind.FUNCTION:
        return _on_block(key, subject, given, negated)
    return _matching(key or ("operator" if given[1:] else "predicate"), subject, given, negated)


def _subject(call: Node) -> Node | None:
    """What RSpec's `to` or `should` is about."""
    receiver = call.receiver
    if receiver is None:
        return call.made(Kind.NAME, "subject") if call.name.startswith("should") else None
    if receiver.dotted in ("is_expected", "are_expected"):
        return call.made(Kind.NAME, "subject")
    is_expect = receiver.kind == Kind.CALL and receiver.dotted in ("expect", "expect_any_instance_of")
    if is_expect and receiver.all_arguments:
        return _given(receiver)[0] if receiver.all_arguments[0].kind == Kind.KEYWORD else receiver.all_arguments[0]
    return receiver if call.name.startswith("should") else None


def _operator(node: Node) -> list[Check]:
    """`x.should == y`, and Bacon's `x.should.be > y`."""
    left, right = node.kids
    opened = _should(left) if node.text in (*MIRRORED, "=~") else None
    return truths(node.made(Kind.BINARY, node.text, opened[0], right), not opened[1]) if opened else []


def _should(node: Node) -> tuple[Node, bool] | None:
    """The subject of `x.should.not.be`, and whether it is negated."""
    negated = False
    while node.name in ("not", "be", "a", "an") and node.receiver is not None and not node.arguments:
        negated, node = negated != (node.name == "not"), node.receiver
    if node.name not in ("should", "should_not") or node.arguments:
        return None
    return node.receiver or node.made(Kind.NAME, "subject"), negated != (node.name == "should_not")


def _bacon(call: Node) -> list[Check]:
    opened = _should(call.receiver) if call.receiver and (call.arguments or call.name not in ("not", "be")) else None
    return _matcher(call.name, opened[0], _given(call), opened[1]) if opened else []


def _applied(matcher: Node, subject: Node, negated: bool, scope: Scope) -> list[Check]:
    if matcher.kind == Kind.BINARY and matcher.left.name == "be":
        return truths(matcher.made(Kind.BINARY, matcher.text, subject, matcher.right), not negated)
    op, sides = matcher.text, matcher.kids
    if matcher.kind == Kind.CALL and matcher.receiver is not None and matcher.arguments:
        op, sides = matcher.name, (matcher.receiver, matcher.arguments[0])
    if op in ("and", "&", "or", "|") and len(sides) == 2:
        checks = [check for side in sides for check in _applied(side, subject, negated, scope)]
        options = matcher.made(Kind.LIST, "", *(check.expected or check.subject for check in checks))
        return checks if op in ("and", "&") else [Check(subject, Accepts.ONE_OF, options)]
    first, *chained = links(matcher)
    name, given = first.name, _given(first)
    own = scope.definition(first.made(Kind.NAME, name)) if name and not (negated or is_matcher(name)) else None
    if own is not None and own.node.kind == Kind.FUNCTION and len(own.node.body.kids) == 1 and always_agrees(own.node):
        return [Check(subject, Accepts.ANYTHING)]
    if name == "all" and given:
        item = subject.made(Kind.INDEX, "", subject, subject.made(Kind.NAME, "_"))
        return _applied(given[0], item, negated, scope)
    if name == "be_within" and given and chained and chained[0].arguments:
        margin = given[0] if chained[0].name == "of" else given[0].made(Kind.KEYWORD, "rel", given[0])
        return matched("near", subject, [chained[0].arguments[0], margin], negated)
    if name in ("raise_error", "raise_exception"):
        given += [message for link in chained if link.name == "with_message" for message in link.arguments]
        return matched("raise", subject, given, negated)
    if name in ("receive", "have_received") and given:
        return _message(facet(subject, given[0].text), chained, negated)
    if name == "change":
        return _change(raises(subject).subject, first, chained, negated)
    if name == "match" and given and given[0].name in _PARTIAL:
        return _matcher("include", subject, _given(given[0]), negated)
    if name == "match" and given and scope.value(given[0]).kind in (Kind.MAP, Kind.LIST):
        name = "eq"
    if not name or (chained and name != "be_between"):
        parts = [part for link in (first, *chained) for part in _given(link) or [link.made(Kind.STRING, link.name)]]
        return [Check(raises(subject).subject, Accepts.CUSTOM, matcher.made(Kind.LIST, "", *parts), negated, name)]
    checks = _matcher(name, subject, given + [_block(first)] * (name == "satisfy"), negated)
    return [check._replace(helper=helper_of(own)) for check in checks]


def _matcher(name: str, subject: Node, given: list[Node], negated: bool) -> list[Check]:
    if name == "have_attributes" and given and given[0].kind == Kind.MAP and not negated:
        pairs = (pair.kids for pair in given[0].kids if pair.kind == Kind.PAIR)
        return [check for key, value in pairs for check in matched("equal", _method(subject, key.text), [value])]
    if name == "include" and given:
        return [check for item in given for check in matched(name, subject, [item], negated)]
    if name == "contain_exactly":
        return matched("match_array", subject, [subject.made(Kind.LIST, "", *given)], negated)
    if name == "match" and given and given[0].kind in (Kind.STRING, Kind.TEMPLATE):
        return matched("include", subject, given, negated)
    if name == "have_http_status":
        return matched("equal", facet(subject, "status"), given, negated)
    if _TYPES.fullmatch(name):
        return matched("type", subject, given, negated)
    if name == "respond_to" or (name.startswith("be_") and name[3:] not in _STATES):
        return truths(_method(subject, f"{name.removeprefix('be_')}?", *given), not negated)
    return matched(name, subject if matcher_name(name)[0] == "raise" else raises(subject).subject, given, negated)


def _message(method: Node, chained: list[Node], negated: bool) -> list[Check]:
    """What a double is told to give back is set-up. With what and how often it must be called are checks."""
    checks = [Check(method, Accepts.CUSTOM, None, negated, "receive")]
    for link in chained:
        if link.name == "with":
            checks += matched("equal", facet(method, "arguments"), [link.made(Kind.LIST, "", *_given(link))], negated)
        elif link.name in ("exactly", "at_least", "at_most", "twice") and not negated:
            count = _given(link) or [link.made(Kind.NUMBER, "2")]
            checks += matched("equal" if link.name == "twice" else link.name, facet(method, "calls"), count)
    return checks


def _change(action: Node, change: Node, chained: list[Node], negated: bool) -> list[Check]:
    given = _given(change)
    watched = _method(given[0], given[1].text) if len(given) == 2 else raises(_block(change)).subject
    subject = change.made(Kind.CALL, "", change.callee if change.kind == Kind.CALL else change, watched, action)
    checks = [Check(subject, Accepts.CUSTOM, None, negated, "change")]
    for link in chained:  # from, to, by, by_at_least, by_at_most
        aspect, _, bound = link.name.partition("_")
        checks += matched(bound or "equal", facet(subject, aspect), _given(link))
    return checks
