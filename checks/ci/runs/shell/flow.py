"""Follows each command's exit status through a script, to see whether its failure can fail the script.

An `ExitStatus` is the set of commands whose failure it may report. It flows into `$?`, variables and conditions. In
`pytest; code=$?; rm -r tmp; exit $code`, pytest's status reaches the exit, so its failure counts. Any one path to the
exit is enough, so a doubt never reads as a swallowed failure.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from checks.ci.model import Bypass, BypassKind, Dialect, FileLine, RunOption, from_root, placeholder, retrying
from checks.ci.runs.shell.parse import EMPTY, ShellNode, ShellShape
from checks.ci.runs.shell.words import holds, names_in, split

ExitStatus = frozenset[int]
_CLEAN: ExitStatus = frozenset()
_NOWHERE = FileLine("", 1)
_MOST_COMMANDS = 5_000
_MOST_UNROLLED = 20  # values of a `for` loop
_RERUN_FLAGS = {"--lf", "--last-failed", "--only-failures"}
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*+)(\+?)=(.*)", re.S)
_ASKS = re.compile(r"(\[\[?|test|git|which|command -v) |.*\bgrep ")  # a question, where others do work
_FAILURES = ("101", "124")  # Cargo's status for failed tests, and that of `timeout`. Other runners give 1.
_GIVES_UP = re.compile(r"false|throw|die|fail\w*|abort|fatal|error\w*|bail|travis_terminate|kill")


class ShellCall(NamedTuple):
    """One command that a script starts, with its words expanded."""

    words: tuple[str, ...]
    row: int
    folder: str
    variables: Mapping[str, str]
    bypass: Bypass | None  # why its failure does not fail the script
    condition: Bypass | None  # one that it stands under, and that the text does not settle
    retry: RunOption | None


class _Reached(NamedTuple):
    """How a part of the script was reached."""

    arguments: Sequence[str]
    tested: bool = False  # in a condition, where errexit does not apply
    blame: ExitStatus = _CLEAN  # the commands whose failure may have led here
    certain: bool = True  # reached on every run
    spared: ExitStatus = _CLEAN  # the commands whose failure cannot have led here
    dead: Bypass | None = None
    condition: Bypass | None = None
    retry: RunOption | None = None
    functions: tuple[str, ...] = ()


def calls_of(
    script: ShellNode,
    dialect: Dialect,
    folder: str,
    variables: Mapping[str, str],
    arguments: Sequence[str] = (),
    start: FileLine = _NOWHERE,
) -> list[ShellCall]:
    """The commands that a script starts. Each whose failure cannot fail the script has a `bypass`."""
    flow = _Flow(dialect, folder, variables, start)
    last = flow.run(script, _Reached(arguments))
    counted = _CLEAN if flow.trapped else (flow.escaped | last) - flow.pardoned
    calls = []
    for at, call in enumerate(flow.calls):
        forgiven = None if at in counted else flow.trapped or flow.bypasses.get(at) or flow.overtaken(call)
        calls.append(call._replace(bypass=call.bypass or forgiven))
    return calls


class _Flow:
    def __init__(self, dialect: Dialect, folder: str, variables: Mapping[str, str], start: FileLine) -> None:
        self.start = start
        self.reads_conditions = dialect is not Dialect.POWERSHELL
        self.errexit = dialect in (Dialect.ERREXIT, Dialect.PIPEFAIL)
        self.pipefail = dialect is Dialect.PIPEFAIL
        self.folder = folder
        self.variables = dict(variables)
        self.carried: dict[str, ExitStatus] = {}  # by each variable, and by "?"
        self.functions: dict[str, ShellNode] = {}
        self.calls: list[ShellCall] = []
        self.bypasses: dict[int, Bypass] = {}
        self.escaped = _CLEAN  # has reached the script's exit
        self.waiting = _CLEAN  # in the background
        self.returned = _CLEAN  # from the function that is being followed
        self.ended: Bypass | None = None  # an `exit` that every run reaches
        self.loosened: Bypass | None = None  # the last `set` of errexit
        self.trapped: Bypass | None = None  # a trap that exits with 0
        self.early_exit: Bypass | None = None  # an `exit 0` under a condition
        self.pardoned = _CLEAN  # its failure surely leads to an `exit 0`
        self.sifted = _CLEAN  # its success may have led to an `exit 0`, so its failure may lead past that
        self.statuses = {"?"}  # the variables that hold an exit status
        self.budget = _MOST_COMMANDS

    def overtaken(self, call: ShellCall) -> Bypass:
        return self.ended or self._bypass("a later command that sets the exit status", call.row)

    def _bypass(self, cause: str, row: int, kind: BypassKind = BypassKind.FORGIVEN) -> Bypass:
        return Bypass(kind, cause, self.start.below(row))

    def run(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        self.budget -= 1
        status = self._run(node, scope) if self.budget > 0 else self.carried.get("?", _CLEAN)
        status -= scope.spared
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
        start = len(self.calls)
        first = self.run(left, scope._replace(tested=True))
        middle = len(self.calls)
        inner = self._under(scope, left, node.shape is ShellShape.AND, first)
        second = self.run(right, inner if _ASKS.match(_written(left)) else inner._replace(condition=scope.condition))
        if node.shape is ShellShape.AND:
            return first | second
        self._forgive(first, f"|| {_written(right)}", right.row or node.row)
        if start < middle < len(self.calls):
            tried, again = self.calls[middle - 1], self.calls[middle]
            if _repeats(again, tried):
                more = 1 + (tried.retry.number if tried.retry else 0)
                retry = retrying(str(more), f"|| {_written(right)}", self.start.below(again.row))
                self.calls[middle] = again._replace(words=tried.words, retry=retry)
        return second | (self._read([_written(left)]) if scope.tested else _CLEAN)

    def _branch(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        condition, then, otherwise = node.parts
        asked = self.run(condition, scope._replace(tested=True))
        self._forgive(asked, f"if {_written(condition)}", node.row)
        status = _CLEAN
        branches = [self._under(scope, condition, when, asked) for when in (True, False)]
        for inner, branch, other in zip(branches, (then, otherwise), (otherwise, then), strict=True):
            self.carried["?"] = asked
            status |= self.run(branch, inner._replace(condition=scope.condition) if _fails(other) else inner)
        if branches[1].spared - scope.spared and then.parts[-1:] and then.parts[-1].words == ("exit", "0"):
            self.pardoned |= asked - self.escaped
        return status

    def _loop(self, node: ShellNode, scope: _Reached) -> ExitStatus:
        condition, body = node.parts
        name, *written = node.words or ("",)
        values = split(" ".join(written), self.variables, scope.arguments)
        counting = all(re.fullmatch(r"\d+|\{\d+\.\.\w+\}|⟨seq.*", value) for value in values)
        if counting and (_leaves(body) or (condition != EMPTY and not node.words)):
            bound = re.findall(r"\d{1,6}", " ".join(values))
            more = max(int(bound[-1]) - 1, 1) if bound else 1
            scope = scope._replace(retry=retrying(str(more), "a loop", self.start.below(node.row)))
        asked = self.run(condition, scope._replace(tested=True))
        status = _CLEAN
        for value in values if 0 < len(values) <= _MOST_UNROLLED and not counting else [placeholder(name)]:
            self.variables[name] = value
            status |= self.run(body, scope._replace(certain=False, blame=scope.blame | asked))
        return status | asked

    def _under(self, scope: _Reached, condition: ShellNode, when: bool, asked: ExitStatus) -> _Reached:
        """The scope of a branch that is taken `when` a condition holds, or does not."""
        known, written = self._holds(condition, scope), _written(condition)
        inner = scope._replace(blame=scope.blame | asked, certain=scope.certain and known is when)
        if known is (not when):
            return inner._replace(dead=scope.dead or self._bypass(written, condition.row, BypassKind.NEVER))
        if len(asked) == 1 and self._holds(condition, scope, failed=True) is (not when):
            return inner._replace(spared=scope.spared | asked)
        if known is None and self.reads_conditions and not self._read([written]):
            cause = f"{'if' if when else 'unless'} {written}"
            return inner._replace(condition=self._bypass(cause, condition.row, BypassKind.SWITCHED))
        return inner

    def _holds(self, node: ShellNode, scope: _Reached, failed: bool = False) -> bool | None:
        """Whether a condition surely holds. With `failed`, after tests have failed: `[ $? -le 1 ]` then does."""
        parts = [self._holds(part, scope, failed) for part in node.parts]
        if node.shape in (ShellShape.AND, ShellShape.OR):
            deciding = node.shape is ShellShape.OR
            return deciding if deciding in parts else None if None in parts else not deciding
        if node.shape is ShellShape.SEQUENCE and len(parts) == 1:
            return parts[0]
        read = {name for name in names_in(node.words) if self.carried.get(name)}
        if node.shape is not ShellShape.COMMAND or read - (self.statuses if failed else set()):
            return None
        failure = next((word for word in node.words if word in _FAILURES), "1")
        return holds(split(" ".join(node.words), self.variables | dict.fromkeys(read, failure), scope.arguments))

    def _read(self, words: Sequence[str]) -> ExitStatus:
        return _CLEAN.union(*(self.carried.get(name, _CLEAN) for name in names_in(words)))

    def _forgive(self, status: ExitStatus, cause: str, row: int) -> None:
        for at in status:
            self.bypasses.setdefault(at, self._bypass(cause, row))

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
        condition = scope.condition or self.early_exit
        self.calls.append(
            ShellCall(tuple(words), node.row, self.folder, self.variables | own, dead, condition, scope.retry)
        )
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
            self.statuses |= {name} if f"{name}=$?" in node.words else set()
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
            blame = scope.blame | self.sifted
            self.sifted |= scope.blame if rest == ["0"] else _CLEAN
            status = self.carried.get("?", _CLEAN) if not rest else read | (_CLEAN if rest == ["0"] else blame)
            if name == "return":
                self.returned |= status
            elif not scope.dead:
                self.escaped |= status - scope.spared
                if scope.certain and not self.ended:
                    self.ended = self._bypass(" ".join(node.words), node.row)
                elif rest == ["0"] and not self.early_exit and not scope.retry:
                    self.early_exit = self._bypass(" ".join(node.words), node.row, BypassKind.SWITCHED)
            return status
        if name in ("[", "[[", "test", "((", "let"):
            if name in ("((", "let") and (counter := re.search(r"(\w++)\s*+(\+\+|[+|]?=(?!=))", " ".join(node.words))):
                self.carried[counter[1]] = read | scope.blame
            return _CLEAN if not scope.tested and self._holds(node, scope, failed=True) else read
        if name == "set" and not scope.dead:
            self._set(rest, node.row)
        elif name in ("cd", "pushd") and rest:
            self.variables["OLDPWD"] = self.folder
            self.folder = "" if rest[-1] == "-" else from_root(self.folder, rest[-1])
        elif name == "popd":
            self.folder = self.variables.get("OLDPWD", "")
        elif name == "trap" and rest and re.fullmatch(r"\s*exit 0;?\s*", rest[0]) and {"EXIT", "ERR", "0"} & set(rest):
            self.trapped = self._bypass(" ".join(node.words), node.row)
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
                self.loosened = self._bypass(" ".join(["set", *words]), row)
            elif word == "pipefail":
                self.pipefail = sign == "-"


def _repeats(again: ShellCall, tried: ShellCall) -> bool:
    same_program = again.words[:1] == tried.words[:1]
    return same_program and (set(tried.words) <= set(again.words) or not _RERUN_FLAGS.isdisjoint(again.words))


def _written(node: ShellNode) -> str:
    return " ".join(node.words) if node.shape is ShellShape.COMMAND else "; ".join(map(_written, node.parts))


def _fails(node: ShellNode) -> bool:
    """Whether a branch may end the script with a failure."""
    name, *rest = node.words or ("",)
    return (name == "exit" and rest != ["0"]) or bool(_GIVES_UP.fullmatch(name)) or any(map(_fails, node.parts))


def _leaves(node: ShellNode) -> bool:
    """Whether a loop's body stops the loop once something has passed."""
    return node.words[:1] == ("break",) or node.words == ("exit", "0") or any(map(_leaves, node.parts))
