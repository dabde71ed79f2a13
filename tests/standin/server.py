"""The stand-in's HTTP server: authentication, routing, git, faults and webhooks."""

import base64
import copy
import gzip
import hashlib
import hmac
import itertools
import json
import os
import re
import secrets
import subprocess
import threading
import time
import urllib.error
import urllib.request
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standin.tls import server_context
from tests.standin.waiting import eventually, stamp
from tests.standin.world import Repository

ROUTES = []
LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def route(method, template, auth="token", needs=None):
    """Add a REST route. `auth` is "token", "jwt" or None; `needs` a permission such as "checks:write".

    The handler gets the request, and the template's `{names}` as strings, but for `{repo}`, which is a Repository.
    It gives JSON, or a Reply, or raises Refusal.
    """

    def add(handler):
        ROUTES.append((method, _pattern(template), auth, needs, handler))
        return handler

    return add


def _pattern(template):
    shapes = {"repo": "[^/]+/[^/]+", "path": ".+"}
    return re.compile(re.sub(r"\{(\w+)\}", lambda m: f"(?P<{m[1]}>{shapes.get(m[1], '[^/]+')})", template))


@dataclass
class Reply:
    data: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status, message, errors=None):
        self.reply = Reply({"message": message, **({"errors": errors} if errors else {})}, status)


@dataclass
class Request:
    github: "StandIn"
    method: str
    path: str  # without the API's prefix; git's start with /git/
    query: dict
    headers: object
    body: bytes
    at: float = field(default_factory=time.time)
    token: dict | None = None
    status: int | None = None

    @property
    def json(self):
        return json.loads(self.body) if self.body else {}

    def page(self, items, key=None):
        size, number = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        part = items[(number - 1) * size : number * size]
        link = f'<{self.github.api_url}{self.path}?{urlencode({**self.query, "page": number + 1})}>; rel="next"'
        headers = {"Link": link} if number * size < len(items) else {}
        return Reply({"total_count": len(items), key: part} if key else part, headers=headers)


@dataclass
class Fault:
    """See `StandIn.fail` and `StandIn.hold`."""

    pattern: str
    times: float
    reply: Reply | None
    after: bool = False
    gate: threading.Event | None = None
    hits: int = 0
    naming: bytes = b""

    def fits(self, request):
        words = f"{request.method} {request.path}"
        return self.times > 0 and re.search(self.pattern, words) and self.naming in request.body

    def reached(self):
        eventually(lambda: self.hits, f"a request like {self.pattern}")

    def end(self):
        self.times = 0
        if self.gate:
            self.gate.set()


@cache
def key_pair():
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    return key.private_bytes(*form).decode(), key.public_key()


class StandIn:
    app_id = 4242
    slug = "truegreen-test"
    secret = "a-webhook-secret-for-tests"
    client_id, client_secret = "Iv23test", "a-client-secret-for-tests"

    def __init__(self, folder, prefix="/api/v3", tls=False):
        self.folder = Path(folder)
        self.prefix = prefix
        self.private_key = key_pair()[0]
        self.lock = threading.RLock()
        self.ids = itertools.count(1000)
        self.repositories = {}  # by full name
        self.installations = {}  # id: the owner's login
        self.unaccepted = {}  # by installation: a permission of the App's that it has not accepted
        self.tokens = {}
        self.client = {"CLIENT_ID": self.client_id, "CLIENT_SECRET": self.client_secret}  # an App's variables
        self.callback_urls = ["https://gate.example/sign-in/callback"]
        self.codes, self.user_tokens = {}, {}  # of signing in
        self.requests = []
        self.deliveries = []
        self.faults = []
        self.routes = []
        self.api_versions = ["2022-11-28", "2026-03-10"]
        self.clock_ahead = 0  # seconds, in the Date header
        self.chaos = None  # a function from a request to a Fault or None
        self.webhook_url = None  # None: deliveries are lost, as when the App is down
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.github = self
        if tls:
            self.certificate = self.folder / "certificate.pem"
            context = server_context(self.certificate, self.private_key)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.api_url = self.url + prefix

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.mend()
        self._server.shutdown()
        self._server.server_close()

    def add_route(self, method, template, handler, auth="token", needs=None):
        """As `route`, for this stand-in alone. It outranks the common ones."""
        self.routes.append((method, _pattern(template), auth, needs, handler))

    def repository(self, files=None, name="shop", beside=None, mirror=None, hashing="sha1"):
        """A repository with `files` on main, under an installation of its own unless `beside` another."""
        installation = beside.installation if beside else next(self.ids)
        owner = self.installations.setdefault(installation, f"owner{installation}")
        repo = Repository(self, installation, f"{owner}/{name}", files, mirror, hashing)
        self.repositories[repo.full_name] = repo
        return repo

    def alike(self, repo, name):
        """Another repository beside this one, to be listed. It shares its git folder, and so costs no process."""
        other = copy.copy(repo)
        other.id, other.full_name = next(self.ids), f"{repo.full_name.partition('/')[0]}/{name}"
        other.people, other.pulls = dict(repo.people), {}
        self.repositories[other.full_name] = other
        return other

    def fail(self, pattern, status=502, times=1, after=False, headers=None, message="Server Error"):
        """Fail requests whose "METHOD path" matches. `after`: the request takes effect, and only its answer is lost.

        A status of None drops the connection.
        """
        reply = Reply({"message": message}, status, headers or {})
        self.faults.append(fault := Fault(pattern, times, reply, after))
        return fault

    def hold(self, pattern, times=1, after=False, naming=""):
        """Keep matching requests waiting, until the fault's `end()`. Their body must hold `naming`."""
        self.faults.append(fault := Fault(pattern, times, None, after, threading.Event(), naming=naming.encode()))
        return fault

    def mend(self):
        while self.faults:
            self.faults.pop().end()

    def calls(self, pattern):
        return [request for request in list(self.requests) if re.search(pattern, f"{request.method} {request.path}")]

    def emit(self, event, payload):
        """Record a delivery, and send it if the App is listening."""
        delivery = {"event": event, "guid": str(uuid.uuid4()), "payload": json.loads(json.dumps(payload))}
        status = self.send(delivery)
        assert status in (202, None), f"the App answered {status} to {event}"
        return delivery

    def send(self, delivery, url=None):
        """Send a delivery, for the first time or again. Gives the App's status."""
        url = url or self.webhook_url
        body = json.dumps(delivery["payload"]).encode()
        headers = {"X-GitHub-Event": delivery["event"], "X-GitHub-Delivery": delivery["guid"]}
        status = url and post(url, body, {**headers, **self.signature(body), "Content-Type": "application/json"})
        self.deliveries.append({**delivery, "id": next(self.ids), "status_code": status or 0, "at": time.time()})
        return status

    def signature(self, body):
        return {"X-Hub-Signature-256": "sha256=" + hmac.new(self.secret.encode(), body, "sha256").hexdigest()}

    def issue_token(self, installation, repositories, permissions):
        value = f"ghs_{self.app_id}_{secrets.token_urlsafe(60)}.{secrets.token_urlsafe(300)}"
        grant = {"installation": installation, "repositories": repositories, "permissions": permissions}
        self.tokens[value] = {**grant, "expires": time.time() + 3600, "remaining": 5000}
        return {"token": value, "expires_at": stamp(time.time() + 3600)}

    def answer(self, request):
        self.requests.append(request)
        with self.lock:
            fault = next((fault for fault in self.faults if fault.fits(request)), None)
            if fault := fault or (self.chaos and self.chaos(request)):
                fault.times -= 1
        reply = self._serve(request) if fault and fault.after else None
        if fault:
            fault.hits += 1
            if fault.gate:
                fault.gate.wait(120)
        reply = (fault and fault.reply) or reply or self._serve(request)
        request.status = reply.status
        return reply

    def _serve(self, request):
        try:
            if request.path.startswith("/git/"):
                return self._git(request)
            with self.lock:
                reply = self._rest(request)
                reply.data = reply.data if isinstance(reply.data, bytes) else json.dumps(reply.data).encode()
            if request.method == "GET":
                reply.headers["ETag"] = f'"{hashlib.sha256(reply.data).hexdigest()}"'
                if request.headers.get("If-None-Match") == reply.headers["ETag"]:
                    return Reply(b"", 304)
            if request.token:
                request.token["remaining"] -= 1
                limits = {
                    "limit": 5000,
                    "remaining": max(request.token["remaining"], 1),
                    "reset": int(time.time()) + 60,
                }
                reply.headers |= {f"X-RateLimit-{name}": value for name, value in limits.items()}
            return reply
        except Refusal as refusal:
            return refusal.reply

    def _rest(self, request):
        if not request.headers.get("User-Agent"):
            raise Refusal(403, "Request forbidden: it has no User-Agent header.")
        if (version := request.headers.get("X-GitHub-Api-Version", "2022-11-28")) not in self.api_versions:
            raise Refusal(400, "Bad Request", f"The version {version} is not a supported version.")
        for method, pattern, auth, needs, handler in self.routes + ROUTES:
            if method == request.method and (match := pattern.fullmatch(request.path)):
                values = {name: unquote(value) for name, value in match.groupdict().items()}
                credential = request.headers.get("Authorization", "").partition(" ")[2]
                if auth == "jwt":
                    self._check_jwt(credential)
                elif auth == "token":
                    request.token = self.grant(credential)
                if "repo" in values:
                    values["repo"] = self._reach(request.token, values["repo"], needs)
                reply = handler(request, **values)
                return reply if isinstance(reply, Reply) else Reply(reply)
        raise Refusal(404, "Not Found")

    def _check_jwt(self, credential):
        try:
            claims = jwt.decode(credential, key_pair()[1], ["RS256"], options={"require": ["exp", "iat", "iss"]})
        except jwt.PyJWTError:
            raise Refusal(401, "A JSON web token could not be decoded") from None
        if str(claims["iss"]) != str(self.app_id) or claims["exp"] > time.time() + 600:
            raise Refusal(401, "The JSON web token's claims are not valid")

    def grant(self, credential):
        grant = self.tokens.get(credential)
        if not grant or grant["expires"] < time.time() or grant["installation"] not in self.installations:
            raise Refusal(401, "Bad credentials")
        return grant

    def _reach(self, grant, name, needs):
        repo = self.repositories.get(name)
        if repo is None or (grant and name not in grant["repositories"]):
            raise Refusal(404, "Not Found")
        permission, _, level = (needs or "").partition(":")
        if grant and needs and grant["permissions"].get(permission) not in (level, "write"):
            raise Refusal(403, "Resource not accessible by integration")
        return repo

    def _git(self, request):
        name, _, service = request.path.removeprefix("/git/").partition(".git/")
        basic = base64.b64decode(request.headers.get("Authorization", "").partition(" ")[2]).decode()
        try:
            request.token = self.grant(basic.removeprefix("x-access-token:"))
        except Refusal:
            return Reply(b"", 401, {"WWW-Authenticate": 'Basic realm="GitHub"'})
        repo = self._reach(request.token, name, "contents:read")
        version = request.headers.get("Git-Protocol", "") if repo.protocol == 2 else ""
        settings = [word for name, value in repo.upload.items() for word in ("-c", f"uploadpack.{name}={value}")]
        listing = service == "info/refs"
        command = ["git", *settings, "upload-pack", "--stateless-rpc", *["--advertise-refs"] * listing, repo.path]
        environment = {**os.environ, "GIT_PROTOCOL": version}
        output = subprocess.run(command, input=request.body, capture_output=True, env=environment).stdout
        opening = b"001e# service=git-upload-pack\n0000" if listing and not version else b""
        kind = "advertisement" if listing else "result"
        return Reply(opening + output, headers={"Content-Type": f"application/x-git-upload-pack-{kind}"})


def post(url, body, headers):
    try:
        with LOOPBACK.open(urllib.request.Request(url, body, headers), timeout=30) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the App was killed
            super().handle()

    def do_GET(self):
        github, url = self.server.github, urlsplit(self.path)
        if (body := self._body()) is None:
            self.close_connection = True
            return
        known = url.path.startswith(("/git/", github.prefix + "/"))
        path = url.path.removeprefix(github.prefix) if known else "/outside-the-api" + url.path
        reply = github.answer(Request(github, self.command, path, dict(parse_qsl(url.query)), self.headers, body))
        if reply.status is None:
            self.close_connection = True
            return
        data = reply.data if isinstance(reply.data, bytes) else json.dumps(reply.data).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET

    def _body(self):
        """None where the client went away before it had sent it all."""
        if self.headers.get("Transfer-Encoding") == "chunked":
            body = b""
            while size := int(self.rfile.readline() or b"0", 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        elif len(body := self.rfile.read(size := int(self.headers.get("Content-Length", 0)))) < size:
            return None
        return gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body

    def date_time_string(self, timestamp=None):
        return super().date_time_string(time.time() + self.server.github.clock_ahead)

    def log_message(self, *_):
        pass
