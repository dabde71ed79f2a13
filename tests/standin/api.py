"""The REST routes that the App uses, with the limits and refusals that GitHub documents or is reported to have."""

import base64
import subprocess
import threading
import time
from contextlib import suppress

from unidiff import PatchSet

from bot.app.setup.manifest import manifest
from tests.standin.server import Refusal, Reply, route
from tests.standin.waiting import stamp
from tests.standin.world import user

PERMISSIONS = manifest()["default_permissions"]  # so that a call which the manifest does not allow is refused
CONCLUSIONS = ("success", "failure", "neutral", "cancelled", "skipped", "timed_out", "action_required")


def require(condition, problem):
    if not condition:
        raise Refusal(422, "Validation Failed", [problem])


def find(items, wanted):
    for item in items:
        if str(item["id"]) == wanted:
            return item
    raise Refusal(404, "Not Found")


def pull_of(repo, number):
    if not (number.isdigit() and int(number) in repo.pulls):
        raise Refusal(404, "Not Found")
    return repo.pulls[int(number)]


def bot(request):
    return f"{request.github.slug}[bot]"


def body_of(data):
    require(isinstance(data.get("body"), str) and 0 < len(data["body"]) <= 65_536, "Body is missing or too long")
    return data["body"]


@route("GET", "/app", "jwt")
def get_app(request):
    facts = {"id": request.github.app_id, "slug": request.github.slug, "name": request.github.slug}
    return {**facts, "permissions": PERMISSIONS, "events": manifest()["default_events"]}


@route("GET", "/app/installations", "jwt")
def list_installations(request):
    installations = request.github.installations.items()
    return request.page([{"id": key, "account": user(owner), "suspended_at": None} for key, owner in installations])


@route("POST", "/app/installations/{installation}/access_tokens", "jwt")
def create_token(request, installation):
    github, asked = request.github, request.json
    if int(installation) not in github.installations:
        raise Refusal(404, "Not Found")
    own = [repo for repo in github.repositories.values() if repo.installation == int(installation)]
    wanted = [*asked.get("repositories", []), *asked.get("repository_ids", [])]
    chosen = [repo.full_name for repo in own if not wanted or {repo.id, repo.json()["name"]} & set(wanted)]
    if len(chosen) < len(wanted):
        raise Refusal(422, "There is at least one repository that does not exist or is not accessible.")
    granted = {name: level for name, level in PERMISSIONS.items() if name != github.unaccepted.get(int(installation))}
    permissions = asked.get("permissions", granted)
    require(all(granted.get(name) in (level, "write") for name, level in permissions.items()), "permissions")
    return Reply(github.issue_token(int(installation), chosen, permissions), 201)


@route("GET", "/app/hook/deliveries", "jwt")
def list_deliveries(request):
    rows = [{**each, "action": each["payload"].get("action"), "payload": None} for each in request.github.deliveries]
    return request.page([{**row, "delivered_at": stamp(row.get("at"))} for row in rows[::-1]])


@route("POST", "/app/hook/deliveries/{delivery}/attempts", "jwt")
def redeliver(request, delivery):
    github, lost = request.github, find(request.github.deliveries, delivery)

    def later():
        time.sleep(0.2)
        with suppress(OSError):  # the App was killed meanwhile
            github.send(lost)

    threading.Thread(target=later, daemon=True).start()
    return Reply({}, 202)


@route("GET", "/installation/repositories")
def list_repositories(request):
    repositories = request.github.repositories
    names = [name for name in request.token["repositories"] if name in repositories]
    return request.page([repositories[name].json() for name in names], "repositories")


@route("GET", "/repos/{repo}/contents/{path}", needs="contents:read")
def get_content(request, repo, path):
    done = subprocess.run(["git", f"--git-dir={repo.path}", "cat-file", "blob", f"main:{path}"], capture_output=True)
    if done.returncode:
        raise Refusal(404, "Not Found")
    return {"type": "file", "encoding": "base64", "content": base64.encodebytes(done.stdout).decode()}


@route("GET", "/repos/{repo}/collaborators/{login}/permission", needs="metadata:read")
def get_permission(request, repo, login):
    if login not in repo.people:
        raise Refusal(404, f"{login} is not a user")
    return {"permission": repo.people[login], "role_name": repo.people[login], "user": user(login)}


@route("GET", "/repos/{repo}/pulls", needs="pull_requests:read")
def list_pulls(request, repo):
    state = request.query.get("state", "open")
    pulls = [pull for pull in list(repo.pulls.values()) if state in (pull.state, "all")]
    return request.page([_versioned(request, pull) for pull in pulls])


@route("GET", "/repos/{repo}/pulls/{number}", needs="pull_requests:read")
def get_pull(request, repo, number):
    return _versioned(request, pull_of(repo, number))


def _versioned(request, pull):
    removed = () if request.headers.get("X-GitHub-Api-Version", "2022-11-28") == "2022-11-28" else ("merge_commit_sha",)
    return {key: value for key, value in pull.json().items() if key not in removed}


@route("GET", "/repos/{repo}/issues/{number}/events", needs="pull_requests:read")
def list_events(request, repo, number):
    pull = pull_of(repo, number)
    merged = [{"event": "merged", "commit_id": pull.merge_commit}] if pull.merge_commit else []
    return request.page([{"event": "labeled", "commit_id": None}, *pull.events, *merged])


@route("POST", "/repos/{repo}/check-runs", needs="checks:write")
def create_check_run(request, repo):
    data = request.json
    require(data.get("name") and len(data.get("head_sha", "")) in (40, 64), "name and head_sha are required")
    run = {"id": next(request.github.ids), "status": "queued", "conclusion": None, "output": {}, "annotations": []}
    run |= {"name": data["name"], "head_sha": data["head_sha"], "app": {"id": request.github.app_id}}
    _update(run, data)
    repo.check_runs.append(run)
    return Reply(_shown(run), 201)


@route("PATCH", "/repos/{repo}/check-runs/{run}", needs="checks:write")
def update_check_run(request, repo, run):
    return _shown(_update(find(repo.check_runs, run), request.json))


@route("GET", "/repos/{repo}/check-runs/{run}", needs="checks:read")
def get_check_run(request, repo, run):
    return _shown(find(repo.check_runs, run))


@route("GET", "/repos/{repo}/commits/{sha}/check-runs", needs="checks:read")
def list_check_runs(request, repo, sha):
    runs = [_shown(run) for run in reversed(repo.check_runs) if run["head_sha"] == sha]
    return request.page(runs if request.query.get("filter") == "all" else runs[:1], "check_runs")


def _shown(run):
    return {**run, "annotations": None, "output": {**run["output"], "annotations_count": len(run["annotations"])}}


def _update(run, data):
    output = dict(data.get("output", {}))
    annotations = output.pop("annotations", [])
    require("output" not in data or (output.get("title") and output.get("summary")), "title and summary are required")
    require(all(len(output.get(key, "").encode()) <= 65_535 for key in ("summary", "text")), "65535 bytes at most")
    require(len(annotations) <= 50, "No more than 50 annotations are allowed")
    for note in annotations:
        require(note["path"] and 1 <= note["start_line"] <= note["end_line"], "annotation's place")
        require(note["annotation_level"] in ("notice", "warning", "failure"), "annotation_level")
        require(len(note["message"].encode()) <= 65_536 and len(note.get("title", "")) <= 255, "annotation's size")
    require(data.get("conclusion", "success") in CONCLUSIONS, "conclusion")
    require(data.get("status") != "completed" or "conclusion" in data, "a completed run needs a conclusion")
    run["annotations"] += annotations  # updates append
    run["output"] |= output
    run |= {key: data[key] for key in ("external_id", "details_url", "conclusion", "actions") if key in data}
    run["finished"] = time.time() if "conclusion" in data else run.get("finished")
    run["status"] = "completed" if run["conclusion"] else data.get("status", run["status"])  # none can be reopened
    return run


@route("POST", "/repos/{repo}/pulls/{number}/reviews", needs="pull_requests:write")
def create_review(request, repo, number):
    pull, data = pull_of(repo, number), request.json
    require(data.get("event") == "COMMENT" and data.get("commit_id"), "the App must only comment, on a known commit")
    lines = _diff_lines(repo, repo.branches[pull.base], data["commit_id"]) if data.get("comments") else set()
    for comment in data.get("comments", []):  # one bad anchor refuses the whole review
        body_of(comment)
        first, last = comment.get("start_line", comment["line"]), comment["line"]
        require("start_line" not in comment or first < last, "start_line must precede line")
        wanted = {(comment["path"], comment["side"], line) for line in range(first, last + 1)}
        require(wanted <= lines, "Line could not be resolved")
    review = {"id": next(request.github.ids), "body": body_of(data), "user": user(bot(request))}
    pull.reviews.append({**review, "commit_id": data["commit_id"], "submitted_at": stamp()})
    for comment in data.get("comments", []):
        pull.add_comment(**comment, by=bot(request), pull_request_review_id=review["id"])
    return review


def _diff_lines(repo, base, head):
    """Where a comment may stand."""
    lines = set()
    for path, patch in _patches(repo, base, head).items():
        files = PatchSet(f"--- a\n+++ b\n{patch}\n" if patch else "")
        for line in (line for file in files for hunk in file for line in hunk):
            side, number = ("LEFT", line.source_line_no) if line.is_removed else ("RIGHT", line.target_line_no)
            lines.add((path, side, number))
    return lines


def _patches(repo, base, head):
    """Each changed file's hunks. Like GitHub's diff, and unlike the engine's, this follows renames."""
    patches = {}
    for names in _changed(repo, base, head):
        patch = repo.git("--literal-pathspecs", "diff", "-M", f"{base}...{head}", "--", *names)
        shown = "\n@@" in patch and names[-1] not in repo.too_large
        patches[names[-1]] = patch[patch.find("\n@@") + 1 :] if shown else ""
    return patches


def _changed(repo, base, head):
    fields = iter(repo.git("diff", "-M", "-z", "--name-status", f"{base}...{head}").split("\0")[:-1])
    return [[next(fields) for _ in range(2 if status[0] == "R" else 1)] for status in fields]


@route("GET", "/repos/{repo}/pulls/{number}/files", needs="pull_requests:read")
def list_files(request, repo, number):
    pull = pull_of(repo, number)
    patches = _patches(repo, repo.branches[pull.base], pull.head)
    return request.page([{"filename": path, **({"patch": patch} if patch else {})} for path, patch in patches.items()])


@route("GET", "/repos/{repo}/pulls/{number}/reviews", needs="pull_requests:read")
def list_reviews(request, repo, number):
    return request.page(pull_of(repo, number).reviews)


@route("GET", "/repos/{repo}/pulls/{number}/comments", needs="pull_requests:read")
def list_review_comments(request, repo, number):
    return request.page(pull_of(repo, number).review_comments)


@route("PATCH", "/repos/{repo}/pulls/comments/{comment}", needs="pull_requests:write")
def update_review_comment(request, repo, comment):
    found = _comment(repo, "pulls", comment)
    found.update(body=body_of(request.json), updated_at=stamp())
    return found


@route("POST", "/repos/{repo}/pulls/{number}/comments/{comment}/replies", needs="pull_requests:write")
def reply_in_thread(request, repo, number, comment):
    parent = find(pull_of(repo, number).review_comments, comment)
    require("in_reply_to_id" not in parent, "a reply to a reply")
    return Reply(pull_of(repo, number).add_comment(body_of(request.json), bot(request), parent), 201)


@route("GET", "/repos/{repo}/issues/{number}/comments", needs="pull_requests:read")
def list_comments(request, repo, number):
    return request.page(pull_of(repo, number).comments)


@route("POST", "/repos/{repo}/issues/{number}/comments", needs="pull_requests:write")
def create_comment(request, repo, number):
    return Reply(pull_of(repo, number).add_comment(body_of(request.json), bot(request)), 201)


@route("POST", "/repos/{repo}/{kind}/comments/{comment}/reactions", needs="pull_requests:write")
def react(request, repo, kind, comment):
    emoji, content = _comment(repo, kind, comment)["emoji"], request.json["content"]
    require(content in ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"), "content")
    if content in emoji:
        return {"content": content}
    emoji.append(content)
    return Reply({"content": content}, 201)


def _comment(repo, kind, wanted):
    lists = [pull.review_comments if kind == "pulls" else pull.comments for pull in list(repo.pulls.values())]
    return find([comment for comments in lists for comment in comments], wanted)
