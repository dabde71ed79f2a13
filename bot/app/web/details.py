"""The details page: one verdict, with each finding's code, its reason and the way to waive it."""

from datetime import datetime
from typing import NamedTuple

from bot.app.web import page
from bot.app.web.marked_diff import MarkedExcerpt, marked_diff
from checks.core.excerpts import MOST_FINDINGS
from checks.core.finding import Finding, Severity
from checks.core.rule import Rule
from checks.core.verdict import Conclusion, Verdict
from checks.engine import CATALOGUE
from checks.render import wording
from checks.render.sections import sections_of

MOST_LISTED = 1_000  # of findings, and of the items of any one list or table


class Link(NamedTuple):
    text: str
    url: str = ""


class Heading(NamedTuple):
    """What was checked."""

    name: str  # the repository
    pulls: tuple[Link, ...] = ()
    commit: str = ""
    at: datetime | None = None  # in UTC


class _Card(NamedTuple):
    finding: Finding
    rule: Rule | None  # None for a stored finding of a rule that this release lacks
    code: list[MarkedExcerpt]


class _Headline(NamedTuple):
    tone: str
    title: str
    advice: str


def verdict_page(verdict: Verdict, heading: Heading, sample: bool = False) -> str:
    groups, room = [], MOST_LISTED
    for name, findings in sections_of(verdict)._asdict().items():
        cards = [_Card(finding, CATALOGUE.find(finding.rule), marked_diff(finding)) for finding in findings[:room]]
        groups.append((name.replace("_", " ").capitalize(), cards))
        room -= len(cards)
    return page.render(
        "details.html",
        verdict=verdict,
        heading=heading,
        sample=sample,
        headline=_headline(verdict),
        groups=[(name, group) for name, group in groups if group],
        wording=wording,
        tone=_tone,
        most=MOST_LISTED,
        most_with_code=MOST_FINDINGS,
    )


def unchecked_page(reason: str, heading: Heading, waiver: str = "") -> str:
    """For a run that reached no verdict. `waiver` says who passed it all the same."""
    return page.render("unchecked.html", heading=heading, reason=reason, waiver=waiver)


def _headline(verdict: Verdict) -> _Headline:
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
