"""Is the App registered, installed and called as it must be, and can people sign in? Pure: GitHub's answers go in."""

from collections.abc import Sequence

from bot.app.credentials import CLIENT_ID, CLIENT_SECRET, Credentials
from bot.app.setup.addresses import GitHubHost, why_unreachable
from bot.app.setup.diagnosis import Diagnosis, State, failed, ok, warning
from bot.github.model import Json
from checks.core.text import counted

INSTALLED_NOWHERE = "The App is installed nowhere."

_LEVELS = {"read": 1, "write": 2, "admin": 3}
# GitHub sends these to every App with `checks: write`, and may leave them out of its list.
_WITH_CHECKS = {"check_run", "check_suite"}
_FOR_RESULTS = "which only a repository that sets `results.workflows` needs"
# The App works without these.
_OPTIONAL = {
    "statuses: write": "which a ruleset needs to name it as the check's source",
    "actions: read": _FOR_RESULTS,
    "workflow_run": _FOR_RESULTS,
}
CALLBACK = "/sign-in/callback"


def settings_url(app: Json, github: GitHubHost) -> str:
    owner = app.get("owner") or {}
    if owner.get("type") == "Organization":
        return f"{github.web}/organizations/{owner['login']}/settings/apps/{app['slug']}"
    if "slug" in owner:
        return f"{github.web}/enterprises/{owner['slug']}/settings/apps/{app['slug']}"
    return f"{github.web}/settings/apps/{app['slug']}"


def install_url(app: Json, github: GitHubHost) -> str:
    home = app.get("html_url") or f"{github.web}/{'apps' if github.in_the_cloud else 'github-apps'}/{app['slug']}"
    return f"{home}/installations/new"


def permissions(app: Json, manifest: Json, settings: str) -> Diagnosis:
    if lacking := _lacking(app, manifest):
        fix = f"Grant that at {settings}/permissions, then accept it on each installation."
        return _lack("permissions", "The App lacks", lacking, fix)
    return ok("permissions", f"The App has all {len(manifest['default_permissions'])} that it needs.")


def events(app: Json, manifest: Json, settings: str) -> Diagnosis:
    heard = set(app["events"]) | (_WITH_CHECKS if app["permissions"].get("checks") == "write" else set())
    if unheard := [event for event in manifest["default_events"] if event not in heard]:
        fix = f"Tick each under 'Subscribe to events' at {settings}/permissions"
        return _lack("events", "The App is not subscribed to", unheard, fix)
    return ok("events", f"The App is subscribed to all {len(manifest['default_events'])} that it needs.")


def webhook(hook: Json, public_url: str, github: GitHubHost, settings: str) -> Diagnosis:
    url = hook.get("url")
    fix = f"Make the webhook active, with the URL {public_url or 'https://<this server>'}/webhook, at {settings}"
    if not url:
        return failed("webhook", "The App has no webhook.", fix)
    if reason := why_unreachable(url, github):
        return failed("webhook", reason, f"Give this server a public address, and set <address>/webhook at {settings}")
    if not hook.get("secret"):
        fix = f"Copy the secret from TRUEGREEN_WEBHOOK_SECRET, or from credentials.json, to the webhook at {settings}"
        return failed("webhook", "The webhook has no secret, so this server refuses every delivery.", fix)
    if not public_url:
        fix = f"Set TRUEGREEN_PUBLIC_URL to {url.removesuffix('/webhook')}"
        return warning("webhook", "This server does not know its public URL, so checks link to no details page.", fix)
    if url != f"{public_url}/webhook":  # a relay may stand between, so the deliveries have the last word
        return warning("webhook", f"GitHub delivers to {url}, but this server is at {public_url}.", fix)
    return ok("webhook", f"GitHub delivers to {url}.")


def deliveries(recent: Sequence[Json], settings: str) -> Diagnosis:
    # GitHub pings a new App before this server can have its secret.
    recent = [delivery for delivery in recent if (delivery["event"], delivery["status_code"]) != ("ping", 503)]
    if not recent:
        fix = f"Open a pull request, then ask again. If none shows, make the webhook active at {settings}"
        return warning("deliveries", "GitHub lists no recent delivery.", fix)
    newest = max(recent, key=lambda delivery: (delivery["delivered_at"], delivery["id"]))
    again = f"redeliver it at {settings}/advanced"
    if not _arrived(newest):
        message = f"The latest delivery ({newest['event']}, {newest['delivered_at']}) failed: {newest['status']}."
        return failed("deliveries", message, f"{_remedy(newest['status_code'])} Then {again}")
    made_good = {delivery["guid"] for delivery in recent if _arrived(delivery)}
    if lost := {delivery["guid"] for delivery in recent} - made_good:
        message = f"The latest delivery arrived, but {len(lost)} of the last {len(lost | made_good)} did not."
        return warning("deliveries", message, f"Pull requests catch up alone. If a command was lost, {again}")
    return ok("deliveries", f"None of the last {len(made_good)} was lost. The latest came at {newest['delivered_at']}.")


def installations(installed: Sequence[Json], manifest: Json, install: str) -> Diagnosis:
    if not installed:
        return failed("installations", INSTALLED_NOWHERE, f"Install it at {install}")
    faults = [fault for each in installed if (fault := _fault(each, manifest))]
    if not faults:
        return ok("installations", f"The App is installed on {counted(len(installed), 'account')}.")
    others = f" Others at fault: {len(faults) - 1}." if faults[1:] else ""
    worst = max(faults, key=lambda fault: fault.state is State.FAILED)
    return worst._replace(message=worst.message + others)


def _fault(installation: Json, manifest: Json) -> Diagnosis | None:
    account = installation.get("account") or {}
    name, url = account.get("login") or account.get("slug"), installation["html_url"]
    if installation.get("suspended_at"):
        return failed("installations", f"The installation on {name} is suspended.", f"Unsuspend it at {url}")
    if lacking := _lacking(installation, manifest):
        fix = f"Once the App asks for that, an owner of {name} must accept it at {url}"
        return _lack("installations", f"The installation on {name} lacks", lacking, fix)
    return None


def _lack(check: str, opening: str, lacking: Sequence[str], fix: str) -> Diagnosis:
    if all(name in _OPTIONAL for name in lacking):
        return warning(check, " ".join(f"{opening} {name}, {_OPTIONAL[name]}." for name in lacking), fix)
    return failed(check, f"{opening} {', '.join(lacking)}.", fix)


def _lacking(holder: Json, manifest: Json) -> list[str]:
    return [
        f"{name}: {level}"
        for name, level in manifest["default_permissions"].items()
        if _LEVELS.get(holder["permissions"].get(name), 0) < _LEVELS[level]
    ]


def _arrived(delivery: Json) -> bool:
    return bool(200 <= delivery["status_code"] < 300)


def _remedy(status: int) -> str:
    if status == 401:
        return "The signature was refused: give the App and this server the same webhook secret."
    if 300 <= status < 400:
        return "GitHub follows no redirect: give the webhook its final address, with https."
    if status in (403, 404, 405):
        return "Something else answered: the webhook's URL must end in /webhook, with no login in front of it."
    if status == 413:
        return "Let the proxy in front of this server take bodies of 25 MB."
    if status == 503:
        return "The server was not ready: see its /readyz, and its log."
    return "See that `truegreen serve` is running, and that GitHub can reach its address over valid TLS."


def how_to_enable(public_url: str) -> list[str]:
    """The steps for whoever runs a server that has no sign-in."""
    variables = [CLIENT_ID, CLIENT_SECRET] if public_url else ["TRUEGREEN_PUBLIC_URL", CLIENT_ID, CLIENT_SECRET]
    return [
        f"In the App's settings on GitHub, add the callback URL `{public_url or '<public URL>'}{CALLBACK}`.",
        "On the same page, generate a client secret.",
        f"Set {' and '.join(f'`{name}`' for name in variables)}, and start the server again.",
    ]


def can_sign_in(credentials: Credentials, public_url: str, app: Json) -> Diagnosis:
    """`app` is GitHub's answer to `GET /app`, which holds neither the client secret nor the callback URLs."""
    if not (credentials.client_secret and public_url):
        message = "Nobody can sign in, so a private repository's details pages show no code."
        return warning("sign-in", message, " ".join(how_to_enable(public_url)))
    if (own := app.get("client_id")) and own != credentials.client_id:
        fix = f"Set {CLIENT_ID} to {own}, with a client secret from this App's settings page."
        return failed("sign-in", f"The client id {credentials.client_id} is not this App's.", fix)
    return ok("sign-in", f"It has a client secret. Sign in once to try that and the callback {public_url}{CALLBACK}.")
