"""How PHPUnit, Pest, Mockery and Prophecy write a check."""

import re
from collections.abc import Sequence

from checks.languages._classes.assertions import (
    NEVER_CALLED,
    ONCE,
    PHP_TYPES,
    THROWN,
    counted,
    is_text,
    listed,
    on_message,
    plainly,
    received,
    throws,
)
from checks.languages._classes.language import target
from checks.languages.php.syntax import announces
from checks.suite.matchers import facet, failure, is_matcher, matched, matcher_name, negate
from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.values import number

_OWN = ("this", "Assert", "TestCase", "PHPUnit", "parent", "PHPUnit_Framework_Assert")
_ONE_ARGUMENT = {"true", "false", "null", "empty", "json", "nan", "finite", "fileexists", "fileexist", "list"}
_RENAMED = {
    **dict.fromkeys(("contain", "containsequals", "arraysubset", "objectattribute", "objectproperty"), "contain"),
    **dict.fromkeys(("stringcontainstring", "stringcontains", "stringcontainsstringignoringcase"), "contain"),
    **dict.fromkeys(("stringmatchesformat", "matchregularexpression", "equalsignoringcase"), "match"),
    **dict.fromkeys(("jsonstringequalsjsonstring", "xmlstringequalsxmlstring", "objectequals"), "equal"),
    "stringstart": "startsWith",
    "internaltype": "type",
}
_PEST_RENAMED = {
    "matcharray": "contain",
    "equalcanonicalizing": "containsInAnyOrder",
    "equalwithdelta": "near",
    "in": "oneOf",
}


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    if node.kind != Kind.CALL:
        return ()
    made = _phpunit_checks(node, scope) or _pest_checks(node, scope)
    return () if made and target(node, scope) else [plainly(check, scope) for check in made]


def expected(call: Node, scope: Scope) -> list[Check]:
    """`expectException` and its kin, as calls or as annotations."""
    said = re.fullmatch(r"(?:expect|Expected|setExpected)(Exception|Error|Warning|Notice|Deprecation)(\w*)", call.name)
    if said is None:
        return []
    given = call.arguments
    if not said[2] or call.name.startswith("set"):
        kind = given[0] if given else call.made(Kind.NAME, said[1])
        message = on_message("match" if said[2] else "contain", given[1]) if given[1:] else []
        return [throws(EMPTY, _class_name(kind), scope), *message]
    if said[2] == "Object" and given and (made := scope.value(given[0])).kind == Kind.CALL:
        return [throws(EMPTY, made.callee, scope), *(c for m in made.arguments[:1] for c in on_message("contain", m))]
    if said[2] == "Code":
        return matched("equal", call.made(Kind.CALL, "", facet(THROWN, "getCode")), given)
    return on_message("contain" if said[2] == "Message" else "match", given[0]) if given else []


def _class_name(node: Node) -> Node:
    """A class may be named by a string."""
    return node.made(Kind.NAME, node.text.rpartition("\\")[2]) if node.kind == Kind.STRING else node


def _phpunit_checks(node: Node, scope: Scope) -> list[Check]:
    name, receiver = node.name, node.receiver
    is_own = receiver is None or receiver.dotted in _OWN or receiver.dotted == "$I"
    if name == "fail" and is_own:
        return [failure()]
    if announces(node):
        return expected(node, scope)
    if name == "assert" and receiver is None and node.arguments:
        return []
    if name.startswith("assert") and is_own:
        return _assertion(node, scope)
    if name.startswith("assert") and receiver is not None:  # a response's `assertStatus(200)`, which returns it
        chain = links(receiver)
        subject = next((link.receiver for link in chain if link.name.startswith("assert")), None) or receiver
        how = Accepts.EXACT if node.arguments else Accepts.PRESENCE
        given = listed(node, node.arguments) if len(node.arguments) > 1 else next(iter(node.arguments), None)
        return [Check(facet(subject, name.removeprefix("assert")), how, given)]
    if name in ("expectOutputString", "expectOutputRegex"):
        return matched("equal" if name.endswith("String") else "match", Node(Kind.NAME, "output"), node.arguments)
    return _mocked(node) if receiver is not None else []


def _assertion(node: Node, scope: Scope) -> list[Check]:
    """The expected value comes first, and a message last."""
    given = (*filter(None, map(node.keyword, ("expected", "actual", "condition"))), *node.arguments)
    key, negated = matcher_name(node.name)
    if not given:
        return []
    if node.name == "assertThat" and given[1:]:
        return _constraint(given[0], scope.value(given[1]))
    if key in PHP_TYPES:
        return matched("type", given[0], [node.made(Kind.STRING, key)], negated)
    if key in _ONE_ARGUMENT or len(given) == 1:
        return matched(node.name, given[0])
    wanted, subject, *rest = given
    if key == "equalswithdelta" or (key == "equals" and rest[1:] and number(scope.value(rest[1]))):
        return matched("near", subject, [wanted, *(rest[1:2] if key == "equals" else rest[:1])], negated)
    if key == "samesize":
        return matched("size", subject, [node.made(Kind.CALL, "", node.made(Kind.NAME, "count"), wanted)], negated)
    if key not in _RENAMED and not is_matcher(node.name):
        return matched(node.name, given[0], given[1:])
    wanted = _class_name(wanted) if key == "instance" else wanted
    return matched(_RENAMED.get(key, key), subject, [wanted], negated)


def _constraint(subject: Node, node: Node) -> list[Check]:
    given = node.arguments
    if node.name == "logicalNot" and given:
        return [negate(check) for check in _constraint(subject, given[0])]
    if node.name == "logicalAnd":
        return [check for each in given for check in _constraint(subject, each)]
    if node.name == "logicalOr":
        return [Check(subject, Accepts.ONE_OF, listed(node, given))]
    if node.name == "anything":
        return [Check(subject, Accepts.ANYTHING)]
    key, negated = matcher_name(node.name)
    return matched(_RENAMED.get(key, key or "constraint"), subject, given, negated)


def _mocked(node: Node) -> list[Check]:
    """PHPUnit's `expects(once())->method('save')->with($order)`, and the same in Mockery and Prophecy."""
    name, given = node.name, node.arguments
    chain = links(node)
    opening = next((link for link in chain if link.name in ("expects", "shouldReceive", "shouldHaveReceived")), None)
    if name in ("shouldBeCalled", "shouldBeCalledOnce", "shouldNotBeCalled") and chain[-2].kind == Kind.CALL:
        how = "atLeast" if name == "shouldBeCalled" else "equal"
        return received(chain[-2].callee, chain[-2].arguments, NEVER_CALLED if "Not" in name else ONCE, how)
    if name in ("shouldNotReceive", "shouldNotHaveReceived") and given and node.receiver:
        return received(facet(node.receiver, given[0].text), (), NEVER_CALLED)
    if opening is None or opening.receiver is None or not opening.arguments:
        return []
    titles = (n.arguments[0].text for n in chain if n.name in ("method", opening.name) and n.arguments)
    method = facet(opening.receiver, next(filter(None, titles), "method"))
    if name == "with":
        return received(method, given, None)
    if name == "method" and opening.name == "expects":
        return received(method, (), *counted(opening.arguments[0]))
    if name in ("once", "never", "times", "twice"):
        count = Node(Kind.NUMBER, "2") if name == "twice" else counted(node)[0]
        bound = chain[-2].name  # `atLeast()->once()`
        return received(method, (), count, bound if bound in ("atLeast", "atMost") else "equal")
    return []


def pest_throws(act: Node, given: Sequence[Node], scope: Scope, negated: bool) -> list[Check]:
    kind = next((argument for argument in given[:1] if argument.kind == Kind.NAME), None)
    messages = [argument for argument in given[:2] if is_text(argument)]
    return [throws(act, kind, scope, negated), *(check for text in messages for check in on_message("contain", text))]


def _pest_checks(node: Node, scope: Scope) -> list[Check]:
    """`expect($order)->total->toBe(5)->and($cart)->not->toBeEmpty()`."""
    if not re.match(r"to[A-Z]", node.name) or node.receiver is None:
        return []
    whole = subject = None
    negated = False
    for link in links(node)[:-1]:
        if link.kind == Kind.CALL and link.arguments and (link.name == "expect" or (link.name == "and" and whole)):
            whole = subject = link.arguments[0]
        elif link.name == "not":
            negated = True
        elif re.match(r"to(Be|Have|Equal|Match|Contain|Start|End|Throw)", link.name):
            subject, negated = whole, False
        elif subject is not None:
            member = facet(subject, link.name)
            subject = link._replace(kids=(member, *link.all_arguments)) if link.kind == Kind.CALL else member
    key, given = matcher_name(node.name)[0], node.arguments
    if subject is None or node.name in ("toArray", "toString", "toJson"):
        return []
    if key == "throw":
        return pest_throws(subject, given, scope, negated)
    if key in PHP_TYPES:
        return matched("type", subject, [node.made(Kind.STRING, key)], negated)
    if key == "key" and given[1:]:
        return matched("equal", node.made(Kind.INDEX, "", subject, given[0]), given[1:2], negated)
    if key == "contain":
        return [check for item in given for check in matched(key, subject, [item], negated)]
    return matched(_PEST_RENAMED.get(key, node.name), subject, given, negated)
