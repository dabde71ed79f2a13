"""Running a git command that talks to GitHub. Neither the address nor the token is ever written to disk."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from bot.github.errors import Unavailable
from bot.github.git_commands import END_STALLED_TRANSFERS, basic_credentials, config_variables
from bot.process_group import ProcessGroup
from checks.core.limits import Limit
from checks.core.text import decode, shortened

FETCH_SECONDS = Limit("TRUEGREEN_MAX_FETCH_SECONDS", 600)
PARTIAL_CLONE = {"remote.origin.promisor": "true", "remote.origin.partialCloneFilter": "blob:none"}

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "GIT_EXEC_PATH", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH")
_PROXIES = ("http_proxy", "https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY")
_GITS_NAMES = {"SSL_CERT_FILE": "GIT_SSL_CAINFO", "SSL_CERT_DIR": "GIT_SSL_CAPATH"}  # git does not read OpenSSL's
_TOKEN_REFUSED = ("could not read Username", "Authentication failed", "error: 401", "HTTP 401")
_NOT_SERVED = ("unadvertised object", "not our ref", "couldn't find remote ref")


class TokenRefused(Unavailable):
    """GitHub did not take the token."""


class NotServed(Unavailable):
    """The server lacks the ref or the object, or sends none by its id."""


class GitFailed(Unavailable):
    """Git failed otherwise. The fault may be the server's, the network's or the clone's."""


@dataclass(frozen=True)
class Remote:
    url: str
    token: str = field(repr=False)  # empty for a repository on this machine

    def run(self, git_dir: Path, arguments: Sequence[str], stdin: str, watch: Callable[[], None]) -> str:
        """Git's output; it knows this remote as `origin`. `watch` is called each second, and may raise to kill git."""
        secret = basic_credentials(self.token)
        environment = git_environment(
            {
                **PARTIAL_CLONE,
                "remote.origin.url": self.url,
                "http.extraHeader": f"Authorization: Basic {secret}" if self.token else "",
                "http.followRedirects": "false",  # the header would go along
                **END_STALLED_TRANSFERS,
            }
        )
        environment |= {} if self.token else {"GIT_ALLOW_PROTOCOL": "http:https:file"}
        done = _run(["git", f"--git-dir={git_dir}", *arguments], stdin.encode(), environment, watch)
        if done.returncode:
            raise _failure(decode(done.stderr).replace(secret, "***").replace(self.token or secret, "***"))
        return decode(done.stdout)


def git_environment(settings: Mapping[str, str]) -> dict[str, str]:
    """Git's variables, built from nothing so that no setting of the host's can bend a diff or trace a token."""
    environment = {gits: os.environ[name] for name, gits in _GITS_NAMES.items() if os.environ.get(name)}
    environment |= {name: os.environ[name] for name in _INHERITED + _PROXIES if name in os.environ}
    environment |= {
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ALLOW_PROTOCOL": "http:https",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_DEFAULT_REF_FORMAT": "files",  # a clone's refs are moved as files
        "GIT_REF_PARANOIA": "0",  # another fetch's refs may vanish while git lists them
        "LC_ALL": "C",
    }
    return environment | config_variables(settings.items())


def _run(
    command: list[str], stdin: bytes | None, environment: dict[str, str], watch: Callable[[], None]
) -> subprocess.CompletedProcess[bytes]:
    deadline = time.monotonic() + FETCH_SECONDS.value
    pipe = subprocess.PIPE
    with (
        closing(ProcessGroup()) as group,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, process_group=group.id) as git,
    ):
        try:
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    output, errors = git.communicate(stdin, timeout=1)
                    return subprocess.CompletedProcess(command, git.returncode, output, errors)
                stdin = None
                watch()
        finally:
            group.close()  # now, as leaving the block waits for git
    raise Unavailable(f"git took more than {FETCH_SECONDS.value} s to fetch. Raise {FETCH_SECONDS.variable}.")


def _failure(errors: str) -> Unavailable:
    cause = shortened(" ".join(line for line in errors.split("\n") if not line.startswith(("warning:", "hint:"))), 400)
    if any(sign in cause for sign in _TOKEN_REFUSED):
        return TokenRefused("git cannot fetch: GitHub refused the App's token. Check that the App may read contents.")
    kind = NotServed if any(sign in cause for sign in _NOT_SERVED) else GitFailed
    return kind(f"git cannot fetch: {cause}")
