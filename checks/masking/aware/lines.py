"""Questions about the test run that a line's text shows, in any language, read or not."""

_RUNNER = r"(?:test_|_test\b|[./]test[./]|\.spec\.|XCTest|junit|pytest|jest|rspec|scalatest)"
ASKS_ABOUT_TESTS = "|".join(
    (
        # Who is calling, or which classes are loaded.
        rf"""(?i:^(?=.*(?:stack(?:\(|trace|\b\??\.)|\bcaller|_getframe|ClassFromString)).*["'/][\w./]*?{_RUNNER})""",
        r"""["'](?:py|unit)test["'] in \w+ for \w+ in sys\.(?:argv|modules)""",
        # Whether a value is a test's stand-in, or a robot drives the browser.
        r"\bisinstance\(.{0,80}Mock\b|isMockFunction|\bnavigator\.webdriver\b",
        # The test mode of languages that have no reader.
        r"\bMix\.env\W{0,3}(?:[=!]=|in)\W{1,3}test\b|XCTestConfigurationFilePath|\bFLUTTER_TEST\b|builtin\.is_test\b",
        r"^#\s*+if(?:n?def)?\W{1,3}(?:defined\W)?(?:UNIT_?|UNDER_)?TEST(?:S|ING)?\b|testthat::is_testing|HARNESS_ACTIVE",
    )
)
