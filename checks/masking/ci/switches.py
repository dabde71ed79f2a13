"""Switches that a line of text shows, whichever run they reach: one that arrives, or the last of a kind that goes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from checks.ci.floors import FLOOR_FILES
from checks.ci.runs.runners.patterns import glob
from checks.ci.switches import HARMFUL, NEEDED, RETRIES, Switch
from checks.masking.ci.loss import REMOVE_RETRIES, CiLoss, Doubt
from checks.masking.ci.selection import FileSelection

_FILTERED_HOOK = re.compile(r"around\W+(each|example)?\W*, *:?\w")  # it retries only the examples with a tag
_TAKE_IT_OUT = "Take it out, and fix what fails."
_MOST = 50  # of one kind


def switched(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """A switch that only moves between the changed files is no loss."""
    base, head, role = selection.base, selection.head, selection.role
    for kind in HARMFUL:
        had = Counter(each.name or each.written for each in kind.found(base, paths, role))
        # Only a file that was there is doubted: a new package may start with any settings.
        there = [path for path in paths if kind.is_certain or path in base]
        for each in islice((each for each in kind.found(head, there, role) if _is_extra(each, had)), _MOST):
            files = selection.matching(glob(each.path, ""), each.place.path)
            tests = selection.touched(files, each.name) if each.name else sorted(files) if each.path else []
            if tests or not (each.name or each.path):
                doubt = None if kind.is_certain else Doubt.NOT_KNOWN if kind.is_about_tests else Doubt.NOT_TESTS
                loss = CiLoss(f"{kind.effect}: {each.written}.", _TAKE_IT_OUT, each.place, each.written, doubt)
                yield loss._replace(evidence=tuple(tests))
    for kind in NEEDED:
        gone = next(kind.found(base, [path for path in paths if path in head], role), None)
        if gone and not any(kind.found(head, [*paths, *FLOOR_FILES], role)):
            message = f"{kind.effect}: {gone.written} is gone."
            yield CiLoss(message, "Put it back, and fix what fails.", gone.place, gone.written, Doubt.NOT_KNOWN, True)
    most = max(map(_retries, RETRIES.found(base, paths, role)), default=0)
    for each in (each for each in RETRIES.found(head, paths, role) if _retries(each) > most):
        is_for_some = "run_with_retry" in each.written and _FILTERED_HOOK.search(head.text(each.place.path))
        doubt = Doubt.NOT_KNOWN if is_for_some else None
        yield CiLoss(f"{RETRIES.effect}: {each.written}.", REMOVE_RETRIES, each.place, each.written, doubt)


def _is_extra(switch: Switch, had: Counter[str]) -> bool:
    had[switch.name or switch.written] -= 1
    return had[switch.name or switch.written] < 0


def _retries(switch: Switch) -> int:
    return max(map(int, re.findall(r"\b\d{1,6}\b", switch.written)), default=3)
