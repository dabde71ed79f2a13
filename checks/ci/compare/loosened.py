"""A run that passes more easily: with more attempts, with snapshots overwritten, or with no tests."""

from collections.abc import Iterator
from math import prod

from checks.ci.model import LINT, Loss, Meaning, Option, Run, is_vague


def loosened(old: Run, new: Run) -> Iterator[Loss]:
    added = new.added_since(old)
    before, after = _attempts(old), _attempts(new)
    known = not any(is_vague(option.value) for option in old.having(Meaning.RETRIES))
    if after > before and known and old.tool != LINT:
        cause = max([o for o in added if o.meaning is Meaning.RETRIES] or new.having(Meaning.RETRIES), key=_count)
        message = f"A test that fails under {old.title} now gets {after} attempts instead of {before}: {cause.written}."
        yield Loss(message, "Remove the retries, and fix what makes the test fail.", cause.place, cause.written)
    spared = new.values(Meaning.NO_RETRY_ON)
    for option in old.having(Meaning.NO_RETRY_ON):
        if option.value not in spared and after > 1:
            message = f"{new.title} now retries tests that fail with {option.value}: {option.written} is gone."
            yield Loss(message, "Put it back, and fix what makes the test fail.", new.trail[-1], option.written)
    for option in added:
        if option.meaning is Meaning.REWRITE:
            message = f"{new.title} no longer fails on a snapshot that differs, because of {option.written}."
            yield Loss(message, "Update snapshots by hand, and commit them.", option.place, option.written)
        elif option.meaning is Meaning.EMPTY_PASSES:
            message = f"{new.title} now passes even when no test ran to its end, because of {option.written}."
            yield Loss(
                message, "Remove it, unless there are really no tests.", option.place, option.written, certain=False
            )


def _attempts(run: Run) -> int:
    """Retries around a runner multiply. Of the runner's own, a flag beats its settings."""
    retries = run.having(Meaning.RETRIES)
    own = [option for option in retries if option.group]
    flagged = [option for option in own if option.written.startswith("-")]
    most = max(map(_count, flagged[-1:] or own), default=0)
    return prod(1 + _count(option) for option in retries if not option.group) * (1 + most)


def _count(option: Option) -> int:
    return int(option.value) if option.value.isdecimal() and len(option.value) < 9 else 0
