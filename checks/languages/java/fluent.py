"""AssertJ, Truth and assertk: `assertThat(value)`, then links that look deeper or check."""

import re
from collections.abc import Sequence

from checks.languages._classes.assertions import THROWN, ignoring, listed, throws
from checks.languages._classes.syntax import type_arguments
from checks.suite.matchers import facet, failure, length, matched
from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope
from checks.suite.web import web_checks
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.show import show

_OPENS = re.compile(r"assertThat(Object|List|Collection|Iterable|Path|Stream|Comparable|Json)?|expectThat")
_THROWN_BY = {"assertThatThrownBy", "thenThrownBy", "assertThatCode", "thenCode", "isThrownBy", "assertFailure"}
_OF_TYPE = re.compile(r"(?:assertThat|then)(\w*Exception)(OfType)?")
_TRUTH = {"assertWithMessage", "assert_", "assertAbout", "expect", "withMessage", "check", "about"}
# Links that only word the failure, or change the subject's static type.
_SETTINGS = re.compile(
    r"as|describedAs|named|withFailMessage|overridingErrorMessage|withRepresentation|as(List|InstanceOf)|and"
    r"|using(Recursive\w+|DefaultComparator)|inHexadecimal|isWithin|isNotWithin"
)
_PARTS = {"hasMessageThat": "message", "hasCauseThat": "cause", "getCause": "cause", "havingCause": "cause"}
_NAVIGATION = re.compile(
    r"(flat)?[eE]xtracting\w*|(flat)?[mM]ap|filteredOn\w*|first|last|element|get|cause|message|rootCause|asString|prop"
    r"|(using|ignoring|comparing|withComparator|withEquals)\w*|\w+That|node|inPath|content|value"
)
_MESSAGES = {"": "equal", "Containing": "contain", "StartingWith": "startsWith", "EndingWith": "endsWith"}
_MESSAGES |= {
    "Matching": "match",
    "FindingMatch": "match",
    "NotContaining": "notContain",
    "ContainingAll": "containsAll",
}
_RENAMED = {
    **dict.fromkeys(("isEqualByComparingTo", "isEquivalentAccordingToCompareTo", "isSameInstanceAs"), "equal"),
    **dict.fromkeys(("containsExactlyElementsOf", "containsExactlyEntriesOf"), "equal"),
    **dict.fromkeys(("isExactlyInstanceOf", "hasClass"), "instance"),
    **dict.fromkeys(("containsMatch", "containsPattern"), "match"),
    **dict.fromkeys(("containsOnly", "hasSameElementsAs", "containsExactlyInAnyOrderElementsOf"), "containsInAnyOrder"),
    **dict.fromkeys(("containsAtLeastElementsIn", "containsAllIn", "containsAllOf", "containsSequence"), "containsAll"),
    **dict.fromkeys(("isIn", "isAnyOf"), "oneOf"),
    **dict.fromkeys(("isNotBlank", "hasSizeGreaterThanZero"), "notEmpty"),
    "isAfter": "greater",
    "isEqualToComparingFieldByField": "equal",
    "isEqualToComparingFieldByFieldRecursively": "equal",
    "isBefore": "less",
    "isStrictlyBetween": "between",
    "singleElement": "single",
}


def fluent_checks(node: Node, scope: Scope) -> list[Check]:
    if node.receiver is None:
        return []
    chain = links(node)
    if chain[0].kind == Kind.NAME and _OPENS.fullmatch((kept := scope.value(chain[0])).name):
        chain[0] = kept
    for index, link in enumerate(chain):
        if link.kind != Kind.CALL or not link.arguments:
            continue
        if link.name in _THROWN_BY:
            return _thrown(chain, index, scope)
        if link is not node and _opens(link, scope):
            return _link(node, _subject(link.arguments[0], chain[index + 1 : -1]), scope)
    return [failure()] if node.name == "fail" and chain[0].name in _TRUTH else []


def _opens(link: Node, scope: Scope) -> bool:
    if link.name == "that":
        return link.receiver is not None and link.receiver.name in _TRUTH
    if link.name == "then":
        return link.receiver is None and "BDDAssertions" in scope.module.text
    return _OPENS.fullmatch(link.name) is not None


def _subject(subject: Node, between: Sequence[Node]) -> Node:
    for link in between:
        if link.name in _PARTS:
            subject = facet(subject, _PARTS[link.name])
        elif link.name.startswith(("ignoring", "comparingOnly", "usingElementComparatorIgnoring")):
            subject = ignoring(subject, *link.arguments)
        elif link.name == "size":
            subject = length(subject)
        elif link.name == "extracting" and [argument.kind for argument in link.arguments] == [Kind.ATTR]:
            subject = subject.made(Kind.CALL, "", facet(subject, link.arguments[0].text))
        elif link.name == "singleElement" or (_NAVIGATION.fullmatch(link.name) and not _SETTINGS.fullmatch(link.name)):
            subject = facet(subject, link.name, *link.arguments)
    return subject


def _thrown(chain: Sequence[Node], index: int, scope: Scope) -> list[Check]:
    node, act = chain[-1], chain[index].arguments[0]
    openings = (found for link in chain[:index] if (found := _OF_TYPE.fullmatch(link.name)))
    opening = next(openings, None)
    if node.name == "doesNotThrowAnyException" or (opening and opening[1] == "NoException"):
        return [throws(act, None, scope, negated=True)]
    if node is chain[index]:
        named = [link.arguments[0] for link in chain[:index] if link.name.endswith("OfType") and link.arguments]
        return [throws(act, named[0] if named else opening and node.made(Kind.NAME, opening[1]), scope)] * bool(opening)
    subject = _subject(THROWN, chain[index + 1 : -1])
    checks = _link(node, subject, scope)
    if subject is THROWN and checks and checks[0].accepts is Accepts.TYPE and checks[0].subject is THROWN:
        return [throws(act, checks[0].expected, scope)]
    is_typed = opening or any("InstanceOf" in link.name for link in chain)
    return checks if is_typed or not checks else [throws(act, None, scope), *checks]


def _link(node: Node, subject: Node, scope: Scope) -> list[Check]:
    name, given, before = node.name, node.arguments or type_arguments(node), node.receiver or EMPTY
    if name in _PARTS or name == "size" or _SETTINGS.fullmatch(name) or _NAVIGATION.fullmatch(name):
        return []
    if name == "of" and before.name in ("isWithin", "isNotWithin"):
        return matched("near", subject, [*given, *before.arguments], negated=before.name == "isNotWithin")
    if name in ("isCloseTo", "isEqualTo") and len(given) == 2 and not _is_format(given[0]):
        is_offset = given[1].name in ("within", "offset", "byLessThan", "withPrecision") and given[1].arguments
        return matched("near", subject, [given[0], given[1].arguments[0] if is_offset else given[1]])
    if (said := re.fullmatch(r"(?:has|with)Message(\w*)", name)) and said[1] in _MESSAGES:
        return matched(_MESSAGES[said[1]], facet(subject, "message"), given)
    if re.fullmatch(r"(has|with)Cause(Exactly)?InstanceOf", name):
        return matched("instance", facet(subject, "cause"), given)
    if said := re.fullmatch(r"hasSize((?:Greater|Less)Than(?:OrEqualTo)?|Between)", name):
        return matched(said[1], length(subject), given)
    if name == "hasToString":
        return matched("equal", subject.made(Kind.CALL, "", facet(subject, "toString")), given)
    if name == "containsEntry" and len(given) == 2:
        return matched("equal", facet(subject, "get", given[0]), given[1:])
    if name == "isOne":
        return matched("equal", subject, [Node(Kind.NUMBER, "1")])
    if name == "hasValue" or (name == "contains" and _is_optional(subject, scope)):
        return matched("equal", subject.made(Kind.CALL, "", facet(subject, "get")), given)
    if re.match(r"isEqualTo(Ignoring|Normalizing|ComparingOnly)", name):
        return matched(
            "equal", ignoring(subject, node.made(Kind.STRING, name.removeprefix("isEqualTo")), *given[1:]), given[:1]
        )
    if name in ("satisfies", "allSatisfy", "anySatisfy", "satisfiesExactly", "all") and _has_checks(given):
        return []
    if name == "inOrder" or name.startswith(("containsExactly", "containsAtLeast")):
        return _contents(node, subject, scope)
    if name in ("contains", "doesNotContain") and len(given) > 1:
        return [check for item in given for check in matched(name, subject, [item])]
    if "PlaywrightAssertions" in scope.module.text and not name.startswith(("isEq", "isTrue", "isFalse")):
        matcher = name.replace("contains", "contain")
        return [] if name == "not" else web_checks(matcher, subject, given, before.name == "not")
    return matched(_RENAMED.get(name, name), subject, given)


def _is_optional(subject: Node, scope: Scope) -> bool:
    """By its declaration, or by the name that repositories give a search for one thing."""
    if subject.kind == Kind.NAME:
        return re.search(rf"Optional\w*(<[^=;]{{1,99}}>)? {re.escape(subject.text)}\b", scope.module.text) is not None
    return re.fullmatch(r"find(By|One|First|Any)\w*|\w*Optional\w*", subject.name) is not None


def _is_format(node: Node) -> bool:
    return node.kind == Kind.STRING and "%" in node.text


def _has_checks(arguments: Sequence[Node]) -> bool:
    return any(argument.kind == Kind.FUNCTION and "assert" in show(argument) for argument in arguments)


def _contents(node: Node, subject: Node, scope: Scope) -> list[Check]:
    """Truth's `containsExactly` takes any order until `inOrder()` follows. AssertJ's means this order."""
    call = node.receiver if node.name == "inOrder" and node.receiver else node
    is_whole = call.name.endswith(("In", "Of"))
    expected = call.arguments[0] if is_whole and call.arguments else listed(call, call.arguments)
    if call.name.startswith("containsAtLeast"):
        return matched("containsAll" if call is node else "containsInOrder", subject, [expected])
    is_truth = "common.truth" in scope.module.text or call.name.endswith("In")
    is_unordered = ("AnyOrder" in call.name or (is_truth and call is node)) and (is_whole or len(expected.kids) > 1)
    return matched("containsInAnyOrder" if is_unordered else "equal", subject, [expected])
