"""What a review says. Pure."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.app.publish.markers import marked
from bot.app.run import Anchor, Run
from bot.github.model import Json
from checks.core.finding import Finding, Side
from checks.core.grouping import grouped_by
from checks.core.text import shortened
from checks.render import markdown
from checks.render.escaping import code, escape
from checks.render.sections import LikeFindings
from checks.render.wording import place, tally

MOST_COMMENTS = 15  # for a pull request, over its whole life


class Draft(NamedTuple):
    """A finding that is to get a comment."""

    finding: Finding
    anchor: Anchor
    alike: tuple[Finding, ...] = ()  # the others in its file with the same message, which it lists

    @property
    def path(self) -> str:
        return self.finding.path or ""

    @property
    def body(self) -> str:
        suggestible = (self.anchor.first, self.anchor.last) if self.anchor.side is Side.HEAD else None
        return markdown.comment(LikeFindings((self.finding, *self.alike)), suggestible)


def drafts_of(run: Run, made: Collection[str]) -> list[Draft]:
    """The findings that are to get a comment, errors first. `made` holds the fingerprints of those that have one."""
    anchors = {anchor.fingerprint: anchor for anchor in run.anchors}
    placed = (found for found in run.verdict.findings if found.deserves_comment and found.fingerprint in anchors)
    alike = grouped_by(placed, lambda found: (found.path, found.rule, found.message))
    unsaid = (group for group in alike.values() if not any(finding.fingerprint in made for finding in group))
    new = [Draft(first, anchors[first.fingerprint], tuple(others)) for first, *others in unsaid]
    return new[: max(MOST_COMMENTS - len(made), 0)]


def review_of(run: Run, drafts: Sequence[Draft], placed: Sequence[Draft]) -> Json:
    """A review as GitHub takes it. The `placed` drafts stand on their lines, and its summary lists the rest."""
    body = f"{tally(run.verdict).capitalize()}. The `truegreen` check has the whole verdict."
    if rest := [draft.finding for draft in drafts if draft not in placed]:
        listing = "\n".join(map(_entry, rest))
        body = marked([finding.fingerprint for finding in rest], f"{body}\n\n{listing}")
    comments = {"comments": [_comment(draft) for draft in placed]} if placed else {}
    return {"commit_id": run.head, "event": "COMMENT", "body": body, **comments}


def _comment(draft: Draft) -> Json:
    anchor = draft.anchor
    side = "LEFT" if anchor.side is Side.BASE else "RIGHT"
    span = {"start_line": anchor.first, "start_side": side} if anchor.first < anchor.last else {}
    body = marked([anchor.fingerprint], draft.body)
    return {"path": draft.path, "line": anchor.last, "side": side, **span, "body": body}


def _entry(finding: Finding) -> str:
    where = code(shortened(place(finding), 300))
    return f"- {code(finding.rule)} in {where} · id {code(finding.id)}\\\n  {escape(shortened(finding.message, 500))}"
