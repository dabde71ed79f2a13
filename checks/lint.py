"""Judging one whole document, with no change around it."""

from checks.documents.fixture.lint import FIXTURE
from checks.documents.kind import Kind, Source
from checks.documents.plan.lint import PLAN
from checks.documents.report.lint import REPORT
from checks.documents.spec.lint import SPEC
from checks.documents.task_plan.lint import TASK_PLAN

KINDS = {kind.name: kind for kind in (PLAN, REPORT, SPEC, TASK_PLAN, FIXTURE)}


def kind_of(source: Source) -> Kind | None:
    """Kinds claim a named file more readily, so those that would claim it anyway go first. Raises Unreadable."""
    unnamed = source._replace(named=False)
    for kind in KINDS.values():
        if source.path.lower().endswith(kind.suffixes) and kind.claims(unnamed):
            return kind
    return next((kind for kind in KINDS.values() if source.named and kind.claims(source)), None)
