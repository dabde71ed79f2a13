"""What the root page shows to someone who has signed in: verdicts, what waits for them, and waivers. Pure."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.app.run import CONFIRM, Run
from bot.app.store.overview import Activity
from bot.app.store.runs import has_expired
from bot.app.web.details import TONES
from bot.app.web.run_page import name_of, outcome_of
from bot.github.user_client import UserRepo
from checks.core.finding import Waiver
from checks.core.verdict import Conclusion

MOST_RECENT = 20
_MOST_RULES = 10
_STATES = {Conclusion.SUCCESS: "Passed", Conclusion.FAILURE: "Blocked", Conclusion.ACTION_REQUIRED: "Waiting"}


class VerdictRow(NamedTuple):
    repository: str
    pull: str
    url: str
    tone: str
    note: str
    at: datetime


class WaiverRow(NamedTuple):
    """One reason that someone gave, which may cover several findings."""

    repository: str
    number: int
    is_merged: bool
    rule: str
    waiver: Waiver


class Overview(NamedTuple):
    repositories: int
    is_admin: bool  # of any of them
    waiting: list[VerdictRow]
    recent: list[VerdictRow]
    waivers: list[tuple[WaiverRow, int]]  # each with the number of its findings; open pull requests first
    rules: list[tuple[str, int]]  # by waived findings, most first


def overview_of(login: str, repos: Sequence[UserRepo], activity: Activity) -> Overview:
    names = {each.repo.id: each.repo.full_name for each in repos}
    writable = {each.repo.id for each in repos if each.can_write}
    open_runs = list(activity.open)
    waivers = list(_own_waivers(open_runs, names))
    for repo, number, decision in sorted(activity.standing, key=lambda row: -row[2].at):
        waivers.append(WaiverRow(names[repo], number, True, decision.rule, decision.waiver()))
    tasks = ((run, _task(run, login)) for run in open_runs if run.repo.id in writable)
    return Overview(
        len(repos),
        any(each.is_admin for each in repos),
        [_row(run, names, task) for run, task in tasks if task],
        [_row(run, names, f"{_STATES[run.conclusion]}: {outcome_of(run)}") for run in activity.recent],
        list(Counter(waivers).items()),
        Counter(row.rule for row in waivers).most_common(_MOST_RULES),
    )


def _task(run: Run, login: str) -> str:
    """What an open pull request needs of someone with write access. Empty where that is nothing, or another's job."""
    if run.is_waiting:  # its check has no buttons yet
        return ""
    to_confirm = [waiver for button in run.buttons if button.identifier == CONFIRM for waiver in button.decisions]
    if any(waiver.by.login.lower() == login.lower() for waiver in to_confirm):
        return "Confirm your waivers"
    if run.conclusion is not Conclusion.ACTION_REQUIRED:
        return ""
    if run.verdict.awaits_signoff:
        return f"Sign off: {outcome_of(run)}"
    anothers = {waiver.target for waiver in to_confirm}
    return next((finding.message for finding in run.verdict.blocking if finding.fingerprint not in anothers), "")


def _row(run: Run, names: Mapping[int, str], note: str) -> VerdictRow:
    url = run.url if has_expired(run) else f"runs/{run.token}"
    published = datetime.fromtimestamp(run.published, UTC)
    return VerdictRow(names[run.repo.id], name_of(run), url, TONES[run.conclusion], note, published)


def _own_waivers(open_runs: Iterable[Run], names: Mapping[int, str]) -> Iterator[WaiverRow]:
    for run in open_runs:
        given = [("unchecked", run.error_waiver), *((found.rule, found.waiver) for found in run.verdict.findings)]
        for rule, waiver in given:
            if waiver and not waiver.source.startswith("#"):  # one from a merged pull request is listed with that
                yield WaiverRow(names[run.repo.id], run.number, False, rule, waiver)
