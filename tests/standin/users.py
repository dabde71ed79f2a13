"""Signing in to the App as a person (GitHub's web application flow), and what that person's token can read."""

import base64
import hashlib
import html
import secrets
from urllib.parse import urlencode

from tests.standin.server import Refusal, Reply, route
from tests.standin.world import PEOPLE, user


def _back(callback, request, **query):
    return Reply(b"", 302, {"Location": f"{callback}?{urlencode({**query, 'state': request.query.get('state', '')})}"})


@route("GET", "/outside-the-api/login/oauth/authorize", None)
def authorize(request):
    """The parameter `as`, which GitHub lacks, says who presses Authorize. "nobody" presses Cancel."""
    github, asked = request.github, request.query
    if asked.get("client_id") != github.client_id or not github.callback_urls:
        raise Refusal(404, "Not Found")
    callback = asked.get("redirect_uri", github.callback_urls[0])
    if callback not in github.callback_urls:
        return _back(github.callback_urls[0], request, error="redirect_uri_mismatch")
    if "code_challenge" in asked and (asked.get("code_challenge_method"), len(asked["code_challenge"])) != ("S256", 43):
        raise Refusal(400, "A code challenge must be S256.")
    if "as" not in asked:
        links = (
            f'<a href="?{html.escape(urlencode({**asked, "as": login}))}">Authorize {login}</a>' for login in PEOPLE
        )
        return Reply(" ".join(links).encode(), headers={"Content-Type": "text/html"})
    if asked["as"] == "nobody":
        return _back(callback, request, error="access_denied")
    github.codes[code := secrets.token_hex(10)] = {**asked, "redirect_uri": callback}
    return _back(callback, request, code=code)


@route("POST", "/outside-the-api/login/oauth/access_token", None)
def exchange_code(request):
    """Its refusals have status 200, and it answers in JSON only when asked to."""
    answer = _exchange(request.github, request.json)
    return answer if request.headers.get("Accept") == "application/json" else Reply(urlencode(answer).encode())


def _exchange(github, sent):
    if (sent.get("client_id"), sent.get("client_secret")) != (github.client_id, github.client_secret):
        return {"error": "incorrect_client_credentials", "error_description": "The client's id or secret is wrong."}
    asked = github.codes.pop(sent.get("code"), None)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(sent.get("code_verifier", "").encode()).digest()).decode()[:43]
    if asked is None or asked.get("code_challenge", challenge) != challenge:
        return {"error": "bad_verification_code", "error_description": "The code is wrong or has expired."}
    if sent.get("redirect_uri", asked["redirect_uri"]) != asked["redirect_uri"]:
        return {"error": "redirect_uri_mismatch", "error_description": "That is not the callback URL."}
    github.user_tokens[token := f"ghu_{secrets.token_hex(18)}"] = asked["as"]
    return {"access_token": token, "expires_in": 28_800, "token_type": "bearer", "scope": ""}


@route("DELETE", "/applications/{client}/token", None)
def revoke_token(request, client):
    github = request.github
    if base64.b64decode(_credential(request)).decode() != f"{client}:{github.client_secret}":
        raise Refusal(404, "Not Found")
    github.user_tokens.pop(request.json["access_token"], None)
    return Reply(b"", 204)


def _credential(request):
    return request.headers.get("Authorization", "").partition(" ")[2]


def _login(request):
    if _credential(request) not in request.github.user_tokens:
        raise Refusal(401, "Bad credentials")
    return request.github.user_tokens[_credential(request)]


def _repositories(request):
    """Those in which the person has a role."""
    login, github = _login(request), request.github
    installed = [repo for repo in github.repositories.values() if repo.installation in github.installations]
    return [repo for repo in installed if login in repo.people]


@route("GET", "/user", None)
def get_user(request):
    return user(_login(request))


@route("GET", "/user/installations", None)
def list_user_installations(request):
    numbers = sorted({repo.installation for repo in _repositories(request)})
    return request.page([{"id": number, "suspended_at": None} for number in numbers], "installations")


@route("GET", "/user/installations/{installation}/repositories", None)
def list_user_repositories(request, installation):
    def listed(repo):
        role = repo.people[_login(request)]
        return {**repo.json(), "permissions": {"pull": True, "push": role != "read", "admin": role == "admin"}}

    own = [listed(repo) for repo in _repositories(request) if repo.installation == int(installation)]
    return request.page(own, "repositories")


@route("GET", "/repos/{repo}", None)
def get_repository(request, repo):
    """For an installation, a person, or nobody. A repository's `private_mode` stands for its Enterprise Server's."""
    credential, is_public = _credential(request), not repo.json()["private"]
    if credential.startswith("ghs_"):
        may_read = repo.full_name in request.github.grant(credential)["repositories"]
    elif credential:
        may_read = _login(request) in repo.people
    elif repo.facts.get("private_mode"):
        raise Refusal(401, "Must authenticate to access this API.")
    else:
        may_read = False
    if not (may_read or is_public):
        raise Refusal(404, "Not Found")
    return Reply(repo.json(), headers={"X-GitHub-Enterprise-Version": "3.21.0"} if "private_mode" in repo.facts else {})
