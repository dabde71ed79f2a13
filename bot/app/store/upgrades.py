"""Stored values of an earlier format, rewritten as they are read.

No migration could do this once and for all: replicas of the release before go on writing while it is applied.
"""

from typing import Any

from checks.core.text import lines_of


def finding(stored: dict[str, Any]) -> dict[str, Any]:
    """Schema version 2 quoted a finding's code as `before` and `after`, and did not record which lines changed."""
    quotes = [(side, stored[key]) for side, key in (("base", "before"), ("head", "after")) if stored.get(key)]
    excerpts = [
        {
            "path": quote["path"],
            "lines": [{"text": text, side: at} for at, text in enumerate(lines_of(quote["text"]), quote["line"])],
        }
        for side, quote in quotes
    ]
    return {"excerpts": excerpts, **stored}
