"""Parses a script into the few shapes that decide its exit status."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from checks.syntax.grammar import grammar_of


class ShellShape(Enum):
    COMMAND = auto()  # words, with any assignments first
    SEQUENCE = auto()
    SUBSHELL = auto()
    AND = auto()
    OR = auto()
    PIPE = auto()
    NOT = auto()
    BACKGROUND = auto()
    IF = auto()  # a condition, then, else
    LOOP = auto()  # a condition and a body; the words are a `for` loop's variable and values
    FUNCTION = auto()  # a body; the word is its name


class ShellNode(NamedTuple):
    shape: ShellShape
    parts: tuple["ShellNode", ...] = ()
    words: tuple[str, ...] = ()  # as written, quotes and all
    row: int = 0  # from 0


_WORD = re.compile(r"""(?:"[^"]*+"|'[^']*+'|\S)++""")

EMPTY = ShellNode(ShellShape.SEQUENCE)
_EXIT = ShellNode(ShellShape.COMMAND, words=("exit", "1"))
_UNSURE = ShellNode(ShellShape.COMMAND, words=("[", "$UNSURE", "]"))


def parse_shell(text: str) -> ShellNode:
    """Parses a POSIX shell script. Call it through `checks.core.isolation`, since a grammar can crash."""
    parser = Parser(Language(grammar_of("tree_sitter_bash")))
    return _convert(parser.parse(text.encode(errors="replace") + b"\n").root_node)


def _command(words: Iterable[str], row: int) -> ShellNode:
    return ShellNode(ShellShape.COMMAND, (), tuple(words), row)


def _or_exit(part: ShellNode, row: int) -> ShellNode:
    return ShellNode(ShellShape.OR, (part, _EXIT), row=row)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _sequence(nodes: list[Node]) -> ShellNode:
    parts: list[ShellNode] = []
    for node in nodes:
        if node.type == "&" and parts:
            parts[-1] = ShellNode(ShellShape.BACKGROUND, (parts[-1],), row=parts[-1].row)
        elif node.is_named and node.type != "comment":
            parts.append(_convert(node))
    return ShellNode(ShellShape.SEQUENCE, tuple(parts))


def _convert(node: Node) -> ShellNode:
    row = node.start_point[0]
    named = [child for child in node.named_children if child.type != "comment"]
    match node.type:
        case "command":
            return _command(_words([child for child in named if not child.type.endswith("redirect")]), row)
        case "variable_assignment":
            value = node.child_by_field_name("value")
            value = value.named_children[0] if value and value.type == "string" and value.named_children else value
            inner = (_sequence(value.children),) if value and value.type == "command_substitution" else ()
            return ShellNode(ShellShape.COMMAND, inner, (_text(node),), row)
        case "test_command":
            return _command(_WORD.findall(_text(node)), row)
        case "compound_statement" if _text(node).startswith("(("):
            return _command(("((", _text(node)[2:-2]), row)
        case "list" if len(named) == 2:
            shape = ShellShape.OR if any(child.type == "||" for child in node.children) else ShellShape.AND
            return ShellNode(shape, tuple(map(_convert, named)), row=row)
        case "pipeline":
            return _piped([_convert(child) for child in named], row)
        case "negated_command":
            return ShellNode(ShellShape.NOT, (_sequence(named),), row=row)
        case "redirected_statement" if named:
            return _convert(named[0])
        case "subshell":
            return ShellNode(ShellShape.SUBSHELL, (_sequence(node.children),), row=row)
        case "if_statement":
            return _branches(node.children)
        case "case_statement":
            return _cases(_text(node.child_by_field_name("value")), [c for c in named if c.type == "case_item"])
        case "for_statement" | "c_style_for_statement" | "while_statement" if named:
            asked = _sequence(named[:-1]) if node.type == "while_statement" else EMPTY
            words = tuple(map(_text, named[:-1])) if node.type == "for_statement" else ()
            return ShellNode(ShellShape.LOOP, (asked, _convert(named[-1])), words, row)
        case "function_definition" if named:
            return ShellNode(ShellShape.FUNCTION, (_convert(named[-1]),), (_text(named[0]),), row)
    return _sequence(node.children)


def _words(nodes: list[Node]) -> list[str]:
    """The grammar cuts `PATH=$PATH:$PWD/bin` in two, so pieces with no space between them are joined."""
    words: list[str] = []
    for before, node in pairwise([None, *nodes]):
        words.append((words.pop() if before and node and before.end_byte == node.start_byte else "") + _text(node))
    return words


def _piped(parts: list[ShellNode], row: int) -> ShellNode:
    """After a redirection the grammar reads `a && b > f | c` as `(a && b) | c`; the shell binds the pipe first."""
    first = parts[0]
    if first.shape in (ShellShape.AND, ShellShape.OR):
        return first._replace(parts=(first.parts[0], _piped([first.parts[1], *parts[1:]], row)))
    return ShellNode(ShellShape.PIPE, tuple(parts), row=row)


def _branches(nodes: list[Node]) -> ShellNode:
    kinds = [node.type for node in nodes]
    then = kinds.index("then") if "then" in kinds else 0
    end = next((at for at, kind in enumerate(kinds) if kind in ("elif_clause", "else_clause")), len(nodes))
    otherwise = EMPTY
    if end < len(nodes):
        clause = nodes[end].children
        otherwise = _branches([*clause, *nodes[end + 1 :]]) if kinds[end] == "elif_clause" else _sequence(clause)
    return ShellNode(
        ShellShape.IF, (_sequence(nodes[:then]), _sequence(nodes[then:end]), otherwise), row=nodes[0].start_point[0]
    )


def _cases(subject: str, items: list[Node]) -> ShellNode:
    chain = EMPTY
    for item in reversed(items):
        patterns = item.children_by_field_name("value")
        row = item.start_point[0]
        asked = _command(("[[", subject, "==", "|".join(map(_text, patterns)), "]]"), row)
        chain = ShellNode(
            ShellShape.IF, (asked, _sequence([c for c in item.children if c not in patterns]), chain), row=row
        )
    return chain


_CHECKED = re.compile(r"(?i)lastexitcode|errorlevel|\$\?")
_CMDLET = re.compile(r"(?i)(?!invoke-pester)[a-z]+-[a-z]+\b|echo\b|rem\b|::|#|[{}]|(if|else|foreach|try|catch|param)\b")


def parse_powershell(text: str) -> ShellNode:
    """PowerShell and cmd, line by line. A program's failure counts if it comes last, or its status is looked at."""
    parts: list[ShellNode] = []
    stops = bool(re.search(r"(?i)PSNativeCommandUseErrorActionPreference\s*=\s*\$true", text))
    depth = joined = 0
    pending = ""
    ends: list[int] = []
    for row, line in enumerate(text.split("\n")):
        if line.rstrip().endswith(("`", "^")):
            pending, joined = pending + line.rstrip()[:-1] + " ", joined + 1
            continue
        for statement in (pending + line).split(";"):
            if part := _statement(statement.strip(), row - joined, parts, stops, nested=depth > 0):
                parts.append(part)
            depth += statement.count("{") - statement.count("}")
            if statement.strip().startswith("}") and parts and parts[-1].shape is ShellShape.IF:
                ends.append(len(parts) - 1)
            elif parts and parts[-1].shape is not ShellShape.IF:
                ends.clear()
        pending, joined = "", 0
    # Of the branches that close a script, any may be the one that runs.
    parts = [_or_exit(part, part.row) if at in ends else part for at, part in enumerate(parts)]
    return ShellNode(ShellShape.SEQUENCE, tuple(parts))


def _statement(line: str, row: int, earlier: list[ShellNode], stops: bool, nested: bool) -> ShellNode | None:
    def command(text: str) -> ShellNode:
        return _command(_WORD.findall(text), row)

    if line.startswith(("#", "::")):
        return None
    if re.match(r"(?i)\$(global:)?lastexitcode\s*=\s*0", line):
        return command("true")
    if _CHECKED.search(line) and "||" not in line:
        return _or_exit(earlier.pop(), row) if earlier else None
    if wrapped := re.fullmatch(r"(?i)(?:exec|invoke-\w+)\s*\{(.*)\}", line):
        return _or_exit(command(wrapped[1].replace("&", " ")), row)
    if moved := re.match(r"(?i)(?:push|set)-location\s++(\S++)", line):
        return command("cd " + moved[1].replace("\\", "/"))
    if not line or line[0] == "$" or _CMDLET.match(line):
        return None
    left, either, right = re.sub(r"(?i)^(@|&\s*|call\s+)|/b\b", "", line).replace("\\", "/").partition("||")
    part = command(left.partition("|")[0])
    if either:
        return ShellNode(
            ShellShape.OR, (part, command("exit 1" if _CHECKED.search(right) or "goto" in right else right)), row=row
        )
    part = _or_exit(part, row) if stops else part
    return ShellNode(ShellShape.IF, (_UNSURE, part, EMPTY), row=row) if nested else part
