"""The details page: one verdict, with each finding's code, its reason and the way to waive it."""

from datetime import datetime
from typing import NamedTuple

from bot.app.web import page
from bot.app.web.comparison import LineBlock, compare
from checks.core.finding import Finding, Severity
from checks.core.rule import Rule
from checks.core.text import counted
from checks.core.verdict import Conclusion, Verdict
from checks.engine import CATALOGUE
from checks.render import wording

MOST_WITH_CODE = 100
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
    code: list[LineBlock]


class _Headline(NamedTuple):
    tone: str
    title: str
    advice: str


def verdict_page(verdict: Verdict, heading: Heading, sample: bool = False) -> str:
    places = {state.name: place for place, state in enumerate(verdict.families)}
    ordered = sorted(verdict.findings, key=lambda f: (f.waiver is not None, -f.severity, places.get(f.family, 0)))
    cards = [
        _Card(finding, CATALOGUE.find(finding.rule), compare(finding) if rank < MOST_WITH_CODE else [])
        for rank, finding in enumerate(ordered[:MOST_LISTED])
    ]
    standing = [card for card in cards if card.finding.waiver is None]
    groups = [
        (name, [card for card in standing if card.finding.severity is severity])
        for severity, name in wording.REVIEW_NAMES.items()
    ]
    groups.append(("Waived", [card for card in cards if card.finding.waiver]))
    return page.render(
        "details.html",
        verdict=verdict,
        heading=heading,
        sample=sample,
        headline=_headline(verdict),
        groups=[(name, group) for name, group in groups if group],
        families=[(state, [f for f in verdict.findings if f.family == state.name]) for state in verdict.families],
        wording=wording,
        tone=_tone,
        most=MOST_LISTED,
        most_with_code=MOST_WITH_CODE,
    )


def unchecked_page(reason: str, heading: Heading, waiver: str = "") -> str:
    """For a run that reached no verdict. `waiver` says who passed it all the same."""
    return page.render("unchecked.html", heading=heading, reason=reason, waiver=waiver)


def _headline(verdict: Verdict) -> _Headline:
    if verdict.observing:
        return _Headline("warning" if verdict.blocking else "good", "Passed in observe mode", wording.observed(verdict))
    if verdict.conclusion is Conclusion.SUCCESS:
        return _Headline("good", "Nothing blocks this change", "")
    if verdict.conclusion is Conclusion.ACTION_REQUIRED:
        return _Headline("warning", "This change waits for a person", "It needs a decision, not a fix.")
    count = len(verdict.blocking)
    title = f"{counted(count, 'finding')} {'blocks' if count == 1 else 'block'} this change"
    return _Headline("error", title, "Push a fix, or ask a maintainer to waive what is intended.")


def _tone(finding: Finding) -> str:
    return "waived" if finding.waiver else max(finding.severity, Severity.NOTICE).label
