"""What counts as naming a ticket."""

import re

_TICKET = (
    r"https?://[^\s<>()]{1,200}?/(?:issues?|browse|pull|tickets?|bugs?|_workitems/edit)/(?:[A-Za-z]\w{0,19}-)?\d++"
    r"|(?<![\w&/#.-])(?<![Ss]tep )(?<![Rr]un )(?:[\w.-]{1,100}/[\w.-]{1,100}|[A-Z]{2,10})?#[1-9]\d{0,8}(?!\w)"
    r"|(?<![\w-])(?P<project>[A-Z][A-Z0-9_]{1,19})-\d{1,9}(?!\w)"
    r"|\b(?:gh-|(?i:issue|bug|ticket) )[1-9]\d{0,8}(?!\w)"
)
# Standards and placeholders that are spelled like a tracker's keys.
_NO_PROJECTS = frozenset({"AES", "CP", "HTTP", "IEEE", "ISO", "RFC", "SHA", "TBD", "TLS", "TODO", "UTC", "UTF", "XXX"})


def tickets(text: str) -> tuple[str, ...]:
    """Each distinct `SHOP-412`, `#12`, `owner/name#12`, `AB#12`, `issue 12` or link to a tracker's item, in order."""
    matches = re.finditer(_TICKET, text)
    return tuple(dict.fromkeys(found[0] for found in matches if found["project"] not in _NO_PROJECTS))
