"""Asking for GitHub Actions' workflow runs and their artifacts."""

from pathlib import Path
from urllib.parse import urlencode

from bot.github.client import Api
from bot.github.errors import Rejected
from bot.github.model import Artifact, Repo, WorkflowRun
from bot.github.retry import attempts


class WorkflowRuns:
    """One repository's runs. Each listing is read once, so one object serves one look."""

    def __init__(self, api: Api, repo: Repo) -> None:
        self.api = api
        self._path = f"{repo.path}/actions"
        self._listed: dict[str, list[WorkflowRun]] = {}

    async def at(self, commit: str) -> list[WorkflowRun]:
        """All the runs on a commit. A fork's run names no pull request, so this is the one way to find it."""
        if commit not in self._listed:
            runs = self.api.pages(f"{self._path}/runs", WorkflowRun.of, "workflow_runs", remember=True, head_sha=commit)
            self._listed[commit] = [run async for run in runs]
        return self._listed[commit]

    async def recent(self, **query: str) -> list[WorkflowRun]:
        """The newest hundred runs that fit a query."""
        path = f"{self._path}/runs?{urlencode({'per_page': 100, **query})}"
        if path not in self._listed:
            self._listed[path] = await self.api.get(path, lambda data: list(map(WorkflowRun.of, data["workflow_runs"])))
        return self._listed[path]

    async def artifacts(self, run: WorkflowRun) -> list[Artifact]:
        """The newest of each name: re-running some jobs keeps what they uploaded before."""
        listing = self.api.pages(f"{self._path}/runs/{run.id}/artifacts", Artifact.of, "artifacts")
        oldest_first = sorted([artifact async for artifact in listing], key=lambda each: (each.created, each.id))
        return list({artifact.name: artifact for artifact in oldest_first}.values())

    async def download(self, artifact: Artifact, target: Path, most: int) -> int | None:
        """Save an artifact, and give its size; a size above `most` is not saved whole. None where it is gone."""

        async def once() -> int:
            redirect = await self.api.send("GET", f"{self._path}/artifacts/{artifact.id}/zip", is_download=True)
            return await self.api.transport.save(redirect.headers.get("location", ""), target, most)

        try:
            size: int = await attempts()(once)
        except Rejected as error:
            if error.status not in (404, 410):
                raise
            return None
        return size
