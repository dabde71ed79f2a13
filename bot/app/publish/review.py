"""Review comments: one for each new error, never twice, and marked once its finding is fixed or waived."""

import time
from collections.abc import AsyncIterator
from functools import partial

import structlog

from bot.app.events import Review
from bot.app.job import Job
from bot.app.publish.markers import keys_of, marked
from bot.app.run import Anchor, Run
from bot.app.store import pulls, remarks, runs
from bot.app.store.remarks import Remark
from bot.github.errors import RateLimited, Rejected
from bot.github.model import Comment, Json, Place
from checks.finding import Finding, Side
from checks.render import markdown
from checks.render.markdown import code, escape
from checks.render.wording import place, waiver_note
from checks.text import counted, shortened

MOST_COMMENTS = 15  # for a pull request, over its whole life

log = structlog.get_logger()

_FIXED = "✅ **Fixed**"


async def review(job: Job, event: Review) -> None:
    run = await job.db.run(runs.latest, job.repo, job.number)
    if run is None or run.error:
        return
    made = await job.db.run(remarks.of_pull, job.repo, job.number)
    if not (made or run.verdict.blocking):
        return
    known = await job.db.run(pulls.known, job.repo, job.number)
    may_post = not (event.quiet or run.draft or run.verdict.observing) and known and known.state == "open"
    if (may_post and _new(run, made)) or not all(remark.posted for remark in made.values()):
        made = await read_back(job, run)
    if may_post and (new := _new(run, made)):
        await _post(job, run, new)
        made = await read_back(job, run)
    for remark in made.values():
        if remark.id is not None and (note := _note(run, remark)) != remark.note:
            await _mark(job, remark, note)


async def read_back(job: Job, run: Run | None) -> dict[str, Remark]:
    """Square our record with GitHub's. A review whose answer was lost may have been posted all the same."""
    made = await job.db.run(remarks.of_pull, job.repo, job.number)
    paths = {finding.fingerprint: finding.path or "" for finding in run.verdict.findings} if run else {}
    doubtful = not all(remark.posted for remark in made.values())
    try:
        listed = [pair async for pair in _listed(job, Place.THREAD, "comments")]
    except Rejected as error:
        log.warning("comments cannot be listed", cause=str(error))
        return made  # what is in doubt stays so, and is not sent again
    if doubtful:
        try:
            listed += [pair async for pair in _listed(job, Place.REVIEW, "reviews")]
        except Rejected as error:
            log.warning("reviews cannot be listed", cause=str(error))
    for mark, comment in listed:
        remark = made.get(mark) or Remark(mark, paths.get(mark, ""), comment.body.partition("\n")[2])
        if remark.id is None and comment.id not in [other.id for other in made.values()]:
            made[mark] = remark._replace(posted=True, id=comment.id if comment.place is Place.THREAD else None)
    await job.db.run(remarks.save, job.repo, job.number, made.values())
    if never_posted := [mark for mark, remark in made.items() if not remark.posted]:
        await job.db.run(remarks.forget, job.repo, job.number, never_posted)
    return {mark: remark for mark, remark in made.items() if remark.posted}


async def _listed(job: Job, where: Place, listing: str) -> AsyncIterator[tuple[str, Comment]]:
    async for comment in job.api.pages(f"{job.repo.path}/pulls/{job.number}/{listing}", partial(Comment.of, where)):
        if comment.parent is None:
            for mark in await keys_of(job, comment):
                yield mark, comment


def _new(run: Run, made: dict[str, Remark]) -> list[tuple[Finding, Anchor]]:
    anchors = {anchor.fingerprint: anchor for anchor in run.anchors if anchor.fingerprint not in made}
    new = [(found, anchors[found.fingerprint]) for found in run.verdict.blocking if found.fingerprint in anchors]
    return new[: max(MOST_COMMENTS - len(made), 0)]


async def _post(job: Job, run: Run, new: list[tuple[Finding, Anchor]]) -> None:
    drafts = [
        Remark(found.fingerprint, found.path or "", markdown.comment(found, _suggestible(anchor)))
        for found, anchor in new
    ]
    marks = [draft.fingerprint for draft in drafts]
    comments = [_comment(draft, anchor) for draft, (_, anchor) in zip(drafts, new, strict=True)]
    opening = f"{counted(len(run.verdict.blocking), 'finding')} to resolve. The `truegreen` check lists them all."
    path, common = f"{job.repo.path}/pulls/{job.number}/reviews", {"commit_id": run.head, "event": "COMMENT"}
    await job.db.run(remarks.save, job.repo, job.number, drafts)
    try:
        try:
            await job.api.send("POST", path, {**common, "body": opening, "comments": comments})
        except Rejected as error:
            if error.status != 422:
                raise
            if "too quickly" in str(error):
                raise RateLimited(time.time() + 60) from None
            # GitHub's diff need not equal ours, and one line that it lacks costs the whole review.
            listing = "\n".join(_entry(found) for found, _ in new)
            await job.api.send("POST", path, {**common, "body": marked(marks, f"{opening}\n\n{listing}")})
    except (Rejected, RateLimited):
        await job.db.run(remarks.forget, job.repo, job.number, marks)
        raise
    await job.db.run(remarks.save, job.repo, job.number, [draft._replace(posted=True) for draft in drafts])


def _suggestible(anchor: Anchor) -> tuple[int, int] | None:
    return (anchor.first, anchor.last) if anchor.side is Side.HEAD else None


def _comment(draft: Remark, anchor: Anchor) -> Json:
    side = "LEFT" if anchor.side is Side.BASE else "RIGHT"
    span = {"start_line": anchor.first, "start_side": side} if anchor.first < anchor.last else {}
    body = marked([draft.fingerprint], draft.body)
    return {"path": draft.path, "line": anchor.last, "side": side, **span, "body": body}


def _entry(finding: Finding) -> str:
    where = code(shortened(place(finding), 300))
    return f"- {code(finding.rule)} in {where} · id {code(finding.id)}\\\n  {escape(shortened(finding.message, 500))}"


def _note(run: Run, remark: Remark) -> str:
    """What should head a comment, given the latest run."""
    finding = next((found for found in run.verdict.findings if found.fingerprint == remark.fingerprint), None)
    if finding:
        return f"**{escape(waiver_note(finding.waiver))}**" if finding.waiver else ""
    if any(item.path == remark.path for item in run.verdict.unchecked) or remark.note.startswith(_FIXED):
        return remark.note
    return f"{_FIXED} as of {run.head[:7]}: truegreen no longer finds this."


async def _mark(job: Job, remark: Remark, note: str) -> None:
    body = f"{note}\n\n<details><summary>The finding</summary>\n\n{remark.body}\n\n</details>" if note else remark.body
    path = f"{job.repo.path}/pulls/comments/{remark.id}"
    try:
        await job.api.send("PATCH", path, {"body": marked([remark.fingerprint], body)}, repeatable=True)
    except Rejected as error:
        if error.status != 404:  # someone has deleted it
            raise
    await job.db.run(remarks.save, job.repo, job.number, [remark._replace(note=note)])
