from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.grouping import grouped_by
from checks.core.rule import rule
from checks.core.text import counted, shortened
from checks.specs.in_change import Specs


@rule("spec.no-source", Severity.OFF, Severity.NOTICE)
def no_source(specs: Specs) -> Iterator[Finding]:
    """New tests have no case or spec to be checked against.

    Nothing says what they ought to check, so a reviewer has to judge that alone. A test is tied to its spec by the
    case's id or the spec's path, in its own or its group's title, tags or docstring. There is one notice for each file.
    """
    unsourced = (test for test in specs.without_spec() if not specs.cases_of(test))
    for path, tests in grouped_by(unsourced, lambda test: test.path).items():
        which = (
            f'"{shortened(tests[0].name, 60)}" has' if len(tests) == 1 else f"{counted(len(tests), 'new test')} have"
        )
        yield Finding(
            f"{which} no case or spec to be checked against.",
            "If there is a written case, put its id in a title, tag or docstring, and its spec under test-specs/.",
            path,
            tests[0].line,
            tokens=tuple(test.name for test in tests),
        )
