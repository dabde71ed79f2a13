from collections.abc import Iterator

from checks.audit.added import AddedTests
from checks.audit.file import FileTests, audit_file
from checks.audit.model import Fault, FaultTarget
from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.suite.suites import Suites


@rule("audit.mixed-types", Severity.NOTICE)
def mixed_types(added: AddedTests) -> Iterator[Finding]:
    """One file holds tests of several categories: unit, integration or e2e.

    They need different set-ups and run at different speeds, and runners choose tests by file. A test's category is
    that of its tag or its group's title, or else its file's. A file that was mixed before the change is clean.

    Give each category a file of its own.
    """
    return (found for found in added.findings_of(mixed_types.id) if not _was_mixed(added.suites, found.path or ""))


@mixed_types.also_judges(FileTests)
def _mixed(file: FileTests) -> Iterator[Fault]:
    tests, categories = file
    kinds = list(dict.fromkeys(categories))
    if len(kinds) < 2:
        return
    rarest = min(kinds[::-1], key=categories.count)
    stray = tests[categories.index(rarest)]
    place = stray.group.node if stray.group.parent and not stray.declared.tags else stray.node
    message = f"One file holds {' and '.join(sorted(kinds))} tests, so neither kind can be run alone."
    fix = f"Move the {rarest} tests to a file of their own."
    titles = tuple(test.title for test in tests)
    yield Fault(place.line, message, fix, " ".join(sorted(kinds)), titles, of=FaultTarget.FILE)


def _was_mixed(suites: Suites, path: str) -> bool:
    before, after = (side.module(path) for side in suites.both)
    if before is None or after is None:
        return False
    return set(audit_file(after, rules=(), only=()).content) <= set(audit_file(before, rules=(), only=()).content)
