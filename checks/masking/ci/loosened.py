"""A run that passes more easily: with more attempts, with snapshots overwritten, or with no tests."""

from collections.abc import Iterator

from checks.ci.model import LINT, CiRun, OptionEffect, has_placeholder
from checks.masking.ci.loss import CiLoss


def loosened(old: CiRun, new: CiRun) -> Iterator[CiLoss]:
    born = new.new_projects(old)
    new = new._replace(options=tuple(option for option in new.options if option.project not in born))
    added = new.added_since(old)
    before, after = old.attempts, new.attempts
    known = not any(has_placeholder(option.value) for option in old.having(OptionEffect.RETRIES))
    if after > before and known and old.tool != LINT:
        retries = [option for option in added if option.effect is OptionEffect.RETRIES] or new.having(
            OptionEffect.RETRIES
        )
        cause = max(retries, key=lambda option: option.number)
        message = f"A test that fails under {old.title} now gets {after} attempts instead of {before}: {cause.written}."
        yield CiLoss(message, "Remove the retries, and fix what makes the test fail.", cause.place, cause.written)
    spared = new.values(OptionEffect.NO_RETRY_ON)
    for option in old.having(OptionEffect.NO_RETRY_ON):
        if option.value not in spared and after > 1:
            message = f"{new.title} now retries tests that fail with {option.value}: {option.written} is gone."
            yield CiLoss(message, "Put it back, and fix what makes the test fail.", new.trail[-1], option.written)
    for option in added:
        if option.effect is OptionEffect.REWRITE:
            message = f"{new.title} no longer fails on a snapshot that differs, because of {option.written}."
            yield CiLoss(message, "Update snapshots by hand, and commit them.", option.place, option.written)
        elif option.effect is OptionEffect.EMPTY_PASSES:
            message = f"{new.title} now passes even when no test ran to its end, because of {option.written}."
            yield CiLoss(
                message, "Remove it, unless there are really no tests.", option.place, option.written, certain=False
            )
