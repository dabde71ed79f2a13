"""New settings of a test runner that no run accounts for: raised allowances, retries, and whatever is not known."""

import re
from collections.abc import Iterator, Sequence

from checks.ci.plain_settings import PlainSetting, plain_settings
from checks.ci.runs.runners.patterns import glob
from checks.masking.ci.harmless import is_harmless
from checks.masking.ci.loosened import not_known
from checks.masking.ci.loss import REMOVE_RETRIES, CiLoss
from checks.masking.ci.selection import FileSelection

_ALLOWANCE = re.compile(r"maxDiffPixels|maxDiffPixelRatio|failureThreshold|allowedMismatchedPixel\w+|threshold")
_COMPARES_IMAGES = re.compile(r"(?i)screenshot|snapshot|image|visual")
_DEFAULT_THRESHOLD = 0.2  # Playwright's, for how far one pixel's colour may differ
_RETRIES = re.compile(r"(?i)retry|retries")
_STRICTNESS = re.compile(r"(?i)strict|forbid|fail_?on|failSkips")


def changed_settings(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """A setting that only moves between the changed files is no loss, and nor is one with no old tests below it."""
    before = [setting for path in paths for setting in plain_settings(selection.base, path)]
    known = {(setting.keys, setting.text) for setting in before}
    for path in paths:
        new = [setting for setting in plain_settings(selection.head, path) if (setting.keys, setting.text) not in known]
        folder = re.sub(r"(^|/)(src/test/resources|spec/support|\.config)$", "", path.rpartition("/")[0])
        if new and selection.matching(glob(".", folder)):
            losses = {setting.keys: loss for setting in new[::-1] if (loss := _loss(setting, before))}
            yield from reversed(losses.values())


def _loss(setting: PlainSetting, before: list[PlainSetting]) -> CiLoss | None:
    key, trail = setting.keys[-1], ".".join(setting.keys)
    written = f"{trail}: {setting.text}" if setting.text else trail
    value = _number(setting.text)
    earlier = [number for each in before if each.keys == setting.keys and (number := _number(each.text)) is not None]
    if value is not None and _ALLOWANCE.fullmatch(key) and _COMPARES_IMAGES.search(trail):
        was = max(earlier, default=_DEFAULT_THRESHOLD if key == "threshold" else 0)
        message = f"Screenshots may now differ more: {key} rises from {was:g} to {value:g}."
        fix = "Keep the allowance, and update the screenshots or fix what changed."
        return CiLoss(message, fix, setting.place, written) if value > was else None
    if value is not None and _RETRIES.fullmatch(key):
        message = f"{setting.runner} now tries a test that fails again: {written}."
        return CiLoss(message, REMOVE_RETRIES, setting.place, written) if value > max(earlier, default=0) else None
    if _STRICTNESS.search(key):
        was_on = any(each.keys == setting.keys for each in before)
        return not_known(setting.runner, written, setting.place) if was_on and setting.text.lower() == "false" else None
    return None if is_harmless(*setting.keys) else not_known(setting.runner, written, setting.place)


def _number(text: str) -> float | None:
    digits = text.replace("_", "")
    return float(digits) if re.fullmatch(r"\d{0,12}\.?\d{1,12}", digits) else None
