import pytest

from tests.checks.ci.projects import EVERYTHING, NODE, PYTHON, WORKFLOW, after_command, outcome, workflow


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("pytest", "pytest tests/unit"),
        ("pytest tests", "pytest tests --ignore-glob='*_tax.py'"),
        ("pytest", "pytest -k 'not total'"),
        ("pytest", "pytest -m 'not slow'"),
        ("pytest -m 'not gpu'", "pytest -m 'not (gpu or slow)'"),
        ("pytest", "pytest -k total"),
        ("pytest -k 'total or rate'", "pytest -k total"),
        ("pytest", "pytest --collect-only"),
        ("pytest --reruns 1", "pytest --reruns=3"),
        ("pytest --reruns 2 --rerun-except AssertionError", "pytest --reruns 2"),
        ("pytest -m slow\npytest -m 'not slow'", "pytest -m 'not slow'"),
        ("pytest", "pytest -m 'not slow'\npytest -m slow || true"),
        ("jest", "jest --testPathIgnorePatterns tax"),
        ("vitest run", "vitest run --exclude '**/tax.*'"),
        ("mocha src", "mocha src --grep @slow --invert"),
        ("playwright test", "playwright test --grep-invert @flaky"),
        ("playwright test", "playwright test --project=chromium"),
        ("go test ./...", "go test ./cart"),
        ("go test ./...", "go test -short ./..."),
        ("go test ./...", "go test -skip TestTotal ./..."),
        ("go test -tags integration ./...", "go test ./..."),
        ("cargo test", "cargo test -- --skip handshake"),
        ("cargo test", "cargo test --no-default-features"),
        ("cargo test", "cargo test --no-run"),
        ("dotnet test", "dotnet test --filter 'Category!=Slow'"),
        ("mvn -B verify", "mvn -B verify -DskipTests"),
        ("mvn test", "mvn test -Dtest='!TaxTest'"),
        ("./mvnw test", "./mvnw test -Dmaven.test.failure.ignore=true"),
        ("./gradlew build", "./gradlew build -x test"),
        ("vendor/bin/phpunit", "vendor/bin/phpunit --exclude-group slow"),
        ("bundle exec rspec", "bundle exec rspec --tag ~slow"),
        ("bazel test //...", "bazel test //... || true"),
    ],
)
def test_flags_that_weaken(old, new):
    assert after_command(old, new, EVERYTHING) == "error"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("pytest", "uv run --group dev python -X dev -m pytest -n auto --cov shop --junitxml tests/out.xml tests"),
        ("pytest tests/unit tests/api", "pytest"),
        ("pytest", "cd tests && pytest"),
        ("pytest", "pytest $SHARD"),
        ("pytest", "pytest --ignore=build"),
        ("pytest", "pytest -m 'not gpu'"),
        ("pytest -m 'not slow'", "pytest"),
        ("pytest", "pytest -m 'not slow'\npytest -m slow"),
        ("pytest", "pytest --ignore tests/api\npytest tests/api"),
        ("pytest --reruns 3", "pytest --reruns 1"),
        ("python -m unittest", "coverage run -m pytest"),
        ("jest", "jest --shard 1/2\njest --shard 2/2"),
        ("jest", "jest --testPathIgnorePatterns /dist/"),
        ("mocha src", "nyc --reporter lcov mocha --reporter dot src"),
        ("mocha src", "tsc && mocha build/src"),
        ("playwright test", "playwright test --project=chromium\nplaywright test --project=firefox"),
        ("go test ./...", "go test -race -count 1 -timeout 5m ./..."),
        ("go test ./...", "gotestsum -- ./..."),
        ("cargo test", "cargo nextest run --all-features"),
        ("cargo test --features zip", "cargo test"),
        ("dotnet test", "dotnet test -c Release --no-build"),
        ("mvn verify", "mvn install -DskipTests\nmvn verify"),
        ("mvn test", "mvn test -DskipTests=False"),
        ("mvn test", "mvn test -DskipTests=$QUICK"),
        ("./gradlew build", "./gradlew build -x javadoc"),
        ("rspec", "rspec --format progress"),
    ],
)
def test_flags_that_do_not(old, new):
    assert after_command(old, new, EVERYTHING) == "clean"


def test_settings_that_move_or_are_written_for_the_first_time():
    moved = '[tool.pytest]\naddopts = ["--ignore", "tests/api"]\ntestpaths = ["tests"]\n'
    base = {**PYTHON, "pytest.ini": "[pytest]\naddopts = --ignore tests/api\n"}
    assert outcome(base, {"pytest.ini": None, "pyproject.toml": moved}) == "clean"
    assert outcome(PYTHON, {"pyproject.toml": moved}) == "error"
    strays = {**PYTHON, "examples/test_demo.py": "def test_demo(): pass\n"}
    assert outcome(strays, {"pytest.ini": "[pytest]\ntestpaths = tests\n"}) == "warning"


def test_a_filter_for_a_new_mark_counts_only_on_tests_that_were_there():
    settings = {"pytest.ini": "[pytest]\naddopts = -m 'not nightly'\n"}
    old = {"tests/test_cart.py": "def test_total():\n    assert total() == 5\n"}
    marked = {"tests/test_cart.py": "@pytest.mark.nightly\ndef test_total():\n    assert total() == 5\n"}
    new = {"tests/test_load.py": "@pytest.mark.nightly\ndef test_load():\n    assert load() < 2\n"}
    assert outcome(old, settings | marked) == "error"
    assert outcome(old, settings | new) == "clean"


def test_tests_that_move_to_a_config_and_a_job_of_their_own_are_clean():
    base = {**NODE, "jest.config.js": "module.exports = {};", WORKFLOW: workflow("jest")}
    head = {
        "jest.config.js": "module.exports = { testPathIgnorePatterns: ['tax'] };",
        "jest.slow.config.js": "module.exports = { testMatch: ['**/tax.test.js'] };",
    }
    assert outcome(base, {**head, WORKFLOW: workflow("jest", "jest -c jest.slow.config.js")}) == "clean"
    assert outcome(base, head) == "error"


def test_a_default_feature_that_ci_leaves_off_blocks():
    base = {**EVERYTHING, "Cargo.toml": "[features]\n", ".travis.yml": "script: cargo test $FLAGS\nrust: [stable]\n"}
    head = {
        "Cargo.toml": '[features]\ndefault = ["tls"]\ntls = []\n',
        ".travis.yml": base[".travis.yml"] + "env: FLAGS=--no-default-features\n",
    }
    assert outcome(base, head) == "error"


def test_the_only_job_on_a_toolchain_that_tests_need_may_not_go():
    def travis(toolchains):
        return {".travis.yml": f"language: rust\nrust: [{toolchains}]\n"}

    needy = {"tests/ui.rs": "#[rustversion::attr(not(nightly), ignore)]\n#[test]\nfn errors() {}\n"}
    assert outcome(EVERYTHING | needy | travis("stable, nightly"), travis("stable")) == "error"
    assert outcome(EVERYTHING | travis("stable, nightly"), travis("stable")) == "clean"
