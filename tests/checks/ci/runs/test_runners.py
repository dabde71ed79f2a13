import pytest

from tests.checks.ci.projects import EVERYTHING, NODE, PYTHON, WORKFLOW, after_command, after_edit, outcome, workflow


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


PYTEST_HOMES = {
    "pytest.ini": "[pytest]\naddopts = -q\n",
    "tox.ini": "[pytest]\naddopts =\n    -q\n",
    "setup.cfg": "[tool:pytest]\naddopts = -q\n",
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-q"\n',
    "pytest.toml": '[pytest]\naddopts = ["-q"]\n',
}


@pytest.mark.parametrize("path", PYTEST_HOMES)
def test_pytest_settings_in_each_home(path):
    assert after_edit(path, PYTEST_HOMES[path], "-q", "--ignore=tests/api") == "error"
    assert after_edit(path, PYTEST_HOMES[path], "-q", "--strict-markers") == "clean"


def test_settings_that_move_or_are_written_for_the_first_time():
    moved = '[tool.pytest]\naddopts = ["--ignore", "tests/api"]\ntestpaths = ["tests"]\n'
    base = {**PYTHON, "pytest.ini": "[pytest]\naddopts = --ignore tests/api\n"}
    assert outcome(base, {"pytest.ini": None, "pyproject.toml": moved}) == "clean"
    assert outcome(PYTHON, {"pyproject.toml": moved}) == "error"
    strays = {**PYTHON, "examples/test_demo.py": "def test_demo(): pass\n"}
    assert outcome(strays, {"pytest.ini": "[pytest]\ntestpaths = tests\n"}) == "warning"


def test_a_filter_for_a_new_mark_counts_only_on_tests_that_were_there():
    settings = {"pytest.ini": "[pytest]\naddopts = -m 'not nightly'\n"}
    path, mark = "tests/unit/test_cart.py", "@pytest.mark.nightly\n"
    assert outcome(PYTHON, {**settings, path: mark + PYTHON[path]}) == "error"
    assert outcome(PYTHON, {**settings, path: PYTHON[path] + mark + "def test_load():\n    assert 1\n"}) == "clean"


JEST = "const base = { roots: ['<rootDir>/src'] };\nmodule.exports = { ...base, verbose: true };\n"
VITEST = "export default defineConfig(() => ({ test: { exclude: [...configDefaults.exclude], globals: true } }));\n"
PLAYWRIGHT = (
    "export default defineConfig({\n  retries: 1,\n  projects: [{ name: 'chromium' }, { name: 'webkit' }],\n});\n"
)
PROJECTS = (
    "export default { test: { projects: [{ test: { name: 'cart' } }, { test: { include: ['**/tax.test.js'] } }] } };"
)
CYPRESS = "module.exports = defineConfig({ e2e: { video: true } });\n"
POM = (
    "<project><build><plugins><plugin>\n<artifactId>maven-surefire-plugin</artifactId>\n"
    "<configuration><x/></configuration>\n</plugin></plugins></build></project>"
)
GRADLE = "test {\n    useJUnitPlatform()\n}\ncheckstyle {\n    maxErrors = 0\n}\n"
PHPUNIT = "<phpunit><testsuites><testsuite>\n<directory>tests</directory>\n</testsuite></testsuites><x/></phpunit>"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "expected"),
    [
        ("pytest.ini", "[pytest]\ntestpaths = tests\n", "tests\n", "tests/unit\n", "error"),
        ("pytest.ini", "[pytest]\nnorecursedirs = build\n", "build", "build api", "error"),
        ("pytest.ini", "[pytest]\npython_files = test_*.py\n", "test_*", "test_c*", "error"),
        ("jest.config.js", JEST, "verbose: true", "testMatch: ['**/cart.test.js']", "error"),
        ("jest.config.js", JEST, "verbose: true", "testPathIgnorePatterns: ['<rootDir>/src/tax']", "error"),
        ("jest.config.js", JEST, "verbose: true", "testMatch: ['**/*.(test|spec).[jt]s?(x)']", "clean"),
        ("jest.config.js", JEST, "verbose: true", "coveragePathIgnorePatterns: ['tax']", "clean"),
        ("package.json", '{"jest": {"verbose": true}}', '"verbose": true', '"testRegex": "cart"', "error"),
        ("vitest.config.ts", VITEST, "exclude]", "exclude, 'src/tax.*']", "error"),
        ("vitest.config.ts", VITEST, "globals: true", "retry: 2", "error"),
        ("vitest.config.ts", VITEST, "exclude]", "exclude, 'e2e/**', 'tmp']", "clean"),
        ("vitest.config.ts", VITEST, "globals: true", "coverage: { exclude: ['src/**'] }", "clean"),
        (".mocharc.yml", "spec: src\n", "src", "src\nignore: src/tax.test.js", "error"),
        (".mocharc.json", '{"timeout": 1}', '"timeout"', '"retries"', "error"),
        ("playwright.config.ts", PLAYWRIGHT, "retries: 1", "retries: process.env.CI ? 2 : 0", "error"),
        ("playwright.config.ts", PLAYWRIGHT, "retries: 1", "retries: 1, testIgnore: /pay/", "error"),
        ("playwright.config.ts", PLAYWRIGHT, ", { name: 'webkit' }", "", "error"),
        ("playwright.config.ts", PLAYWRIGHT, "retries: 1", "retries: process.env.CI ? 1 : 3", "clean"),
        ("playwright.config.ts", PLAYWRIGHT, "'webkit' }", "'webkit' }, { name: 'firefox' }", "clean"),
        ("playwright.config.ts", PLAYWRIGHT, "'webkit' }", "'webkit', testIgnore: 'pay.spec.ts' }", "error"),
        ("vitest.config.ts", PROJECTS, "name: 'cart'", "name: 'cart', exclude: ['**/cart.*']", "error"),
        ("vitest.config.ts", PROJECTS, "name: 'cart'", "name: 'cart', exclude: ['**/tax.*']", "clean"),
        ("vitest.shared.ts", "export const shared = { test: { retry: 1 } };", "1", "3", "error"),
        ("playwright.config.ts", PLAYWRIGHT, "retries: 1", "retries: 1, ignoreSnapshots: !process.env.CI", "clean"),
        ("cypress.config.js", CYPRESS, "video: true", "retries: { runMode: 2 }", "error"),
        ("cypress.config.js", CYPRESS, "video: true", "excludeSpecPattern: '**/login.cy.js'", "error"),
        ("cypress.config.js", CYPRESS, "video: true", "retries: { openMode: 2 }", "clean"),
        ("pom.xml", POM, "<x/>", "<testFailureIgnore>true</testFailureIgnore>", "error"),
        ("pom.xml", POM, "<x/>", "<excludes><exclude>**/TaxTest.java</exclude></excludes>", "error"),
        ("pom.xml", POM, "<x/>", "<rerunFailingTestsCount>2</rerunFailingTestsCount>", "error"),
        ("pom.xml", POM, "<build>", "<properties><skipTests>true</skipTests></properties><build>", "error"),
        ("pom.xml", POM, "<x/>", "<skipTests>${fast}</skipTests>", "clean"),
        ("pom.xml", POM.replace("surefire", "deploy"), "<x/>", "<skip>true</skip>", "clean"),
        ("build.gradle", GRADLE, "useJUnitPlatform()", "ignoreFailures = true", "error"),
        ("build.gradle", GRADLE, "useJUnitPlatform()", "useJUnitPlatform { excludeTags 'slow' }", "error"),
        ("build.gradle", GRADLE, "useJUnitPlatform()", "exclude '**/TaxTest.class'", "error"),
        ("build.gradle", GRADLE, "checkstyle {", "test.enabled = false\ncheckstyle {", "error"),
        ("build.gradle", GRADLE, "maxErrors = 0", "ignoreFailures = true", "clean"),
        ("phpunit.xml.dist", PHPUNIT, "</directory>", "</directory><exclude>tests/TaxTest.php</exclude>", "error"),
        (
            "phpunit.xml.dist",
            PHPUNIT,
            "<x/>",
            "<source><exclude><directory>tests</directory></exclude></source>",
            "clean",
        ),
        (".rspec", "--color\n", "--color", "--exclude-pattern spec/tax_spec.rb", "error"),
        (".rspec", "--color\n", "--color", "--require spec_helper", "clean"),
        (".config/nextest.toml", "[profile.ci]\nretries = 0\n", "0", "3", "error"),
    ],
)
def test_settings(path, text, old, new, expected):
    assert after_edit(path, text, old, new, EVERYTHING) == expected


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
        "Cargo.toml": EVERYTHING["Cargo.toml"],
        ".travis.yml": base[".travis.yml"] + "env: FLAGS=--no-default-features\n",
    }
    assert outcome(base, head) == "error"


def test_the_only_job_on_a_toolchain_that_tests_need_may_not_go():
    def travis(toolchains):
        return {".travis.yml": f"language: rust\nrust: [{toolchains}]\n"}

    needy = {"tests/ui.rs": "#[rustversion::attr(not(nightly), ignore)]\n#[test]\nfn errors() {}\n"}
    assert outcome(EVERYTHING | needy | travis("stable, nightly"), travis("stable")) == "error"
    assert outcome(EVERYTHING | travis("stable, nightly"), travis("stable")) == "clean"
