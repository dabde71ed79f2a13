import pytest

from tests.repo import found, gate

CONFIG = ".github/truegreen.yml"
FILES = {
    "tests/test_cart.py": "def test_total():\n    assert total() == 2\n",
    "checks/cart.py": "def test_tax():\n    assert tax() == 1\n",
    "fixtures/users.yml": "- ann\n",
    "roadmap/launch.md": "# Launch\n",
    "generated/api.js": "export const api = 1;\n",
}
BLOCKED = ["error masking.config-weakened"]
WARNED = ["warning masking.config-weakened"]


def after(old, new):
    base = FILES if old is None else {**FILES, CONFIG: old}
    return found(gate(base, {CONFIG: new}), "masking")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (None, "mode: observe"),
        (None, "rules: {masking.skip-added: warning}"),
        (None, "rules: {masking.soft-without-defect: warning}"),
        (None, "rules: {masking: off}"),
        (None, "paths: {ignore: [tests/]}"),
        (None, "additive: {min_callers: 30}"),
        (None, "report: {gate_runs: 1}"),
        (None, "waivers: {author: write}"),
        (None, "waivers: {trailers: true}"),
        (None, "overrides: [{paths: [tests/], rules: {masking.test-removed: off}}]"),
        (None, "overrides: [{paths: [later/], rules: {masking.test-removed: off}}]"),
        ("preset: pipeline", "preset: standard"),
        ("preset: pipeline", None),
        ("preset: pipeline", "preset: pipeline\nreport: {gate: filled}"),
        ("preset: pipeline", "preset: pipeline\nreport: {required: never}"),
        ("report: {required: always}", ""),
        ("rules: {additive.shared-modified: error}", ""),
        ("overrides: [{paths: [tests/], preset: pipeline}]", "overrides: [{paths: [e2e/], preset: pipeline}]"),
        ("additive: {paths: [fixtures/]}", "additive: {paths: [fixtures/, '!*.yml']}"),
        ("paths: {tests: [checks/]}", "paths: {tests: []}"),
        ("paths: {plans: [roadmap/]}", ""),
        ("paths: {ignore: ['*.py', '!test_*']}", "paths: {ignore: ['*.py']}"),
        ("waivers: {author: never}", "waivers: {author: admin}"),
        ("waivers: {author: confirm}", "waivers: {author: admin}"),
        ("assertions: [check_total]", ""),
        ("results: {workflows: [ci.yml, e2e.yml]}", "results: {workflows: [ci.yml]}"),
        (None, "signoff: {required: never}"),
        ("signoff: {agents: [robo]}", ""),
        (None, "report: {gate_accounts: [robo]}"),
        ("report: {gate: second-person}", "report: {gate: ci}"),
    ],
)
def test_loosening_blocks(old, new):
    assert after(old, new) == BLOCKED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (None, "preset: auto\nmode: enforce\nrules: {}\n"),
        (None, "preset: standard\nreport: {required: never, gate: off}"),
        (None, "preset: pipeline"),
        (None, "rules: {masking: error, hygiene.sleep: warning}"),
        (None, "overrides: [{paths: [tests/], rules: {hygiene: error}}]"),
        (None, "additive: {paths: [fixtures/], min_callers: 1}"),
        ("mode: observe", "mode: enforce"),
        ("mode: observe", None),
        ("rules: {masking.skip-added: off}", "# Ours.\nrules:\n  masking.skip-added: off\n"),
        ("rules: {masking.skip-added: off}", "rules: {masking.skip-added: warning}"),
        ("additive: {paths: [fixtures/, gone/]}", "additive: {paths: ['/fixtures/**']}"),
        ("paths: {tests: [tests/], ignore: [generated/]}", ""),
        ("waivers: {author: write}", "waivers: {author: never}"),
        ("rules: [", "rules: {}"),
        (None, "results: {workflows: [ci.yml]}\nsignoff: {required: always, agents: [robo]}"),
        ("report: {gate: filled, gate_accounts: [ann, Bo]}", "report: {gate: ci, gate_accounts: [bo]}"),
    ],
)
def test_tightening_and_tidying_are_clean(old, new):
    assert after(old, new) == []


@pytest.mark.parametrize("new", ["paths: {ignore: [generated/]}", "paths: {ignore: [later/]}", "rules: {audit: off}"])
def test_what_could_not_have_blocked_only_warns(new):
    assert after(None, new) == WARNED


def test_the_finding_stands_on_the_line_that_loosens():
    verdict = gate({**FILES, CONFIG: "mode: enforce\n"}, {CONFIG: "mode: enforce\nrules:\n  plan.interactive: off\n"})
    [finding] = verdict.findings
    assert finding.line == 3
    assert finding.message.endswith("It lowers plan.interactive from error to off.")


@pytest.mark.parametrize("marker", [".agents/test-automation.yaml", "test-specs/_notes.md"])
def test_deleting_what_auto_detects_blocks_unless_the_preset_is_named(marker):
    base = {**FILES, marker: "# notes\n"}
    verdict = gate(base, {marker: None})
    assert (found(verdict, "masking"), verdict.findings[0].path) == (BLOCKED, marker)
    assert found(gate(base, {marker: None, CONFIG: "preset: pipeline"}), "masking") == []
    assert found(gate({**base, "test-specs/_more.md": ""}, {marker: None}), "masking") == []


def test_a_new_name_under_assertions_warns_as_it_may_check_nothing():
    assert after(None, "assertions: [log_*]") == WARNED
