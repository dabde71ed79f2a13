"""What PHPUnit calls a test, a skip, a table and a check."""

import re
from collections.abc import Iterator

from checks.languages._classes.assertions import (
    NEVER_CALLED,
    PHP_TYPES,
    THROWN,
    counted,
    listed,
    on_message,
    received,
    throws,
)
from checks.languages._classes.language import base_names, is_unused_base
from checks.languages._classes.syntax import has
from checks.languages._classes.tables import provided, provider, table
from checks.languages.php.syntax import announces
from checks.lazy import regex
from checks.suite.condition import atom, negation, on_system
from checks.suite.language import Declared, Part
from checks.suite.matchers import facet, failure, is_matcher, matched, matcher_name, negate
from checks.suite.model import Accepts, Check, Effect, Mark
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.values import number

_HOOK = regex(r"(?i)_?set_?up(_?before_?class)?|_?tear_?down(_?after_?class)?|assertP(re|ost)Conditions|_before|_after")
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


def declared(node: Node, scope: Scope) -> Declared | None:
    if node.kind not in (Kind.CLASS, Kind.FUNCTION) or not node.text:
        return None
    applied = [_named(mark, scope) for mark in node.decorators if mark.kind == Kind.CALL]
    names = {mark.name for mark in applied}
    marks = [mark for attribute in applied for mark in _marks(attribute)]
    tags = [given.text for mark in applied if mark.name in ("Group", "Ticket") for given in mark.arguments]
    if node.kind == Kind.CLASS:
        bases = base_names(scope.of_class(node))
        if not re.search(r"Test|Cest$", node.text) and not any("Test" in base for base in bases):
            return None
        is_class = f"trait {node.text}" not in scope.module.text
        is_unused = is_class and has(node, "abstract") and is_unused_base(node, scope)
        return Declared(Part.GROUP, node.text, node, marks + [Mark(Effect.DROP, node.kids[0])] * is_unused, tags=tags)
    if scope.instance is None or scope.instance.owner is None:
        return None
    if _HOOK.fullmatch(node.text) or names & {"Before", "After", "BeforeClass", "AfterClass"}:
        return Declared(Part.HOOK, node.text, node)
    is_cest = scope.instance.owner.text.endswith("Cest") and not node.text.startswith("_")
    if has(node, "private", "protected", "abstract") or not (
        node.text.startswith("test") or "Test" in names or is_cest
    ):
        return None
    rows = [row for attribute in applied for row in _rows(attribute, scope)]
    checks = [check for attribute in applied for check in expected(attribute, scope)]
    return Declared(Part.TEST, node.text, node, marks, table(node.kids[0].kids, list(map(row_of, rows))), tags, checks)


def _named(attribute: Node, scope: Scope) -> Node:
    name = scope.qualified(attribute).rpartition(".")[2]
    return attribute._replace(kids=(attribute.made(Kind.NAME, name), *map(scope.value, attribute.kids[1:])))


def _marks(attribute: Node) -> Iterator[Mark]:
    name, given = attribute.name, " ".join(argument.text for argument in attribute.arguments)
    if name.startswith("RequiresOperatingSystem") and given.isalpha():
        yield Mark(Effect.SKIP, attribute, negation(on_system(given)))
    elif name == "RequiresPhpExtension":
        yield Mark(Effect.SKIP, attribute, negation(atom(f'extension_loaded("{given}")')))
    elif name.startswith("Requires"):
        wanted = re.sub(r"^>= *", "", given).replace(" ", "")
        yield Mark(Effect.SKIP, attribute, negation(atom(f"{name.removeprefix('Requires')} {wanted}")))
    elif name in ("Skip", "Incomplete"):
        yield Mark(Effect.SKIP, attribute)
    elif name.startswith("Retry"):
        yield Mark(Effect.RETRY, attribute, times=number(Node(Kind.NUMBER, given)) or 1)


def skips(node: Node) -> Iterator[Mark]:
    is_thrown = node.kind == Kind.THROW and any(re.match(r"(Skipped|Incomplete)\w*", kid.name) for kid in node.kids)
    if is_thrown or (node.kind == Kind.CALL and node.name in ("markTestSkipped", "markTestIncomplete")):
        yield Mark(Effect.SKIP, node)


def _rows(attribute: Node, scope: Scope) -> list[Node]:
    given = attribute.arguments
    if attribute.name == "TestWith":
        return list(given[:1])
    if attribute.name == "DataProviderExternal" and len(given) == 2:
        return provided(provider(given[1].text, given[0], scope))
    if attribute.name != "DataProvider" or not given:
        return []
    holder, _, name = given[0].text.partition(" ")[0].removesuffix("()").rpartition("::")
    return provided(provider(name, Node(Kind.NAME, holder.rpartition("\\")[2]) if holder else None, scope))


def row_of(row: Node) -> Node:
    """A row's keys only name its values."""
    return row.made(Kind.LIST, "", *(pair.kids[-1] for pair in row.kids)) if row.kind == Kind.MAP else row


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


def checks_of(node: Node, scope: Scope) -> list[Check]:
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
        return constraint(given[0], scope.value(given[1]))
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


def constraint(subject: Node, node: Node) -> list[Check]:
    given = node.arguments
    if node.name == "logicalNot" and given:
        return [negate(check) for check in constraint(subject, given[0])]
    if node.name == "logicalAnd":
        return [check for each in given for check in constraint(subject, each)]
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
        times = (
            (NEVER_CALLED, "equal") if "Not" in name else (counted(None)[0], "equal" if "Once" in name else "atLeast")
        )
        return received(chain[-2].callee, chain[-2].arguments, *times)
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
