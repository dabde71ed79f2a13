import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.hygiene.edits import SuiteEdits
from checks.suite.added import added
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words

_URL = re.compile(r"(?:https?|wss?)://(?:[^/\s@]{1,200}@)?((?:[\w-]{1,63}\.)*[\w-]{1,63}(?::\d+)?)(?:[/?#]\S*)?", re.I)
_NAMESPACE = re.compile(r"(?:www\.)?w3\.org|json-schema\.org|schemas?\..*")
_TOKEN = re.compile(r"(?:Bearer|Basic) [\w.+/=-]{12,}|gh[pousr]_\w{30,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.\S*")
_SECRET_NAME = re.compile(r"(?:password|passwd|pwd|passphrase|secret|token|apikey|secretkey|accesskey)$")
_SECRET_FIELD = re.compile(r"passw(?:or)?d|secret|api.?key|\bpwd\b", re.IGNORECASE)
# A value that is meant to be refused, or that is a selector, a label or a variable's name.
_NO_SECRET = re.compile(r"(?i:wrong|invalid|incorrect|bad|fake|dummy|expired|short|weak|\s)|^[#.\[/{$]|^[A-Z_]+$")
_TYPING = frozenset({"fill", "type", "sendkeys", "setvalue", "addvalue", "presssequentially"})
_SIGNING_IN = frozenset({"login", "loginas", "signin", "signinas", "logon", "authenticate"})
# Their text is for people: a title, a reason, a link to a ticket.
_PROSE = frozenset({"skip", "fixme", "fail", "xfail", "step", "issue", "link", "tms", "testcase", "log", "info"})
_ENVIRONMENT = re.compile(r"(?i)\benv(?:iron)?\b|getenv|getProperty|getoption|addoption")


class Literal(NamedTuple):
    node: Node
    host: str  # "" for a credential


@rule("hygiene.hardcoded-value", Severity.OFF, Severity.WARNING)
def hardcoded_value(edits: SuiteEdits) -> Iterator[Finding]:
    """An absolute URL or a credential is a literal in added test code, instead of coming from the environment.

    The test then runs against one deployment only, and a credential in git is known to everyone who can clone it.
    Use a path relative to the base URL, and read accounts from variables.

    A URL that is the default of a variable, a link in an annotation, and a password that is plainly meant to be
    wrong are clean. The finding never repeats a credential.
    """
    for path, (node, host) in added(edits.change, edits.suites, _literals, lambda literal: show(literal.node)):
        if host:
            what = f"The address of {host} is written into the test, so it runs against that deployment only."
            fix = "Use a path relative to the base URL, or read the address from the environment."
        else:
            what = "A credential is written into the test, where everyone who can read the repository sees it."
            fix = "Read it from the environment. If it is a real one, change it."
        # A short digest: the id must follow the value, and must not help anyone to guess it.
        token = show(node) if host else hashlib.sha256(show(node).encode()).hexdigest()[:2]
        yield Finding(what, fix, path, node.line, tokens=(token,), secret=not host)


def _literals(module: Module) -> Iterator[Literal]:
    pending = [(module.tree.root, False)]
    while pending:
        node, is_default = pending.pop()
        if secret := _secret_in(node):
            yield Literal(secret, "")
        start = node.first if node.kind == Kind.TEMPLATE else node
        text = start.text if start.kind == Kind.STRING else ""
        if url := _URL.fullmatch(text[:2000]):
            if re.match(r"\w+://[^/]*:[^/]*@", text):
                yield Literal(node, "")
            elif not is_default and not _NAMESPACE.fullmatch(url[1]):
                yield Literal(node, url[1])
        elif _TOKEN.fullmatch(text):
            yield Literal(node, "")
        elif node.kind != Kind.TEMPLATE:
            is_default = _reads_environment(node)
            pending += ((kid, is_default) for kid in reversed(_code_in(node)) if kid is not secret)


def _code_in(node: Node) -> tuple[Node, ...]:
    """A node's parts, less those that only describe the test."""
    if node.kind in (Kind.FUNCTION, Kind.CLASS):
        return (node.first, node.body, *(each for each in node.decorators if each.name == "parametrize"))
    if node.kind == Kind.PAIR and node.key.text in ("annotation", "description"):
        return ()
    if node.kind == Kind.CALL and node.name in _PROSE:
        return tuple(kid for kid in node.kids if kid.kind != Kind.STRING)
    return () if node.kind == Kind.IMPORT else node.kids


def _reads_environment(node: Node) -> bool:
    if node.kind == Kind.CALL:
        return _ENVIRONMENT.search(node.dotted or node.name) is not None or node.name == "getOrDefault"
    return node.kind in (Kind.BINARY, Kind.IF) and any(_ENVIRONMENT.search(part.text) for part in node.first.walk())


def _secret_in(node: Node) -> Node | None:
    """The literal that this node gives as a credential."""
    value = node.last if node.kids else node
    if value.kind != Kind.STRING or len(value.text) < 4 or _NO_SECRET.search(value.text):
        return None
    if node.kind in (Kind.ASSIGN, Kind.PAIR, Kind.KEYWORD):
        name = "".join(words(node.text if node.kind == Kind.KEYWORD else node.key.text))
        is_a_name = re.fullmatch(r"[a-z_-]*(?:[Pp]assword|token|secret)(?:[_-][a-z]+)*", value.text)
        names_itself = is_a_name and "-" in value.text
        wrong = re.search("wrong|invalid|bad|fake", name)
        return value if _SECRET_NAME.search(name) and not names_itself and not wrong else None
    if node.kind != Kind.CALL:
        return None
    name = "".join(words(node.name))
    if name in _TYPING:
        field = " ".join(show(part)[-80:] for part in (node.receiver, *node.arguments[:-1]))
        return value if _SECRET_FIELD.search(field) else None
    signs_in = name in _SIGNING_IN and len(node.arguments) == 2
    return value if signs_in or re.fullmatch(r"(?:enter|type|fill|set)password", name) else None
