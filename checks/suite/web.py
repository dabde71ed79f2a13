"""Matchers that look at one aspect of a page, an element or a mock. Browser frameworks and Jest share them."""

from collections.abc import Sequence

from checks.suite.matchers import facet, length, matched, matcher_name
from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, Node
from checks.syntax.values import number

_VALUES = {"text", "textcontent", "value", "values", "title", "url", "id", "class", "html", "accessiblename", "role"}
_KEYED = {"attribute", "attr", "css", "jsproperty", "prop", "elementproperty", "style"}
_STATES = {"checked", "enabled", "disabled", "editable", "focused", "selected", "clickable"}
_PICTURES = {"screenshot", "matchscreenshot", "matchsnapshot", "matchimagesnapshot"}
_ALLOWANCES = {"maxDiffPixels", "maxDiffPixelRatio", "threshold", "failureThreshold", "allowedMismatchedPixelRatio"}
_CALL_ARGUMENTS = {"calledwith", "lastcalledwith", "calledwithexactly", "calledoncewith", "calledexactlyoncewith"}


def web_checks(name: str, subject: Node, arguments: Sequence[Node], negated: bool) -> list[Check]:
    """Like `matched`, which it falls back on."""
    key, denied = matcher_name(name)
    flipped = negated != denied
    if is_picture(name) and (allowances := _allowances(arguments)):
        picture = next((argument for argument in arguments if argument.kind != Kind.MAP), None)
        return [Check(subject, Accepts.NEAR, picture, flipped, key, subject.made(Kind.LIST, "", *allowances))]
    if key in _KEYED and arguments:
        subject, arguments = facet(subject, "attribute" if key == "attr" else key, arguments[0]), arguments[1:]
        return _value(subject, arguments, flipped) or matched("defined", subject, (), flipped)
    if key in _VALUES and (checks := _value(facet(subject, key.removesuffix("content")), arguments, flipped)):
        return checks
    if key in ("containtext", "containclass", "containvalue") and arguments:
        return matched("contain", facet(subject, key.removeprefix("contain")), arguments[:1], flipped)
    if key in _STATES:
        return matched("true", facet(subject, key), (), flipped)
    if key in ("hidden", "displayed"):
        return matched("visible", subject, (), flipped != (key == "hidden"))
    if key in ("calledtimes", "calledonce", "callcount", "calledtwice"):
        times = arguments[:1] or [Node(Kind.NUMBER, "2" if key == "calledtwice" else "1")]
        return matched("equal", length(facet(subject, "calls")), times, flipped)
    if key == "called":
        count = length(facet(subject, "calls"))
        return matched("equal", count, [Node(Kind.NUMBER, "0")], not flipped)
    if key in _CALL_ARGUMENTS:
        once = web_checks("calledOnce", subject, (), False) if "once" in key and not flipped else []
        given = subject.made(Kind.LIST, "", *arguments)
        return [*once, Check(facet(subject, "calls"), Accepts.EXACT, given, flipped, "with")]
    return matched(name, subject, arguments, negated)


def is_picture(name: str) -> bool:
    """Whether a matcher compares with a stored picture."""
    return matcher_name(name)[0] in _PICTURES


def _allowances(arguments: Sequence[Node]) -> list[Node]:
    """How far a picture may differ, as keywords."""
    maps = [options for options in arguments if options.kind == Kind.MAP]
    pairs = (part for options in maps for part in options.walk() if part.kind == Kind.PAIR)  # also of `...shared`
    given = [pair.made(Kind.KEYWORD, pair.key.text, pair.value) for pair in pairs if pair.key.text in _ALLOWANCES]
    return [keyword for keyword in given if number(keyword.value) != 0]


def _value(subject: Node, arguments: Sequence[Node], negated: bool) -> list[Check]:
    if not arguments or arguments[0].kind == Kind.MAP:
        return []
    is_pattern = arguments[0].kind == Kind.REGEX or arguments[0].dotted in ("re.compile", "RegExp")
    return matched("match" if is_pattern else "equal", subject, arguments[:1], negated)
