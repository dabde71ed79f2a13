"""How every page is made and sent. A page is one response: its style and script are inside it, allowed by hash."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from checks.core.text import counted, visible

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # a page's address may hold a secret
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
}


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def respond(html: str, status: int = 200, forms: str = "'none'") -> web.Response:
    """`forms` is where the page's forms may be sent, as sources of a content security policy."""
    policy = (
        f"default-src 'none'; style-src {_hash('page.css')}; script-src {_hash('page.js')}; img-src data:; "
        f"base-uri 'none'; frame-ancestors 'none'; form-action {forms}"
    )
    headers = {**_HEADERS, "Content-Security-Policy": policy}
    return web.Response(text=html, status=status, content_type="text/html", headers=headers)


def notice(status: int, title: str, *paragraphs: str, link: tuple[str, str] | None = None) -> web.Response:
    """A page that only says something. `link` is a label and an address."""
    return respond(render("notice.html", title=title, paragraphs=paragraphs, link=link), status)


def home_of(request: web.Request) -> str:
    """The root page's address, relative to the one that was asked for."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"


def home_link(request: web.Request) -> tuple[str, str]:
    return "Go to the overview", home_of(request)


def redirect(location: str) -> web.Response:
    return web.Response(status=303, headers={**_HEADERS, "Location": location})


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("bot.app.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(style=Markup(_asset("page.css")), script=Markup(_asset("page.js")), counted=counted)
    environment.filters["prose"] = _prose
    return environment


def _shown(value: object) -> object:
    """A value as a page prints it: characters that reorder or hide text are spelled out, which escaping is not for."""
    if isinstance(value, Markup):
        return Markup(visible(value))
    return visible(value) if isinstance(value, str) else value


def _prose(text: str) -> Markup:
    """Set `this` as code. Only for truegreen's own sentences: in a change's words a backtick is a backtick."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return Markup.escape(text)
    return Markup().join(Markup("<code>{}</code>").format(part) if i % 2 else part for i, part in enumerate(parts))


@cache
def _asset(name: str) -> str:
    return files("bot.app.web").joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _hash(name: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()}'"
