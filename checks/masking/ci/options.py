"""Flags, settings and variables that let a run pass more easily, or that are not known to be harmless."""

import re
from collections.abc import Iterator, Sequence

from checks.ci.model import CiRun, FileLine, OptionEffect, RunOption, has_placeholder
from checks.ci.plain_settings import PlainSetting, plain_settings
from checks.ci.runs.runners.patterns import glob
from checks.core.text import shortened
from checks.masking.ci.harmless import is_harmless, may_hide_failures, spares_tests
from checks.masking.ci.loss import REMOVE_RETRIES, RUN_THEM_AGAIN, CiLoss, Doubt
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import FileSelection

_FILTERS = (OptionEffect.IGNORE, OptionEffect.ONLY, OptionEffect.KEEP, OptionEffect.DROP, OptionEffect.RETRIES)
_TAKES_TASKS = ("maven", "gradle", "rake")
_PICKS_FILES = re.compile(r"_(grep|head|tail|diff)_")
_ALLOWANCE = re.compile(r"(?i).*(screenshot|snapshot|image|visual).*\.(\w*threshold|(maxDiff|allowedMismatched)\w+)")
_STAND_IN = re.compile(r"(?i)fake|mock|stub|double")
_OWN_CODE = re.compile(r"(\.|\bsrc|\blib|[@~])/[\w/-]+(\.[cm]?[jt]sx?)?\$?$")
_DEFAULT_THRESHOLD = 0.2  # Playwright's, for how far one pixel's colour may differ


def loosened(old: CiRun, whole: CiRun) -> Iterator[CiLoss]:
    """More attempts, or snapshots that are overwritten. A new project may have either."""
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


def unknown_options(old: CiRun, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    """Flags that truegreen does not know, filters whose value only a run could know, and one project's filters."""
    had = {option.effect for option in old.options if has_placeholder(option.value)}
    for option in new.added_since(old, OptionEffect.UNKNOWN, OptionEffect.EMPTY_PASSES, *_FILTERS):
        if _thins_a_browser(option, old, new, selection):
            message = f"{old.words[0]} now leaves out tests, because of {shortened(option.written)}."
            yield CiLoss(message, RUN_THEM_AGAIN, option.place, option.written)
        elif _is_doubtful(option, old, new) and (option.effect not in had or option.effect is OptionEffect.UNKNOWN):
            yield _not_known(old.words[0], option.written, option.place)
    for option in new.added_since(old, OptionEffect.CONFIG):
        if option.value.lower() in ("/dev/null", "nul"):  # which drops every setting
            yield _not_known(old.words[0], option.written, option.place)


def new_variables(pair: RunPair, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    """Variables that say `SKIP`, `RETRY` or the like."""
    old = pair.old
    for name, value in sorted(new.variables.items() - old.variables.items()):
        places = (each for step in new.trail for each in selection.new_lines(step.path, name))
        if may_hide_failures(name, value) and (place := next(places, None)):
            if name in old.variables or has_placeholder(value) or not _spares_old_tests(name, pair, selection):
                yield _not_known(old.words[0], name, place)
            else:
                message = f"{old.words[0]} now runs with {name}, which skips tests or tries them again."
                yield CiLoss(message, "Take it out, and fix the tests that fail.", place, name)


def _spares_old_tests(variable: str, pair: RunPair, selection: FileSelection) -> bool:
    """Not if the tests that read it are new, or if a new run goes without it."""
    had, has = (selection.test_lines(side, variable) for side in (selection.base, selection.head))
    is_plain = spares_tests(variable) or any("skip" in line.replace(variable, "").lower() for line in had)
    has_moved = pair.newly(lambda run: run.name == pair.old.name and variable not in run.variables)
    return is_plain and bool(had or not has) and not has_moved


def _thins_a_browser(option: RunOption, old: CiRun, new: CiRun, selection: FileSelection) -> bool:
    """Whether it is a project's first filter on names. Each project ran those tests, and no new one takes them."""
    is_first = all(each.project != option.project for each in old.having(OptionEffect.UNKNOWN))
    if not (old.runs_browsers and option.project and is_first and new.projects <= old.projects):
        return False
    return bool(selection.touched(selection.of_project(old, option.project), option.group))


def _is_doubtful(option: RunOption, old: CiRun, new: CiRun) -> bool:
    """A bare `$ARGS` is no filter, but `$(ls | grep -v slow)` and `-k "$NAMES"` are."""
    if option.effect in _FILTERS:
        return has_placeholder(option.value) and (option.written[0] == "-" or bool(_PICKS_FILES.search(option.value)))
    keeps_its_words = new.tool in _TAKES_TASKS and not old.added_since(new, OptionEffect.UNKNOWN)
    is_one_more_task = keeps_its_words and re.fullmatch(r"[\w:][\w:.-]*", option.written)
    is_flags_value = option.guessed or has_placeholder(option.value)  # it is judged with that flag
    is_new_ground = option.project in new.new_projects(old)
    is_fine = is_one_more_task or is_flags_value or is_new_ground or is_harmless(option.value, value=option.group)
    return option.effect is OptionEffect.EMPTY_PASSES or not is_fine


def changed_settings(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """A setting that only moves between the changed files is no loss, and nor is one with no old tests below it."""
    before: dict[tuple[str, ...], list[str]] = {}
    for setting in (setting for path in paths for setting in plain_settings(selection.base, path)):
        before.setdefault(setting.keys, []).append(setting.text)
    for path in paths:
        new = [each for each in plain_settings(selection.head, path) if each.text not in before.get(each.keys, [])]
        folder = re.sub(r"(^|/)(src/test/resources|spec/support|\.config)$", "", path.rpartition("/")[0])
        if new and selection.matching(glob(".", folder)):
            losses = {each.keys: loss for each in new[::-1] if (loss := _new_setting(each, before.get(each.keys, [])))}
            yield from reversed(losses.values())


def _new_setting(setting: PlainSetting, earlier: list[str]) -> CiLoss | None:
    key, trail = setting.keys[-1], ".".join(setting.keys)
    written = f"{trail}: {setting.text}" if setting.text else trail
    value = max(_numbers([setting.text]), default=None)
    was = max(_numbers(earlier), default=_DEFAULT_THRESHOLD if key == "threshold" else 0)
    if value is not None and _ALLOWANCE.fullmatch(trail):
        message = f"Screenshots may now differ more: {key} rises from {was:g} to {value:g}."
        fix = "Keep the allowance, and update the screenshots or fix what changed."
        return CiLoss(message, fix, setting.place, written) if value > was else None
    if value is not None and key.lower() in ("retry", "retries"):
        message = f"{setting.runner} now tries a test that fails again: {written}."
        return CiLoss(message, REMOVE_RETRIES, setting.place, written) if value > was else None
    spares_a_warning = key == "filterwarnings" and "error" in earlier and not setting.text.startswith("error")
    is_doubtful = spares_a_warning or _maps_to_stand_in(setting) or not is_harmless(*setting.keys)
    return _not_known(setting.runner, written, setting.place) if is_doubtful else None


def _maps_to_stand_in(setting: PlainSetting) -> bool:
    """Whether imports of the project's own code now get a fake. Those of styles, images and packages often do."""
    is_mapping = not {"moduleNameMapper", "alias"}.isdisjoint(setting.keys)
    imported = setting.keys[-1].replace("\\", "")
    return is_mapping and bool(_STAND_IN.search(setting.text) and _OWN_CODE.search(imported))


def _numbers(texts: list[str]) -> list[float]:
    return [float(text) for text in texts if re.fullmatch(r"(\d{1,12}(_\d{3})*)?\.?\d{0,12}(?<=\d)", text)]


def _not_known(runner: str, written: str, place: FileLine) -> CiLoss:
    message = f"{runner} now runs with {shortened(written)}, which is not known to be harmless."
    return CiLoss(message, "Check that it leaves out no test and hides no failure.", place, written, Doubt.NOT_KNOWN)
