"""GitHub's objects as typed values. JSON that lacks what truegreen needs raises KeyError, TypeError or ValueError."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

Json = Mapping[str, Any]

MALFORMED = (KeyError, TypeError, ValueError, AttributeError)
AWAITS_APPROVAL = "action_required"  # a workflow run's status
_SHA = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_FULL_NAME = re.compile(r"[\w.-]+/[\w.-]+", re.ASCII)


class Repo(NamedTuple):
    installation: int
    id: int
    full_name: str
    clone_url: str = ""  # events about an installation leave it out

    @classmethod
    def of(cls, installation: int, data: Json) -> "Repo":
        name = data.get("full_name") or f"{data['owner']['login']}/{data['name']}"
        if not _FULL_NAME.fullmatch(name):
            raise ValueError("not a repository's name")
        return cls(installation, int(data["id"]), name, str(data.get("clone_url") or ""))

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]

    @property
    def path(self) -> str:
        return f"/repos/{self.full_name}"


class User(NamedTuple):
    login: str = ""  # empty for a deleted account
    is_bot: bool = False

    @classmethod
    def of(cls, data: Json | None) -> "User":
        login = str((data or {}).get("login") or "")
        return cls(login, login.endswith("[bot]") or (data or {}).get("type") == "Bot")

    def is_(self, login: str) -> bool:
        return bool(login) and self.login.lower() == login.lower()


class PullRequest(NamedTuple):
    number: int
    head: str
    base_ref: str
    base_sha: str = ""  # some past tip of the base: a hint that it moved, and no more
    branch: str = ""
    title: str = ""
    body: str = ""
    author: str = ""
    draft: bool = False
    open: bool = True
    merged: bool = False
    merge_commit: str = ""
    url: str = ""
    clone_url: str = ""  # the base repository's, which serves a fork's commits too
    into_default: bool = False  # the base is the default branch
    updated_at: float = 0
    private: bool = False  # the base repository is, so not everyone can read its checks
    by_bot: bool = False  # not every bot's login ends in "[bot]"
    from_fork: bool = False
    closed_at: float = 0

    @classmethod
    def of(cls, data: Json) -> "PullRequest":
        base, merged = data["base"], bool(data.get("merged") or data.get("merged_at"))
        repository = base.get("repo") or {}
        return cls(
            number=int(data["number"]),
            head=sha_of(data["head"]["sha"]),
            base_ref=text_of(base["ref"]),
            base_sha=str(base.get("sha") or ""),
            branch=str(data["head"].get("ref") or ""),
            title=text_of(data.get("title")),
            body=text_of(data.get("body")),
            author=User.of(data.get("user")).login,
            draft=bool(data.get("draft")),
            open=data.get("state", "open") == "open" and not merged,
            merged=merged,
            merge_commit=sha_of(data["merge_commit_sha"]) if merged and data.get("merge_commit_sha") else "",
            url=str(data.get("html_url") or ""),
            clone_url=str(repository.get("clone_url") or ""),
            into_default=base["ref"] == repository.get("default_branch"),
            updated_at=time_of(data.get("updated_at")) or 0,
            private=bool(repository.get("private")),
            by_bot=User.of(data.get("user")).is_bot,
            from_fork=(data["head"].get("repo") or {}).get("id") != repository.get("id"),
            closed_at=time_of(data.get("closed_at")) or 0,
        )


class PullReview(NamedTuple):
    id: int
    user: User
    state: str  # approved, changes_requested, commented, dismissed or pending
    commit: str  # the head that its giver was looking at
    submitted_at: float

    @classmethod
    def of(cls, data: Json) -> "PullReview":
        state, commit = text_of(data.get("state")).lower(), text_of(data.get("commit_id"))
        return cls(int(data["id"]), User.of(data.get("user")), state, commit, time_of(data.get("submitted_at")) or 0)


class CommentKind(StrEnum):
    """Where on a pull request a comment stands. GitHub has a separate listing for each."""

    CONVERSATION = "conversation"
    THREAD = "thread"  # on a line of the diff
    REVIEW = "review"  # a review's summary


class Comment(NamedTuple):
    place: CommentKind
    id: int
    user: User
    body: str
    written_at: float | None = None  # GitHub gives whole seconds
    parent: int | None = None  # the comment that opened its thread
    edited: bool = False

    @classmethod
    def of(cls, place: CommentKind, data: Json) -> "Comment":
        written = time_of(data.get("submitted_at" if place is CommentKind.REVIEW else "created_at"))
        parent = data.get("in_reply_to_id")
        edited = written is not None and time_of(data.get("updated_at")) not in (None, written)
        body = text_of(data.get("body"))
        return cls(place, int(data["id"]), User.of(data.get("user")), body, written, parent and int(parent), edited)

    @property
    def key(self) -> str:
        return f"{self.place}-{self.id}"


class WorkflowRun(NamedTuple):
    """A run as its latest attempt stands."""

    id: int
    file: str  # the workflow's, without its folder
    event: str
    head: str
    conclusion: str  # empty until it ends
    attempt: int
    created: float
    started: float  # of this attempt
    branch: str = ""  # for a pull request, its head's

    @classmethod
    def of(cls, data: Json) -> "WorkflowRun":
        status = data.get("status")
        created = time_of(data.get("created_at")) or 0
        return cls(
            id=int(data["id"]),
            file=text_of(data.get("path")).partition("@")[0].rpartition("/")[2],
            event=text_of(data["event"]),
            head=sha_of(data["head_sha"]),
            conclusion=text_of(data.get("conclusion") or status) if status in ("completed", AWAITS_APPROVAL) else "",
            attempt=int(data.get("run_attempt") or 1),
            created=created,
            started=time_of(data.get("run_started_at")) or created,
            branch=text_of(data.get("head_branch")),
        )

    @property
    def ran_to_its_end(self) -> bool:
        return self.conclusion in ("success", "failure")

    @property
    def is_of_pull_request(self) -> bool:
        return self.event in ("pull_request", "pull_request_target")


class Artifact(NamedTuple):
    id: int
    name: str
    size: int  # as it is downloaded
    expired: bool
    created: float

    @classmethod
    def of(cls, data: Json) -> "Artifact":
        size, created = int(data["size_in_bytes"]), time_of(data.get("created_at")) or 0
        return cls(int(data["id"]), text_of(data["name"]), size, bool(data.get("expired")), created)


def sha_of(value: str) -> str:
    """A full object id, which is safe as an argument to git."""
    if not _SHA.fullmatch(value):
        raise ValueError("not an object id")
    return value


def text_of(value: object) -> str:
    """A JSON value as text that can be encoded: JSON can hold half of a surrogate pair."""
    return str(value or "").encode(errors="replace").decode()


def time_of(value: object) -> float | None:
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
