"""Judging one whole document, with no change around it."""

from checks.core.document import DocumentKind, LintedFile
from checks.fixtures.lint import FIXTURE
from checks.plans.lint import PLAN
from checks.reports.lint import REPORT
from checks.specs.lint import SPEC
from checks.tdd.lint import TASK_PLAN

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
