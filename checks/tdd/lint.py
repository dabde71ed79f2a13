"""A whole task plan, for `truegreen lint`."""

from collections.abc import Iterator

from checks.core.document import DocumentKind, LintedFile
from checks.core.grading import judge_alone
from checks.core.rule import Report
from checks.tdd.family import FAMILY
from checks.tdd.task_plan.parse import read_task_plan
from checks.tdd.task_plan.paths import is_task_plan


def _claims(source: LintedFile) -> bool:
    return is_task_plan(source.path) or (source.named and "# tdd cycle" in source.text.lower())


def _lint(source: LintedFile) -> Iterator[Report]:
    return judge_alone(FAMILY.rules, [read_task_plan(source.path, source.text)], source.config)


TASK_PLAN = DocumentKind("task-plan", (".md",), _claims, _lint)
