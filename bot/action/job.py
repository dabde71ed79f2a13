"""What the runner tells a step: the event, the repository and the token."""

import json
import os
from dataclasses import dataclass, field

from bot.github.merge_queue import MergeGroup
from bot.github.model import MALFORMED, PullRequest
from checks.core.errors import CannotRun


@dataclass(frozen=True)
class WorkflowJob:
    subject: PullRequest | MergeGroup
    repository: str  # owner/name
    api_url: str
    is_rerun: bool
    token: str = field(repr=False)


def read_job() -> WorkflowJob:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        raise CannotRun("GITHUB_EVENT_PATH is not set, so this is no GitHub Actions job. Use `truegreen check` here.")
    try:
        with open(path, "rb") as file:
            event = json.load(file)
        repository = os.environ.get("GITHUB_REPOSITORY") or (event.get("repository") or {}).get("full_name", "")
        if group := event.get("merge_group"):
            subject: PullRequest | MergeGroup = MergeGroup.of(group)
        elif event.get("pull_request"):
            subject = PullRequest.of({"number": event.get("number"), **event["pull_request"]})
        else:
            name = os.environ.get("GITHUB_EVENT_NAME", "This")
            raise CannotRun(f"The {name} event has no pull request. Run the job on pull_request and merge_group only.")
    except MALFORMED as error:
        raise CannotRun(f"{path} is not an event of GitHub's ({type(error).__name__}: {error}).") from None
    attempt = os.environ.get("GITHUB_RUN_ATTEMPT", "1")
    api_url, token = (os.environ.get(name, "").strip() for name in ("GITHUB_API_URL", "GITHUB_TOKEN"))
    return WorkflowJob(subject, repository, api_url, attempt not in ("", "1"), token)
