"""Test code that newly ends the run with status zero, so that no failure is ever reported."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from checks.ci.exits import ProcessExit, process_exits
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import FileLine
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.selection import FileSelection
from checks.syntax.show import show

# Set-up code that a runner loads unasked. Other helpers are often programs that the tests start.
_LOADED_BY_RUNNER = re.compile(
    r"(?i)(^|/)(conftest\.py|__init__\.py|(test_|spec_|rails_)?helper\.rb|bootstrap\.php|[^/]*(setup|teardown)[^/]*)$"
    r"|(^|/)spec/support/"
)


def new_exits(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """`paths` are the changed files of test code. An exit that only moves between them is no loss."""
    had = Counter(show(each.node) for path in paths for each in _exits(selection.base, path))
    for path in paths:
        if not _LOADED_BY_RUNNER.search(path) and not selection.with_tests(selection.matching("") & {path}, ""):
            continue
        exits = _exits(selection.head, path)
        for each in (each for each in exits if each.succeeds):
            had[show(each.node)] -= 1
            if had[show(each.node)] < 0:
                # A script that can also exit with a failure reports its own results.
                doubt = Doubt.NOT_KNOWN if each.conditional or not all(it.succeeds for it in exits) else None
                written = selection.head.line(place := FileLine(path, each.node.line)).strip()
                message = f"The run now ends with status zero, whatever its tests found: {written}"
                yield CiLoss(message, "Let the runner choose the exit status.", place, written, doubt)


def _exits(side: ParsedFiles, path: str) -> list[ProcessExit]:
    module = side.module(path)
    return list(process_exits(module)) if module else []
