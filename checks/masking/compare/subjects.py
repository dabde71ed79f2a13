"""How the subjects of two checks relate: the same thing, a part of it, or a blurred view of it."""

import re
from collections.abc import Iterable, Iterator

from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show, words

# Calls that throw part of a value away before it is compared.
_BLURRING = {"sorted", "sort", "set", "frozenset", "lower", "upper", "lowercase", "uppercase", "casefold", "downcase"}
_BLURRING |= {"replace", "replaceall", "sub", "gsub", "round", "fixed", "floor", "ceil", "abs", "slice", "substring"}
_BLURRING |= {"substr", "filter", "len", "type", "typeof", "bool", "boolean", "keys", "split", "omit", "pick", "uniq"}
_BLURRING |= {"lowerinvariant", "upperinvariant", "strtolower", "strtoupper", "orderby", "distinct", "arrayunique"}


def path_of(node: Node) -> tuple[str, ...]:
    """A subject as a root and the steps into it. `a.b`, `a["b"]` and `a.get("b")` are one path."""
    if node.kind == Kind.CALL and node.dotted == "len" and len(node.kids) == 2:
        return (*path_of(node.kids[1]), "#")
    root, *rest = links(node)
    return (show(root), *map(_step, rest))


def _step(link: Node) -> str:
    if link.kind == Kind.ATTR:
        return link.text
    if len(link.kids) == 2 and (link.kind == Kind.INDEX or link.name in ("get", "Get", "at")):
        return link.kids[1].text if link.kids[1].kind == Kind.STRING else show(link.kids[1])
    return f"{link.name}({', '.join(map(show, link.kids[1:]))})"


def parts(check: Check) -> Iterator[Check]:
    """The checks of single fields and items that a comparison with a literal amounts to."""
    expected = check.expected
    whole = check.accepts is Accepts.EXACT or (
        check.accepts is Accepts.SUBSET and expected and expected.kind == Kind.MAP
    )
    if not whole or check.negated or expected is None or check.how == "with":
        return
    if expected.kind == Kind.MAP:
        members = [(pair.kids[0], pair.kids[1]) for pair in expected.kids if pair.kind == Kind.PAIR]
    elif expected.kind == Kind.LIST:
        members = [(Node(Kind.NUMBER, str(index)), item) for index, item in enumerate(expected.kids)]
    else:
        return
    for key, value in members:
        subject = check.subject.made(Kind.INDEX, "", check.subject, key)
        yield check._replace(subject=subject, accepts=Accepts.EXACT, expected=value, written="")


def stands_in(part: str, whole: str) -> bool:
    """Whether one expression is written inside another."""
    return bool(part) and part in whole and re.search(rf"(?<![\w.]){re.escape(part)}(?!\w)", whole) is not None


def blurring(old: Check, new: Check, earlier: Iterable[Node] = ()) -> str:
    """The call through which the old subject is now seen, if it loses something. `earlier` is what the old test did."""
    by_value = old.subject.kind != Kind.NAME and show(old.subject) in show(new.subject)
    if not (by_value or (old.written != new.written and stands_in(old.written, new.written))):
        return ""
    added = _blurs(new.subject)
    for name in _blurs(old.subject):
        if name in added:
            added.remove(name)
    in_place = {statement.name[:4] for statement in earlier if statement.kind == Kind.CALL}  # as `sort(x)` does
    return next((name for name in added if name[:4] not in in_place), "")


def blurs_both_sides(old: Check, new: Check) -> bool:
    """Whether the old expected value is still compared, but both sides now go through the same lossy call."""
    if old.accepts is not Accepts.EXACT or old.expected is None or new.expected is None:
        return False
    shared = set(_blurs(new.subject)) & set(_blurs(new.expected)) - set(_blurs(old.subject))
    return bool(shared) and any(show(old.expected) in show(side) for side in (new.subject, new.expected))


def _blurs(node: Node) -> list[str]:
    names = (part.name if part.kind == Kind.CALL else part.text for part in node.walk() if part.kind in _CALLS)
    return [name for name in names if "".join(words(name)).removeprefix("to") in _BLURRING]


_CALLS = (Kind.CALL, Kind.OTHER, Kind.UNARY)
