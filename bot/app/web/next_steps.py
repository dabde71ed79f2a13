"""What follows the App's creation: installing it and requiring the check, with how far each has come."""

import json
from collections.abc import Set

from aiohttp import web

from bot.app.credentials import FILE_NAME
from bot.app.service import Service
from bot.app.setup.app_status import identify
from bot.app.setup.diagnosis import State, failed
from bot.app.setup.protection import ruleset
from bot.app.setup.registration import INSTALLED_NOWHERE
from bot.app.web import page
from bot.github.errors import GitHubError

PAGE_SIZE = 50  # repositories; each costs two requests of the rate limit that the checks need too


async def show(request: web.Request, service: Service, only: Set[int] | None = None) -> web.Response:
    """`only` holds the ids of an admin's repositories. Without it, the page is for whoever made the App."""
    if "file" in request.match_info:
        return _download(service)
    here = request.url.name
    key, status = await identify(service.github, service.settings.public_url)
    if status is None:
        stored = "The App's key is stored, but GitHub does not answer to it."
        return page.notice(502, "Nearly there", stored, f"{key.message} {key.fix}", link=("Check again", here))
    deliveries = await status.deliveries()
    found = [await status.webhook(), deliveries]
    if only is None:  # it may name any account that has the App
        found.append(await status.installations())
    troubles = [each for each in found if each.state is State.FAILED and each.message != INSTALLED_NOWHERE]
    try:
        installed = [each for each in await status.repositories() if only is None or each.repo.id in only]
    except GitHubError as error:
        installed = []
        troubles.append(failed("installations", f"Where the App is installed is not known. {error}", "Check again."))
    starts = {str(start): start for start in range(0, len(installed), PAGE_SIZE)}
    start = starts.get(request.query.get("from", ""), 0)
    html = page.render(
        "next.html",
        here=here,
        home=page.home_of(request),
        status=status,
        troubles=troubles,
        reached=deliveries.state is State.OK,
        repositories=await status.protection_of(installed[start : start + PAGE_SIZE]),
        count=len(installed),
        start=start,
        page_size=PAGE_SIZE,
        stored_in=str(service.settings.data_dir / FILE_NAME) if only is None else "",
    )
    return page.respond(html)


def _download(service: Service) -> web.Response:
    text = json.dumps(ruleset(int(service.github.app_id)), indent=2) + "\n"
    headers = {"Content-Disposition": 'attachment; filename="truegreen-ruleset.json"', "Cache-Control": "no-store"}
    return web.Response(text=text, content_type="application/json", headers=headers)
