"""The side of GitHub on which an App is created, configured and required: its web forms, and what doctor reads."""

import html
import json
import secrets
from urllib.parse import parse_qs, urlencode

from bot.app.setup.manifest import manifest
from tests.standin.server import Refusal, Reply
from tests.standin.waiting import stamp

_MANIFEST_KEYS = {"name", "url", "hook_attributes", "redirect_url", "description", "public"}
_MANIFEST_KEYS |= {"default_events", "default_permissions", "callback_urls"}


class Registry:
    """Adds its routes to one stand-in. It starts as a well set-up App; a test changes the attributes."""

    def __init__(self, github):
        self.github = github
        self.owner = {"login": "ada", "type": "User"}
        self.permissions, self.events = manifest()["default_permissions"], manifest()["default_events"]
        self.accepted = dict(self.permissions)  # by the installations
        self.hook = {"url": "https://gate.example/webhook", "content_type": "json", "secret": "********"}
        self.rules, self.protection = {}, {}  # by repository
        self.makes_secret = True
        self.manifest = self.code = None
        for method, template, handler, auth, needs in (
            ("POST", "/outside-the-api/settings/apps/new", self._confirm, None, None),
            ("POST", "/outside-the-api/organizations/{organization}/settings/apps/new", self._confirm, None, None),
            ("POST", "/outside-the-api/settings/apps", self._create, None, None),
            ("POST", "/app-manifests/{code}/conversions", self._convert, None, None),
            ("GET", "/app", self._app, "jwt", None),
            ("GET", "/app/hook/config", lambda request: self.hook, "jwt", None),
            ("PATCH", "/app/hook/config", self._set_secret, "jwt", None),
            ("GET", "/app/hook/deliveries", self._deliveries, "jwt", None),
            ("GET", "/app/installations", self._installations, "jwt", None),
            ("GET", "/repos/{repo}/installation", lambda _, repo: self._installation(repo.installation), "jwt", None),
            ("GET", "/repos/{repo}/branches/{branch}", self._branch, "token", "contents:read"),
            ("GET", "/repos/{repo}/rules/branches/{branch}", self._rules, "token", "metadata:read"),
        ):
            github.add_route(method, template, handler, auth, needs)

    def create(self, sent, state):
        """What pressing GitHub's button does. Gives the address that the browser is sent back to."""
        hook = sent.get("hook_attributes", {"url": "none"})
        if not (sent.get("url") and hook.get("url") and set(sent) <= _MANIFEST_KEYS and len(sent["name"]) <= 34):
            raise Refusal(422, "The configuration does not appear to be a valid GitHub App manifest.")
        self.manifest, self.code = sent, secrets.token_hex(20)
        self.permissions, self.events = sent["default_permissions"], sent["default_events"]
        self.github.callback_urls = sent.get("callback_urls", [])
        self.hook = {"url": hook["url"], **({"secret": "********"} if self.makes_secret else {})}
        self.github.send({"event": "ping", "guid": self.code, "payload": {"zen": "Keep it simple."}})
        return f"{sent['redirect_url']}?{urlencode({'code': self.code, 'state': state})}"

    def _confirm(self, request, organization=None):
        self.owner = {"login": organization, "type": "Organization"} if organization else self.owner
        values = {"manifest": parse_qs(request.body.decode())["manifest"][0], "state": request.query["state"]}
        fields = "".join(f'<input type="hidden" name="{k}" value="{html.escape(v)}">' for k, v in values.items())
        form = f'<form method="post" action="/settings/apps">{fields}<button>Create GitHub App</button></form>'
        return Reply(form.encode(), headers={"Content-Type": "text/html"})

    def _create(self, request):
        fields = parse_qs(request.body.decode())
        return Reply(b"", 302, {"Location": self.create(json.loads(fields["manifest"][0]), fields["state"][0])})

    def _convert(self, request, code):
        if code != self.code:
            raise Refusal(404, "Not Found")
        self.code = None
        secret = self.github.secret if self.makes_secret else None
        client = {"client_id": self.github.client_id, "client_secret": self.github.client_secret}
        return Reply({**self._app(request), **client, "pem": self.github.private_key, "webhook_secret": secret}, 201)

    def _app(self, request):
        github = self.github
        names = {"id": github.app_id, "slug": github.slug, "html_url": f"{github.url}/github-apps/{github.slug}"}
        names["client_id"] = github.client_id
        return {**names, "owner": self.owner, "permissions": self.permissions, "events": self.events}

    def _set_secret(self, request):
        self.github.secret, self.hook["secret"] = request.json["secret"], "********"
        return self.hook

    def _deliveries(self, request):
        def row(each):
            code = each["status_code"]
            status = "OK" if 200 <= code < 300 else f"Invalid HTTP Response: {code}" if code else "failed to connect"
            return {**each, "status": status, "delivered_at": stamp(each["id"]), "action": None, "payload": None}

        return request.page([row(each) for each in self.github.deliveries[::-1]])

    def _installations(self, request):
        return request.page([self._installation(number) for number in self.github.installations])

    def _installation(self, number):
        url = f"{self.github.url}/settings/installations/{number}"
        account = {"login": self.github.installations[number]}
        return {"id": number, "account": account, "html_url": url, "permissions": self.accepted, "suspended_at": None}

    def _branch(self, request, repo, branch):
        if branch not in repo.branches:
            raise Refusal(404, "Branch not found")
        none = {"required_status_checks": {"enforcement_level": "off", "contexts": [], "checks": []}}
        return {"name": branch, "protection": self.protection.get(repo, none)}

    def _rules(self, request, repo, branch):
        return request.page(self.rules.get(repo, []) if branch == "main" else [])
