"""What assertions mean. Frameworks share most of their words, so one table serves every language.

A language takes an assertion apart into a subject, a matcher's name and arguments; `matched` does the rest.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from checks.suite.condition import ALWAYS, MIRRORED, NEVER, OPPOSITE, condition_of
from checks.suite.model import Accepts, Check, Readings
from checks.syntax.node import EMPTY, NULL, SCALARS, TRUE, Kind, Node, is_literal, is_null
from checks.syntax.show import show, words
from checks.syntax.values import number

Matcher = Callable[[Node, Sequence[Node]], list[Check]]

_FILLER = {"assert", "expect", "should", "must", "to", "be", "is", "are", "has", "have", "been", "that", "does", "a"}
_FILLER |= {"an", "deep", "strict", "strictly", "require", "of", "do"}
_NEGATIONS = {"not", "refute", "wont", "no", "never", "doesnt"}


@lru_cache(maxsize=4096)
def matcher_name(name: str) -> tuple[str, bool]:
    """A matcher's name without its style and filler, and whether it is negated: `assertNotEqual` is "equal"."""
    said = words(name)
    negated = sum(word in _NEGATIONS for word in said) % 2 == 1
    return "".join(word for word in said if word not in _FILLER and word not in _NEGATIONS), negated


def is_matcher(name: str) -> bool:
    return matcher_name(name)[0] in _MATCHERS


def matched(name: str, subject: Node, arguments: Sequence[Node] = (), negated: bool = False) -> list[Check]:
    """The checks that a matcher makes. Pass the arguments that follow the subject, without any message."""
    key, denied = matcher_name(name)
    if negated != denied and _MATCHERS.get(key) is _equal and [a.text for a in arguments[:1]] in (["true"], ["false"]):
        return [Check(subject, Accepts.EXACT, arguments[0], negated=True)]  # not true is not the same as false
    if key in _MATCHERS and (checks := _MATCHERS[key](subject, arguments)):
        if negated != denied:
            return truths(subject, False) if _MATCHERS[key] is _true else [negate(check) for check in checks]
        return checks
    expected = subject.made(Kind.LIST, "", *arguments) if len(arguments) > 1 else next(iter(arguments), None)
    return [Check(subject, Accepts.CUSTOM, expected, negated != denied, key)]


def negate(check: Check) -> Check:
    if check.accepts is Accepts.BOUND:
        return check._replace(how=OPPOSITE[check.how])
    return check._replace(negated=not check.negated)


def failure() -> Check:
    """What `fail()` and its kin are."""
    return Check(EMPTY, Accepts.NOTHING)


def raises(subject: Node, kind: Node | None = None, message: Node | None = None) -> Check:
    """A check that code throws. For a `with` block, give an empty subject: the reader fills it in."""
    if subject.kind == Kind.FUNCTION and subject.body.kids:
        last = subject.body.last
        subject = last.value if last.kind == Kind.RETURN and last.kids else last
    return Check(subject, Accepts.RAISES, kind, qualifier=message)


def length(subject: Node) -> Node:
    return subject.made(Kind.CALL, "", subject.made(Kind.NAME, "len"), subject)


def facet(subject: Node, name: str, *arguments: Node) -> Node:
    """Some aspect of a subject that a matcher looks at, such as its text or one header."""
    member = subject.made(Kind.ATTR, name, subject)
    return subject.made(Kind.CALL, "", member, *arguments) if arguments else member


def truths(node: Node, holds: bool = True) -> list[Check]:
    """The checks in asserting that an expression is true, or false."""
    if node.is_a(Kind.UNARY, "not"):
        return truths(node.operand, not holds)
    if node.is_a(Kind.BINARY, "and", "or"):
        sides = truths(node.left, holds) + truths(node.right, holds)
        return sides if node.text == ("and" if holds else "or") else [_alternatives(node, sides)]
    checks = _relation(node) or [Check(node, Accepts.PRESENCE, how="truthy")]
    return checks if holds else [negate(check) for check in checks]


def _alternatives(node: Node, options: list[Check]) -> Check:
    answers = {(show(option.subject), option.accepts, show(option.expected), option.how): option for option in options}
    has_both = any(
        answers[show(it.subject), it.accepts, show(it.expected), it.how].negated != it.negated for it in options
    )
    if has_both or any(map(cannot_fail, options)):
        return Check(options[0].subject, Accepts.ANYTHING)
    values = [value for option in options for value in _options(option)]
    return Check(options[0].subject, Accepts.ONE_OF, node.made(Kind.LIST, "", *values))


def _options(check: Check) -> tuple[Node, ...]:
    if check.accepts is Accepts.ONE_OF and check.expected and check.expected.kind == Kind.LIST:
        return check.expected.kids
    return (check.expected or check.subject,)


def _relation(node: Node) -> list[Check]:
    kind, op = node.kind, node.text
    if kind == Kind.BINARY:
        left, right = node.left, node.right
        if op in ("==", "!="):
            return matched("equal", left, [right], negated=op == "!=")
        if op in ("<=", ">=") and (checks := _inclusion(*((left, right) if op == "<=" else (right, left)))):
            return checks
        if op == "in" and right.dotted == "range" and len(right.arguments) == 2:
            return _bound(">=")(left, right.arguments) + _bound("<")(left, right.arguments[1:])
        if op in MIRRORED:
            return _bound(op)(left, [right])
        if op == "in":
            among = right.kind == Kind.LIST and not is_literal(left)
            return [Check(left, Accepts.ONE_OF, right) if among else Check(right, Accepts.SUBSET, left)]
        if op in ("instanceof", "=~"):
            return matched("match" if op == "=~" else "instance", left, [right])
    if kind == Kind.CALL:
        key = matcher_name(node.name)[0]
        receiver, arguments = node.receiver, node.arguments
        if receiver is not None and receiver.dotted not in _NAMESPACES:
            arguments = (receiver, *arguments)
        if key in ("test", "search", "match", "fullmatch", "matchstring") and len(arguments) == 2:
            pattern_first = key == "test" or arguments[0].kind in (Kind.REGEX, Kind.STRING)
            return matched(
                "match", *((arguments[1], arguments[:1]) if pattern_first else (arguments[0], arguments[1:]))
            )
        if key in _PREDICATES and arguments and len(arguments) <= _PREDICATES[key] + 1:
            checks = matched(node.name, arguments[0], [*arguments[1:], *node.keywords])
            return [check._replace(via=node) for check in checks]
    return []


def _inclusion(some: Node, whole: Node) -> list[Check]:
    """Python's `{"a", "b"} <= set(found)` and `wanted.items() <= found.items()`."""
    if some.name == whole.name == "items" and some.receiver and whole.receiver:
        return [Check(whole.receiver, Accepts.SUBSET, some.receiver)]
    is_set = some.kind == Kind.LIST and whole.kind == Kind.CALL and whole.name in ("set", "keys")
    return [Check(whole.receiver or whole.last, Accepts.SUBSET, item) for item in some.kids] if is_set else []


def always_passes(check: Check) -> bool:
    """Whether a check is sure to pass, whatever the product does. Only then is nothing lost when it goes."""
    return check.readings is Readings.ONE and cannot_fail(check)


def cannot_fail(check: Check) -> bool:
    """Whether a check asks nothing, by the look of it: `x == x`, `1 + 1 == 2`, `len(x) >= 0`."""
    subject, accepts, expected = check.subject, check.accepts, check.expected
    if accepts is Accepts.ANYTHING:
        return True
    if check.readings is Readings.SEPARATE:
        return False
    if accepts is Accepts.PRESENCE:
        is_true = subject.is_a(Kind.OTHER, "generator_expression") or subject.kind == Kind.FUNCTION
        has_message = subject.kind == Kind.LIST and subject.last.kind == Kind.STRING  # `assert (x == 1, "why")`
        is_true = is_true or (has_message and check.how == "truthy")
        return (is_true or is_literal(subject)) and (subject.text not in ("false", "null", "0")) != check.negated
    if accepts in (Accepts.EXACT, Accepts.BOUND, Accepts.ONE_OF) and expected and _is_constant(subject):
        relation = {Accepts.EXACT: "==", Accepts.ONE_OF: "in"}.get(accepts, check.how)
        if condition_of(subject.made(Kind.BINARY, relation, subject, expected)) == (NEVER if check.negated else ALWAYS):
            return True
    if accepts is Accepts.BOUND and subject.dotted == "len" and (bound := number(expected)) is not None:
        return (check.how == ">=" and bound <= 0) or (check.how == ">" and bound < 0)
    if accepts in (Accepts.SUBSET, Accepts.PATTERN) and expected is not None and check.how != "unordered":
        return not check.negated and show(expected) in ('""', "{}", "/.*/", "/(?:)/", '".*"', "/^/")
    if accepts is Accepts.TYPE:
        return not check.negated and show(expected) in ("object", "Object")
    return accepts is Accepts.EXACT and not check.negated and show(subject) == show(expected)


def _is_constant(node: Node) -> bool:
    return node.kind in SCALARS or number(node) is not None


def _true(subject: Node, arguments: Sequence[Node]) -> list[Check]:
    return truths(subject)


def _equal(subject: Node, arguments: Sequence[Node]) -> list[Check]:
    if not arguments:
        return []
    expected = arguments[0]
    if _givenness(subject) > _givenness(expected):
        subject, expected = expected, subject
    if expected.is_a(Kind.CONSTANT, "true", "false") and not is_literal(subject):
        checks = truths(subject, expected.text == "true")
        return [check._replace(qualifier=TRUE) if check.subject is subject else check for check in checks]
    if expected.kind in (Kind.CALL, Kind.ATTR, Kind.NAME) and (loose := _STAND_INS.get(expected.name)):
        given = expected.all_arguments if expected.kind == Kind.CALL else ()
        if expected.kind == Kind.CALL or expected.name == "ANY":
            return matched(loose, subject, given)
    return [Check(subject, Accepts.EXACT, expected)]


def _snapshot(subject: Node, arguments: Sequence[Node]) -> list[Check]:
    """An inline snapshot is a value in print. A simple one is read back."""
    text = arguments[-1].text.strip() if arguments else ""
    if len(text) > 1 and text[0] == text[-1] == '"':
        return _equal(subject, [subject.made(Kind.STRING, text[1:-1])])
    kind = Kind.NUMBER if text.isdecimal() else Kind.CONSTANT if text in ("true", "false", "null", "undefined") else ""
    printed = "\n".join(line.strip() for line in text.split("\n"))
    return _equal(subject, [subject.made(kind or Kind.STRING, printed)] if text else ())


def _givenness(node: Node) -> int:
    """Frameworks disagree on which side is the expected one, and so do people."""
    return 2 if is_literal(node) else int(node.kind in (Kind.LIST, Kind.MAP) or node.name in _STAND_INS)


def _near(subject: Node, arguments: Sequence[Node]) -> list[Check]:
    """The qualifier lists the tolerances: keywords by their name, and one given by position as `delta`."""
    if not arguments:
        return []
    margins = [a if a.kind == Kind.KEYWORD else a.made(Kind.KEYWORD, "delta", a) for a in arguments[1:]]
    if _givenness(subject) > _givenness(arguments[0]):
        subject, arguments = arguments[0], [subject]
    return [Check(subject, Accepts.NEAR, arguments[0], qualifier=subject.made(Kind.LIST, "", *margins))]


def _bound(op: str) -> Matcher:
    def bounded(subject: Node, arguments: Sequence[Node]) -> list[Check]:
        if not arguments:
            return []
        limit, how = arguments[0], op
        if _givenness(subject) > _givenness(limit):
            subject, limit, how = limit, subject, MIRRORED[op]
        gap = subject.arguments[0] if subject.name.lower() == "abs" and subject.arguments else EMPTY
        if how[0] == "<" and gap.is_a(Kind.BINARY, "-"):
            return _near(gap.left, [gap.right, limit])
        return [Check(subject, Accepts.BOUND, limit, how=how)]

    return bounded


def _between(subject: Node, arguments: Sequence[Node]) -> list[Check]:
    return _bound(">=")(subject, arguments) + _bound("<=")(subject, arguments[1:]) if len(arguments) > 1 else []


def _taking(accepts: Accepts, how: str = "") -> Matcher:
    def take(subject: Node, arguments: Sequence[Node]) -> list[Check]:
        return [Check(subject, accepts, arguments[0], how=how)] if arguments else []

    return take


def _listing(accepts: Accepts, how: str = "") -> Matcher:
    """For a matcher that takes one collection, or its items one by one."""

    def take(subject: Node, arguments: Sequence[Node]) -> list[Check]:
        listed = arguments[0] if len(arguments) == 1 else subject.made(Kind.LIST, "", *arguments)
        is_swapped = how == "unordered" and _givenness(subject) > _givenness(listed)
        return [Check(listed, accepts, subject, how=how) if is_swapped else Check(subject, accepts, listed, how=how)]

    return take


def _being(value: Node) -> Matcher:
    return lambda subject, _: _equal(subject, [value])


def _sized(size: int | None = None) -> Matcher:
    given = None if size is None else [Node(Kind.NUMBER, str(size))]
    return lambda subject, arguments: _equal(length(subject), given or arguments)


def _present(how: str) -> Matcher:
    return lambda subject, _: [Check(subject, Accepts.PRESENCE, how=how)]


def _throws(subject: Node, arguments: Sequence[Node]) -> list[Check]:
    given = [argument for argument in arguments if argument.kind != Kind.FUNCTION and not is_null(argument)]
    message = next((a for a in given if a.kind in (Kind.STRING, Kind.REGEX, Kind.TEMPLATE, Kind.MAP)), None)
    kind = next((argument for argument in given[:1] if argument is not message), None)
    if kind is not None and kind.kind == Kind.CALL and kind.arguments and kind.name[:1].isupper():
        kind, message = kind.callee, kind.arguments[0]
    return [raises(subject, kind, message or next(iter(given[1:]), None))]


def _property(subject: Node, arguments: Sequence[Node]) -> list[Check]:
    if not arguments:
        return []
    key = arguments[0]
    member = facet(subject, key.text) if key.kind == Kind.STRING else subject.made(Kind.INDEX, "", subject, key)
    return _equal(member, arguments[1:]) or [Check(member, Accepts.PRESENCE, how="defined")]


_ZERO = Node(Kind.NUMBER, "0")
_TABLE: dict[str, Matcher] = {
    "equal equals eq eql eqls same sameas sameinstanceas equalvalues exactly identical arrayequals iterableequals"
    " listequal dictequal tupleequal setequal sequenceequal multilineequal contentequals jsoneq equivalent"
    " equalwith": _equal,
    "matchinlinesnapshot": _snapshot,
    "ne": lambda subject, arguments: [negate(check) for check in _equal(subject, arguments)],
    "true truthy ok": _true,
    "false falsy falsey": lambda subject, _: truths(subject, False),
    "null nil none": _being(NULL),
    "undefined": _being(Node(Kind.CONSTANT, "undefined")),
    "zero": _being(_ZERO),
    "defined exist exists some present anything": _present("defined"),
    "visible attached inthedocument": _present("visible"),
    "empty": _sized(0),
    "single": _sized(1),
    "len length size count": _sized(),
    "almostequal almostequals close closeto approximately approx indelta inepsilon near allclose"
    " equalswithdelta": _near,
    "greater greaterthan gt above": _bound(">"),
    "greaterequal greaterorequal greaterthanorequal gte ge least atleast": _bound(">="),
    "less lessthan lt below": _bound("<"),
    "lessequal lessorequal lessthanorequal lte le most atmost": _bound("<="),
    "positive": lambda subject, _: _bound(">")(subject, [_ZERO]),
    "negative": lambda subject, _: _bound("<")(subject, [_ZERO]),
    "between inrange within": _between,
    "match matches regex regexp regexpmatches matchesregex matchregex matchespattern matchstring"
    " matchesregularexpression": _taking(Accepts.PATTERN, "regex"),
    "startswith startwith prefix stringstartswith": _taking(Accepts.PATTERN, "prefix"),
    "endswith endwith suffix stringendswith": _taking(Accepts.PATTERN, "suffix"),
    "contain contains include includes containequal containsstring stringcontainsstring matchobject subset"
    " containskey containkey key arraykey item string": _taking(Accepts.SUBSET),
    "containsall items containsatleast keys": _listing(Accepts.SUBSET),
    "countequal elementsmatch matcharray members samemembers containsexactlyinanyorder containsinanyorder"
    " equalscanonicalizing": _listing(Accepts.SUBSET, "unordered"),
    "containsexactly": _listing(Accepts.EXACT),
    "one": _listing(Accepts.ONE_OF),
    "instance instanceof isinstance type typeof kind assignablefrom any": _taking(Accepts.TYPE),
    "throw throws throwerror throwsexactly throwsasync throwsexception throwsany raise raises raiseerror"
    " raiseexception rejects rejected rejectedwith panics throwerrormatchinginlinesnapshot": _throws,
    "property ownproperty attr hasattr": _property,
}
_MATCHERS = {matcher_name(name)[0]: matcher for names, matcher in _TABLE.items() for name in names.split()}
_MATCHERS["equalto"] = _equal
_MATCHERS[""] = lambda subject, arguments: _equal(subject, arguments) or truths(subject)  # toBe(x), assert(x)

# Expected values that stand for many, and the matcher that each amounts to.
_STAND_INS = {
    "approx": "near",
    "closeTo": "near",
    "objectContaining": "contain",
    "arrayContaining": "contain",
    "stringContaining": "contain",
    "stringMatching": "match",
    "any": "type",
    "anything": "defined",
    "ANY": "defined",
}
# Ordinary methods and functions that are read as matchers inside an assertion, with their number of arguments.
_PREDICATES = {
    **dict.fromkeys(("equal", "equals", "eq", "eql", "sequenceequal"), 1),
    **dict.fromkeys(("startswith", "startwith", "endswith", "endwith"), 1),
    **dict.fromkeys(("prefix", "suffix", "contains", "include", "includes", "containskey", "key", "matches"), 1),
    **dict.fromkeys(("isinstance", "instance", "kind", "hasattr"), 1),
    **dict.fromkeys(("empty", "some", "none", "nil"), 0),
    **dict.fromkeys(("isclose", "allclose"), 3),
}
_MATCHERS["isclose"] = _near
_NAMESPACES = {"re", "regexp", "strings", "bytes", "slices", "reflect", "cmp", "math", "np", "numpy"}
_NAMESPACES |= {"Objects", "Arrays", "operator"}
