"""GitHub Actions: workflow runs, their artifacts, and the routes that serve them."""

import io
import time
import zipfile

from tests.repo import content
from tests.standin.server import Refusal, Reply, route
from tests.standin.waiting import stamp


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, content(text))
    return packed.getvalue()


class WorkflowRun:
    """A run that has started, `ago` seconds back. Each deed sends the webhook that GitHub would."""

    def __init__(self, repo, head, event="pull_request", file="ci.yml", branch="topic", ago=0):
        self.repo, self.head, self.event, self.file, self.branch = repo, head, event, file, branch
        self.id = next(repo.github.ids)
        self.created = self.started = time.time() - ago
        self.attempt, self.conclusion, self.artifacts = 1, None, []
        repo.workflow_runs.append(self)
        self._tell("requested")

    def upload(self, name, files, **facts):
        """`files` are zipped, unless they are bytes. `facts` are more of its JSON, such as `expired`."""
        data = files if isinstance(files, bytes) else zipped(files)
        number, when = next(self.repo.github.ids), stamp(self.started)
        url = f"{self.repo.github.api_url}/repos/{self.repo.full_name}/actions/artifacts/{number}"
        listed = {"id": number, "node_id": "a", "name": name, "size_in_bytes": len(data), "expired": False}
        listed |= {"url": url, "archive_download_url": f"{url}/zip"}
        listed |= {"created_at": when, "updated_at": when, "expires_at": stamp(self.started + 90 * 86_400)}
        self.artifacts.append((listed | facts, data))
        return self

    def end(self, conclusion="success"):
        self.conclusion = conclusion
        self._tell("completed")
        return self

    def rerun(self, all_jobs=False):
        """Re-running only some jobs keeps the artifacts of the attempts before."""
        self.attempt, self.conclusion, self.started = self.attempt + 1, None, max(time.time(), self.started + 1)
        self.artifacts = [] if all_jobs else self.artifacts
        self._tell("in_progress")
        return self

    def _tell(self, action):
        self.repo.emit("workflow_run", {"action": action, "workflow_run": self.json()})

    def json(self):
        return {
            "id": self.id,
            "path": f".github/workflows/{self.file}",
            "event": self.event,
            "head_sha": self.head,
            "head_branch": self.branch,
            "status": "completed" if self.conclusion else "in_progress",
            "conclusion": self.conclusion,
            "run_attempt": self.attempt,
            "created_at": stamp(self.created),
            "run_started_at": stamp(self.started),
            "pull_requests": [],  # as for a fork
        }


@route("GET", "/repos/{repo}/actions/runs", needs="actions:read")
def list_runs(request, repo):
    fields = {"head_sha": "head_sha", "branch": "head_branch", "event": "event"}
    wanted = {fields[name]: value for name, value in request.query.items() if name in fields}
    runs = [run.json() for run in reversed(repo.workflow_runs)]
    return request.page([run for run in runs if wanted.items() <= run.items()], "workflow_runs")


@route("GET", "/repos/{repo}/actions/runs/{run}/artifacts", needs="actions:read")
def list_artifacts(request, repo, run):
    listed = [listed for each in repo.workflow_runs if str(each.id) == run for listed, _ in each.artifacts]
    return request.page(listed[::-1], "artifacts")


@route("GET", "/repos/{repo}/actions/artifacts/{artifact}/zip", needs="actions:read")
def download_artifact(request, repo, artifact):
    """The storage is on the API's own host here, where a client is most likely to send its token along."""
    if _artifact(repo, artifact)[0]["expired"]:
        raise Refusal(410, "Artifact has expired")
    return Reply(b"", 302, {"Location": f"{request.github.url}/storage/{repo.full_name}/{artifact}?sig=s%2Fecret"})


@route("GET", "/outside-the-api/storage/{repo}/{artifact}", auth=None)
def serve_artifact(request, repo, artifact):
    return Reply(_artifact(repo, artifact)[1], headers={"Content-Type": "application/zip"})


def _artifact(repo, number):
    for listed, data in (artifact for run in repo.workflow_runs for artifact in run.artifacts):
        if str(listed["id"]) == number:
            return listed, data
    raise Refusal(404, "Not Found")
