"""Applying the ledger to a run: the waivers in force, and the button for those that await confirmation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.app.run import CONFIRM, Button, Run
from bot.waivers import decisions
from bot.waivers.decisions import Decision

_MOST_CONFIRMED = 25  # by one press, so that the check can show them all; the next run offers the rest


def with_waivers(run: Run, made: Sequence[Decision], standing: Mapping[Decision, int]) -> Run:
    """`made` is the pull request's ledger, and `standing` the waivers that merged pull requests left."""
    policy = run.policy.self_waiver
    verdict = run.verdict.waived(decisions.waivers_of(made, standing, policy))
    unwaived = {finding.fingerprint for finding in verdict.findings if finding.waiver is None}
    waiting = {
        fingerprint: each
        for fingerprint, each in decisions.waivers_to_confirm(made, policy).items()
        if fingerprint in unwaived
    }
    findings = tuple(each._replace(waiting=True) if each.fingerprint in waiting else each for each in verdict.findings)
    return _offering(replace(run, verdict=verdict._replace(findings=findings)), list(waiting.values()))


def with_error_waiver(run: Run, made: Sequence[Decision]) -> Run:
    """For a run that could not check its commit."""
    waiver, waiting = decisions.unchecked_waiver(made, run.head, run.base_ref, run.policy.self_waiver)
    return _offering(replace(run, error_waiver=waiver), [waiting] if waiting else [])


def _offering(run: Run, waivers: list[Decision]) -> Run:
    return replace(run, buttons=(Button(CONFIRM, run.number, tuple(waivers[:_MOST_CONFIRMED])),)) if waivers else run
