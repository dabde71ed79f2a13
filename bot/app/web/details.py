"""The details page: one verdict, with each finding's code, its reason and the way to waive it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from bot.app.run import Run
from bot.app.web import page
from bot.app.web.marked_diff import marked_lines
from checks.core.excerpts import MOST_FINDINGS
from checks.core.finding import Finding, Severity
from checks.core.verdict import Conclusion, Verdict
from checks.engine import CATALOGUE
from checks.render import wording
from checks.render.sections import Sections, grouped, sections_of

MOST_LISTED = 1_000  # of findings, and of the items of any one list or table
TONES = {Conclusion.SUCCESS: "good", Conclusion.FAILURE: "error", Conclusion.ACTION_REQUIRED: "warning"}


class Link(NamedTuple):
    text: str
    url: str = ""


class Superseded(NamedTuple):
    """Why a verdict no longer stands, and the way to what does."""

    reason: str
    present: Link


class PageHeading(NamedTuple):
    """The top of a details page, which says what was checked."""

    name: str  # the repository
    pull: Link
    commit: str = ""
    at: datetime | None = None  # in UTC
    ended: str = ""  # "merged" or "closed", where the pull request is
    superseded: Superseded | None = None

    @property
    def takes_commands(self) -> bool:
        return not (self.ended or self.superseded)


class _Headline(NamedTuple):
    tone: str
    title: str
    advice: str


def verdict_page(verdict: Verdict, heading: PageHeading, sample: bool = False, is_waiting: bool = False) -> str:
    sections, room = [], MOST_LISTED
    for findings in sections_of(verdict):
        sections.append(findings[:room])
        room -= len(sections[-1])
    return page.render(
        "details.html",
        verdict=verdict,
        heading=heading,
        sample=sample,
        headline=_headline(verdict, is_waiting),
        sections={name: found for name, found in Sections(*sections)._asdict().items() if found},
        grouped=grouped,
        rule_of=CATALOGUE.find,  # None for a stored finding of a rule that this release lacks
        marked_lines=marked_lines,
        wording=wording,
        tone=_tone,
        most=MOST_LISTED,
        most_with_code=MOST_FINDINGS,
    )


def withheld_page(run: Run, heading: PageHeading, how_to_enable: Sequence[str]) -> str:
    """For a private repository where nobody can sign in. It gets only rules and ids: all else may quote the code."""
    ids: dict[tuple[str, str], list[str]] = {}
    for finding in run.verdict.findings[:MOST_LISTED]:
        ids.setdefault((_tone(finding), finding.rule), []).append(finding.id)
    title = "This commit could not be checked" if run.error else _headline(run.verdict, run.is_waiting).title
    headline = _Headline(TONES[run.conclusion], title, "")
    return page.render("withheld.html", heading=heading, headline=headline, ids=ids, how_to_enable=how_to_enable)


def unchecked_page(reason: str, heading: PageHeading, waiver: str = "") -> str:
    """For a run that reached no verdict. `waiver` says who passed it all the same."""
    return page.render("unchecked.html", heading=heading, reason=reason, waiver=waiver)


def _headline(verdict: Verdict, is_waiting: bool) -> _Headline:
    if is_waiting:
        return _Headline("warning", "Waiting for CI", "The verdict needs its test results.")
    outcome = wording.outcome(verdict)
    if verdict.observing:
        return _Headline("warning" if verdict.blocking else "good", "Passed in observe mode", outcome)
    title = outcome.removesuffix(".")
    if verdict.conclusion is Conclusion.SUCCESS:
        return _Headline("good", title, wording.signoff_note(verdict))
    if verdict.conclusion is Conclusion.FAILURE:
        return _Headline("error", title, "Push a fix, or ask a maintainer to waive what is intended.")
    advice = "If it is all intended, approve the pull request or press Accept on its check."
    return _Headline("warning", title, advice if verdict.awaits_signoff else "")


def _tone(finding: Finding) -> str:
    return "waived" if finding.waiver else max(finding.severity, Severity.NOTICE).label
