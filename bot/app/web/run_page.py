"""A stored run's details page: who may see it, and whether the verdict still stands."""

import asyncio
from datetime import UTC, datetime
from typing import NamedTuple

from aiohttp import web
from cachetools import LRUCache
from sqlalchemy import Connection

from bot.app.publish.output import worst
from bot.app.run import Run
from bot.app.service import Service
from bot.app.settings import DAY, RETENTION_SECONDS
from bot.app.setup.registration import how_to_enable
from bot.app.store import pulls, runs
from bot.app.web import page
from bot.app.web.details import Link, PageHeading, Superseded, unchecked_page, verdict_page, withheld_page
from bot.app.web.sign_in import SignIn
from bot.github.app_client import AppClient
from bot.github.errors import Rejected
from bot.github.model import Repo
from checks.core.text import counted, shortened
from checks.render import wording

_MOST_REMEMBERED = 1_000
_HOME = ("Go to the overview", "../")


class _Answer(NamedTuple):
    etag: str = ""
    is_public: bool = False
    on_enterprise_server: bool = False


class Visibility:
    """Whether a repository is public. GitHub is asked for each visit, since a stored answer would outlast a change.

    Anyone can cause these requests, so they must not use up the rate limit on which the checks depend. Visitors
    who come together share one request, and an answer that has not changed is free.
    """

    def __init__(self) -> None:
        self._asking: LRUCache[Repo, asyncio.Task[bool]] = LRUCache(_MOST_REMEMBERED)
        self._answers: LRUCache[Repo, _Answer] = LRUCache(_MOST_REMEMBERED)

    async def is_public(self, github: AppClient, repo: Repo) -> bool:
        """Raises GitHubError where GitHub can't be asked just now."""
        if repo not in self._asking or self._asking[repo].done():
            self._asking[repo] = asyncio.create_task(self._ask(github, repo))
        return await asyncio.shield(self._asking[repo])

    async def _ask(self, github: AppClient, repo: Repo) -> bool:
        known = self._answers.get(repo, _Answer())
        try:
            response = await github.in_repo(repo).send("GET", repo.path, etag=known.etag)
        except Rejected:
            return False
        if response.status != 304:
            known = self._answers[repo] = _Answer(
                response.headers.get("etag", ""),
                response.read(lambda data: data.get("id") == repo.id and data.get("private") is False),
                "x-github-enterprise-version" in response.headers,
            )
        if known.is_public and known.on_enterprise_server:  # in private mode, that is public only to its members
            return (await github.transport.send("GET", repo.path)).status == 200
        return known.is_public


class _Stored(NamedTuple):
    run: Run
    state: str  # its pull request's: open, closed or merged; empty where that is not known
    superseded: Superseded | None


async def show(service: Service, visibility: Visibility, request: web.Request) -> web.Response:
    stored = await service.db.run(_look_up, request.match_info["token"]) if service.credentials else None
    if stored is None or runs.has_expired(stored.run):
        return _expired(is_open=stored is not None and stored.state == "open")
    run, sign_in = stored.run, SignIn.of(service)
    viewer = await sign_in.viewer(request) if sign_in else None
    if (viewer and await viewer.can_read(run.repo)) or await visibility.is_public(service.github, run.repo):
        return page.respond(await asyncio.to_thread(_whole, stored))  # a large one could hold up webhooks
    if sign_in is None:
        steps = how_to_enable(service.settings.public_url)
        return page.respond(withheld_page(run, _heading(stored, name_of(run, titled=False)), steps))
    if viewer is None:
        reason = "It quotes a private repository's code, so you need read access to that repository."
        return sign_in.ask(reason, f"runs/{run.token}")
    advice = (
        "Ask for read access, or sign out and use another account. If the organisation uses single sign-on, "
        "start a session with it on GitHub, then sign in here again."
    )
    return page.notice(403, f"{viewer.login} can't read this repository", advice, link=_HOME)


def name_of(run: Run, titled: bool = True) -> str:
    if not titled:
        return f"#{run.number}" if run.number else "Merge queue"
    return f"#{run.number} {shortened(run.title)}" if run.number else f"Merge queue of {run.base_ref}"


def outcome_of(run: Run) -> str:
    """As in "1 error, 2 waived". It quotes nothing."""
    if run.is_waiting:
        return "CI has not ended"
    return "could not be checked" if run.error else wording.tally(run.verdict) or "no findings"


def _look_up(db: Connection, token: str) -> _Stored | None:
    if (run := runs.by_token(db, token)) is None:
        return None
    pull = pulls.known(db, run.repo, run.number)
    return _Stored(run, pull.state if pull else "", _superseded(db, run, pull.head if pull else run.head))


def _superseded(db: Connection, run: Run, head: str) -> Superseded | None:
    """What has taken a run's place. `head` is its pull request's present commit."""
    latest = (runs.latest(db, run.repo, run.number) if run.number else runs.of_group(db, run.repo, head)) or run
    if latest.head != head:
        return Superseded("The pull request has a newer commit, with no verdict yet.", Link("Open it", run.url))
    others = (runs.latest(db, run.repo, number) for number in pulls.open_at(db, run.repo, head) if number != run.number)
    present = worst([latest, *(other for other in others if other and other.head == head)])
    if present.token == run.token:
        return None
    whose = "The present one" if present is latest else f"#{present.number} has the same commit, and its verdict stands"
    return Superseded(f"{whose}: {outcome_of(present)}.", Link("See the present verdict", present.token))


def _heading(stored: _Stored, name: str) -> PageHeading:
    run, ended = stored.run, stored.state if stored.state != "open" else ""
    published = datetime.fromtimestamp(run.published, UTC)
    return PageHeading(run.repo.full_name, Link(name, run.url), run.head, published, ended, stored.superseded)


def _whole(stored: _Stored) -> str:
    run, heading = stored.run, _heading(stored, name_of(stored.run))
    if run.error:
        return unchecked_page(run.error, heading, wording.waiver_note(run.error_waiver) if run.error_waiver else "")
    return verdict_page(run.verdict, heading, is_waiting=run.is_waiting)


def _expired(is_open: bool) -> web.Response:
    days = RETENTION_SECONDS.value // DAY
    kept = f"A verdict's page is kept for {counted(days, 'day') if days else 'less than a day'}."
    if is_open:
        advice = "The pull request is still open. For a new verdict, comment `/recheck` there."
        return page.notice(404, "This page has expired", kept, advice, link=_HOME)
    advice = (
        "The pull request's latest check on GitHub has the summary of its verdict. "
        "To judge the change again, run `truegreen check --base BASE --head COMMIT` in a clone."
    )
    return page.notice(404, "This page has expired, or its link is incomplete", kept, advice, link=_HOME)
