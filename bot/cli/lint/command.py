"""`truegreen lint`: check whole documents, as they stand on disk or in the index."""

import argparse
import os
from functools import cache, partial

from bot.cli.inputs import add_config, config_file
from bot.cli.lint.targets import Target, on_disk, staged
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
from checks.core.document import DocumentKind, LintedFile
from checks.core.errors import CannotRun, Unreadable
from checks.core.excerpts import DiffLines, with_excerpts
from checks.core.finding import Finding, Unchecked
from checks.core.grading import verdict_of
from checks.core.rule import Report
from checks.core.text import first_of
from checks.engine import CATALOGUE
from checks.lint import KINDS, kind_of

_MOST_REASONS = 5
_KINDS_ARE = f"The kinds are {', '.join(KINDS)}. Name a file, and give its kind with --as."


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
    for target in staged(paths, suffixes) if options.staged else on_disk(paths, suffixes):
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
