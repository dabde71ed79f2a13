"""Getting a change's code and configuration from GitHub."""

import asyncio
import base64
import hashlib
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Any, NamedTuple

from bot.app.job import Job
from bot.app.store import pulls
from bot.app.worker.diff_hash import diff_hash
from bot.github.clone import Clone, check_size
from bot.github.errors import Rejected, Unavailable
from bot.github.git_remote import TokenRefused
from bot.github.merge_queue import CommitMark, mark_of
from bot.github.model import PullRequest
from checks.core.change import Range
from checks.core.config.model import CONFIG_PATH
from checks.core.config.source import AUTOMATION_PATH, SEEDED_PATHS, pipeline_folders
from checks.core.errors import CannotRun
from checks.core.limits import CONFIG_BYTES

OWNER_REPO = ".github"


class BaseBranch(NamedTuple):
    """A base branch, as it is now."""

    tip: str
    owner_config: bytes | None  # where the branch has no configuration of its own
    config_mark: str  # changes when anything that configures the gate does


@asynccontextmanager
async def cloned(job: Job, url: str = "") -> AsyncIterator[Clone]:
    """The repository's clone. It is not evicted during the block, and no fetch of the block's outlasts it."""
    url, cache = url or job.repo.clone_url, job.service.cache
    token = await job.api.git_token(url)
    renew = job.failures.bit_count() <= 1  # after 0, 1, 2, 4... failures: a new clone may fail just as the old did
    try:
        async with cache.using(job.repo, renew) as path:
            with closing(Clone(path, url, token)) as clone:
                yield clone
    except TokenRefused:
        job.api.login.may_recover(token, 401)
        raise


async def fetch_base(job: Job, clone: Clone, base_ref: str, head: str | None = None, head_ref: str = "") -> BaseBranch:
    """Fetch a base branch, and a head with it."""

    def fetch() -> tuple[str, list[bytes], tuple[str, ...]]:
        tip = clone.fetch(base_ref, head, head_ref)
        check_size(clone.path)
        git = clone.repository().git
        folders = (f"{name}/" for name in os.fsdecode(git("ls-tree", "-rdz", "--name-only", tip)).split("\0"))
        seeded = git("ls-tree", "--name-only", tip, "--", *SEEDED_PATHS).decode().split()
        rows = git("ls-tree", tip, "--", CONFIG_PATH, AUTOMATION_PATH).splitlines()
        return tip, rows, pipeline_folders({*folders, *seeded})

    tip, rows, in_pipeline = await asyncio.to_thread(fetch)
    has_own = any(row.endswith(b"\t" + CONFIG_PATH.encode()) for row in rows)
    owner_config = None if has_own else await _owner_config(job)
    facts = [*rows, *in_pipeline]
    return BaseBranch(tip, owner_config, hashlib.sha256(repr((facts, owner_config)).encode()).hexdigest())


def head_ref_of(pull: PullRequest) -> str:
    return f"refs/pull/{pull.number}/head"


async def own_commits(clone: Clone, tip: str, head: str) -> tuple[Range, tuple[CommitMark, ...]]:
    """What to compare for a pull request, and the commits that it has and its base lacks."""

    def read() -> tuple[Range, tuple[CommitMark, ...]]:
        repository = clone.repository()
        return Range.of(repository, tip, head), tuple(map(mark_of, repository.commits(head, f"^{tip}")))

    return await asyncio.to_thread(read)


async def _owner_config(job: Job) -> bytes | None:
    """The configuration in the owner's `.github` repository, or None where GitHub says that there is none.

    Any other failure is raised: the defaults must never stand in for it.
    """
    installation = job.repo.installation
    if cached := await job.db.run(pulls.owner_config, installation):
        return cached.content
    api = job.service.github.as_installation(installation, repositories=[OWNER_REPO], permissions={"contents": "read"})
    try:
        content = await api.get(f"/repos/{job.repo.owner}/{OWNER_REPO}/contents/{CONFIG_PATH}", _file_content)
    except Rejected as error:
        if error.status not in (404, 422):
            raise Rejected(error.status, f"The owner-wide configuration cannot be read. {error}") from None
        content = None
    await job.db.run(pulls.save_owner_config, installation, content)
    return content


def _file_content(data: Any) -> bytes:
    name = f"{CONFIG_PATH} in the owner's {OWNER_REPO} repository"
    if isinstance(data, bytes):
        return data
    if isinstance(data, list) or data.get("type", "file") != "file":
        raise CannotRun(f"{name} is no file. Put the configuration itself there.")
    if data.get("encoding") == "none":  # GitHub sends no content above 1 MB
        raise CannotRun(f"{name} is larger than {CONFIG_BYTES.size}. Shorten it.")
    return base64.b64decode(data["content"])


async def diff_hash_at(job: Job, pull: PullRequest, head: str, base_ref: str) -> str:
    """The hash of the pull request's own diff at `head`.

    It is empty where that commit can no longer be fetched. A verdict then holds for that very commit alone.
    """
    try:
        async with cloned(job, pull.clone_url) as clone:
            tip = await asyncio.to_thread(clone.fetch, base_ref, head, head_ref_of(pull))
            base = await asyncio.to_thread(clone.repository().merge_base, tip, head)
            return await job.in_worker(diff_hash, clone, base, head)
    except CannotRun:
        return ""
    except Unavailable:
        if not job.keeps_failing:
            raise
        return ""
