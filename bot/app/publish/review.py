"""Review comments: one for each new finding that deserves it, never twice, and marked once it is fixed or waived."""

from collections.abc import AsyncIterator, Collection, Sequence
from functools import partial
from typing import NamedTuple

from bot.app.events import Review
from bot.app.job import Job, NotYet
from bot.app.logs import log
from bot.app.publish.posting import keep_pace, keys_of, marked, post
from bot.app.run import Anchor, Run
from bot.app.store import posts, pulls, runs
from bot.app.store.posts import ReviewComment
from bot.github.diff import diffs_of
from bot.github.errors import RateLimited, Rejected, Unavailable
from bot.github.model import Comment, CommentKind, Json
from checks.core.finding import Finding, Side
from checks.core.grouping import grouped_by
from checks.core.text import shortened
from checks.render import markdown
from checks.render.escaping import code, escape
from checks.render.sections import LikeFindings
from checks.render.wording import place, tally, waiver_note

MOST_COMMENTS = 15  # for a pull request, over its whole life

_FIXED = "✅ **Fixed**"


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


async def review(job: Job, event: Review) -> None:
    run = await job.db.run(runs.latest, job.repo, job.number)
    if run is None or run.error:
        return
    made = await job.db.run(posts.review_comments, job.repo, job.number)
    if not (made or drafts_of(run, made)):
        return
    known = await job.db.run(pulls.known, job.repo, job.number)
    may_post = not (event.quiet or run.draft or run.verdict.observing) and known and known.state == "open"
    if any(_is_in_doubt(run, recorded) for recorded in made.values()):
        made = await read_back(job, run)
    if may_post and drafts_of(run, made):
        try:
            await keep_pace(job)
        except NotYet:
            await _update_notes(job, run, made)  # an edit is no new content
            raise
        made = await read_back(job, run)
        if drafts := drafts_of(run, made):
            await _post_review(job, run, drafts)
            made = await read_back(job, run)
    await _update_notes(job, run, made)


def _is_in_doubt(run: Run, recorded: ReviewComment) -> bool:
    """Whether GitHub must be asked about a comment: it may not have been posted, or it needs a note and has no id."""
    return not recorded.posted or (recorded.id is None and _note(run, recorded) != recorded.note)


async def read_back(job: Job, run: Run | None) -> dict[str, ReviewComment]:
    """The App's review comments by fingerprint, with the store corrected from GitHub's listing.

    A review whose answer was lost may have been posted all the same.
    """
    made = await job.db.run(posts.review_comments, job.repo, job.number)
    paths = {finding.fingerprint: finding.path or "" for finding in run.verdict.findings} if run else {}
    doubtful = not all(recorded.posted for recorded in made.values())
    try:
        listed = [pair async for pair in _listed(job, CommentKind.THREAD, "comments")]
    except Rejected as error:
        log.warning("comments cannot be listed", cause=str(error))
        return made  # what is in doubt stays so, and is not sent again
    if doubtful:
        try:
            listed += [pair async for pair in _listed(job, CommentKind.REVIEW, "reviews")]
        except Rejected as error:
            log.warning("reviews cannot be listed", cause=str(error))
    for fingerprint, comment in listed:
        recorded = made.get(fingerprint) or ReviewComment(
            fingerprint, paths.get(fingerprint, ""), comment.body.partition("\n")[2]
        )
        if recorded.id is None and comment.id not in [other.id for other in made.values()]:
            made[fingerprint] = recorded._replace(
                posted=True, id=comment.id if comment.place is CommentKind.THREAD else None
            )
    await job.db.run(posts.save_comments, job.repo, job.number, made.values())
    if never_posted := [fingerprint for fingerprint, recorded in made.items() if not recorded.posted]:
        await job.db.run(posts.forget_comments, job.repo, job.number, never_posted)
    return {fingerprint: recorded for fingerprint, recorded in made.items() if recorded.posted}


async def _listed(job: Job, where: CommentKind, listing: str) -> AsyncIterator[tuple[str, Comment]]:
    async for comment in job.api.pages(f"{job.repo.path}/pulls/{job.number}/{listing}", partial(Comment.of, where)):
        if comment.parent is None:
            for fingerprint in await keys_of(job, comment):
                yield fingerprint, comment


async def _post_review(job: Job, run: Run, drafts: list[Draft]) -> None:
    """Store the comments and then post them, so that after a lost answer it is known that they may be there."""
    sent = [ReviewComment(draft.finding.fingerprint, draft.path, draft.body) for draft in drafts]
    await job.db.run(posts.save_comments, job.repo, job.number, sent)
    try:
        await _send(job, run, drafts)
    except (Rejected, RateLimited):
        await job.db.run(posts.forget_comments, job.repo, job.number, [recorded.fingerprint for recorded in sent])
        raise
    await job.db.run(posts.save_comments, job.repo, job.number, [recorded._replace(posted=True) for recorded in sent])


async def _send(job: Job, run: Run, drafts: list[Draft]) -> None:
    """Post a review, with fewer comments on lines each time that GitHub refuses it.

    One line that GitHub's diff lacks costs the whole review, and the refusal does not say which. So the second try
    places only the comments that its diff shows, and the last places none.
    """
    placed = drafts
    while True:
        try:
            await post(job, f"{job.repo.path}/pulls/{job.number}/reviews", review_of(run, drafts, placed))
            return
        except Rejected as error:
            if error.status != 422 or not placed:
                raise
        shown = await _shown(job, drafts) if placed == drafts else []
        placed = [] if shown == placed else shown


async def _shown(job: Job, drafts: list[Draft]) -> list[Draft]:
    try:
        diffs = await diffs_of(job.api, job.repo, job.number, {draft.path for draft in drafts})
    except (Rejected, Unavailable) as error:
        log.warning("files cannot be listed", cause=str(error))
        return []
    return [each for each in drafts if diffs[each.path].shows(each.anchor.side, each.anchor.first, each.anchor.last)]


def _note(run: Run, recorded: ReviewComment) -> str:
    """The line that says above a comment that its finding is fixed or waived. Empty while the finding stands."""
    finding = next((found for found in run.verdict.findings if found.fingerprint == recorded.fingerprint), None)
    if finding:
        return f"**{escape(waiver_note(finding.waiver))}**" if finding.waiver else ""
    may_stand = run.awaited or any(item.path == recorded.path for item in run.verdict.unchecked)
    if may_stand or recorded.note.startswith(_FIXED):
        return recorded.note
    return f"{_FIXED} as of {run.head[:7]}: truegreen no longer finds this."


async def _update_notes(job: Job, run: Run, made: dict[str, ReviewComment]) -> None:
    for recorded in made.values():
        if (note := _note(run, recorded)) != recorded.note:
            if recorded.id is not None:  # one in a review's summary gets no note, and is not looked for again
                await _write_note(job, recorded, note)
            await job.db.run(posts.save_comments, job.repo, job.number, [recorded._replace(note=note)])


async def _write_note(job: Job, recorded: ReviewComment, note: str) -> None:
    body = (
        f"{note}\n\n<details><summary>The finding</summary>\n\n{recorded.body}\n\n</details>" if note else recorded.body
    )
    path = f"{job.repo.path}/pulls/comments/{recorded.id}"
    try:
        await job.api.send("PATCH", path, {"body": marked([recorded.fingerprint], body)}, repeatable=True)
    except Rejected as error:
        if error.status != 404:  # someone has deleted it
            raise
