"""`truegreen action`: gate the pull request or merge group of a GitHub Actions job."""

import argparse
import os

from bot.action.gate import gate
from bot.action.history import open_repository
from bot.action.job import read_job
from bot.cli import explained
from bot.cli.inputs import add_repo, add_results, results_given
from bot.cli.output import show, write
from checks.core.verdict import Verdict
from checks.render import escaping, github, markdown, sarif, text

_MOST_COMMANDS = 100  # the next run offers the rest
_HOW_TO_SIGN_OFF = "If it is all intended, someone with write access approves this commit, then re-runs this job."


def arguments(parser: argparse.ArgumentParser) -> None:
    add_repo(parser)
    add_results(parser)


def run(options: argparse.Namespace) -> int:
    try:
        job = read_job()
        verdict = gate(job, open_repository(job, options.repo), results_given(options))
    except Exception as error:
        if "GITHUB_EVENT_PATH" in os.environ:
            write(github.command("error", explained(error), title="truegreen could not check") + "\n")
        _append("GITHUB_STEP_SUMMARY", f"## Could not check\n\n{escaping.escape(explained(error)[:5000])}\n")
        _append("GITHUB_OUTPUT", "conclusion=failure\n")
        raise

    waiving = _how_to_waive(verdict)
    advice = _HOW_TO_SIGN_OFF if verdict.awaits_signoff else ""
    _append(
        "GITHUB_STEP_SUMMARY", markdown.render(verdict, markdown.JOB_SUMMARY_BYTES - len(waiving), advice) + waiving
    )
    _append("GITHUB_OUTPUT", f"conclusion={verdict.conclusion}\n")
    if folder := os.environ.get("RUNNER_TEMP"):
        with open(path := os.path.join(folder, "truegreen.sarif"), "w", encoding="utf-8") as file:
            file.write(sarif.render(verdict))
        _append("GITHUB_OUTPUT", f"sarif-file={path}\n")
    write(f"::group::The verdict in full\n{text.render(verdict)}::endgroup::\n")
    return show(verdict, "github")


def _how_to_waive(verdict: Verdict) -> str:
    if verdict.observing or not verdict.blocking:
        return ""
    lines = [
        f"- {escaping.code(f'/waive {finding.fingerprint} <reason>')} for {escaping.code(finding.rule)}"
        for finding in verdict.blocking[:_MOST_COMMANDS]
    ]
    how = "A maintainer writes its command in a new comment on the pull request, then re-runs this job."
    return "\n".join([f"\n## If a finding is intended\n\n{how}\n", *lines, ""])


def _append(variable: str, content: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8") as file:
            file.write(content)
