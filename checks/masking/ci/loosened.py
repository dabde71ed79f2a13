"""A run that passes more easily, or that has a new option which is not known to be harmless."""

import re
from collections.abc import Iterator

from checks.ci.model import CiRun, FileLine, OptionEffect, RunOption, has_placeholder
from checks.core.text import shortened
from checks.masking.ci.harmless import is_harmless, may_hide_failures
from checks.masking.ci.loss import REMOVE_RETRIES, RUN_THEM_AGAIN, CiLoss, Doubt
from checks.masking.ci.selection import FileSelection

_FILTERS = (OptionEffect.IGNORE, OptionEffect.ONLY, OptionEffect.KEEP, OptionEffect.DROP, OptionEffect.RETRIES)
_PICKS_FILES = re.compile(r"_(grep|head|tail|diff)_")
_WIDENING = {"--workspace", "--all", "--include-ignored", "--doctest-modules"}


def loosened(old: CiRun, whole: CiRun) -> Iterator[CiLoss]:
    """More attempts, snapshots that are overwritten, or a pass with no tests. A new project may have any of them."""
    born = whole.new_projects(old)
    new = whole._replace(options=tuple(option for option in whole.options if option.project not in born))
    before, after = old.attempts, new.attempts
    if after > before and not any(map(has_placeholder, old.values(OptionEffect.RETRIES))):
        retries = new.added_since(old, OptionEffect.RETRIES) or new.having(OptionEffect.RETRIES)
        cause = max(retries, key=lambda option: option.number)
        message = f"A test that fails under {old.title} now gets {after} attempts instead of {before}: {cause.written}."
        yield CiLoss(message, REMOVE_RETRIES, cause.place, cause.written)
    for option in old.added_since(new, OptionEffect.NO_RETRY_ON) if after > 1 else ():
        message = f"{new.title} now retries tests that fail with {option.value}: {option.written} is gone."
        yield CiLoss(message, "Put it back, and fix what makes the test fail.", new.trail[-1], option.written)
    for option in new.added_since(old, OptionEffect.REWRITE):
        message = f"{new.title} no longer fails on a snapshot that differs, because of {option.written}."
        yield CiLoss(message, "Update snapshots by hand, and commit them.", option.place, option.written)
    for option in new.added_since(old, OptionEffect.EMPTY_PASSES):
        message = f"{new.title} now passes even when no test ran to its end, because of {option.written}."
        fix = "Remove it, unless there are really no tests."
        yield CiLoss(message, fix, option.place, option.written, Doubt.NOT_KNOWN)


def unknown_options(old: CiRun, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    """Flags that truegreen does not know, filters whose value only a run could know, and variables that say `SKIP`."""
    flags = new.added_since(old, OptionEffect.UNKNOWN)
    had = {option.effect for option in old.options if has_placeholder(option.value)}
    computed = (
        option for option in new.added_since(old, *_FILTERS) if option.effect not in had and _is_computed(option)
    )
    for option in (*(flag for flag in flags if not is_harmless(flag.value, value=flag.group)), *computed):
        yield not_known(old.words[0], option.written, option.place)
    widening = old.values(OptionEffect.UNKNOWN) & _WIDENING
    if widening and not new.values(OptionEffect.UNKNOWN) & _WIDENING and not new.having(OptionEffect.KEEP):
        message = f"{old.words[0]} now runs without {min(widening)}, which made it take more tests."
        yield CiLoss(message, RUN_THEM_AGAIN, new.trail[-1], min(widening), Doubt.NOT_KNOWN)
    for name in filter(may_hide_failures, sorted(new.variables.keys() - old.variables.keys())):
        if place := _where_set(name, new, selection):
            yield not_known(old.words[0], name, place)


def not_known(runner: str, written: str, place: FileLine) -> CiLoss:
    message = f"{runner} now runs with {shortened(written)}, which is not known to be harmless."
    fix = "Check that it leaves out no test and hides no failure."
    return CiLoss(message, fix, place, written, Doubt.NOT_KNOWN)


def _is_computed(option: RunOption) -> bool:
    """Whether a filter's value is known only at run time. A bare `$ARGS` is none, but `$(ls | grep -v slow)` is."""
    return has_placeholder(option.value) and (option.written.startswith("-") or bool(_PICKS_FILES.search(option.value)))


def _where_set(variable: str, run: CiRun, selection: FileSelection) -> FileLine | None:
    """The first new line that names a variable, in the files that lead to a run."""
    for path in dict.fromkeys(place.path for place in run.trail):
        old = set(selection.base.text(path).split("\n"))
        for number, line in enumerate(selection.head.text(path).split("\n"), 1):
            if variable in line and line not in old:
                return FileLine(path, number)
    return None
