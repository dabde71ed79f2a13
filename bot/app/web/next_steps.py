"""What follows the App's creation: installing it and requiring the check, with how far each has come."""

import json

from aiohttp import web

from bot.app.credentials import FILE_NAME
from bot.app.service import Service
from bot.app.setup.app_status import identify
from bot.app.setup.diagnosis import State, failed
from bot.app.setup.protection import ruleset
from bot.app.web import page
from bot.github.errors import GitHubError
from bot.github.model import MALFORMED


async def show(service: Service, token: str) -> web.Response:
    key, survey = await identify(service.github, service.settings.public_url)
    if survey is None:
        stored = "The App is made and its key is stored, but GitHub does not answer to it yet."
        return page.notice(502, "Nearly there", stored, f"{key.message} {key.fix}", link=("Check again", token))
    webhook, deliveries = await survey.webhook(), await survey.deliveries()
    troubles = [found for found in (webhook, deliveries) if found.state is State.FAILED]
    try:
        repositories, count = await survey.repositories()
    except (GitHubError, *MALFORMED) as error:
        repositories, count = [], 0
        troubles.append(failed("installations", f"Where the App is installed is not known. {error}", "Check again."))
    html = page.render(
        "next.html",
        token=token,
        survey=survey,
        troubles=troubles,
        reached=deliveries.state is State.OK,
        repositories=repositories,
        count=count,
        stored_in=str(service.settings.data_dir / FILE_NAME),
    )
    return page.respond(html)


def download(service: Service) -> web.Response:
    text = json.dumps(ruleset(int(service.github.app_id)), indent=2) + "\n"
    headers = {"Content-Disposition": 'attachment; filename="truegreen-ruleset.json"', "Cache-Control": "no-store"}
    return web.Response(text=text, content_type="application/json", headers=headers)
