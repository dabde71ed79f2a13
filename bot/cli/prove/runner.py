"""Making one run for the engine: lay out a work tree, run the user's commands there, and read what they wrote."""

import os
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from bot.cli.inputs import opened
from bot.cli.prove import other_code
from bot.cli.prove.placeholders import with_files
from bot.cli.work_tree import Ended, WorkTree
from checks.core.change import Change, Range
from checks.core.errors import CannotRun, Unreadable
from checks.core.finding import Side, Table, Unchecked
from checks.core.results import TestResult, TestStatus
from checks.core.roles import Role, is_code
from checks.core.text import counted, first_of, one_line
from checks.proof.runs import RunOutput, RunRequest
from checks.proof.split import Split, with_tests_of
from checks.results.junit import JUnitReader, NotJUnit

_OWNERS = {Side.BASE: "the base's", Side.HEAD: "the change's"}
_NO_PROGRAM = "This is no program. truegreen wrote it to see whether the tests use this file. ) ] }\n"
_MOST_NAMED = 5
_NOT_THERE = "The work tree lacks the files that git ignores; --setup can install them."


class Commands(NamedTuple):
    """What `--run`, `--junit` and `--setup` say."""

    run: str
    junit: str
    setup: str | None


class CommandRunner:
    def __init__(self, tree: WorkTree, commands: Commands, change: Change, span: Range, parts: Split) -> None:
        self._tree = tree
        self._commands = commands
        self._change = change
        self._span = span
        self._parts = parts
        self._changed_code = {path for path in change.changed(Role.PRODUCT) if is_code(path)}
        self._is_code_used = not self._changed_code  # the tests were seen to use the changed code in the work tree
        self._is_tree_used = False  # or at least some product code there
        self._rows: list[tuple[str, ...]] = []

    def __call__(self, request: RunRequest) -> RunOutput:
        self._lay_out(request)
        if self._is_code_used:
            return self._run(request)
        snapshot = self._change.head if request.code is Side.HEAD else self._change.base
        product = [path for path in snapshot.paths if is_code(path) and self._change.role(path) is Role.PRODUCT]
        has_access_times = other_code.forget_reads(self._tree.path, product)
        output = self._run(request)
        if product and _passes(output):
            self._make_sure_of_the_code(request, output, product, has_access_times)
        return output

    @property
    def table(self) -> Table:
        header = ("Tests", "Code", "Files", *(status.capitalize() for status in TestStatus), "Seconds")
        return Table("Runs", header, tuple(self._rows))

    @property
    def unchecked(self) -> list[Unchecked]:
        unused = [] if self._is_code_used or not self._is_tree_used else sorted(self._changed_code)
        reason = f"The tests that ran opened none of the changed code: {', '.join(first_of(unused, _MOST_NAMED))}."
        return [Unchecked(None, reason)] if unused else []

    def _lay_out(self, request: RunRequest) -> None:
        """A test file that is left out stays as the code's side has it, since others may need what it defines."""
        span, snapshots = self._span, {Side.BASE: self._change.base, Side.HEAD: self._change.head}
        code, tests = snapshots[request.code], snapshots[request.tests]
        self._tree.check_out((span.last_commit if request.code is Side.HEAD else None) or span.base, code.tree)
        crossed = self._parts.paths if request.code is not request.tests else ()
        for path in crossed:
            if path in self._parts.partly and path not in request.left_out:
                self._tree.write(path, with_tests_of(path, code.text(path) or "", tests.text(path) or ""))
        self._tree.restore(tests.tree, set(self._parts.whole).intersection(crossed) - request.left_out)
        for path in request.left_out.difference(crossed):
            if path in code and self._change.role(path) is Role.TEST:
                os.remove(os.path.join(self._tree.path, path))

    def _run(self, request: RunRequest) -> RunOutput:
        what = f"{_OWNERS[request.tests]} tests on {_OWNERS[request.code]} code"
        files = counted(len(request.files), "file") if request.files else "all"
        if sys.stderr.isatty() or os.environ.get("CI"):
            print(f"Run {len(self._rows) + 1}: {what} ({files})", file=sys.stderr, flush=True)
        start = time.monotonic()
        output = self._run_commands(request, what)
        counts = (str(sum(result.status is status for result in output.results)) for status in TestStatus)
        self._rows.append((request.tests, request.code, files, *counts, f"{time.monotonic() - start:.1f}"))
        return output

    def _run_commands(self, request: RunRequest, what: str) -> RunOutput:
        commands = self._commands
        if commands.setup:
            ended = self._execute("--setup", with_files(commands.setup, request.files), what)
            if ended.status:  # it may be what compiles the tests
                problem = f"--setup failed with status {ended.status} for {what}. Make it work in a fresh clone."
                return RunOutput((), False, ended.output, _with_output(problem, ended), False)
        written = self._tree.watch(commands.junit, os.path.join(commands.junit, "**", "*.xml"))
        ended = self._execute("--run", with_files(commands.run, request.files), what)
        if fault := other_code.workspace_link(self._tree.path, self._tree.origin, self._changed_code):
            raise CannotRun(fault)
        results, fault = self._read(written)
        problem = f"The command {fault or 'had no test that passed'} when it ran {what}."
        advice = f"Check --run and --junit. {_NOT_THERE}"
        return RunOutput(results, not ended.status, ended.output, _with_output(f"{problem} {advice}", ended), not fault)

    def _execute(self, option: str, command: str, what: str) -> Ended:
        ended = self._tree.run(command)
        if ended.status is None:
            problem = f"{option} was still running after {self._tree.seconds:g} s, for {what}."
            raise CannotRun(_with_output(f"{problem} Raise --timeout, or fix what hangs.", ended))
        if not ended.started:
            raise CannotRun(_with_output(f"{option} could not start for {what}. Correct it. {_NOT_THERE}", ended))
        return ended

    def _read(self, written: Callable[[], list[str]]) -> tuple[tuple[TestResult, ...], str]:
        """The results, with paths as the repository has them, or else what is wrong with them."""
        reader, fault, top = JUnitReader(), f"wrote no file that matches {self._commands.junit}", self._tree.path + "/"
        for path, stream in opened(written()):
            try:
                reader.read(path, stream)
                fault = ""
            except Unreadable as error:
                said = f"wrote {path.removeprefix(top)}, which cannot be read ({error.reason})"
                if not isinstance(error, NotJUnit):
                    return (), said
                fault = fault and said
        fields = ("name", "file", "message", "trace")
        shorn = (
            result._replace(**{f: getattr(result, f).replace(top, "") for f in fields}) for result in reader.results
        )
        return tuple(shorn), fault

    def _make_sure_of_the_code(
        self, request: RunRequest, output: RunOutput, product: list[str], has_access_times: bool
    ) -> None:
        """Raise CannotRun if tests passed on some other copy of the product than the work tree's."""
        if has_access_times:
            read = other_code.were_read(self._tree.path, product)
        else:
            read = set(product) if self._fails_without(product, request, output) else set()
        origin, changed = self._tree.origin, self._changed_code
        self._is_code_used = not changed.isdisjoint(read)
        self._is_tree_used |= bool(read)
        if fault := other_code.editable_install(self._commands.run, origin, changed, read):
            raise CannotRun(fault)
        if not self._is_tree_used and request.files:  # these files may be about something else, such as the docs
            self(request._replace(files=()))
        if not self._is_tree_used:
            raise CannotRun(other_code.UNUSED_TREE)

    def _fails_without(self, product: list[str], request: RunRequest, output: RunOutput) -> bool:
        """Whether fewer tests pass once the product's files are spoiled."""
        self._lay_out(request)
        for path in product:
            self._tree.write(path, _NO_PROGRAM)
        return _passes(self._run(request)) < _passes(output)


def _passes(output: RunOutput) -> int:
    return sum(result.status is TestStatus.PASSED for result in output.results)


def _with_output(problem: str, ended: Ended) -> str:
    lines = [f"  | {one_line(line)}" for line in ended.last_lines]
    return "\n".join([f"{problem} Its last output:" if lines else f"{problem} It printed nothing.", *lines])
