"""Answering a command: a reaction where it was accepted, and a reply that says why where it was refused."""

from functools import partial

from bot.app.events import Answer
from bot.app.job import Job
from bot.app.publish.posting import keep_pace, keys_of, marked, post
from bot.github.errors import Rejected
from bot.github.model import Comment, CommentKind
from checks.render.escaping import escape

_MOST_REFUSALS = 10
_HELP = """| Command | Who | Effect |
|---|---|---|
| `/recheck` | The author, or write access | Checks the pull request again. |
| `/waive <id or rule> <reason>` | Write access | Accepts those findings. A reply to a finding needs only the reason. |
| `/waive unchecked <reason>` | Admin | Passes a commit that could not be checked. |
| `/unwaive <id or rule>` | Write access | Takes a waiver back. |
| `/gate GREEN 3/3`, `/gate RED 3/3 <ticket>` | Write access | Records the independent verdict. |
| `/truegreen help` | The author, or write access | Shows this list. |

A command starts a line. To sign off an agent's changes, approve the pull request or press **Accept** on the check."""


async def answer(job: Job, event: Answer) -> None:
    comment = event.comment
    await keep_pace(job)
    if paragraphs := [*map(escape, event.refusals[:_MOST_REFUSALS]), *[_HELP] * event.help]:
        await _reply(job, comment, "\n\n".join(paragraphs))
    elif comment.place is CommentKind.REVIEW:  # the API has no reactions for a review's summary
        await _reply(job, comment, "Done: the command in that review was accepted.")
    if event.accepted and comment.place is not CommentKind.REVIEW:
        path = f"{job.repo.path}/{_kind(comment)}/comments/{comment.id}/reactions"
        await post(job, path, {"content": "+1"}, repeatable=True)  # GitHub keeps one of a kind


async def say(job: Job, key: str, text: str) -> None:
    """Comment in the pull request's conversation, once for each key."""
    await keep_pace(job)
    listing = f"{job.repo.path}/issues/{job.number}/comments"
    await _post_once(job, key, escape(text), listing, listing)


async def _reply(job: Job, comment: Comment, text: str) -> None:
    listing = f"{job.repo.path}/{_kind(comment)}/{job.number}/comments"
    path = f"{listing}/{comment.parent or comment.id}/replies" if comment.place is CommentKind.THREAD else listing
    await _post_once(job, comment.key, text, listing, path)


async def _post_once(job: Job, key: str, text: str, listing: str, path: str) -> None:
    """Post to `path`, unless one of the App's comments in `listing` is marked with the key."""
    try:
        async for other in job.api.pages(listing, partial(Comment.of, CommentKind.CONVERSATION)):
            if key in await keys_of(job, other):
                return
    except Rejected:
        if job.failures:  # an earlier attempt may have posted it
            return
    await post(job, path, {"body": marked([key], text)})


def _kind(comment: Comment) -> str:
    return "pulls" if comment.place is CommentKind.THREAD else "issues"
