"""The reporters in a JavaScript runner's configuration: Playwright, Cypress, WebdriverIO, Jest, Vitest and Mocha."""

import json
import re
from collections.abc import Iterator

from checks.hygiene.reporters.model import Reporter
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_OUTPUT = re.compile(r"output(?:File|Folder|Dir|Directory|Name)?|(?:results|report)Dir|mochaFile|(?:reportF|f)ilename")
_ADDRESS = re.compile(r"(?i)^(?:host|endpoint|url|server|webhook\w*|api_?(?:key|token|url)|token|password|recordKey)$")
_SWITCH = re.compile(r"(?i)enable|disable|^mode$|upload|publish|dry|skip")
_VARIABLE = re.compile(r"(?i)\benv\b|\bis_?ci\b|^ci$")


def in_script(module: Module) -> Iterator[Reporter]:
    return _Reader(module.path, module).find(module.tree.root)


def in_json(path: str, text: str) -> Iterator[Reporter]:
    """The reporters in a JSON configuration. Raises ValueError."""
    value = json.loads(text)
    if path.endswith("package.json"):
        value = [value.get(key) for key in ("jest", "mocha")] if isinstance(value, dict) else None
    for reporter in _Reader(path, None).find(_node(value)):
        yield reporter._replace(line=text.count("\n", 0, max(text.find(reporter.name), 0)) + 1)


class _Reader:
    def __init__(self, path: str, module: Module | None) -> None:
        self.path = path
        self.module = module

    def find(self, root: Node) -> Iterator[Reporter]:
        pending = [(root, root, False)]
        while pending:
            node, parent, gated = pending.pop()
            key = node.first.text if node.kind in (Kind.PAIR, Kind.ASSIGN) else ""
            is_setting = node.kind == Kind.PAIR or (node.kind == Kind.ASSIGN and node.target.kind == Kind.ATTR)
            if key in ("coverage", "nyc", "c8"):  # their reporters are not the runner's
                continue
            if is_setting and key in ("reporter", "reporters", "reporterEnabled"):
                yield from self._entries(node.value, parent, gated, node)
            elif node.name in ("push", "unshift") and node.receiver and re.search("(?i)reporter", node.receiver.name):
                for argument in node.arguments:
                    yield from self._entries(argument, parent, gated, node)
            else:
                pending += reversed([(kid, node, gated or gate) for kid, gate in self._branches(node)])

    def _entries(self, node: Node, holder: Node, gated: bool, site: Node) -> Iterator[Reporter]:
        """One reporter, a list of them, or a choice between such."""
        node = self._value(node)
        line = node.line or site.line
        if node.kind == Kind.STRING:
            for name in filter(None, map(str.strip, node.text.split(","))):
                yield self._reporter(name, self._options_beside(name, holder), gated, line)
        elif node.kind == Kind.LIST and len(node.kids) == 2 and self._is_options(node.last):
            yield self._reporter(_name(self._value(node.first)), self._value(node.last), gated, line)
        elif node.kind == Kind.IF or (node.kind == Kind.BINARY and node.text == "and"):
            for kid, gate in self._branches(node)[1:]:
                yield from self._entries(kid, holder, gated or gate, site)
        elif node.kind in (Kind.LIST, Kind.SPREAD, Kind.BINARY):
            for kid in node.kids:
                yield from self._entries(kid, holder, gated, site)
        elif node.kind == Kind.CALL and node.name in ("filter", "concat") and node.receiver:
            for kid in (node.receiver, *node.arguments * (node.name == "concat")):
                yield from self._entries(kid, holder, gated, site)
        elif node.kind == Kind.CALL and (made := self._returned(node)):
            for value, gate in made:
                yield from self._entries(value, holder, gated or gate, site)
        elif re.search(r"(?i)reporter$", node.name) and not _VARIABLE.search(show(node)[:200].partition("(")[0]):
            yield self._reporter(_name(node), next(iter(node.arguments), None), gated, line)

    def _reporter(self, name: str, options: Node | None, gated: bool, line: int) -> Reporter:
        pairs = [part.kids for part in options.walk() if part.kind == Kind.PAIR] if options else []
        own = [kid.kids for kid in options.kids if kid.kind == Kind.PAIR] if options else []
        output = ", ".join(_path(value) for key, value in sorted(own) if _OUTPUT.fullmatch(key.text))
        switched = any(_SWITCH.search(key.text) and _VARIABLE.search(show(value)) for key, value in pairs)
        return Reporter(name, self.path, line, output, gated or switched, any(_ADDRESS.match(k.text) for k, _ in own))

    def _options_beside(self, name: str, holder: Node) -> Node | None:
        """A reporter's options where Cypress and Mocha keep them: next to its name, or under a key made from it."""
        if holder.kind != Kind.MAP:
            return None
        key = re.sub(r"\W+(\w)", lambda gap: gap[1].upper(), name.lstrip("@")) + "ReporterOptions"
        options = holder.keyword(key) or (None if "multi" in name else holder.keyword("reporterOptions"))
        if options is None and (files := holder.keyword("outputFile")):  # Vitest
            file = files.keyword(name) if files.kind == Kind.MAP else files
            pair = file and file.made(Kind.PAIR, "", Node(Kind.STRING, "outputFile"), file)
            return files.made(Kind.MAP, "", pair) if pair else None
        return options and self._value(options)

    def _is_options(self, node: Node) -> bool:
        value = self._value(node)
        return value.kind == Kind.MAP or re.search(r"(?i)opt(?:ion)?s$|config$", value.name) is not None

    def _returned(self, call: Node) -> list[tuple[Node, bool]]:
        """What a function of this file that builds the list starts it with, or returns."""
        found = self.module.scope.lookup(call.name) if self.module and call.callee.kind == Kind.NAME else None
        if found is None or found.node.kind != Kind.FUNCTION:
            return []
        if any(node.name == call.name for node in found.node.body.walk()):  # it calls itself
            return []
        scope, values, pending = found.scope.inner(found.node.body), [], [(found.node.body, False)]
        while pending:
            node, gated = pending.pop()
            if node.kind == Kind.RETURN:
                values += [(scope.value(kid), gated) for kid in node.kids if kid.kind != Kind.CALL]
            else:
                pending += ((kid, gated or gate) for kid, gate in self._branches(node))
        return values

    def _branches(self, node: Node) -> list[tuple[Node, bool]]:
        """A node's parts, each with whether it is reached only when a variable is set."""
        if node.kind == Kind.IF or (node.kind == Kind.BINARY and node.text == "and"):
            asked = _asks(self._value(node.condition))
            return list(zip(node.kids, (False, asked is True, asked is False), strict=False))
        return [(kid, False) for kid in node.kids]

    def _value(self, node: Node) -> Node:
        return self.module.scope.value(node) if self.module else node


def _asks(condition: Node) -> bool | None:
    """True where a condition holds only when a variable is set, and False where it holds unless one is."""
    kind, text, kids = condition.kind, condition.text, condition.kids
    if kind == Kind.UNARY and text == "not":
        inner = _asks(condition.operand)
        return None if inner is None else not inner
    if kind == Kind.BINARY and text in ("and", "or"):
        sides = [_asks(kid) for kid in kids]
        decides = text == "and"
        return decides if decides in sides else (not decides) if all(s is not None for s in sides) else None
    if not _VARIABLE.search(show(condition)):
        return None
    if kind == Kind.BINARY and text in ("==", "!=", "===", "!=="):
        unset = any(kid.kind == Kind.CONSTANT and kid.text != "true" for kid in kids) or '""' in map(show, kids)
        return text.startswith("=") != unset
    return True


def _name(node: Node) -> str:
    strings = [part.text for part in node.walk() if part.kind == Kind.STRING]
    return node.name if node.name.lower().endswith("reporter") or not strings else strings[-1]


def _path(value: Node) -> str:
    return value.text.removeprefix("./").rstrip("/") if value.kind == Kind.STRING else show(value)


def _node(value: object) -> Node:
    if isinstance(value, dict):
        pairs = (Node(Kind.PAIR, "", (Node(Kind.STRING, key), _node(inner))) for key, inner in value.items())
        return Node(Kind.MAP, "", tuple(pairs))
    if isinstance(value, list):
        return Node(Kind.LIST, "", tuple(map(_node, value)))
    return Node(Kind.STRING, value) if isinstance(value, str) else Node(Kind.CONSTANT, json.dumps(value))
