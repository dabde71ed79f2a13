"""Every way in which one configuration lets more through than another."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from checks.core.config.keys import Looser, key_fields
from checks.core.config.model import Config, Gate, Patterns, Required
from checks.core.conventions import may_hold_inline_tests
from checks.core.finding import Severity
from checks.core.roles import Role, role_of
from checks.core.rule import Rule
from checks.core.text import counted

_WITH_GRAVE_FINDINGS = {"masking.soft-without-defect"}


class Loosening(NamedTuple):
    key: str  # a word of the line at fault
    what: str
    evidence: tuple[str, ...] = ()
    certain: bool = True


def loosenings(old: Config, new: Config, paths: tuple[str, ...], every_rule: Sequence[Rule]) -> list[Loosening]:
    """`paths` are the repository's files, which show what a pattern really covers."""
    return [*_settings(old, new), *_severities(old, new, paths, every_rule), *_patterns(old, new, paths)]


def _settings(old: Config, new: Config) -> Iterator[Loosening]:
    before, after = _without_auto(old, old, new), _without_auto(new, old, new)
    for each in key_fields(Config):
        if how := _loosened(each.key.looser, getattr(before, each.field), getattr(after, each.field)):
            yield Loosening(each.key.name.rpartition(".")[2], f"{each.key.name} {how}")
    if added := _missing_from(old.assertions, new.assertions):
        yield Loosening("assertions", f"assertions takes any call of {added} for a check", certain=False)
    if new.trailers and not old.trailers:
        yield Loosening("trailers", "waivers.trailers lets any author waive a finding in a commit message")


def _without_auto(config: Config, old: Config, new: Config) -> Config:
    """One of the two, with `auto` spelled out. Where only the preset moves it, that is reported as the preset's."""
    never = config.report_required is Required.AUTO and not old.is_pipeline()
    return config._replace(
        report_required=Required.NEVER if never else config.report_required,
        gate=Gate.OFF if old.gate is new.gate else config.gate_at(),
    )


def _loosened(looser: Looser | tuple[str, ...], old: Any, new: Any) -> str | None:
    """How a key's value has become looser, as the end of a sentence about the key."""
    match looser:
        case tuple() if looser.index(new) < looser.index(old):
            return f"goes from {old} to {new}"
        case Looser.HIGHER if new > old:
            return f"rises from {old} to {new}"
        case Looser.LOWER if new < old:
            return f"falls from {old} to {new}"
        case Looser.ADDED if added := _missing_from(old, new):
            return f"gains {added}"
        case Looser.REMOVED if removed := _missing_from(new, old):
            return f"no longer lists {removed}"
    return None


def _missing_from(listed: tuple[str, ...], entries: tuple[str, ...]) -> str:
    return ", ".join(sorted(set(entries) - set(listed)))


def _severities(old: Config, new: Config, paths: tuple[str, ...], every_rule: Sequence[Rule]) -> Iterator[Loosening]:
    """Each rule that is lowered, once, grouped by the key that lowers it."""
    seen: set[str] = set()
    for place in _places(old, new, paths):
        by_key: dict[str, list[Rule]] = {}
        for rule in every_rule:
            if rule.id not in seen and _is_lowered(rule, old, new, place):
                seen.add(rule.id)
                by_key.setdefault(_key_of(rule, old, new, place), []).append(rule)
        for key, rules in by_key.items():
            rows = [f"{r.id} from {old.severity(r, place).label} to {new.severity(r, place).label}" for r in rules]
            cause = "The preset goes from pipeline to standard, which lowers" if key == "preset" else "It lowers"
            what = rows[0] if len(rows) == 1 else counted(len(rows), "rule")
            where = f", for paths such as {place}" if place else ""
            blocked = any(old.severity(r, place) is Severity.ERROR or _is_capped(r, old, new, place) for r in rules)
            yield Loosening(key, f"{cause} {what}{where}", tuple(rows) if len(rows) > 1 else (), blocked)


def _places(old: Config, new: Config, paths: tuple[str, ...]) -> list[str | None]:
    """None for the whole repository, and one path for each mix of overrides and pipeline folders."""
    places: dict[object, str | None] = {(): None}
    overrides = (*old.overrides, *new.overrides)
    # An override may be for a folder that the next pull request makes.
    future = [_example(line) for each in new.overrides if each not in old.overrides for line in each.paths.lines]
    for path in (*paths, *future) if old.varies_by_path or new.varies_by_path else ():
        folders = (folder for folder in old.pipeline_folders if folder and path.startswith(folder))
        places.setdefault((*folders, *(at for at, each in enumerate(overrides) if each.paths.match(path))), path)
    return list(places.values())


def _is_lowered(rule: Rule, old: Config, new: Config, place: str | None) -> bool:
    same_preset = old.is_pipeline(place) == new.is_pipeline(place)
    if rule.with_gate and same_preset and not _is_named(rule, old, new, place):
        return False  # it follows another setting, which is reported by itself
    return new.severity(rule, place) < old.severity(rule, place) or _is_capped(rule, old, new, place)


def _is_named(rule: Rule, old: Config, new: Config, place: str | None) -> bool:
    return old.chosen(rule, place) is not None or new.chosen(rule, place) is not None


def _is_capped(rule: Rule, old: Config, new: Config, place: str | None) -> bool:
    """Naming a rule also sets the severity of its grave findings, which block in any preset."""
    newly_named = old.chosen(rule, place) is None and new.chosen(rule, place) is not None
    return rule.id in _WITH_GRAVE_FINDINGS and newly_named and new.severity(rule, place) < Severity.ERROR


def _key_of(rule: Rule, old: Config, new: Config, place: str | None) -> str:
    if not _is_named(rule, old, new, place):
        return "preset"
    tables = (old.rules, new.rules, *(override.rules for override in (*old.overrides, *new.overrides)))
    return rule.id if any(rule.id in rules for rules in tables) else rule.family


def _example(pattern: str) -> str:
    return re.sub(r"[*?]+", "x", pattern.lstrip("!/")) + "x" * pattern.endswith("/")


def _patterns(old: Config, new: Config, paths: tuple[str, ...]) -> Iterator[Loosening]:
    def only_in(one: Patterns, other: Patterns) -> list[str]:
        return [] if one == other else [path for path in paths if one.match(path) and not other.match(path)]

    hidden = only_in(new.ignore, old.ignore)
    added = [line for line in new.ignore.lines if line not in old.ignore.lines and not line.startswith("!")]
    if hidden or added:
        # Ignoring generated code or docs hides nothing that could block. A pattern for future files may.
        certain = any(
            role_of(path) not in (Role.PRODUCT, Role.DOC)
            or old.tests.match(path)
            or old.protected.match(path)
            or may_hold_inline_tests(path)
            or re.search(r"(^|/)plans/|^test-specs/", path)
            for path in hidden
        )
        what = f"paths.ignore now hides {counted(len(hidden), 'file') if hidden else ', '.join(added)} from every rule"
        yield Loosening(added[0] if added else "ignore", what, tuple(hidden), certain)
    shrunk = (
        ("tests", "paths.tests", [path for path in only_in(old.tests, new.tests) if not role_of(path).is_test_code]),
        ("plans", "paths.plans", only_in(old.plans, new.plans)),
        ("additive", "additive.paths", only_in(old.protected, new.protected)),
    )
    for key, name, files in shrunk:
        if files:
            yield Loosening(key, f"{name} no longer covers {counted(len(files), 'file')}", tuple(files))
