"""The spec style's ways to define things, rewritten as the plain variables and functions that they amount to."""

from checks.languages.shapes import closure
from checks.syntax.node import EMPTY, Kind, Node

GROUPS = frozenset({"describe", "context", "feature", "example_group", "sub_test_case", "with_them"})
CONFIGURATION = "RSpec.configure"  # its block is a definition, so that a change to it reaches the specs below
_SHARED = ("shared_examples", "shared_examples_for", "shared_context", "shared")
_NESTED_USES = ("it_behaves_like", "it_should_behave_like")
_INLINE_USES = ("include_examples", "include_context", "behaves_like")
_NESTING = (Kind.BLOCK, Kind.IF, Kind.FOR, Kind.CLASS)

_Lets = dict[str, Node]


def plain(node: Node, lets: _Lets) -> Node:
    """`lets` holds what the groups around the node define."""
    if node.kind in _NESTING:
        kids = [plain(kid, lets) for kid in node.kids]
        if node.kind == Kind.BLOCK:
            kids = [inner for kid in kids for inner in kid.statements]
        return node._replace(kids=tuple(kids))
    if node.dotted == "RSpec.Matchers.define" and node.arguments[1:] and node.last.kind == Kind.FUNCTION:
        return _matcher(node, node.arguments[0].text, node.last)
    if node.kind != Kind.CALL or (node.receiver is not None and node.receiver.text != "RSpec"):
        return node
    name, block = node.name, node.last if node.last.kind == Kind.FUNCTION else None
    first = next((given for given in node.arguments if given is not block), EMPTY)
    if name in (*_NESTED_USES, *_INLINE_USES) and first.text:
        use = node.made(
            Kind.CALL, "", first.made(Kind.NAME, first.text), *(k for k in node.all_arguments[1:] if k is not block)
        )
        body = node.made(Kind.BLOCK, "", *(_group(block, {}, EMPTY).body.kids if block else ()), use)
        group = closure(node, *body.kids)
        return body if name in _INLINE_USES else node.made(Kind.CALL, "", Node(Kind.NAME, "context"), first, group)
    if block is None:
        return node
    if name in ("let", "let!", "subject", "subject!", "given", "given!", "let_it_be"):
        return _let(node, first.text or "subject", block)
    if node.dotted == CONFIGURATION:
        return node.made(Kind.FUNCTION, CONFIGURATION, *block.kids)
    if name == "matcher" and first.text:
        return _matcher(node, first.text, block)
    if name in _SHARED and first.text:
        return node.made(Kind.FUNCTION, first.text, *_group(block, lets, EMPTY).kids, Node(Kind.NAME, "export"))
    if name in GROUPS or (name[:1] in "xf" and name[1:] in GROUPS):
        return node._replace(kids=(*node.kids[:-1], _group(block, lets, first)))
    return node


def _matcher(call: Node, name: str, block: Node) -> Node:
    """A custom matcher, as a function that gives the answer of its `match` block."""
    tests = (node.last for node in block.body.kids if node.name == "match" and node.last.kind == Kind.FUNCTION)
    steps = next((test.body.kids for test in tests), ())
    if not steps:
        return call
    body = block.body._replace(kids=(*steps[:-1], steps[-1].made(Kind.RETURN, "", steps[-1])))
    return call.made(Kind.FUNCTION, name, block.signature, body)


def _let(call: Node, name: str, block: Node) -> Node:
    statements = block.body.kids
    if len(statements) == 1 and statements[0].kind not in (Kind.TRY, Kind.FOR):
        made = call.made(Kind.ASSIGN, "=", call.made(Kind.NAME, name), statements[0])
    else:
        made = call.made(Kind.FUNCTION, name, *block.kids)
    if name == "subject" or not call.name.startswith("subject"):
        return made
    alias = call.made(Kind.ASSIGN, "=", call.made(Kind.NAME, "subject"), call.made(Kind.NAME, name))
    return call.made(Kind.BLOCK, "", made, alias)


def _group(block: Node, outer: _Lets, described: Node) -> Node:
    """A `let` sees the innermost of the others, so those that rest on one that is overridden are defined again."""
    shallow = [
        plain(node, {}) if node.name.startswith(("let", "subject", "given")) else node for node in block.body.kids
    ]
    statements = [inner for node in shallow for inner in node.statements]
    if described.kind in (Kind.NAME, Kind.ATTR) and described.text[:1].isupper():
        statements.insert(0, described.made(Kind.ASSIGN, "=", described.made(Kind.NAME, "described_class"), described))
    own = {node.target.text: node for node in statements if node.kind == Kind.ASSIGN and node.target.kind == Kind.NAME}
    changed = set(own)
    while changed:
        resting = {name: node for name, node in outer.items() if name not in own and _uses(node, changed)}
        statements[:0] = resting.values()
        own |= resting
        changed = set(resting)
    return block._replace(kids=(block.signature, plain(block.body._replace(kids=tuple(statements)), outer | own)))


def _uses(assignment: Node, names: set[str]) -> bool:
    return any(node.kind == Kind.NAME and node.text in names for node in assignment.value.walk())
