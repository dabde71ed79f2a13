"""A whole plan, for `truegreen lint`."""

from collections.abc import Iterator

from checks.core.document import DocumentKind, LintedFile
from checks.core.finding import Unchecked
from checks.core.grading import judge_alone
from checks.core.rule import Report
from checks.markdown import parse as markdown
from checks.plans.family import FAMILY
from checks.plans.paths import SUFFIXES, always_plan, may_be_plan
from checks.plans.phases import Plan, parse_plan


def _read(source: LintedFile) -> Plan:
    return markdown.read_with(parse_plan, source.path, source.text)


def _claims(source: LintedFile) -> bool:
    """Whether a file is a plan, as `check` decides it. A file that the user named needs only to have phases."""
    if always_plan(source.path, source.config):
        return True
    if source.named:
        return "phase" in source.text.lower() and any(phase.number for phase in _read(source).phases)
    return may_be_plan(source.path, source.config) and _read(source).has_fields


def _lint(source: LintedFile) -> Iterator[Report]:
    plan = _read(source)
    yield from markdown.unclosed_fences(source.path, plan.unclosed)
    if source.named and not plan.phases:
        yield Unchecked(source.path, 'It has no heading such as "Phase 1: title", so there was nothing to lint.')
    yield from judge_alone(FAMILY.rules, plan.phases, source.config)


PLAN = DocumentKind("plan", SUFFIXES, _claims, _lint)
