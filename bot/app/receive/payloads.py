"""Which events a webhook's payload holds. Pure."""

from bot.app.events import (
    Addressed,
    ButtonPressed,
    Commented,
    CommentEdited,
    Described,
    Evaluate,
    Event,
    Pushed,
    Rerun,
    Reviewed,
    Subject,
    SweepInstallation,
    SweepRepository,
    Uninstalled,
    WorkflowChanged,
)
from bot.github.merge_queue import MergeGroup
from bot.github.model import Comment, CommentKind, Json, PullRequest, Repo, User, sha_of, text_of
from bot.waivers.parsing import may_hold_command

_CHANGES = ("opened", "synchronize", "closed")
_REQUESTS = ("reopened", "edited", "ready_for_review")
_DECISIVE = ("approved", "changes_requested", "dismissed")  # the states of a review that bear on sign-off
_COMMENTS = {
    "issue_comment": (CommentKind.CONVERSATION, "comment", "created"),
    "pull_request_review_comment": (CommentKind.THREAD, "comment", "created"),
    "pull_request_review": (CommentKind.REVIEW, "review", "submitted"),
}


def events_of(name: str, payload: Json) -> list[Addressed]:
    """The events in a webhook, if it concerns us. Raises one of MALFORMED for a payload of the wrong shape."""
    if not payload.get("installation"):
        return []
    installation = int(payload["installation"]["id"])
    if name in ("installation", "installation_repositories"):
        return _of_installation(installation, payload)
    read = _READERS.get(name)
    if not (read or name in _COMMENTS):
        return []
    repo = Repo.of(installation, payload["repository"])
    return read(repo, payload) if read else _of_comment(repo, payload, *_COMMENTS[name])


def _of_installation(installation: int, payload: Json) -> list[Addressed]:
    whole, action = Subject.of_installation(installation), payload["action"]
    if action == "deleted":
        return [(whole, Uninstalled())]
    removed = [Subject(Repo.of(installation, data)) for data in payload.get("repositories_removed") or ()]
    events: list[Addressed] = [(subject, Uninstalled()) for subject in removed]
    if action in ("created", "added", "unsuspend", "new_permissions_accepted"):
        named = payload.get("repositories") or payload.get("repositories_added") or ()
        events += [(Subject(Repo.of(installation, data)), SweepRepository()) for data in named]
        events.append((whole, SweepInstallation()))
    return events


def _of_pull_request(repo: Repo, payload: Json) -> list[Addressed]:
    action = payload["action"]
    if action not in _CHANGES + _REQUESTS:
        return []
    pull = PullRequest.of({"number": payload.get("number"), **payload["pull_request"]})
    events: list[Event] = [Evaluate(pull.head, force=action in _REQUESTS)]
    edit = (payload.get("changes") or {}).get("body")
    before = None if edit is None else text_of(edit.get("from"))
    if (action == "opened" or edit is not None) and "gate" in f"{before} {pull.body}".lower():
        events.append(Described(pull, User.of(payload.get("sender")), before))
    return [(Subject(repo, pull.number), event) for event in events]


def _of_comment(repo: Repo, payload: Json, place: CommentKind, key: str, written: str) -> list[Addressed]:
    about = payload["issue" if place is CommentKind.CONVERSATION else "pull_request"]
    if place is CommentKind.CONVERSATION and about.get("pull_request") is None:
        return []
    comment, subject = Comment.of(place, payload[key]), Subject(repo, int(about["number"]))
    action = payload["action"]
    events: list[Event] = [Reviewed()] if place is CommentKind.REVIEW and payload[key].get("state") in _DECISIVE else []
    if action in (written, "edited") and may_hold_command(comment.body):
        events.append(Commented(comment) if action == written else CommentEdited(comment.key))
    return [(subject, event) for event in events]


def _of_check(repo: Repo, payload: Json) -> list[Addressed]:
    if payload["action"] not in ("rerequested", "requested_action"):
        return []
    check = payload.get("check_run") or payload["check_suite"]
    head = sha_of(check["head_sha"])
    if button := payload.get("requested_action"):
        press = ButtonPressed(text_of(button.get("identifier")), int(check["id"]), head, User.of(payload.get("sender")))
        return [(Subject(repo), press)]
    return [(Subject(repo), Rerun(head))]


def _of_merge_group(repo: Repo, payload: Json) -> list[Addressed]:
    if payload["action"] != "checks_requested":
        return []
    group = MergeGroup.of(payload["merge_group"])
    return [(Subject(repo, commit=group.head), group)]


def _of_push(repo: Repo, payload: Json) -> list[Addressed]:
    if payload.get("deleted") or not payload["ref"].startswith("refs/heads/"):
        return []
    return [(Subject(repo), Pushed(payload["ref"].removeprefix("refs/heads/")))]


def _of_workflow_run(repo: Repo, payload: Json) -> list[Addressed]:
    run = payload["workflow_run"]
    if payload["action"] == "in_progress" and run.get("run_attempt") == 1:  # only a re-run is not first `requested`
        return []
    in_queue = run.get("event") == "merge_group" or text_of(run.get("head_branch")).startswith("gh-readonly-queue/")
    return [(Subject(repo), WorkflowChanged(sha_of(run["head_sha"]), in_queue))]


_READERS = {
    "pull_request": _of_pull_request,
    "check_run": _of_check,
    "check_suite": _of_check,
    "merge_group": _of_merge_group,
    "push": _of_push,
    "workflow_run": _of_workflow_run,
}
