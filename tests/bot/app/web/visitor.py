"""Going through the set-up over plain HTTP, as a browser without scripts would."""

import html
import json
import re
import urllib.error
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.standin import eventually
from tests.standin.server import LOOPBACK


class Page(NamedTuple):
    status: int
    text: str
    url: str
    headers: object

    @property
    def action(self):
        return html.unescape(re.search(r'<form[^>]* action="([^"]+)"', self.text)[1])

    @property
    def manifest(self):
        return json.loads(html.unescape(re.search(r'name="manifest" value="([^"]+)"', self.text)[1]))

    @property
    def state(self):
        return parse_qs(urlsplit(self.action).query)["state"][0]


def visit(url, form=None):
    assert urlsplit(url).hostname == "127.0.0.1"
    try:
        response = LOOPBACK.open(url, None if form is None else urlencode(form).encode(), timeout=60)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return Page(response.status, response.read().decode(), response.url, response.headers)


def link_of(app):
    return eventually(lambda: re.search(rf"{app.url}/setup\?secret=\S+(?=\n)", app.output), "the set-up link")[0]


def submit(app, **fields):
    secret = link_of(app).partition("=")[2]
    return visit(f"{app.url}/setup", {"secret": secret, "public_url": "https://gate.example.com", **fields})
