"""The commands of a phase, and whether a failing test would stop it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.markdown.blocks import Block, Fence, numbered
from checks.markdown.inline import pieces


class PhaseCommand(NamedTuple):
    line: int
    text: str
    tests: bool  # it runs tests
    stops: bool  # its failure ends the phase


_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "shell-session", "fish", "powershell", "pwsh")
_PROGRAMS = (
    r"bash|sh|zsh|python[\d.]*|node|npm|npx|pnpm|yarn|bunx?|deno|go|cargo|make|just|mvn|gradle|dotnet|ruby|bundle|rake"
    r"|php|composer|lake|lean|nvim|nix|uvx?|poetry|docker|curl|git|grep|rg|test|diff|cmp|jq|find|ls|cat|wc|mix|swift"
    r"|luacheck|shellcheck|ruff|mypy|eslint|tsc|k6|typst|pdflatex|latexmk"
)
_RUNNERS = r"pytest|py\.test|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|busted|prove|behave|cucumber"
_SCRIPT = r"(?:\.{1,2}/|(?:bash|sh|zsh|python3?|node) )"
_COMMAND = re.compile(rf"(?:{_PROGRAMS}) \S|(?:{_RUNNERS})(?: |$)|\./\S|\[\[? |\S+\.sh \S")
_TESTS = re.compile(
    r"(?:^|[;&|(] ?|\b(?:if|then|do|time|run|exec|npx|bunx|timeout \w+|\w+=\S{0,200}) |-m |! )(?:\S{0,200}/)?"
    rf"(?:(?:{_RUNNERS}|unittest|playwright test|cypress run|node --test)(?: |$)"
    r"|(?:npm|pnpm|yarn|bun|deno|go|cargo|make|just|mvnw?|gradlew?|dotnet|rake|lake|mix|swift|composer|bazel|flutter)"
    r" (?:\S+ ){0,3}?(?:test|check|verify|spec|nextest|e2e)\b"
    r"|nvim .{0,200}(?:Plenary|[Bb]usted))"
    rf"|(?:^|[;&|(] ?|\b(?:if|then|do|time) |! ){_SCRIPT}\S{{0,200}}(?:test|spec\.|valid|verif|check|smoke|e2e)"
)
_FAILS = r"(?:\b(?:exit|return)(?! 0)|\b(?:false|die|fail|abort|throw))\b"
_GUARD = re.compile(rf"\|\| ?(?:{_FAILS}|[{{(])")
_STATUS = re.compile(r"\$\?|PIPESTATUS|LASTEXITCODE")
_ERREXIT = re.compile(r"(?:^|[;&] ?|#!\S+ )(?:set )?([-+])(?:[a-z]*e[a-z]*|o errexit)\b")
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_LOOK_AHEAD = 8


def looks_like_command(code: str) -> bool:
    return _COMMAND.match(code) is not None or "|| exit" in code or _TESTS.search(code[:500]) is not None


def commands_in(blocks: Sequence[Block]) -> Iterator[PhaseCommand]:
    errexit = False  # as set in prose, which speaks for the whole phase
    for block in blocks:
        if not isinstance(block, Fence):
            for line, code in _spans(block):
                errexit = errexit or code.startswith("set -e")
                if looks_like_command(code) or code.startswith("set -e"):
                    yield from _script([(line, code)], errexit)
        elif block.language in _SHELLS:
            lines = _joined(block)
            if block.language or any(looks_like_command(code) for _, code in lines):
                yield from _script(lines, errexit)


def _spans(block: Block) -> Iterator[tuple[int, str]]:
    line = block.line
    for piece, is_code in pieces(block.text):
        if is_code:
            yield line, " ".join(piece.strip("`").split()).removeprefix("$ ")
        line += piece.count("\n")


def _joined(fence: Fence) -> list[tuple[int, str]]:
    """The lines of code, with those that are continued made one."""
    lines: list[tuple[int, str]] = []
    for number, text in numbered(fence):
        code = " ".join(f" {text}".partition(" #")[0].split()).removeprefix("$ ")
        if text.startswith("#!"):
            code = text
        if lines and lines[-1][1].endswith(("\\", "&&", "|")):
            lines[-1] = (lines[-1][0], lines[-1][1].rstrip("\\ ") + " " + code)
        elif code:
            lines.append((number, code))
    return lines


def _script(lines: list[tuple[int, str]], errexit: bool) -> Iterator[PhaseCommand]:
    pipefail = False
    for at, (number, code) in enumerate(lines):
        if setting := _ERREXIT.search(code):
            errexit = setting[1] == "-"
        pipefail = pipefail or "pipefail" in code
        run = None if code.startswith(("echo ", "printf ")) else _TESTS.search(code[:500])
        following = [text for _, text in lines[at + 1 : at + _LOOK_AHEAD]]
        stops = run is not None and _stops(code[: run.end()], code[run.end() :], following, errexit, pipefail)
        yield PhaseCommand(number, code, run is not None, stops)


def _stops(start: str, rest: str, following: list[str], errexit: bool, pipefail: bool) -> bool:
    ahead = " ; ".join([rest, *following])
    handled = re.search(_FAILS, ahead) is not None
    if _STATUS.search(rest + "".join(following[:1])) or start.startswith(("if ", "! ")):
        return handled or (errexit and re.search(r"(?:\btest|\[) .{0,40}(?:-eq|=) 0", ahead) is not None)
    # A pipe gives the status of its last command, which still tells where that one reads the results.
    last = _PIPE.split(rest.partition("||")[0])[1:][-1:]
    if last and not pipefail and not last[0].lstrip().startswith(("grep", "jq", "diff", "rg")):
        return False
    if "||" in rest:
        return _GUARD.search(rest) is not None and handled
    return errexit
