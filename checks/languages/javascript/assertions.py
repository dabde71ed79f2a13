"""How the assertion libraries write a check."""

import re
from collections.abc import Sequence
from itertools import pairwise

from checks.suite.matchers import facet, failure, is_matcher, matched, matcher_name, raises
from checks.suite.model import Accepts, Check
from checks.suite.named_values import answer_of, helper_of
from checks.suite.scope import Scope
from checks.suite.web import is_picture, web_checks
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show

_REAL_CHECK = re.compile(r"(?i)expect|assert|throw|should")
_EXPECTS = {"expect", "expectAsync", "expectTypeOf", "should"}
_ASSERT_MODULES = ("assert", "node:assert", "chai.assert", "sinon.assert", "power-assert", "uvu/assert", "@std/assert")
_CHAI_PROPERTIES = {"ok", "true", "false", "null", "undefined", "exist", "empty", "NaN", "called", "calledOnce"}
_CHAI_PROPERTIES |= {"calledTwice", "rejected", "fulfilled"}
_ONE_ARGUMENT = {"ok", "true", "false", "truthy", "falsy", "null", "undefined", "defined", "exists", "empty"}
_PROMISE = {"then", "catch", "finally", "end"}
# Playwright's matchers that retry, and so do nothing unless awaited.
_AWAITED = {"visible", "hidden", "text", "containtext", "title", "url", "attribute", "value", "count", "checked"}
_AWAITED |= {"enabled", "disabled", "class", "css", "focused", "attached", "screenshot", "pass", "editable", "id"}


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    if node.kind not in (Kind.CALL, Kind.ATTR) or node.name in _PROMISE:
        return ()
    chain = links(node)
    for index, link in enumerate(chain[:-1]):
        if link.kind == Kind.CALL and link.arguments and _opens(link, scope):
            return _expectation(node, link.arguments[0], chain[index:], scope)
        if link.is_a(Kind.ATTR, "should"):
            return _expectation(node, link.owner, chain[index:], scope)
    if node.kind != Kind.CALL:
        return ()
    if node.receiver is not None and len(chain) > 1:
        if node.name in ("should", "and") and node.arguments and node.arguments[0].kind == Kind.STRING:
            return _cypress(node, chain)
        if node.name == "contains" and chain[0].text == "cy" and node.arguments:
            return matched("contain", facet(_without(chain[:-1], "should", "and"), "text"), node.arguments[-1:])
        if node.name == "expect" and _is_request(node.receiver, scope):
            return _supertest(node, _without(chain[:-1], "expect"), scope)
    return _assertion(node, scope)


def _opens(call: Node, scope: Scope) -> bool:
    parts = call.dotted.split(".")
    if parts[-1] in ("soft", "poll", "element") and len(parts) > 1:
        parts.pop()
    own = scope.lookup(parts[0])
    if own is not None and own.node.kind == Kind.FUNCTION and not _REAL_CHECK.search(show(own.node.body)):
        return False  # the file has put a function that checks nothing in its place
    return len(parts) <= 2 and (parts[-1] in _EXPECTS or scope.qualified(call).endswith(".expect"))


def _expectation(node: Node, subject: Node, chain: list[Node], scope: Scope) -> Sequence[Check]:
    name, arguments = node.name, node.arguments
    if node.kind == Kind.ATTR and name not in _CHAI_PROPERTIES:
        return ()
    modifiers = [link.name for link in chain[1:-1] if link.kind == Kind.ATTR]
    negated = modifiers.count("not") % 2 == 1
    key = matcher_name(name)[0]
    if chain[0].name == "poll" or name == "toPass":
        subject = raises(subject).subject
    if name == "toPass":
        return ()
    if "length" in modifiers or "lengthOf" in modifiers:
        subject = facet(subject, "length")
    if name in ("a", "an"):
        name = "type"
    elif key in ("keys", "members") and {"include", "contain", "any"} & set(modifiers):
        name = "containsAll"
    elif name == "toBeCloseTo":
        arguments = (*arguments[:1], *(digits.made(Kind.KEYWORD, "places", digits) for digits in arguments[1:2]))
        arguments += (node.made(Kind.KEYWORD, "places", node.made(Kind.NUMBER, "2")),) * (len(arguments) == 1)
    elif name == "toMatch" and arguments and scope.value(arguments[0]).kind in (Kind.STRING, Kind.TEMPLATE):
        name = "contain"
    is_added = name.startswith("to") and not is_matcher(name)
    own = scope.definition(node.made(Kind.NAME, name)) if is_added else scope.module.scope.names.get(name)
    checks = web_checks(
        name, subject, [scope.value(it) for it in arguments] if is_picture(name) else arguments, negated
    )
    if "rejects" in modifiers and checks[0].accepts is not Accepts.RAISES:
        kind = checks[0].accepts is Accepts.TYPE
        checks = [raises(subject, checks[0].expected if kind else None, None if kind else checks[0].expected)]
    waits = bool({"rejects", "resolves", "eventually"} & set(modifiers)) or chain[0].name in ("poll", "expectAsync")
    waits = waits and all(it.text != "bun:test" for it in scope.module.scope.imports)  # Bun's `expect` waits by itself
    waits = waits or (key in _AWAITED and _drives_browser(scope))
    return [check._replace(soft=chain[0].name == "soft", deferred=waits, helper=helper_of(own)) for check in checks]


def _drives_browser(scope: Scope) -> bool:
    return any(sign in scope.module.text for sign in ("@playwright/", "({ page", "@wdio/"))


def _without(chain: list[Node], *names: str) -> Node:
    """The chain before its first link of one of these names."""
    return next((before for before, link in pairwise(chain) if link.name in names), chain[-1])


def _cypress(node: Node, chain: list[Node]) -> Sequence[Check]:
    """`should('not.have.text', 'x')`, whose first argument is a Chai chain."""
    *modifiers, name = node.arguments[0].text.split(".")
    subject = _without(chain[:-1], "should", "and")
    if "length" in modifiers:
        subject = facet(subject, "length")
    if {"contain", "include"} & set(modifiers):
        name = f"contain_{name}"
    elif name in ("contain", "include") and subject.name in ("get", "find"):
        name = "contain_text"
    return web_checks("type" if name in ("a", "an") else name, subject, node.arguments[1:], "not" in modifiers)


def _is_request(receiver: Node, scope: Scope) -> bool:
    """A chain of calls, or a variable that holds one such as `request(app).get("/")`."""
    return receiver.kind == Kind.CALL or scope.value(receiver).name in ("get", "post", "put", "patch", "delete", "set")


def _supertest(node: Node, request: Node, scope: Scope) -> Sequence[Check]:
    """`.expect(status, body, done)` and `.expect(header, value, done)`."""
    given = [argument for argument in node.arguments if not _is_callback(argument, scope)]
    parts = []
    if given and scope.value(given[0]).kind == Kind.NUMBER:
        parts.append((facet(request, "status"), given.pop(0)))
    if len(given) > 1:
        parts.append((facet(request, "header", given[0]._replace(text=given[0].text.lower())), given[1]))
    elif given:
        parts.append((facet(request, "body"), given[0]))
    names = ("match" if scope.value(value).kind == Kind.REGEX else "equal" for _, value in parts)
    return [
        check for name, (subject, value) in zip(names, parts, strict=True) for check in matched(name, subject, [value])
    ]


def _is_callback(node: Node, scope: Scope) -> bool:
    if node.is_a(Kind.NAME, "done", "cb", "callback", "next"):
        return True
    found = scope.definition(node.callee if node.kind == Kind.CALL else node)
    if found is None or found.node.kind != Kind.FUNCTION:
        return False
    answer = answer_of(node, scope)  # a helper may give the expected value, and not a callback
    return answer is None or answer.kind in (Kind.FUNCTION, Kind.CALL, Kind.NAME)


def _assertion(node: Node, scope: Scope) -> Sequence[Check]:
    """`assert.equal(a, b)` and its kin, and the same on a test's context: `t.is(a, b)`."""
    full, name, arguments = scope.qualified(node), node.name, node.arguments
    if node.dotted in ("fail", "expect.fail", "expect.unreachable", "done.fail", "t.fail", "should.fail"):
        return [failure()]
    if full == "expect.assertions" or full == "t.plan":
        return ()
    on_context = full.startswith(("t.", "t.assert.", "should.")) and (is_matcher(name) or name == "not")
    is_known = any(full == module or full.startswith((f"{module}.", f"{module}/")) for module in _ASSERT_MODULES)
    is_reexported = "assert" in full.split(".")[-2:] and scope.definition(node.callee) is None  # as by Vitest
    if not (on_context or is_known or is_reexported):
        return ()
    name = full.rpartition(".")[2] if "." in full and node.callee.kind == Kind.NAME else name
    key = matcher_name(name)[0]
    if key in ("fail", "unreachable"):
        return [failure()]
    if not arguments:
        return ()
    subject, rest = arguments[0], arguments[1:]
    if name in ("assert", "strict") or "." not in full:
        return [it._replace(muted="it only logs" * (full == "console.assert")) for it in matched("true", subject)]
    if key == "iferror":
        return matched("false", subject)
    if key in ("throws", "rejects", "throwsasync", "throw", "reject"):
        return [
            c._replace(deferred=key != "throws") for c in matched(name.replace("Reject", "Throw"), subject, rest[:1])
        ]
    several = key in ("closeto", "approximately", "calledwith", "calledwithexactly", "calledoncewith", "propertyval")
    return web_checks(name, subject, rest if several else () if key in _ONE_ARGUMENT else rest[:1], False)
