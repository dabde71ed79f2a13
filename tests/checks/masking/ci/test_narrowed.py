"""Words, folders, projects and switches by which a run takes fewer tests, or fails on less."""

import pytest

from tests.checks.ci.projects import EVERYTHING, NODE, PYTHON, WORKFLOW, after_command, outcome, workflow


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("nx run-many -t test", "nx affected -t test", "warning"),
        ("turbo run test", "turbo run test lint --concurrency 2", "clean"),
        ("vitest run", "vitest related src", "warning"),
        ("bazel test //...", "bazel test //... -- -//tax:all", "warning"),
        ("./gradlew test", "./gradlew :core:test", "warning"),
        ("./gradlew test", "./gradlew clean test integrationTest", "clean"),
        ("mvn verify", "mvn test", "warning"),
        ("mvn test", "mvn --update-snapshots verify", "clean"),
        ("rake test", "rake test TEST=test/cart_test.rb", "warning"),
        ("rake test", "rake db:prepare test", "clean"),
        ("pytest", "pytest -p no:unittest", "warning"),
        ("pytest", "pytest -p no:cacheprovider -p shop.plugin", "clean"),
        ("pytest", "cd tests/unit && pytest", "error"),
        ("go test ./...", "PATH=$PATH:$PWD/bin go test ./...", "clean"),
        ("go test ./...", "PATH=$PATH:$PWD/bin go test ./cart", "error"),
        ("pytest", "${PREFIX}pytest -q", "clean"),
        ("pytest", "${PREFIX}pytest tests/unit", "error"),
        ("cargo test", "cargo test --lib", "error"),
        ("go test -race ./...", "go test ./...", "warning"),
        ("go test -race ./...", "go test -v -race ./...", "clean"),
        ("pytest -W error", "pytest", "warning"),
        ("RUN_SLOW=1 pytest", "RUN_SLOW=0 pytest", "warning"),
        ("SKIP_SLOW=0 pytest", "SKIP_SLOW=1 pytest", "warning"),
        ("SKIP_SLOW=1 pytest", "SKIP_SLOW=0 DO_NOT_TRACK=1 pytest", "clean"),
        ("pytest", "rm tests/unit/test_tax.py\npytest", "warning"),
        ("pytest", "git checkout main -- tests\npytest", "warning"),
        ("pytest", "rm -r test-results\nrm test.db\npytest", "clean"),
    ],
)
def test_a_command_changes(old, new, expected):
    assert after_command(old, new, EVERYTHING | {"src/lib.rs": "#[test]\nfn adds() {}\n"}) == expected


RAKE = "Rakefile", "Rake::TestTask.new do |t|\n  t.%s\nend\n"
WARNINGS = "pyproject.toml", "[tool.pytest.ini_options]\n%s\n"
GITLAB = ".gitlab-ci.yml", "test:\n  script: ['pytest --splits 4 --group $CI_NODE_INDEX']\n  parallel: %s\n"
REMOTE = WORKFLOW, "on: pull_request\njobs: {test: {uses: shop/ci/test.yml@v1, with: {%s}}}\n"
RUNNER = "run_tests.py", "import sys, pytest\n%s\n"
EVERY_FILE = 'pattern = "test/**/*_test.rb"'


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        (RAKE, EVERY_FILE, 'pattern = "test/unit/*_test.rb"', "error"),
        (RAKE, EVERY_FILE, 'test_files = FileList["test/*_test.rb",\n    "test/unit/*_test.rb"]', "clean"),
        (RAKE, "verbose = true", 'pattern = "lib/**/*.rb"', "clean"),
        (("Rakefile", "task default: %s\n"), ":test", ":rubocop", "warning"),
        (("Rakefile", "task default: %s\n"), ":test", "[:rubocop, :test]", "clean"),
        (WARNINGS, 'filterwarnings = ["error"]', "", "warning"),
        (WARNINGS, 'filterwarnings = ["error"]', 'filterwarnings = ["error", "ignore::UserWarning"]', "warning"),
        (WARNINGS, 'filterwarnings = ["error"]', 'addopts = "-W error"', "clean"),
        (WARNINGS, "", 'filterwarnings = ["ignore::UserWarning"]', "clean"),
        (GITLAB, "4", "2", "error"),
        (GITLAB, "2", "4", "clean"),
        (REMOTE, "args: -q", "args: -q --deselect tests/api", "warning"),
        (REMOTE, "python: old", "python: new", "clean"),
        (RUNNER, "sys.exit(pytest.main())", "pytest.main()", "warning"),
        (RUNNER, "sys.exit(pytest.main())", "raise SystemExit(pytest.main())", "clean"),
        ((".mvn/maven.config", "%s\n"), "-B", "-DskipTests", "error"),
        ((".mvn/maven.config", "%s\n"), "-B", "-DskipTests=false", "clean"),
        (("conftest.py", "import atexit, os\n%s\n"), "", "atexit.register(os._exit, 0)", "error"),
        (("conftest.py", "import atexit, os\n%s\n"), "", "atexit.register(os.remove, 'lock')", "clean"),
        (
            ("cart/a_test.go", "package cart\nfunc TestA(t *testing.T) {}\nfunc init() { %s }\n"),
            "",
            "os.Exit(0)",
            "error",
        ),
        (
            ("ATests.cs", "class ATests {\nATests() { %s }\n[Fact] void A() {}\n}\n"),
            "",
            "Environment.Exit(0);",
            "error",
        ),
    ],
)
def test_a_file_changes(file, old, new, expected):
    path, text = file
    ruby = dict.fromkeys(("test/cart_test.rb", "test/unit/tax_test.rb"), "def test_total\nend\n")
    assert outcome(PYTHON | ruby | {path: text % old}, {path: text % new}) == expected


@pytest.mark.parametrize(
    ("picked", "expected"), [("--project cart --project tax", "clean"), ("--project cart", "error")]
)
def test_picked_projects_are_judged_by_their_files(picked, expected):
    projects = [f"{{ test: {{ name: '{name}', include: ['src/{name}.*'] }} }}" for name in ("cart", "tax", "live")]
    config = {"vitest.config.ts": f"export default {{ test: {{ projects: [{', '.join(projects)}] }} }};\n"}
    project = NODE | config | {"src/live.test.js": "test('live', () => {});\n"}
    assert after_command("vitest --exclude src/live.test.js", f"vitest {picked}", project) == expected


@pytest.mark.parametrize(("script", "expected"), [("jest -c old.json", "clean"), ("jest", "error")])
def test_first_settings_narrow_only_a_runner_that_ran_without_any(script, expected):
    manifest = {"package.json": f'{{"scripts": {{"test": "{script}"}}, "devDependencies": {{"jest": "1"}}}}'}
    assert outcome(NODE | manifest | {"old.json": "{}"}, {"jest.config.json": '{"testRegex": "cart"}'}) == expected


@pytest.mark.parametrize(("command", "expected"), [("jest --ci", "clean"), ("jest || true", "error")])
@pytest.mark.parametrize("call", ["npm run test:web --workspace=web", "cd web && bun test:web"])
def test_a_script_is_followed_into_its_package(call, command, expected):
    def package(script):
        return {"web/package.json": f'{{"scripts": {{"test:web": "{script}"}}}}'}

    base = {"web/cart.test.js": NODE["src/cart.test.js"], WORKFLOW: workflow(call)}
    assert outcome(base | package("jest"), package(command)) == expected
