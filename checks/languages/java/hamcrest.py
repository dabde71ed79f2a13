"""Hamcrest's matchers."""

import re

from checks.languages._classes.assertions import listed
from checks.suite.matchers import facet, length, matched, negate
from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, Node

_RENAMED = {
    "notNullValue": "notNull",
    "nullValue": "null",
    "isA": "instance",
    **dict.fromkeys(("comparesEqualTo", "sameInstance", "theInstance"), "equal"),
    "contains": "containsExactly",
    "arrayContaining": "containsExactly",
    "arrayContainingInAnyOrder": "containsInAnyOrder",
    "hasItemInArray": "contain",
    "containsPattern": "match",
    **dict.fromkeys(("iterableWithSize", "arrayWithSize", "aMapWithSize"), "size"),
    **dict.fromkeys(("emptyIterable", "emptyArray", "anEmptyMap", "emptyString", "isEmptyString"), "empty"),
    **dict.fromkeys(("isIn", "in", "oneOf", "isOneOf"), "oneOf"),
}
_MATCHER_NAME = re.compile(
    r"is|not|in|has[A-Z]\w{0,40}|\w{0,40}(qualTo\w{0,40}|Than\w{0,40}|Value|With|Of)|contains\w{0,40}"
    r"|\w{0,40}[eE]mpty\w{0,40}|closeTo"
)


def is_matcher(node: Node) -> bool:
    holder = node.receiver.name if node.receiver else "Matchers"
    is_named = node.name in _RENAMED or _MATCHER_NAME.fullmatch(node.name) or node.name == "anything"
    return node.kind == Kind.CALL and bool(is_named) and holder.endswith("Matchers")


def hamcrest(subject: Node, matcher: Node) -> list[Check]:
    name, given = matcher.name, matcher.arguments
    if matcher.kind != Kind.CALL:
        return [Check(subject, Accepts.CUSTOM, matcher, how="matcher")]
    if name in ("is", "not") and given:
        checks = hamcrest(subject, given[0]) if is_matcher(given[0]) else matched("equal", subject, given)
        return checks if name == "is" else [negate(check) for check in checks]
    if name == "allOf":
        return [check for each in given for check in hamcrest(subject, each)]
    if name == "anyOf":
        options = (check.expected or check.subject for each in given for check in hamcrest(subject, each))
        return [Check(subject, Accepts.ONE_OF, listed(matcher, list(options)))]
    if name == "anything":
        return [Check(subject, Accepts.ANYTHING)]
    if name == "hasProperty" and len(given) == 2:
        return hamcrest(facet(subject, given[0].text), given[1])
    if name == "hasSize" and given and is_matcher(given[0]):
        return hamcrest(length(subject), given[0])
    if name in ("contains", "arrayContaining", "containsInAnyOrder"):
        given = (listed(matcher, given),)
    return matched(_RENAMED.get(name, name), subject, given)
