"""The `masking` family: a test is made unable to fail."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from checks.core.conventions import is_known
from checks.core.finding import Unchecked
from checks.core.roles import Role
from checks.core.rule import Family

if TYPE_CHECKING:
    from checks.core.change import Change

_ABOUT_TESTS = re.compile(r"test|conf|\bci\b")


def _idle(change: "Change") -> str | None:
    code = []
    for path in change.files:
        role = change.role(path)
        if role not in (Role.PRODUCT, Role.DOC) or _ABOUT_TESTS.search(path):
            return None
        if role is Role.PRODUCT:
            code.append(path)
    if not all(map(is_known, code)):
        return None  # a script may be what runs the tests
    if code:
        from checks.suite.affected_tests import survey

        if change.derive(survey).files:
            return None
    return "No test, helper or CI file changed. If your tests live elsewhere, list them in `paths.tests`."


def _notes(change: "Change") -> Iterator[Unchecked]:
    if _idle(change) is None:
        from checks.masking.gaps import gaps

        yield from gaps(change)


FAMILY = Family("masking", "A test is made unable to fail.", 10, _idle, _notes)
