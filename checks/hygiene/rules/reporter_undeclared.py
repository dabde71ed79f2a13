import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.hygiene.reporters.model import Reporter
from checks.markdown.inline import uncommented
from checks.reports.parse import without_reports


@rule("hygiene.reporter-undeclared", Severity.OFF, Severity.ERROR)
def reporter_undeclared(edits: SuiteEdits) -> Iterator[Finding]:
    """A reporter is added and the description does not name it.

    A reporter changes every run of the suite, and a line in a config is easy to pass over in a pull request about one
    test. Name it in the description, outside the Run Report and comments. Where the description is not known, as in
    a commit hook, this only warns.
    """
    new = edits.reporters.new
    said = _visible(edits.change.pull.description or "") if new else ""
    for reporter in new:
        if not _names(said, reporter):
            yield Finding(
                f"The {shortened(reporter.name, 60)} reporter is added, and the description does not name it. "
                "It changes every run of the suite.",
                "Say in the description that it is added, and why.",
                reporter.path,
                reporter.line,
                subject=reporter.short,
                at_most=Severity.WARNING if edits.change.pull.description is None else Severity.ERROR,
            )


def _visible(description: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", uncommented(without_reports(description)).lower()))


def _names(said: str, reporter: Reporter) -> bool:
    """Whether the description names a reporter, wholly or in part: "TestRail" names playwright-testrail-reporter."""
    parts = re.findall(r"[a-z0-9]+", reporter.short.removesuffix("reporter").removesuffix("listener"))
    own = [part for part in parts if part not in ("wdio", "cypress", "mocha", "jest", "agent", "js", "pytest")]
    return any(f" {gap.join(words)} " in f" {said} " for words in (parts, own) if words for gap in (" ", "")) or (
        f" {' '.join(re.findall(r'[a-z0-9]+', reporter.name.lower()))} " in f" {said} "
    )
