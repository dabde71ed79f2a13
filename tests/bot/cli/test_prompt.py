from checks.core.config.model import CONFIG_PATH
from checks.engine import CATALOGUE
from checks.reports.model import TEMPLATE
from tests.repo import truegreen


def prompt(repo, config):
    repo.write({CONFIG_PATH: config})
    done = truegreen("prompt", cwd=repo.path)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_active_rule_and_the_templates_and_nothing_about_waivers(repo):
    text = prompt(repo, "preset: pipeline\nwaivers: {trailers: true}")
    assert [
        rule.id for rule in CATALOGUE.rules if rule.pipeline and f"`{rule.id}` ({rule.pipeline.label})" not in text
    ] == []
    assert TEMPLATE in text and "- automation_type: automated" in text
    assert "touches tests needs a Run Report" in text and "Leave Independent-gate verdict blank" in text
    assert "waiv" not in text.lower()


def test_what_is_off_is_left_out(repo):
    text = prompt(repo, "rules: {plan: off, report.rerun-cap: warning}")
    assert "automation_type" not in text and "report.gate-pending" not in text
    assert "`report.rerun-cap` (warning)" in text and "optional here" in text


def test_overrides_say_where_they_hold(repo):
    text = prompt(repo, "overrides: [{paths: [e2e/], preset: pipeline, rules: {report.rerun-cap: off}}]")
    assert "`hygiene.sleep` (off; error in `e2e/`)" in text
    assert "`report.rerun-cap` (error; off in `e2e/`)" in text


def test_a_folder_that_holds_specs_is_told_as_an_override(repo):
    repo.write({"e2e/test-specs/_notes.md": "# Notes\n"})
    assert "`hygiene.sleep` (off; error in `/e2e/`)" in prompt(repo, "preset: auto")
