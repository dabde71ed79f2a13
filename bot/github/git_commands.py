"""What the App and the Action both tell git when they fetch from GitHub."""

import base64
from collections.abc import Collection

from checks.core.errors import CannotRun

FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc")
END_STALLED_TRANSFERS = {"http.lowSpeedLimit": "1", "http.lowSpeedTime": "60"}


def basic_credentials(token: str) -> str:
    """A token as it follows `Authorization: Basic`."""
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()


def config_variables(settings: Collection[tuple[str, str]], earlier: int = 0) -> dict[str, str]:
    """The variables that give git these settings, after so many `earlier` ones. Unlike arguments, `ps` hides them."""
    variables = {"GIT_CONFIG_COUNT": str(earlier + len(settings))}
    for index, (key, value) in enumerate(settings, earlier):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def branch_ref(name: str) -> str:
    """A base branch's ref, safe to put in a refspec. Raises CannotRun."""
    if any(odd in name for odd in "*:\0"):
        raise CannotRun(f"{name!r} is no branch name. Choose another base branch.")
    return f"refs/heads/{name}"


def tips_in(listing: str) -> dict[str, str]:
    """The commit of each ref that `git ls-remote` printed."""
    return {name: sha for sha, name in (line.split("\t", 1) for line in listing.split("\n") if line)}
