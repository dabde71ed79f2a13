"""The set-up page: creating the App through GitHub's manifest flow. It is gone once there are credentials."""

import asyncio
import json
import secrets
from contextlib import suppress
from urllib.parse import parse_qsl, quote, urlsplit

from aiohttp import web

from bot.app.credentials import FILE_NAME, Credentials, read_credentials, write_credentials
from bot.app.logs import log
from bot.app.service import Service
from bot.app.setup.addresses import GitHubHost, is_local, web_address, why_unreachable
from bot.app.store import identity
from bot.app.store.database import DatabaseDown
from bot.app.web import page
from bot.app.web.form import FormFields, InvalidForm, NewApp, permissions
from bot.app.web.setup_tokens import Purpose, SetupTokens
from bot.github.app_client import AppClient
from bot.github.errors import GitHubError, Rejected, Unavailable
from bot.github.model import MALFORMED
from bot.github.transport import Transport
from checks.core.errors import CannotRun

_FORM_BYTES = 16_384
_LOOK_SECONDS = 1


class Setup:
    def __init__(self, service: Service, tokens: SetupTokens) -> None:
        self._service = service
        self._tokens = tokens
        self._finishing = asyncio.Lock()
        self._unsaved: dict[str, Credentials] = {}  # by state: GitHub hands a key over only once
        self._local_url = ""

    def invitation(self, address: str) -> str:
        """What to tell whoever started the server, which listens at `address`."""
        self._local_url = address.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
        bases = [self._local_url, self._service.settings.public_url]
        if self._local_url != address:  # probably in a container, where only the public one is of use
            bases.reverse()
        secret = self._tokens.issue(Purpose.LINK)
        links = "\n  or\n".join(f"  {base}/setup?secret={secret}" for base in dict.fromkeys(bases) if base)
        return f"\ntruegreen has no GitHub App yet. To create one, open\n\n{links}\n\nKeep that link to yourself.\n"

    async def wait(self) -> None:
        """Wait until there are credentials."""
        while not self.is_over():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._service.configured.wait(), _LOOK_SECONDS)

    def is_over(self) -> bool:
        """Whether there are credentials. It takes on any that another replica has stored in a shared data folder."""
        if self._service.credentials is None:
            with suppress(CannotRun):
                if credentials := read_credentials(self._service.settings.data_dir):
                    self._service.adopt(credentials)
        return self._service.credentials is not None

    async def show(self, request: web.Request) -> web.Response:
        secret = request.query.get("secret", "")
        if refusal := self._refusal(secret):
            return refusal
        answers = FormFields.given({}, self._service.settings)
        here = web_address(request.headers.get("Host", ""))
        if here and not (answers.public_url or is_local(here) or why_unreachable(here, GitHubHost.at(answers.github))):
            answers = answers._replace(public_url=here)
        try:
            if self._service.settings.public_url:  # nothing typed could mend it, so say so at once
                NewApp.of(answers, self._service.settings)
        except InvalidForm as error:
            return self._form(secret, answers, error)
        return self._form(secret, answers)

    async def submit(self, request: web.Request) -> web.Response:
        fields = {}
        if (request.content_length or _FORM_BYTES) < _FORM_BYTES:
            fields = dict(parse_qsl((await request.read()).decode(errors="replace")))
        if refusal := self._refusal(fields.get("secret", "")):
            return refusal
        answers = FormFields.given(fields, self._service.settings)
        try:
            new_app = NewApp.of(answers, self._service.settings)
        except InvalidForm as error:
            return self._form(fields["secret"], answers, error, 422)
        here = web_address(fields.get("here", "")) or _address_of(request, new_app.public_url)
        state = self._tokens.issue(Purpose.STATE, api_url=new_app.github.api, public_url=new_app.public_url)
        html = page.render(
            "handover.html",
            action=f"{new_app.github.new_app(new_app.organization)}?state={state}",
            manifest=json.dumps(new_app.manifest(f"{here}/setup/callback")),
            caution=new_app.caution,
        )
        # Browsers hold a form's redirects to the policy too, and GitHub may send people on to their single sign-on.
        return page.respond(html, forms=f"{new_app.github.web} https:")

    async def finish(self, request: web.Request) -> web.Response:
        """Where GitHub sends the browser once the App is made."""
        state = request.query.get("state", "")
        async with self._finishing:
            if self.is_over():
                raise web.HTTPNotFound
            if not (facts := self._tokens.read(Purpose.STATE, state)):
                return _start_again(403, "This server did not start that set-up, or it began over three hours ago.")
            try:
                if state not in self._unsaved:
                    self._unsaved[state] = await self._convert(request.query.get("code", ""), **facts)
                # Whoever has the set-up link runs this server, and means the new App to carry on from any earlier one.
                await self._service.db.run(identity.set_app_id, self._unsaved[state].app_id)
                write_credentials(self._service.settings.data_dir, self._unsaved[state])
                token = self._tokens.issue(Purpose.NEXT_STEPS)
            except Rejected as error:
                return _start_again(400, f"GitHub did not hand over the App's key. {error}")
            except Unavailable as error:
                advice = f"See that this server can reach `{facts['api_url']}`, then reload this page within the hour."
                return page.notice(502, "The App's key could not be fetched", str(error), advice)
            except (OSError, DatabaseDown) as error:
                cause = f"`{self._service.settings.data_dir}` or the database cannot be written: {error}."
                advice = "Mend that without stopping the server, which still holds the key. Then reload this page."
                return page.notice(500, "The App's key could not be stored", cause, advice)
            self._service.adopt(credentials := self._unsaved.pop(state))
            self._tokens.revoke(Purpose.LINK, Purpose.STATE)
        log.info("set up", app_id=credentials.app_id)
        return page.redirect(f"next/{token}")

    async def _convert(self, code: str, api_url: str, public_url: str) -> Credentials:
        if not (code.isascii() and code.replace("-", "").replace("_", "").isalnum()):
            raise Rejected(400, "It sent no code.")
        transport = Transport(self._service.session, api_url)
        answer = await transport.send("POST", f"/app-manifests/{quote(code)}/conversions")
        if answer.status >= 500 or answer.wait is not None:
            raise Unavailable(f"GitHub answered {answer.status}.")
        if answer.status >= 300:
            raise Rejected(answer.status, f"It answered {answer.status}: a code works once, and only for an hour.")
        try:
            app_id, key, secret = str(int(answer.data["id"])), answer.data["pem"] + "", answer.data["webhook_secret"]
        except MALFORMED:
            raise Rejected(answer.status, "Its answer cannot be read.") from None
        if not secret:
            secret = secrets.token_hex(32)
            with suppress(GitHubError):  # the key matters more, and the next page tells of a webhook with no secret
                api = AppClient(transport, app_id, key).as_app()
                await api.send("PATCH", "/app/hook/config", {"secret": secret}, repeatable=True)
        client_id, client_secret = (str(answer.data.get(name) or "") for name in ("client_id", "client_secret"))
        return Credentials(app_id, key, secret, api_url, public_url, client_id, client_secret)

    def _refusal(self, secret: str) -> web.Response | None:
        if self.is_over():
            raise web.HTTPNotFound
        if self._tokens.read(Purpose.LINK, secret) is not None:
            return None
        return page.notice(
            403,
            "Open the set-up link",
            "`truegreen serve` prints it as it starts. The secret in it keeps others from claiming this server.",
            "Only the newest link works, for a week. Start the server again for a new one.",
            link=("See a sample verdict", "setup/sample"),
        )

    def _form(
        self, secret: str, answers: FormFields, error: InvalidForm | None = None, status: int = 200
    ) -> web.Response:
        settings = self._service.settings
        faults = error.faults if error else {}
        variables = {
            "public_url": settings.public_url and "TRUEGREEN_PUBLIC_URL",
            "github": settings.api_url and "TRUEGREEN_GITHUB_API_URL",
        }
        html = page.render(
            "setup.html",
            secret=secret,
            answers=answers._asdict(),
            faults=faults,
            fixed={field: variable for field, variable in variables.items() if variable},
            needs_tunnel=not answers.public_url or "public_url" in faults,
            local_url=self._local_url,
            permissions=permissions(),
            stored_in=str(settings.data_dir / FILE_NAME),
        )
        response = page.respond(html, status, forms="'self'")
        response.headers["Cache-Control"] = "private, no-cache"  # with no-store, Back would lose what was typed
        return response


def _address_of(request: web.Request, public_url: str) -> str:
    """Where the browser probably is, if it runs no script and so has not said."""
    if request.host == urlsplit(public_url).netloc:
        return public_url
    return web_address(f"http://{request.host}") or public_url


def _start_again(status: int, reason: str) -> web.Response:
    advice = (
        "Open the link that `truegreen serve` printed, and start again. "
        "If GitHub has made an App, delete it first, under Settings, Developer settings, GitHub Apps."
    )
    return page.notice(status, "The set-up did not finish", reason, advice)
