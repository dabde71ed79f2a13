"""Judging one whole document, with no change around it."""

from collections.abc import Iterator

from checks.core.document import DocumentKind, LintedFile
from checks.core.finding import Unchecked
from checks.core.grading import judge_alone
from checks.core.rule import Report
from checks.fixtures import family as fixture_family
from checks.fixtures.files import fixture_files, looks_like_fixture
from checks.fixtures.paths import SUFFIX, sibling_of
from checks.markdown.parse import read_with, unclosed_fences
from checks.plans import family as plan_family
from checks.plans.paths import SUFFIXES, always_plan, may_be_plan
from checks.plans.phases import parse_plan
from checks.reports import family as report_family
from checks.reports.parse import reports_in
from checks.specs import family as spec_family
from checks.specs.parse import parse_spec, spec_or_none
from checks.specs.paths import has_spec_name, may_be_spec
from checks.tdd import family as tdd_family
from checks.tdd.task_plan.parse import read_task_plan
from checks.tdd.task_plan.paths import is_task_plan


def _is_plan(source: LintedFile) -> bool:
    """As `check` decides it, but a file that the user named needs only to have phases."""
    path, text = source.path, source.text
    if always_plan(path, source.config):
        return True
    if source.named:
        return "phase" in text.lower() and any(phase.number for phase in read_with(parse_plan, path, text).phases)
    return may_be_plan(path, source.config) and read_with(parse_plan, path, text).has_fields


def _lint_plan(source: LintedFile) -> Iterator[Report]:
    plan = read_with(parse_plan, source.path, source.text)
    yield from unclosed_fences(source.path, plan.unclosed)
    if source.named and not plan.phases:
        yield Unchecked(source.path, 'It has no heading such as "Phase 1: title", so there was nothing to lint.')
    yield from judge_alone(plan_family.FAMILY.rules, plan.phases, source.config)


def _has_reports(source: LintedFile) -> bool:
    """A template counts only if the user named it: it is full of placeholders."""
    if "template" in source.path.lower() and not source.named:
        return False
    return any(report.has_rows or source.named for report in reports_in(source.text, source.path))


def _lint_reports(source: LintedFile) -> Iterator[Report]:
    return judge_alone(report_family.FAMILY.rules, [*reports_in(source.text, source.path), source], source.config)


def _is_spec(source: LintedFile) -> bool:
    is_placed = may_be_spec(source.path) or has_spec_name(source.path)
    return is_placed and read_with(spec_or_none, source.path, source.text) is not None


def _lint_spec(source: LintedFile) -> Iterator[Report]:
    spec = read_with(parse_spec, source.path, source.text)
    yield from unclosed_fences(spec.path, spec.document.unclosed)
    yield from judge_alone(spec_family.FAMILY.rules, [spec], source.config)


def _is_task_plan(source: LintedFile) -> bool:
    return is_task_plan(source.path) or (source.named and "# tdd cycle" in source.text.lower())


def _lint_task_plan(source: LintedFile) -> Iterator[Report]:
    return judge_alone(tdd_family.FAMILY.rules, [read_task_plan(source.path, source.text)], source.config)


def _is_fixture(source: LintedFile) -> bool:
    path = source.path
    return path.endswith(SUFFIX) and (looks_like_fixture(source.text) or source.read(sibling_of(path)) is not None)


def _lint_fixture(source: LintedFile) -> Iterator[Report]:
    file = fixture_files({source.path: source.text}, source.read)[source.path]
    if file.unread:
        yield Unchecked(file.source, file.unread)
    yield from judge_alone(fixture_family.FAMILY.rules, [file], source.config)


PLAN = DocumentKind("plan", SUFFIXES, _is_plan, _lint_plan)
REPORT = DocumentKind("report", SUFFIXES, _has_reports, _lint_reports)
SPEC = DocumentKind("spec", SUFFIXES, _is_spec, _lint_spec)
TASK_PLAN = DocumentKind("task-plan", (".md",), _is_task_plan, _lint_task_plan)
FIXTURE = DocumentKind("fixture", (SUFFIX,), _is_fixture, _lint_fixture)
KINDS = {kind.name: kind for kind in (PLAN, REPORT, SPEC, TASK_PLAN, FIXTURE)}


def kind_of(source: LintedFile, among_plans: bool = False) -> DocumentKind | None:
    """Which kind of document a file is, if any. Raises Unreadable.

    Kinds accept a file that the user named more readily, so those that would accept it unnamed go first. A file in a
    folder of plans that the user named is a plan as readily as a named one.
    """
    unnamed = source._replace(named=False)
    for kind in KINDS.values():
        if source.path.lower().endswith(kind.suffixes) and kind.claims(unnamed):
            return kind
    if among_plans and source.path.lower().endswith(PLAN.suffixes) and PLAN.claims(source._replace(named=True)):
        return PLAN
    return next((kind for kind in KINDS.values() if source.named and kind.claims(source)), None)
