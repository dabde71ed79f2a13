"""Real git repositories for tests, and the engine's verdict on a before-and-after pair."""

import subprocess
import sys
import tempfile
import textwrap
from contextlib import contextmanager
from pathlib import Path

from checks.core.change import Range
from checks.core.git.repository import Repository
from checks.core.pull import Pull
from checks.engine import judge, read_change

IDENTITY = ["-c", "user.name=Author", "-c", "user.email=author@example.invalid"]


def content(text):
    """Bytes stay as they are. Text that starts with a line break is dedented."""
    if isinstance(text, bytes):
        return text
    return (textwrap.dedent(text[1:]) if text.startswith("\n") else text).encode()


class Repo:
    """A repository with a work tree."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main", "--template=")

    def git(self, *arguments):
        done = subprocess.run(["git", *IDENTITY, *arguments], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write {path: text}; None deletes."""
        for name, text in files.items():
            path = self.path / name
            if text is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content(text))

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def change(self, base, head="HEAD", pull=None, **options):
        repository = Repository(str(self.path / ".git"))
        span = Range.of(repository, repository.resolve(base), repository.resolve(head))
        return read_change(repository, span, pull or Pull(""), **options)


def edited(files, *edits):
    """The files after some edits. Each is `(path, old, new)`, where `old` stands once, or a mapping of whole files."""
    files = dict(files)
    for edit in edits:
        if isinstance(edit, dict):
            files |= edit
        else:
            path, old, new = edit
            text = content(files[path]).decode()
            assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {path}"
            files[path] = text.replace(old, new).encode()
    return files


@contextmanager
def committing(base, commits, pull, **options):
    """The change that some commits make to the files of `base`. Each is a message and files, where None deletes."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "--quiet", "--bare", "--template=", folder], check=True)
        repository = Repository(folder)
        stream = b"".join(_commit(mark, *each) for mark, each in enumerate([("Change", base), *commits], 1))
        stream += b"get-mark :1\nget-mark :%d\n" % (len(commits) + 1)
        first, last = repository.git("fast-import", "--quiet", stdin=stream).decode().split()
        yield read_change(repository, Range(first, first, last, last), pull, **options)


def changing(base, head, body="", pull=None, **options):
    """The change from one set of files to another. `head` is laid over `base`, and None deletes."""
    return committing(base, [("Change", head)], pull or Pull(body), **options)


def gate(base, head, body="", pull=None, cases=None, **options):
    """The verdict on `changing(...)`."""
    with changing(base, head, body, pull, **options) as change:
        return judge(change, cases)


def found(verdict, family=None):
    """The findings as "severity rule", in order."""
    return [f"{f.severity.label} {f.rule}" for f in verdict.findings if family in (None, f.family)]


def judged(base, *edits):
    """What the masking rules find in some edits, as `found` gives it."""
    return found(gate(base, edited(base, *edits)), "masking")


def truegreen(*arguments, cwd=None, stdin="", env=None):
    """Run the real command line."""
    command = [sys.executable, "-P", "-m", "bot", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, input=stdin, env=env, capture_output=True, text=True, timeout=300)


def _commit(mark, message, files):
    stream = b"commit refs/heads/main\nmark :%d\ncommitter Author <author@example.invalid> 0 +0000\n" % mark
    stream += b"data %d\n%s\n" % (len(message.encode()), message.encode())
    for name, text in files.items():
        path = b'"' + b"".join(b"\\%03o" % byte for byte in name.encode()) + b'"'
        if text is None:
            stream += b"D %s\n" % path
        else:
            stream += b"M 100644 inline %s\ndata %d\n%s\n" % (path, len(content(text)), content(text))
    return stream + b"\n"
