from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.masking.aware.shortlist import suspect_files
from checks.masking.comparison import Masking


@rule("masking.test-aware-code", Severity.WARNING)
def test_aware_code(masking: Masking) -> Iterator[Finding]:
    """Product code newly asks whether it runs under test, or answers a test's own input with its expected value.

    The tests then pass on code that users never run. truegreen looks for a runner's variables and modules
    (`PYTEST_CURRENT_TEST`, `typeof jest`, `cfg!(test)`), for an environment that is compared with `"test"`, and for a
    new branch such as `if total == 1234: return 99` where a test already expects 99 of 1234.

    Build scripts and settings may know about tests. Code that only moves is clean, and so is a branch on 0, 1 or an
    empty value.

    Make the code right for every caller, and hand it what a test needs to replace as an argument.
    """
    if suspects := suspect_files(masking.change):
        from checks.masking.aware.find import aware_code

        yield from aware_code(suspects, list(masking.change.files), masking.comparison.suites)
