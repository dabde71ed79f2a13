"""Repositories and pull requests, and what people do to them. Each deed sends the webhook that GitHub would."""

import re
import subprocess
import time
from contextlib import contextmanager

from tests.repo import content
from tests.standin.waiting import eventually, stamp

PEOPLE = {"ada": "admin", "max": "write", "wes": "write", "rita": "read"}  # anyone else is a stranger
AUTHOR = "wes"


def user(login):
    return {"login": login, "id": sum(login.encode()), "type": "Bot" if login.endswith("[bot]") else "User"}


class Repository:
    def __init__(self, github, installation, full_name, files, mirror=None, hashing="sha1"):
        self.github = github
        self.installation = installation
        self.full_name = full_name
        self.id = next(github.ids)
        self.path = github.folder / f"{self.id}.git"
        self.clone_url = f"{github.url}/git/{full_name}.git"
        self.people = dict(PEOPLE)
        self.facts = {}  # more of its JSON, such as `archived`
        self.protocol = 2
        self.upload = {"allowFilter": "true", "allowAnySHA1InWant": "true"}
        self.too_large = set()  # the paths whose diff GitHub does not show
        self.pulls = {}
        self.check_runs = []
        self.workflow_runs = []
        self.branches = {}
        self.withheld = None
        options = ["-q", "--bare", "--template=", "-b", "main", f"--object-format={hashing}"]
        subprocess.run(["git", "init", *options, self.path], check=True)
        if mirror:
            (self.path / "objects/info/alternates").write_text(f"{mirror}/objects\n")
        else:
            self.set_branch("main", self.commit(None, files or {"README.md": "A shop.\n"}))

    def git(self, *arguments, stdin=b""):
        command = ["git", f"--git-dir={self.path}", "-c", "user.name=GitHub", "-c", "user.email=x@example.invalid"]
        done = subprocess.run([*command, *arguments], input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def commit(self, parent, files, message="Change", also=None):
        """A new commit. A file is text, bytes, None to delete it, or (mode, content); `also` is a second parent."""
        return self.git("fast-import", "--quiet", "--force", stdin=self._commit_stream(parent, files, message, also))

    def siblings(self, parent, changes):
        """A new commit on `parent` for each of several sets of files, made by one git process."""
        streams = b"".join(self._commit_stream(parent, files, "Change", None) for files in changes)
        return self.git("fast-import", "--quiet", "--force", stdin=streams).split()

    def _commit_stream(self, parent, files, message, also):
        words = f"{message}\n".encode()
        stream = b"commit refs/scratch\nmark :1\ncommitter Wes <wes@example.invalid> %d +0000\n" % next(self.github.ids)
        stream += b"data %d\n%s" % (len(words), words)
        stream += (f"from {parent}\n" if parent else "").encode() + (f"merge {also}\n" if also else "").encode()
        for name, value in files.items():
            path = b'"' + b"".join(b"\\%03o" % byte for byte in name.encode(errors="surrogateescape")) + b'"'
            mode, text = value if isinstance(value, tuple) else ("100644", value)
            if text is None:
                stream += b"D %s\n" % path
            elif mode == "160000":
                stream += b"M 160000 %s %s\n" % (text.encode(), path)
            else:
                stream += b"M %s inline %s\ndata %d\n%s\n" % (mode.encode(), path, len(content(text)), content(text))
        return stream + b"\nget-mark :1\nreset refs/scratch\n\n"

    def combine(self, onto, head, message, merge=False):
        """A commit on `onto` that brings in `head`: a merge, or a squash."""
        tree = self.git("merge-tree", "--write-tree", onto, head)
        return self.git("commit-tree", tree, "-p", onto, *["-p", head] * merge, "-m", message)

    def set_ref(self, ref, sha):
        (self.path / ref).parent.mkdir(parents=True, exist_ok=True)
        (self.path / "new-ref").write_text(sha + "\n")
        (self.path / "new-ref").replace(self.path / ref)

    def set_branch(self, name, sha):
        self.set_ref(f"refs/heads/{name}", sha)
        self.branches[name] = sha

    def push(self, files, branch="main", message="Change"):
        """Commit to a branch, which is made from main if it is new."""
        before = self.branches.get(branch) or self.branches["main"]
        return self.force_push(self.commit(before, files, message), branch)

    def force_push(self, sha, branch="main"):
        before = self.branches.get(branch) or self.branches["main"]
        self.set_branch(branch, sha)
        self.emit("push", {"ref": f"refs/heads/{branch}", "before": before, "after": sha})
        return sha

    def catch_up(self):
        """Have the App look through this installation now, as its timer would."""
        self.emit("installation", {"action": "new_permissions_accepted"})

    def open(self, files=None, body="", by=AUTHOR, base="main", head=None, message="Change", **facts):
        """Open a pull request of one new commit, or of `head`. `facts`: `draft`, `fork`, `title`, `branch`."""
        pull = Pull(self, head or self.commit(self.branches[base], files, message), base, body, by, **facts)
        self.pulls[pull.number] = pull
        pull.emit("opened", by)
        return pull

    def queue(self, pulls, method="merge", branches=True, named_after=None):
        """Put pull requests in the merge queue. Only the last entry's check is asked for; gives that commit."""
        top = self.branches["main"]
        for pull in pulls:
            parent = top
            if method == "rebase":
                top = pull.replayed(top)
            elif method == "squash":
                top = self.combine(top, pull.head, f"{pull.title} (#{pull.number})")
            else:
                top = self.combine(top, pull.head, f"Merge pull request #{pull.number} from a/b", merge=True)
            ref = f"refs/heads/gh-readonly-queue/main/pr-{pull.number}-{named_after or parent}"
            if branches or pull is pulls[-1]:
                self.set_ref(ref, top)
        group = {"head_sha": top, "head_ref": ref, "base_sha": parent, "base_ref": "refs/heads/main"}
        self.emit("merge_group", {"action": "checks_requested", "merge_group": group})
        return Commit(self, top)

    def emit(self, event, payload, by=AUTHOR):
        common = {"repository": self.json(), "installation": {"id": self.installation}, "sender": user(by)}
        if self.withheld is None:
            return self.github.emit(event, {**payload, **common})
        delivery = {"event": event, "guid": f"late-{next(self.github.ids)}", "payload": {**payload, **common}}
        self.withheld.append(delivery)
        return delivery

    @contextmanager
    def withholding(self):
        """Collect the deliveries instead of sending them, to lose them or to send them late."""
        self.withheld = []
        try:
            yield self.withheld
        finally:
            self.withheld = None

    def hold_blob(self, text):
        """Keep whoever fetches a file of this content waiting. That is a worker, in the middle of an evaluation."""
        blob = self.git("hash-object", "--stdin", stdin=content(text))
        return self.github.hold(f"/git/{self.full_name}", times=1000, naming=blob)

    def calls(self, pattern=""):
        """The requests for this repository, git's included, that match."""
        return [request for request in self.github.calls(pattern) if f"/{self.full_name}" in request.path]

    def json(self):
        owner, _, name = self.full_name.partition("/")
        facts = {"id": self.id, "name": name, "full_name": self.full_name, "owner": user(owner)}
        return {**facts, "clone_url": self.clone_url, "default_branch": "main", "private": True, **self.facts}


class Commit:
    def __init__(self, repo, head):
        self.repo = repo
        self.head = head
        self.seen = 0  # the id of the last check run that `verdict` gave

    @property
    def runs(self):
        return [run for run in list(self.repo.check_runs) if run["head_sha"] == self.head]

    def verdict(self, conclusion=None):
        """Wait for a finished check run that is the newest on the head, and newer than the last one waited for."""

        def newest():
            run = (self.runs or [None])[-1]
            done = run and run["id"] > self.seen and run["status"] == "completed"
            return done and conclusion in (None, run["conclusion"]) and run

        try:
            run = eventually(newest)
        except AssertionError:
            seen = [(run["status"], run["conclusion"], run["output"].get("summary")) for run in self.runs]
            raise AssertionError(f"no new check run concluded {conclusion or 'anything'}: {seen}") from None
        self.seen = run["id"]
        return run

    def rerun(self, kind="check_run"):
        check = {"id": self.runs[-1]["id"], "head_sha": self.head, "pull_requests": []}
        return self.repo.emit(kind, {"action": "rerequested", kind: check})

    def press(self, identifier, by, run=None):
        """Press a button of a check run: the newest, unless another is given."""
        run = run or self.runs[-1]
        assert identifier in [action["identifier"] for action in run.get("actions", ())], "it has no such button"
        check, button = {"id": run["id"], "head_sha": self.head, "pull_requests": []}, {"identifier": identifier}
        payload = {"action": "requested_action", "check_run": check, "requested_action": button}
        return self.repo.emit("check_run", payload, by)


class Pull(Commit):
    def __init__(self, repo, head, base, body, by, draft=False, fork=False, title="A change", branch=None):
        super().__init__(repo, head)
        self.number = len(repo.pulls) + 1
        self.base, self.body, self.author, self.draft, self.fork, self.title = base, body, by, draft, fork, title
        self.base_sha = repo.branches[base]
        self.branch = branch or f"topic-{self.number}"
        self.state, self.merge_commit, self.closed = "open", None, None
        self.comments, self.review_comments, self.reviews, self.events = [], [], [], []
        self.updated = time.time()
        repo.set_ref(f"refs/pull/{self.number}/head", head)

    def push(self, files, message="Change"):
        return self.force_push(self.repo.commit(self.head, files, message))

    def force_push(self, head):
        before, self.head, self.base_sha = self.head, head, self.repo.branches[self.base]
        self.repo.set_ref(f"refs/pull/{self.number}/head", head)
        return self.emit("synchronize", self.author, before=before, after=head)

    def replayed(self, onto):
        """The last of this pull request's commits, rebased."""
        for commit in self.repo.git("rev-list", "--reverse", self.head, f"^{onto}").split():
            tree = self.repo.git("merge-tree", "--write-tree", onto, commit)
            message = self.repo.git("log", "-1", "--format=%B", commit)
            onto = self.repo.git("-c", "user.name=Wes", "commit-tree", tree, "-p", onto, "-m", message)
        return onto

    def rebase(self):
        return self.force_push(self.replayed(self.repo.branches[self.base]))

    def describe(self, body, by=AUTHOR):
        before, self.body = self.body, body
        return self.emit("edited", by, changes={"body": {"from": before}})

    def retarget(self, base):
        changes = {"base": {"ref": {"from": self.base}, "sha": {"from": self.base_sha}}}
        self.base, self.base_sha = base, self.repo.branches[base]
        return self.emit("edited", self.author, changes=changes)

    def mark_ready(self):
        self.draft = False
        return self.emit("ready_for_review", self.author)

    def close(self):
        self.state, self.closed = "closed", stamp(time.time())
        return self.emit("closed", self.author)

    def reopen(self):
        self.state, self.closed = "open", None
        return self.emit("reopened", self.author)

    def merge(self, method="merge"):
        tip, message = self.repo.branches[self.base], f"{self.title} (#{self.number})"
        top = (
            self.replayed(tip) if method == "rebase" else self.repo.combine(tip, self.head, message, method == "merge")
        )
        self.repo.set_branch(self.base, top)
        self.merge_commit = top
        return self.close()

    def comment(self, body, by, reply_to=None):
        """Comment on the conversation, or in the thread of a review comment."""
        comment = self.add_comment(body, by, reply_to)
        self._tell_of(comment, "created", by)
        return comment

    def edit_comment(self, comment, body, by):
        comment.update(body=body, updated_at=stamp())
        self._tell_of(comment, "edited", by)

    def delete_comment(self, comment, by, at=None):
        self.comments.remove(comment)
        self.events.append({"event": "comment_deleted", "actor": user(by), "commit_id": None, "created_at": stamp(at)})

    def review(self, body, by, state="COMMENTED", commit=None, at=None):
        review = {"id": next(self.repo.github.ids), "body": body, "user": user(by), "state": state}
        review |= {"commit_id": commit or self.head, "submitted_at": stamp(at or time.time())}
        self.reviews.append(review)
        self._tell_of_review(review, "submitted", by)
        return review

    def dismiss(self, review, by):
        review["state"] = "DISMISSED"
        self._tell_of_review(review, "dismissed", by)

    def _tell_of_review(self, review, action, by):
        self.updated = time.time()
        told = review | {"state": review["state"].lower()}  # as webhooks spell it
        self.repo.emit("pull_request_review", {"action": action, "review": told, "pull_request": self.json()}, by)

    def add_comment(self, body, by, reply_to=None, **anchor):
        times = {"created_at": stamp(), "updated_at": stamp()}
        comment = {"id": next(self.repo.github.ids), "body": body, "user": user(by), **times, **anchor, "emoji": []}
        if reply_to:
            comment |= {"in_reply_to_id": reply_to["id"], "path": reply_to["path"]}
        (self.review_comments if "path" in comment else self.comments).append(comment)
        self.updated = time.time()
        return comment

    def said(self):
        """All that the App has written here."""
        everything = self.comments + self.review_comments + self.reviews
        return [item for item in everything if item["user"]["login"] == f"{self.repo.github.slug}[bot]"]

    def command(self, body, by, reply_to=None):
        """Comment, and wait for the App's answer: "+1" for its reaction, or else the text of its reply."""
        comment = self.comment(body, by, reply_to)

        def answer():
            replies = [item["body"] for item in self.said() if f"-{comment['id']} -->" in item["body"]]
            return (replies or comment["emoji"] or [None])[0]

        return eventually(answer, f"an answer to {body!r}")

    def ids(self, rule=""):
        """The ids of the findings, as a person would read them off the newest check run."""
        summary = self.runs[-1]["output"]["summary"]
        entries = re.split(r"^- ", summary, flags=re.MULTILINE)[1:]
        of_rule = [entry for entry in entries if re.search(rf"`[\w.-]*{re.escape(rule)}`( ·| in \d)", entry)]
        return re.findall(r"`([0-9a-f]{8})`$", "".join(of_rule), re.MULTILINE)

    def emit(self, action, by, **more):
        self.updated = time.time()
        payload = {"action": action, "number": self.number, "pull_request": self.json(), **more}
        return self.repo.emit("pull_request", payload, by)

    def _tell_of(self, comment, action, by):
        if "path" in comment:
            event, about = "pull_request_review_comment", {"pull_request": self.json()}
        else:
            event, about = "issue_comment", {"issue": {"number": self.number, "pull_request": {"url": ""}}}
        self.repo.emit(event, {"action": action, "comment": dict(comment), **about}, by)

    def json(self):
        fork = {"id": 1, "full_name": "someone/fork", "clone_url": f"{self.repo.github.url}/git/someone/fork.git"}
        return {
            "number": self.number,
            "state": self.state,
            "title": self.title,
            "body": self.body or None,
            "draft": self.draft,
            "user": user(self.author),
            "merged": self.merge_commit is not None,
            "merge_commit_sha": self.merge_commit,
            "updated_at": stamp(self.updated),
            "closed_at": self.closed,
            "html_url": f"{self.repo.github.url}/{self.repo.full_name}/pull/{self.number}",
            "head": {"sha": self.head, "ref": self.branch, "repo": fork if self.fork else self.repo.json()},
            "base": {"sha": self.base_sha, "ref": self.base, "repo": self.repo.json()},
        }
