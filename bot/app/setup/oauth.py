"""What the App needs so that people can sign in, and whether it has that."""

from bot.app.credentials import CLIENT_ID, CLIENT_SECRET, Credentials
from bot.app.setup.diagnosis import Diagnosis, failed, ok, warning
from bot.github.model import Json

CALLBACK = "/sign-in/callback"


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
