"""What the vendors' fields have in common: rich text, numeric ids, and links in comments."""

import re
from html.parser import HTMLParser

from checks.core.cases import CaseUnavailable, Step
from checks.core.config.source import AUTOMATION_PATH

MOST_NESTING = 10  # of steps that call other cases
MOST_STEPS = 2000

_TAG = re.compile(r"</?(p|div|br|li|ol|ul|span|b|i|u|em|strong|a|img|table|code|h\d)(\s[^<>]{0,999})?/?>", re.I)
_BREAKS = frozenset(("p", "div", "br", "li", "tr", "ol", "ul", "h1", "h2", "h3", "h4"))


def plain(value: object) -> str:
    """The words of a field that holds text, HTML or an Atlassian document."""
    if isinstance(value, dict):
        inner = "".join(plain(part) if "text" not in part else part["text"] for part in value.get("content", ()))
        return inner + "\n" if value.get("type") != "doc" else inner.strip()
    text = "" if value is None else str(value).replace("\r\n", "\n")
    if not _TAG.search(text):
        return text.strip()
    reader = _Words()
    reader.feed(text)
    reader.close()
    lines = "".join(reader.parts).replace("\xa0", " ").split("\n")
    return "\n".join(line.rstrip() for line in lines if line.strip()).strip()


def step(action: object, expected: object, data: object = None) -> Step:
    words, given = plain(action), plain(data)
    return Step(f"{words} ({given})" if given else words, plain(expected))


def number_of(case_id: str, project_key: str) -> str | None:
    """The number in 42, C42, TC-42 or <project key>-42, for systems whose cases have only a number."""
    found = re.fullmatch(rf"(?:C|TC|AB|{re.escape(project_key)})?[-_#]?0*([1-9][0-9]{{0,11}})", case_id, re.I)
    return found[1] if found else None


def key_of(case_id: str) -> str | None:
    """A Jira-style key, which is safe in a path and in JQL."""
    return case_id.upper() if re.fullmatch(r"[A-Z][A-Z0-9_]{0,49}-[A-Z]?[0-9]{1,12}", case_id.upper()) else None


def required_setting(value: str, name: str, form: str) -> str:
    """A setting that recording needs."""
    if not re.fullmatch(form, value):
        raise CaseUnavailable(f"A result needs a place to go. Set tms.{name} in {AUTOMATION_PATH}.")
    return value


def has_link(comment: object, link: str) -> bool:
    """Whether a comment holds this very link: .../pull/1 is not in .../pull/12."""
    return re.search(re.escape(link) + r"(?![\w/-])", str(comment or "")) is not None


def too_deep(case_id: str) -> CaseUnavailable:
    return CaseUnavailable(f"The shared steps of {case_id} call each other, or expand to over {MOST_STEPS:,} steps.")


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._lists: list[int | None] = []  # the count so far of each open list; None for bullets
        self._marker = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _BREAKS:
            self.parts.append("\n")
        if tag in ("ol", "ul"):
            self._lists.append(0 if tag == "ol" else None)
        elif tag == "li" and self._lists:
            count = self._lists[-1]
            self._lists[-1] = None if count is None else count + 1
            self._marker = "   " * min(len(self._lists) - 1, 3) + ("- " if count is None else f"{count + 1}. ")

    def handle_endtag(self, tag: str) -> None:
        self.parts.append("\n" if tag in _BREAKS else " " if tag in ("td", "th") else "")
        if tag in ("ol", "ul") and self._lists:
            self._lists.pop()

    def handle_data(self, data: str) -> None:
        if self._marker and data.strip():
            data, self._marker = self._marker + data.lstrip(), ""
        self.parts.append(data)
