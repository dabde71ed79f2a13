"""Going through the pages over plain HTTP, as a browser without scripts would."""

import html
import http.client
import json
import re
import urllib.error
from contextlib import closing
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from tests.standin import eventually
from tests.standin.server import LOOPBACK


class Page(NamedTuple):
    status: int
    text: str
    url: str
    headers: object

    @property
    def words(self):
        return _words(self.text.partition("<body")[2].partition("<script")[0])

    @property
    def title(self):
        return _words(re.search("<h1>(.*?)</h1>", self.text)[1])

    def section(self, name):
        return _words(re.search(rf'<section id="{name}">(.*?)</section>', self.text, re.DOTALL)[1])

    def link(self, label):
        return urljoin(self.url, html.unescape(re.search(rf'href="([^"]*)"[^>]*>{re.escape(label)}</a>', self.text)[1]))

    @property
    def action(self):
        return html.unescape(re.search(r'<form[^>]* action="([^"]+)"', self.text)[1])

    @property
    def manifest(self):
        return json.loads(html.unescape(re.search(r'name="manifest" value="([^"]+)"', self.text)[1]))

    @property
    def state(self):
        return parse_qs(urlsplit(self.action).query)["state"][0]


def _words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", re.sub("</t[dh]>", " ", markup))).split())


class Visitor:
    """A browser with cookies. What it asks of the App's public URL goes to the App's port, as through a proxy."""

    def __init__(self, app, login="", home="https://gate.example"):
        self.app, self.login, self.home = app, login, home
        self.cookies, self.given = {}, []

    def open(self, url, form=None):
        """Follow redirects within the App."""
        page = self._request(url, form)
        while page.headers.get("Location", "").startswith(self.home):
            page = self._request(page.headers["Location"])
        return page

    def way_back(self, start=None):
        """Start signing in, and press Authorize on GitHub. Gives the address to which GitHub sends the browser."""
        at_github = self.open(start or f"{self.home}/sign-in").headers["Location"]
        return self._request(f"{at_github}&as={self.login}").headers["Location"]

    def sign_in(self):
        return self.open(self.way_back())

    def _request(self, url, form=None):
        target = urlsplit(url.replace(self.home, self.app.url, 1) if url.startswith(self.home) else url)
        assert target.hostname == "127.0.0.1"
        cookies = "; ".join(map("=".join, self.cookies.items())) if url.startswith(self.home) else ""
        with closing(http.client.HTTPConnection(target.netloc, timeout=60)) as connection:
            method, body = ("GET", None) if form is None else ("POST", urlencode(form))
            headers = {"Cookie": cookies, "User-Agent": "a browser"}
            connection.request(method, f"{target.path or '/'}?{target.query}", body, headers)
            response = connection.getresponse()
            page = Page(response.status, response.read().decode(), url, response.headers)
        for header in page.headers.get_all("Set-Cookie", []):
            [cookie] = SimpleCookie(header).values()
            self.given.append(cookie)
            self.cookies[cookie.key] = cookie.value
            if cookie["max-age"] == "0":
                del self.cookies[cookie.key]
        return page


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
