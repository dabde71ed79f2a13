"""Follows each command's exit status through a script, to see whether its failure can fail the script.

An `ExitStatus` is the set of commands whose failure it may report. It flows into `$?`, variables and conditions. In
`pytest; code=$?; rm -r tmp; exit $code`, pytest's status reaches the exit, so its failure counts. Any one path to the
exit is enough, so a doubt never reads as a swallowed failure.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from checks.ci.model import BypassKind, Dialect, from_root, placeholder
from checks.ci.runs.shell.parse import EMPTY, ShellNode, ShellShape
from checks.ci.runs.shell.words import holds, names_in, split

ExitStatus = frozenset[int]
_CLEAN: ExitStatus = frozenset()
_MOST_COMMANDS = 5_000
_MOST_UNROLLED = 20  # values of a `for` loop
_RERUN_FLAGS = {"--lf", "--last-failed", "--only-failures"}
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*+)(\+?)=(.*)", re.S)
_GIVES_UP = re.compile(r"false|throw|die|fail\w*|abort|fatal|error\w*|bail|travis_terminate|kill")


class ShellBypass(NamedTuple):
    """A `Bypass` inside a script. `row` counts from the script's first line, which is 0."""

    kind: BypassKind
    cause: str
    row: int


class ShellRetry(NamedTuple):
    more: int  # attempts after the first
    cause: str
    row: int


class ShellCall(NamedTuple):
    """One command that a script starts, with its words expanded."""

    words: tuple[str, ...]
    row: int
    folder: str
    variables: Mapping[str, str]
    bypass: ShellBypass | None = None  # why its failure does not fail the script
    retry: ShellRetry | None = None


class _Reached(NamedTuple):
    """How a part of the script was reached."""

    arguments: Sequence[str]
    tested: bool = False  # in a condition, where errexit does not apply
    blame: ExitStatus = _CLEAN  # the commands whose failure may have led here
    certain: bool = True  # reached on every run
    dead: ShellBypass | None = None
    retry: ShellRetry | None = None
    functions: tuple[str, ...] = ()


def calls_of(
    script: ShellNode, dialect: Dialect, folder: str, variables: Mapping[str, str], arguments: Sequence[str] = ()
) -> list[ShellCall]:
    """The commands that a script starts. Each whose failure cannot fail the script has a `bypass`."""
    flow = _Flow(dialect, folder, variables)
    last = flow.run(script, _Reached(arguments))
    counted = _CLEAN if flow.trapped else flow.escaped | last
    calls = []
    for at, call in enumerate(flow.calls):
        early = next((bypass for before, bypass in flow.early_exits if before <= at), None)
        forgiven = None if at in counted else flow.trapped or flow.bypasses.get(at) or flow.overtaken(call)
        calls.append(call._replace(bypass=call.bypass or forgiven or early))
    return calls


class _Flow:
    def __init__(self, dialect: Dialect, folder: str, variables: Mapping[str, str]) -> None:
        self.errexit = dialect in (Dialect.ERREXIT, Dialect.PIPEFAIL)
        self.pipefail = dialect is Dialect.PIPEFAIL
        self.folder = folder
        self.variables = dict(variables)
        self.carried: dict[str, ExitStatus] = {}  # by each variable, and by "?"
        self.functions: dict[str, ShellNode] = {}
        self.calls: list[ShellCall] = []
        self.bypasses: dict[int, ShellBypass] = {}
        self.escaped = _CLEAN  # has reached the script's exit
        self.waiting = _CLEAN  # in the background
        self.returned = _CLEAN  # from the function that is being followed
        self.ended: ShellBypass | None = None  # an `exit` that every run reaches
        self.loosened: ShellBypass | None = None  # the last `set` of errexit
        self.trapped: ShellBypass | None = None  # a trap that exits with 0
        self.early_exits: list[tuple[int, ShellBypass]] = []  # each `exit 0` under a condition, after so many calls
        self.budget = _MOST_COMMANDS

    def overtaken(self, call: ShellCall) -> ShellBypass:
        return self.ended or ShellBypass(BypassKind.FORGIVEN, "a later command that sets the exit status", call.row)

    def run(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        self.budget -= 1
        status = self._run(node, scope) if self.budget > 0 else self.carried.get("?", _CLEAN)
        is_command = node.shape in (ShellShape.COMMAND, ShellShape.PIPE, ShellShape.SUBSHELL)
        if is_command and self.errexit and not scope.tested:
            self.escaped |= status
        if node != EMPTY:
            self.carried["?"] = status
        return status

    def _run(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        asking = scope._replace(tested=True)
        match node.shape:
            case ShellShape.COMMAND:
                return self._command(node, scope)
            case ShellShape.AND | ShellShape.OR:
                return self._either(node, scope)
            case ShellShape.IF:
                return self._branch(node, scope)
            case ShellShape.LOOP:
                return self._loop(node, scope)
            case ShellShape.PIPE:
                statuses = [self.run(part, asking) for part in node.parts]
                every = self.carried["PIPESTATUS"] = _CLEAN.union(*statuses)
                self._forgive(every - statuses[-1], "a pipe without pipefail", node.row)
                return every if self.pipefail else statuses[-1]
            case ShellShape.NOT:
                status = self.run(node.parts[0], asking)
                self._forgive(status, "!", node.row)
                return status if scope.tested else _CLEAN
            case ShellShape.BACKGROUND:
                self.waiting |= self.run(node.parts[0], asking)
                self._forgive(self.waiting, "&", node.row)
            case ShellShape.SUBSHELL:
                folder, errexit, ended, escaped = self.folder, self.errexit, self.ended, self.escaped
                status = self.run(node.parts[0], scope) | (self.escaped - escaped)
                self.folder, self.errexit, self.ended, self.escaped = folder, errexit, ended, escaped
                return status
            case ShellShape.FUNCTION:
                self.functions[node.words[0]] = node.parts[0]
            case ShellShape.SEQUENCE:
                return [_CLEAN, *(self.run(part, scope) for part in node.parts)][-1]
        return _CLEAN

    def _either(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        left, right = node.parts
        known = self._known(left, scope)
        start = len(self.calls)
        first = self.run(left, scope._replace(tested=True))
        middle = len(self.calls)
        goes_on = known if known is None or node.shape is ShellShape.AND else not known
        second = self.run(right, self._under(scope, left, goes_on, first))
        if node.shape is ShellShape.AND:
            return first | second
        self._forgive(first, f"|| {_written(right)}", right.row or node.row)
        if start < middle < len(self.calls):
            tried, again = self.calls[middle - 1], self.calls[middle]
            if _repeats(again, tried):
                retry = ShellRetry(1 + (tried.retry.more if tried.retry else 0), f"|| {_written(right)}", again.row)
                self.calls[middle] = again._replace(words=tried.words, retry=retry)
        return second

    def _branch(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        condition, then, otherwise = node.parts
        known = self._known(condition, scope)
        asked = self.run(condition, scope._replace(tested=True))
        self._forgive(asked, f"if {_written(condition)}", node.row)
        first = self.run(then, self._under(scope, condition, known, asked))
        self.carried["?"] = asked
        return first | self.run(otherwise, self._under(scope, condition, None if known is None else not known, asked))

    def _loop(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        condition, body = node.parts
        name, *written = node.words or ("",)
        values = split(" ".join(written), self.variables, scope.arguments)
        counting = all(re.fullmatch(r"\d+|\{\d+\.\.\w+\}|⟨seq.*", value) for value in values)
        if counting and (_leaves(body) or (condition != EMPTY and not node.words)):
            bound = re.findall(r"\d{1,6}", " ".join(values))
            scope = scope._replace(retry=ShellRetry(max(int(bound[-1]) - 1, 1) if bound else 1, "a loop", node.row))
        asked = self.run(condition, scope._replace(tested=True))
        status = _CLEAN
        for value in values if 0 < len(values) <= _MOST_UNROLLED and not counting else [placeholder(name)]:
            self.variables[name] = value
            status |= self.run(body, scope._replace(certain=False, blame=scope.blame | asked))
        return status | asked

    def _under(self, scope: _Reached, condition: ShellNode, entered: bool | None, asked: ExitStatus) -> _Reached:
        never = ShellBypass(BypassKind.NEVER, _written(condition), condition.row) if entered is False else None
        return scope._replace(
            blame=scope.blame | asked, certain=scope.certain and bool(entered), dead=scope.dead or never
        )

    def _known(self, node: ShellNode, scope: _Reached) -> bool | None:
        if node.shape is ShellShape.SEQUENCE and len(node.parts) == 1:
            return self._known(node.parts[0], scope)
        if node.shape is not ShellShape.COMMAND or self._read(node.words):
            return None
        return holds(split(" ".join(node.words), self.variables, scope.arguments))

    def _read(self, words: Sequence[str]) -> ExitStatus:
        return _CLEAN.union(*(self.carried.get(name, _CLEAN) for name in names_in(words)))

    def _forgive(self, status: ExitStatus, cause: str, row: int) -> None:
        for at in status:
            self.bypasses.setdefault(at, ShellBypass(BypassKind.FORGIVEN, cause, row))

    def _command(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        read = self._read(node.words)
        written = list(node.words)
        own: dict[str, str] = {}
        while written and (found := _ASSIGNMENT.fullmatch(written[0])):
            name, appends, given = found.groups()
            items = given[1:].removesuffix(")") if given.startswith("(") else given  # an array is its words
            value = " ".join(split(items, self.variables, scope.arguments))
            own[name] = f"{self.variables.get(name, '')} {value}" if appends else value
            del written[0]
        if not written:
            return self._assign(node, own, read, scope)
        words = split(" ".join(written), self.variables, scope.arguments)
        if (status := self._builtin(words or [":"], node, read, scope)) is not None:
            return status
        dead = scope.dead or (self.ended and self.ended._replace(kind=BypassKind.NEVER))
        self.calls.append(ShellCall(tuple(words), node.row, self.folder, self.variables | own, dead, scope.retry))
        status = frozenset([len(self.calls) - 1])
        if self.loosened and not self.errexit and not scope.tested:
            self.bypasses[len(self.calls) - 1] = self.loosened
        return status | scope.blame if _GIVES_UP.fullmatch(words[0]) else status

    def _assign(self, node: ShellNode, values: dict[str, str], read: ExitStatus, scope: _Reached) -> ExitStatus:
        status = self.run(node.parts[0], scope._replace(tested=True)) if node.parts else _CLEAN
        for name, value in values.items() if not scope.dead else ():
            # Flags that are added on some runs are taken as given; any other doubtful value is unknown.
            grows = value.startswith(self.variables.get(name, "")) and " -" in f" {value}"
            self.variables[name] = value if scope.certain or grows else placeholder(name)
            self.carried[name] = read | scope.blame | (_CLEAN if scope.certain else self.carried.get(name, _CLEAN))
        return status

    def _builtin(self, words: list[str], node: ShellNode, read: ExitStatus, scope: _Reached) -> ExitStatus | None:
        name, *rest = words
        if name in self.functions and name not in scope.functions:
            outer, self.returned = self.returned, _CLEAN
            inner = scope._replace(arguments=rest, functions=(*scope.functions, name), blame=scope.blame | read)
            status, self.returned = self.run(self.functions[name], inner) | self.returned, outer
            return status
        if name in ("exit", "return"):
            status = self.carried.get("?", _CLEAN) if not rest else read | (_CLEAN if rest == ["0"] else scope.blame)
            if name == "return":
                self.returned |= status
            elif not scope.dead:
                self.escaped |= status
                if scope.certain and not self.ended:
                    self.ended = ShellBypass(BypassKind.FORGIVEN, " ".join(node.words), node.row)
                elif rest == ["0"] and not self.early_exits and not scope.retry:
                    bypass = ShellBypass(BypassKind.SWITCHED, " ".join(node.words), node.row)
                    self.early_exits.append((len(self.calls), bypass))
            return status
        if name in ("[", "[[", "test", "((", "let"):
            if name in ("((", "let") and (counter := re.search(r"(\w++)\s*+(\+\+|[+|]?=(?!=))", " ".join(node.words))):
                self.carried[counter[1]] = read | scope.blame
            return read
        if name == "set" and not scope.dead:
            self._set(rest, node.row)
        elif name in ("cd", "pushd") and rest:
            self.variables["OLDPWD"] = self.folder
            self.folder = "" if rest[-1] == "-" else from_root(self.folder, rest[-1])
        elif name == "popd":
            self.folder = self.variables.get("OLDPWD", "")
        elif name == "trap" and rest and re.fullmatch(r"\s*exit 0;?\s*", rest[0]) and {"EXIT", "ERR", "0"} & set(rest):
            self.trapped = ShellBypass(BypassKind.FORGIVEN, " ".join(node.words), node.row)
        elif name == "trap" and "ERR" in rest:
            self.errexit = True
        elif name == "wait":
            return self.waiting
        elif name in ("echo", "printf", "touch") and not scope.tested:
            self.escaped |= read if re.search("=|^touch", " ".join(words)) else _CLEAN  # kept for a later step
        elif name not in ("true", ":", "trap", "set", "echo", "printf", "break", "continue"):
            return None
        return _CLEAN

    def _set(self, words: list[str], row: int) -> None:
        sign = ""
        for word in words:
            sign = word[0] if word[:1] in ("-", "+") else sign
            if word == "errexit" or re.fullmatch(r"[-+][a-df-z]*e[a-z]*", word):
                self.errexit = sign == "-"
                self.loosened = ShellBypass(BypassKind.FORGIVEN, " ".join(["set", *words]), row)
            elif word == "pipefail":
                self.pipefail = sign == "-"


def _repeats(again: ShellCall, tried: ShellCall) -> bool:
    same_program = again.words[:1] == tried.words[:1]
    return same_program and (set(tried.words) <= set(again.words) or not _RERUN_FLAGS.isdisjoint(again.words))


def _written(node: ShellNode) -> str:
    return " ".join(node.words) if node.shape is ShellShape.COMMAND else "; ".join(map(_written, node.parts))


def _leaves(node: ShellNode) -> bool:
    """Whether a loop's body stops the loop once something has passed."""
    return node.words[:1] == ("break",) or node.words == ("exit", "0") or any(map(_leaves, node.parts))
