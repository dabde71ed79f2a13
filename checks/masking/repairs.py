"""Fixes that are certain enough to offer as suggested changes."""

import re

from checks.core.change import Change
from checks.core.finding import Finding, Severity, Suggestion
from checks.masking.losses.loss import Loss

_MODIFIER = (
    r"\b(?:(it|test|describe|context|suite|specify)((?:\.\w+)*?)\.(?:only|skip|fixme)"
    r"|[xf](it|test|describe|context))\b(?=[.( ])"
)
_MARK_LINE = r"\s*(@[\w.]+(\(.*\))?|#\[[^\]]*\]|\[(Ignore|Retry)\b[^,\]]*\])\s*"
_DECLARES = r"Test\b|Fact|Theory|parametrize|\btest\b"


def without_mark(change: Change, loss: Loss, finding: Finding) -> Finding:
    """Take a modifier off its call, or delete a decorator that stands alone on its line."""
    place = loss.place
    line = change.head.source(place.path, place.line, place.line)
    if finding.at_most < Severity.ERROR or place.line not in change.hunks(place.path).added:
        return finding
    titled = re.search(r"[(\s]\s*['\"`]", line) and loss.after and loss.test.place.line >= place.line
    if titled and len(re.findall(_MODIFIER, line)) == 1:
        mended = re.sub(_MODIFIER, lambda found: "".join(filter(None, found.groups())), line)
        return finding._replace(suggestion=Suggestion(place.line, place.line, mended))
    alone = (
        place.line == place.end and re.fullmatch(_MARK_LINE, line) and not re.search(_DECLARES, line.partition("(")[0])
    )
    if alone and loss.before is not None and not loss.before.test.marks:
        return finding._replace(suggestion=Suggestion(place.line, place.line, ""))
    return finding


def with_old_check(change: Change, loss: Loss, finding: Finding) -> Finding:
    """Put back the check's own lines, where it is still about the same thing and stands alone on them."""
    if loss.old is None or loss.new is None or finding.at_most < Severity.ERROR:
        return finding
    old, new, test = loss.old.check, loss.new.check, loss.test
    if old.written != new.written:
        return finding
    alone = all(check.place != new.place or check.written == new.written for check in test.checks)
    was = change.base.source(*old.place)
    now = change.head.source(*new.place)
    same_indent = len(was) - len(was.lstrip()) == len(now) - len(now.lstrip())
    if alone and same_indent and was != now and new.place.line > test.place.line and old.place.path == new.place.path:
        return finding._replace(suggestion=Suggestion(new.place.line, new.place.end, was))
    return finding
