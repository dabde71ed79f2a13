"""Telling the source of a merged pull request's cases how they ran. A worker loads this only if cases are in use."""

from bot.app.worker.verdict import JudgeRequest, change_of
from bot.cases.merged import record_merge


def record_request(request: JudgeRequest) -> list[dict[str, object]]:
    """Gives what came of each case, to be logged."""
    change, _ = change_of(request)
    return [result._asdict() for result in record_merge(change, request.repo.full_name, request.pull.url)]
