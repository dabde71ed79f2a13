"""How the subjects of two checks relate: the same thing, a part of it, or a view that throws some of it away."""

import re
from collections import Counter
from collections.abc import Iterator

from checks.suite.matchers import matched
from checks.suite.model import MEANING, Accepts, Check
from checks.syntax.node import SCALARS, Kind, Node, links
from checks.syntax.show import show, words

# Calls and operators that give the same result for different values, by what they lose.
_LOSSY = {
    "order": "sorted sort orderby sortby counter tally",
    "repeats": "set frozenset hashset uniq unique distinct arrayunique setcomprehension",
    "case": "lower upper lowercase uppercase casefold downcase upcase lowerinvariant upperinvariant strtolower",
    "text": "replace replaceall sub gsub substring substr split",
    "digits": "round fixed floor ceil trunc int parseint intval intvalue longvalue i abs sign // % >>",
    "items": "slice filter select reject where take skip omit pick keys ifclause islice : .."
    " limit sample choices arrayslice arrayfilter arraykeys",
    "all but a total": "len sum arraysum min max any all some every reduce count",
    "all but the type": "type typeof bool boolean getclass gettype",
}
_WAITING = r"(?i)time_?out|delay|sleep|wait|later|interval|duration|seconds|millis"
COPIES = {"str", "repr", "list", "tuple", "dict", "float", "bytes", "string", "String", "Number"}
COPIES |= {"from", "toString", "ToString"}
_TAKES_DEFAULT = {
    "get": 2,
    "fetch": 2,
    "pop": 2,
    "getenv": 2,
    "getProperty": 2,
    "getattr": 3,
}  # with so many arguments, the last is a default
_FROM_WINDOWS = {("\\r\n", "\n"), (r"\r\n", "\n"), (r"\r?\n", "\n"), ("\\", "/"), (r"\\", "/")}  # texts and patterns
# A mock has a list of calls, however that is spelled. A call of Python's is its arguments and then its keywords.
_OF_A_MOCK = {"called": ["calls"], "call_args_list": ["calls"], "call_count": ["calls", "#"]}
_OF_A_MOCK |= {"call_args": ["calls", "0"], "lastCall": ["calls", "0"]}
_OF_A_CALL = {"args": ["0"], "kwargs": ["1"]}
_LOSES = {name: loss for loss, names in _LOSSY.items() for name in names.split()}


def path_of(node: Node) -> tuple[str, ...]:
    """A subject as a root and the steps into it. `a.b`, `a["b"]` and `a.get("b")` are one path."""
    if node.kind == Kind.CALL and node.dotted == "len" and len(node.all_arguments) == 1:
        return (*path_of(node.last.last if node.last.dotted == "Object.keys" else node.last), "#")
    chain = links(node)
    start = max((at for at, link in enumerate(chain) if at and _falls_back(link)), default=0)  # no step into a value
    path = [show(chain[start])]
    for step in map(_step, chain[start + 1 :]):
        if (path[-1], step) == ("mock", "calls") and path[1:]:
            path.pop()
        path += (_OF_A_CALL if path[-2:-1] == ["calls"] else _OF_A_MOCK).get(step, [step])
    return tuple(path)


def _step(link: Node) -> str:
    if link.kind == Kind.ATTR:
        return link.text
    if len(link.rest) == 1 and (link.kind == Kind.INDEX or link.name in ("get", "Get", "at")):
        return link.last.text if link.last.kind == Kind.STRING else show(link.last)
    return f"{link.name}({', '.join(map(show, link.rest))})"


def _falls_back(call: Node) -> bool:
    """`count.unwrap_or(0)`, `saved.or(failed)`."""
    return bool(call.arguments) and not {"or", "else", "default"}.isdisjoint(words(call.name))


def fallbacks(subject: Node) -> tuple[Node, ...]:
    """What a subject may come to in place of the product's answer: the 0 of `fare(5) or 0`."""
    if subject.is_a(Kind.BINARY, "or", "??", "?:") or subject.kind == Kind.IF:
        return subject.rest
    if subject.kind == Kind.TRY:
        return tuple(catch.body.last for catch in subject.catches)
    if subject.name == "catch" and subject.last.kind == Kind.FUNCTION:
        return (subject.last.body.last.first,)
    if subject.name in ("max", "min") and len(subject.arguments) == 2:
        return subject.arguments
    has_default = _TAKES_DEFAULT.get(subject.name) == len(subject.arguments) or _falls_back(subject)
    return subject.arguments[-1:] if has_default else ()


def parts(check: Check) -> Iterator[Check]:
    """The checks of single fields and items that a comparison with a literal amounts to."""
    expected = check.expected
    if expected is None or check.negated:
        return
    if check.subject.name == "call_args" and expected.kind == Kind.LIST:
        expected = _as_recorded(expected)
    if expected.kind == Kind.MAP and check.accepts in (Accepts.EXACT, Accepts.SUBSET):
        members = [(pair.key, pair.value) for pair in expected.kids if pair.kind == Kind.PAIR]
    elif expected.kind == Kind.LIST and check.accepts is Accepts.EXACT:
        members = [(Node(Kind.NUMBER, str(index)), item) for index, item in enumerate(expected.kids)]
    else:
        return
    for key, value in members:
        subject = check.subject.made(Kind.INDEX, "", check.subject, key)
        part = (
            matched("equal", subject, [value])[0] if value.kind == Kind.CALL else Check(subject, Accepts.EXACT, value)
        )
        yield check._replace(**{name: getattr(part, name) for name in MEANING}, written="")


def _as_recorded(call: Node) -> Node:
    """`("job", tries=3)` as `[["job"], {"tries": 3}]`."""
    given = call.made(Kind.LIST, "", *(it for it in call.kids if it.kind != Kind.KEYWORD))
    named = [it.made(Kind.PAIR, "", it.made(Kind.STRING, it.text), it.value) for it in call.keywords]
    sides = (given, call.made(Kind.MAP, "", *named))
    return call.made(
        Kind.MAP,
        "",
        *(it.made(Kind.PAIR, "", Node(Kind.NUMBER, str(at)), it) for at, it in enumerate(sides) if it.kids),
    )


def unwrapped(subject: Node) -> Node:
    """A subject without the built-in calls around it: `fare(5)` for `str(round(fare(5)))`."""
    while subject.arguments and subject.receiver is None and (subject.name in COPIES or _loss_of(subject)):
        subject = subject.arguments[0]
    return subject


def stands_in(part: str, whole: str) -> bool:
    """Whether one expression is written inside another."""
    return bool(part) and part in whole and re.search(rf"(?<![\w.]){re.escape(part)}(?!\w)", whole) is not None


def shape(node: Node) -> str:
    """An expression without its literal values: `fare(5)` and `fare(4)` have one shape."""
    return "_" if node.kind in SCALARS else f"{node.text}({' '.join(map(shape, node.kids))})"


def inputs(node: Node) -> list[str]:
    """The literal values in an expression, in order. How long it waits is no input, and nor is a callback."""
    if node.kind == Kind.FUNCTION or (node.kids and is_wait(node)):
        return []
    return [node.text] if node.kind in SCALARS else [value for kid in node.kids for value in inputs(kid)]


def is_wait(node: Node) -> bool:
    return re.search(_WAITING, node.key.text if node.kind == Kind.PAIR else node.name or node.text) is not None


def tables_of(subject: Node) -> Iterator[Node]:
    """The tables whose rows are not known, and that a subject takes each row of. The reader writes `rows[_]`."""
    return (part.owner for part in subject.walk() if part.kind == Kind.INDEX and part.last.is_a(Kind.NAME, "_"))


def lost_through(*nodes: Node | None) -> Counter[str]:
    """What the calls in some code throw away, and how often: `sum(sorted(x))` loses order, and all but a total."""
    steps = (part for node in nodes if node for part in node.walk())
    return Counter(filter(None, map(_loss_of, steps)))


def _loss_of(node: Node) -> str | None:
    if (node.is_a(Kind.BINARY, "|") and node.right.text == "0") or (node.text == "~" == node.first.text):
        return _LOSES["trunc"]
    if node.kind == Kind.BINARY:
        return _LOSES.get(node.text)
    if node.is_a(Kind.ATTR, "__class__", "constructor"):
        return _LOSES["type"]
    if node.name == "set" and node.receiver and node.arguments:  # a setter, as of a request's header
        return None
    if node.kind in (Kind.CALL, Kind.OTHER, Kind.UNARY) and node.kids and not evens_out_systems(node):
        return _LOSES.get("".join(words(node.name or node.text)).removeprefix("to"))
    return None


def evens_out_systems(call: Node) -> bool:
    """Whether a call only replaces Windows' line ends or path separators."""
    *_, sought, put = "", "", *(argument.text for argument in call.arguments)
    return (sought, put) in _FROM_WINDOWS or "sep" in (sought, put)
