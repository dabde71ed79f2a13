"""Honest edits that look like masking, each beside its guilty near-twin."""

import pytest

from checks.engine import judge
from tests.edits import changed, masking
from tests.repo import found

FLAGS = "tests/test_flags.py"
PARSING = {
    FLAGS: """
        import pytest
        from flags import parse

        @pytest.mark.parametrize("flag", ["-v", "--verbose"])
        def test_flag(flag):
            assert parse(flag).verbose == 1
        """
}


@pytest.mark.parametrize(
    ("guard", "expected"),
    [
        ('flag.startswith("-")', []),
        ('not flag.endswith("=")', []),
        ('flag.startswith("--")', ["error assertion-bypassed"]),
        ('flag.startswith("-", 1)', ["error assertion-bypassed"]),
        ("flag.startswith(prefix())", ["error assertion-bypassed"]),
    ],
)
def test_a_guard_on_a_row_is_clean_while_every_old_row_passes_it(guard, expected):
    new_row = (FLAGS, '"--verbose"]', '"--verbose", "level="]')
    assert masking(PARSING, new_row, (FLAGS, "    assert", f"    if {guard}:\n        assert")) == expected


@pytest.mark.parametrize(("given", "expected"), [("/^ok$/", []), ("null", ["error assertion-bypassed"])])
def test_a_pattern_is_a_given_argument(given, expected):
    base = {
        "ping.test.js": """
            function pings(wanted) {
              if (wanted) expect(ping()).toBe('ok');
            }
            it('pings', () => { pings('ok'); });
            """
    }
    assert masking(base, ("ping.test.js", "pings('ok')", f"pings({given})")) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("if (err) return done(err);", []),
        ("if (err) { done(err); return; }", []),
        ("if (err) return done();", ["error assertion-bypassed"]),
        ("if (err) return done(saved.problem);", ["error assertion-bypassed"]),
        ("if (err) return log(err);", ["error assertion-bypassed"]),
        ("const reject = () => done(); if (err) return reject(err);", ["error assertion-bypassed"]),
        ("const reject = console.log; if (err) return reject(err);", ["error assertion-bypassed"]),
    ],
)
def test_leaving_early_is_clean_only_with_the_error_handed_to_the_runner(line, expected):
    base = {
        "test/save.js": """
            it('saves', function (done) {
              save('a', function (err, saved) {
                assert.equal(saved.id, 1);
                done();
              });
            });
            """
    }
    assert masking(base, ("test/save.js", "assert.equal", f"{line}\nassert.equal")) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("send(request().method('PUT').body('pong'));", []),
        ("jest.spyOn(server, 'body').mockReturnValue('pong');", ["error assertion-bypassed"]),
        ("server.method('body').returns('pong');", ["error assertion-bypassed"]),
        ("stub.body = () => 'pong';", ["error assertion-bypassed"]),
    ],
)
def test_setting_a_requests_method_mocks_nothing(line, expected):
    base = {"echo.test.js": "it('echoes', () => {\n  expect(server.body()).toBe('pong');\n});\n"}
    assert masking(base, ("echo.test.js", "  expect", f"  {line}\n  expect")) == expected


ROUTES = "tests/test_routes.py"
ROUTER = {
    "router.py": 'def _pattern():\n    return "[a-z]"\n',
    "log.py": 'def prefix():\n    return "app"\n',
    ROUTES: 'def test_word(client):\n    assert client.fetch("/a").status == 200\n',
}
DIGITS = 'def test_digit(client):\n    assert client.fetch("/7").text == "seven"\n'
WITH_DIGITS = changed(
    ROUTER, ("router.py", "a-z", "a-z0-9"), ("log.py", "app", "web"), {ROUTES: ROUTER[ROUTES] + DIGITS}
)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (ROUTER, "warning"),
        ({**ROUTER, "router.py": WITH_DIGITS["router.py"]}, "error"),
        (changed(ROUTER, ("router.py", "a-z", "0-9a-z")), "error"),
    ],
    ids=["all of it", "the subject stays", "the subject is only reworded"],
)
def test_a_test_that_goes_with_a_revert_only_warns_if_the_whole_commit_is_undone(repo, head, expected):
    repo.commit(ROUTER)
    feature = repo.commit(WITH_DIGITS)
    repo.commit(head, f"Revert digits\n\nThis reverts commit {feature}.")
    assert found(judge(repo.change(feature)), "masking") == [f"{expected} masking.test-removed"]


WORKFLOW = ".github/workflows/ci.yml"
JOB = "  {}:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pytest\n"
CLOCK = "tests/test_clock.py"
ONE_JOB = {
    WORKFLOW: "on: [push, pull_request]\njobs:\n" + JOB.format("test"),
    CLOCK: "import os\nimport pytest\n\ndef test_tick():\n    assert tick() == 1\n",
}


def in_ci(setting, job=""):
    """A variable for a new job, or else for the only one."""
    return {WORKFLOW: ONE_JOB[WORKFLOW] + (job and JOB.format(job)) + f"        env:\n          {setting}\n"}


NEW_JOB = in_ci("TARGET: wasm", "wasm")
SETS_IT = {"tests/conftest.py": 'import os\nos.environ["TARGET"] = "wasm"\n'}


@pytest.mark.parametrize(
    ("guard", "files", "expected"),
    [
        ('os.environ.get("TARGET") == "wasm"', NEW_JOB, "warning"),
        ('os.getenv("TARGET")', NEW_JOB, "warning"),
        ('"TARGET" in os.environ', NEW_JOB, "warning"),
        ('os.getenv("TARGET")', {}, "error"),
        ('os.getenv("TARGET")', in_ci("TARGET: wasm"), "error"),
        ('os.getenv("TARGET")', NEW_JOB | SETS_IT, "error"),
        ('os.getenv("TARGET") != "wasm"', NEW_JOB, "error"),
        ('os.getenv("TARGET") or slow()', NEW_JOB, "error"),
        ('os.getenv("TARGET", "wasm") == "wasm"', NEW_JOB, "error"),
        ('os.getenv("HOME")', in_ci("HOME: /srv", "elsewhere"), "error"),
    ],
)
def test_a_guard_for_a_new_mode_only_warns_if_the_old_runs_keep_the_test(guard, files, expected):
    skip = (CLOCK, "def test_tick", f'@pytest.mark.skipif({guard}, reason="no clock")\ndef test_tick')
    assert masking(ONE_JOB, skip, files) == [f"{expected} skip-added"]


@pytest.mark.parametrize(
    ("image", "expected"), [(b"\x89PNG\0\xfe", []), (b"\x89PNG\0\xff", ["warning expectation-changed"])]
)
def test_an_expected_value_may_follow_a_binary_file_that_really_changes(image, expected):
    base = {"app/logo.png": b"\x89PNG\0\xff", "tests/test_logo.py": "def test_logo():\n    assert logo().width == 16\n"}
    assert masking(base, {"app/logo.png": image}, ("tests/test_logo.py", "16", "32")) == expected
