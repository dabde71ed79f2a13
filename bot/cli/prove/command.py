"""`truegreen prove`: run the base's tests on the change's code, and the change's tests on the base's code."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

from bot.cli.inputs import add_config, add_refs, add_repo, config_file, open_range
from bot.cli.output import add_format, show
from bot.cli.prove.placeholders import takes_files
from bot.cli.prove.runner import CommandRunner, Commands
from bot.cli.work_tree import add_timeout, temporary_work_tree, timeout_of
from checks.core.errors import CannotRun, Unreadable
from checks.core.git.local import open_checkout
from checks.core.pull import Pull
from checks.engine import judge_proof, read_change
from checks.masking.comparison import Comparison
from checks.proof.artifact import ProofArtifact, write_artifact
from checks.proof.prove import prove
from checks.proof.split import split
from checks.suite.suites import Suites


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--run", metavar="CMD", required=True, help="the shell command that runs the tests; {files} stands for some")
    add("--junit", metavar="PATTERN", required=True, help="the JUnit XML that CMD writes, or its folder; may be a glob")
    add("--setup", metavar="CMD", help="a shell command that prepares each work tree, such as 'npm ci'")
    add_timeout(parser)
    add("--artifact", metavar="FILE", help="also write the findings to a file, for the App to read")
    add_repo(parser)
    add_refs(parser)
    add_config(parser)
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    try:
        return _run(options)
    except Unreadable as error:
        raise CannotRun(f"{error.path} cannot be read. {error.reason}") from None


def _run(options: argparse.Namespace) -> int:
    if not (options.run.strip() and options.junit.strip()):
        raise CannotRun(
            'Give --run a command and --junit its results, as in --run "pytest --junitxml=r.xml" --junit r.xml.'
        )
    commands, seconds = Commands(options.run, options.junit, options.setup), timeout_of(options)
    checkout = open_checkout(options.repo)
    with ExitStack() as stack:
        repository, span = stack.enter_context(open_range(checkout, options))
        if span.last_commit is None:
            raise CannotRun("The repository has no commit yet, so there is no base to run the tests on.")
        change = read_change(repository, span, Pull(), config_file(options.config))
        comparison, parts = Comparison(change, Suites(change)), split(change)
        tree = stack.enter_context(temporary_work_tree(checkout._replace(repository=repository), seconds))
        runner = CommandRunner(tree, commands, change, span, parts)
        try:
            proof = prove(comparison, parts, runner, takes_files(commands.run))
        except CannotRun as error:
            _save(options.artifact, ProofArtifact(span.head, error=str(error)))
            raise
        proof = proof._replace(unchecked=(*proof.unchecked, *runner.unchecked))
        _save(options.artifact, ProofArtifact(span.head, proof))
        verdict = judge_proof(comparison, proof)
    if not parts.paths and options.format == "text":
        print("No test, helper, test data or runner setting differs from the base, so nothing ran.", file=sys.stderr)
    return show(verdict._replace(tables=(*verdict.tables, runner.table)), options.format)


def _save(path: str | None, artifact: ProofArtifact) -> None:
    if path:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(write_artifact(artifact), "utf-8")
