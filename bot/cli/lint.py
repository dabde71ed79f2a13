"""`truegreen lint`: check whole documents, as they stand on disk, on standard input or in the index."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from bot.cli.inputs import add_config, config_file
from bot.cli.output import add_format, show, write
from checks.core.config.model import CONFIG_PATH, Config
from checks.core.config.source import (
    AUTOMATION_PATH,
    SEEDED_PATHS,
    SPECS_FOLDER,
    ConfigFile,
    pipeline_folders,
    read_config,
)
from checks.core.disk import printable, text_in, text_on_disk
from checks.core.document import DocumentKind, LintedFile
from checks.core.errors import CannotRun, Unreadable
from checks.core.excerpts import DiffLines, with_excerpts
from checks.core.finding import Finding, Unchecked
from checks.core.git.local import open_checkout, uncommitted
from checks.core.git.snapshot import Snapshot
from checks.core.grading import verdict_of
from checks.core.rule import Report
from checks.core.text import first_of
from checks.engine import CATALOGUE
from checks.lint import KINDS, kind_of

_MOST_REASONS = 5
_KINDS_ARE = f"The kinds are {', '.join(KINDS)}. Name a file, and give its kind with --as."
_NOT_WALKED = (".git", "node_modules", ".venv", "venv", "__pycache__")


class Target(NamedTuple):
    shown: str  # as the user would name it
    root: str
    path: str  # from the root
    named: bool  # the user named this very file, and not a folder around it
    read: Callable[[str], str | None]  # the text of any file, by its path from the root
    among_plans: bool = False  # it lies where the plans of the named folder would be


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a document, a folder of them, or - for stdin")
    parser.add_argument("--file", action="append", default=[], metavar="PATH", help="the same as PATH")
    parser.add_argument("--staged", action="store_true", help="lint the staged documents, as they are in the index")
    parser.add_argument("--as", dest="kind", choices=list(KINDS), help="their kind (default: detect it)")
    add_config(parser)
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    paths = [*options.paths, *options.file]
    if not paths and not options.staged:
        raise CannotRun("There is nothing to lint. Name a document or a folder, or pass --staged.")
    kind = KINDS[options.kind] if options.kind else None
    suffixes = tuple(suffix for one in ([kind] if kind else KINDS.values()) for suffix in one.suffixes)
    config_at = cache(partial(_config, config_file(options.config)))
    reports: list[Report] = []
    seen: set[tuple[str, str]] = set()
    config, documents = None, 0
    for target in _staged(paths, suffixes) if options.staged else _on_disk(paths, suffixes):
        if isinstance(target, Unchecked):
            reports.append(target)
        elif (target.root, target.path) not in seen:
            seen.add((target.root, target.path))
            config = config_at(target.root)
            found = _lint(target, kind, config)
            documents += isinstance(found, list)
            reports += [found] if isinstance(found, Unchecked) else found or []
    if not documents:
        reasons = [f"{each.path}: {each.reason}" for each in reports if isinstance(each, Unchecked)]
        nothing = " ".join(["Found no document to lint.", *(first_of(reasons, _MOST_REASONS) or [_KINDS_ARE])])
        if reasons or not options.staged:
            raise CannotRun(nothing)
        if options.format == "text":  # a commit need not hold a document
            write("No document is staged.\n")
            return 0
        reports.append(Unchecked(None, nothing))
    return show(verdict_of(reports, config or Config()), options.format)


def _lint(target: Target, kind: DocumentKind | None, config: Config) -> list[Report] | Unchecked | None:
    """A document's reports, or why a file was not linted. None for a folder's file that is ignored or no document."""
    if not target.named and config.ignore.match(target.path):
        return None
    try:
        text = target.read(target.path)
        if text is None:
            return Unchecked(target.shown, "It is not a regular file.") if target.named else None
        source = LintedFile(target.path, text, config, target.read, target.named)
        kind = kind or kind_of(source, target.among_plans)
        if kind is None:
            reason = "Its kind is not clear. Name it with --as." if text.strip() else "It is empty."
            return Unchecked(target.shown, reason) if target.named else None
        reports = [_shown_as(report, target) for report in kind.lint(source)]
        findings = [report for report in reports if isinstance(report, Finding)]
        shown = with_excerpts(findings, lambda path: DiffLines.unchanged(text if path == target.shown else ""))
        return [*shown, *(report for report in reports if not isinstance(report, Finding))]
    except Unreadable as error:
        path = target.shown if error.path == target.path else error.path
        if target.named:
            raise CannotRun(f"{path} cannot be linted. {error.reason}") from None
        return Unchecked(path, error.reason)


def _shown_as(report: Report, target: Target) -> Report:
    if isinstance(report, Unchecked | Finding) and report.path == target.path:
        return report._replace(path=target.shown)
    return report


def _config(given: ConfigFile | None, root: str) -> Config:
    own = os.path.join(root, CONFIG_PATH)
    file = given or config_file(own if os.path.isfile(own) else None)
    config = read_config(file, CATALOGUE) if file else Config()
    marks = (AUTOMATION_PATH, *SEEDED_PATHS, SPECS_FOLDER)
    present = [mark for mark in marks if os.path.exists(os.path.join(root, mark))]
    return config._replace(pipeline_folders=pipeline_folders(present))


def _on_disk(paths: list[str], suffixes: tuple[str, ...]) -> Iterator[Target | Unchecked]:
    """The named files, and those with one of the suffixes in the named folders. `-` is standard input."""
    for given in paths:
        if given != "-" and not os.path.exists(given):
            raise CannotRun(f"{given} does not exist. Name a document, or a folder of them.")
    for given in paths:
        if given == "-":
            yield Target("stdin", _root(os.getcwd()), "stdin", True, _from_stdin)
        elif not os.path.isdir(given):
            yield _target(given, named=True)
        else:
            refused: list[OSError] = []
            files: list[str] = []
            for folder, folders, names in os.walk(given, onerror=refused.append):
                folders[:] = sorted(name for name in folders if name not in _NOT_WALKED)
                files += (os.path.join(folder, name) for name in sorted(names) if name.lower().endswith(suffixes))
            plans = _places_of_plans(given, files)
            yield from (_target(file, named=False)._replace(among_plans=file in plans) for file in files)
            yield from (Unchecked(printable(error.filename), f"{error.strerror}.") for error in refused)


def _places_of_plans(folder: str, files: list[str]) -> set[str]:
    """The files of a named folder that may be its plans: all, unless it keeps `plans/` apart from its other folders.

    A whole project is no folder of plans.
    """
    if _is_project(folder):
        return set()
    below = {file: os.path.relpath(file, folder).split(os.sep)[:-1] for file in files}
    has_plans_folder = any("plans" in folders for folders in below.values())
    return {file for file, folders in below.items() if "plans" in folders or not (folders and has_plans_folder)}


def _is_project(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in (".git", CONFIG_PATH))


def _staged(paths: list[str], suffixes: tuple[str, ...]) -> Iterator[Target | Unchecked]:
    """The documents that the next commit adds or changes; with paths, those among them."""
    checkout = open_checkout(".")
    with uncommitted(checkout, staged=True) as (repository, tree):
        root = checkout.work_tree or "."
        index = Snapshot(repository, tree)
        limits = [os.path.relpath(os.path.realpath(path), root) for path in paths] or ["."]
        for file in repository.differences(repository.resolve("HEAD") or repository.empty_tree(), tree):
            within = any(limit in (".", file.path) or file.path.startswith(f"{limit}/") for limit in limits)
            if file.head and within and file.path.lower().endswith(suffixes):
                shown = printable(os.path.relpath(os.path.join(root, file.path)))
                yield Target(shown, root, file.path, file.path in limits, index.text)


def _target(file: str, named: bool) -> Target:
    root = _root(os.path.dirname(os.path.abspath(file)))
    path = os.path.relpath(file, root)
    name = printable(path)

    def read(other: str) -> str | None:
        return text_on_disk(os.path.join(root, path if other == name else other), other)

    return Target(printable(os.path.normpath(file)), root, name, named, read)


@cache
def _root(folder: str) -> str:
    """The top of the project that holds a folder; failing that the working folder, or the file system's top."""
    at = folder
    while not _is_project(at):
        if at == os.path.dirname(at):
            return os.getcwd() if os.path.commonpath([folder, os.getcwd()]) == os.getcwd() else at
        at = os.path.dirname(at)
    return at


def _from_stdin(path: str) -> str | None:
    return text_in(sys.stdin.buffer, path) if path == "stdin" else None
