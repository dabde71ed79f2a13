import pytest

from tests.checks.hygiene.rules.settings import BASE, CONFIG, JUNIT, NAMED, config, scripts
from tests.shop import CASE, said


def cypress(file):
    junit = f"mochaJunitReporterReporterOptions: {{ mochaFile: '{file}' }}"
    options = f"{{ reporterEnabled: 'spec, mocha-junit-reporter', {junit} }}"
    return {
        "cypress.config.js": f"module.exports = {{ reporter: 'cypress-multi-reporters', reporterOptions: {options} }};"
    }


def gradle(setting, task="withType<Test>"):
    return {"build.gradle.kts": f"tasks.{task} {{\n  reports {{\n    html {{\n      {setting}\n    }}\n  }}\n}}\n"}


LISTENER = '<listener class-name="io.qameta.allure.testng.AllureTestNg"/>'


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (BASE, config("[['html']]")),
        (BASE, config("'html'")),
        (BASE, config(f"[['html'], /* {JUNIT} */]")),
        (BASE, config(f"[['html'], {JUNIT.replace('out/', 'elsewhere/')}]")),
        (cypress("a.xml"), cypress("b.xml")),
        (
            {"wdio.conf.js": "exports.config = { reporters: ['spec', 'allure'] };"},
            {"wdio.conf.js": "exports.config = { reporters: ['spec'] };"},
        ),
        (
            {"jest.config.json": '{"reporters": ["default", "jest-junit"]}'},
            {"jest.config.json": '{"reporters": ["default"]}'},
        ),
        (scripts(test="playwright test --reporter=list,junit"), scripts(test="playwright test --reporter list")),
        (
            {"pytest.ini": "[pytest]\naddopts = --junitxml=out.xml -q\n"},
            {"pytest.ini": "[pytest]\naddopts = -q\n# --junitxml=out.xml\n"},
        ),
        (
            {"pyproject.toml": 'addopts = ["--alluredir", "a"]\n'},
            {"pyproject.toml": 'addopts = ["--alluredir", "b"]\n'},
        ),
        ({"testng.xml": LISTENER}, {"testng.xml": f"<!-- {LISTENER} -->"}),
        ({"build.gradle": "test {\n}\n"}, {"build.gradle": "test {\n  reports.junitXml.required = false\n}\n"}),
        (gradle("required.set(true)"), gradle("required.set(false)")),
        (gradle('outputLocation.set(file("a"))'), gradle('outputLocation.set(file("b"))')),
    ],
)
def test_a_reporter_goes_or_its_output_moves(base, head):
    assert said(CASE | base, head, "hygiene") == ["error reporter-removed"]
    assert said(base, head, "hygiene") == ["warning reporter-removed"]


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (BASE, config(f"[{JUNIT.replace('out/', './out/')}, ['html', {{ open: 'never' }}]]")),
        (BASE, config("reporters", f"const reporters = [['html'], {JUNIT}];")),
        (BASE, config("build()", f"function build() {{ const all = [['html']]; return [...all, {JUNIT}]; }}")),
        (BASE, config("reporters", f"const reporters = [['html']];\nreporters.push({JUNIT});")),
        (BASE, {CONFIG: None, "e2e/playwright.config.js": BASE[CONFIG]}),
        (gradle(""), gradle("required.set(true) // required.set(false)")),
        (gradle("required.set(false)"), gradle("")),
        (gradle("", "jacocoTestReport"), gradle("required.set(false)", "jacocoTestReport")),
        (gradle('destination = file("$buildDir/a")'), gradle('outputLocation = layout.buildDirectory.dir("a")')),
        (gradle("required.set(true)"), {"build.gradle.kts": None}),
        (scripts(test="nyc --reporter=html mocha"), scripts(test="nyc --reporter=lcov mocha")),
        (
            {"vitest.config.ts": "export default { test: { coverage: { reporter: ['text'] } } };"},
            {"vitest.config.ts": "export default {};"},
        ),
        (
            {"tox.ini": "commands = pytest --junit-xml out.xml\n"},
            {"tox.ini": "commands = pytest -q --junitxml=out.xml\n"},
        ),
    ],
)
def test_the_same_reporters_in_another_form(base, head):
    assert said(CASE | base, head, "hygiene") == []


def test_a_flag_that_overrides_the_configured_reporters_warns():
    base = CASE | BASE | scripts(test="playwright test")
    assert said(base, scripts(test="playwright test --reporter=line"), "hygiene", NAMED) == ["warning reporter-removed"]
    assert said(base, scripts(quick="playwright test --reporter=line", test="playwright test"), "hygiene", NAMED) == []
