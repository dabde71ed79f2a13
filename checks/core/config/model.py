"""The configuration as typed values."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from checks.core.config.patterns import Patterns as Patterns
from checks.core.finding import Severity
from checks.core.rule import Rule

CONFIG_PATH = ".github/truegreen.yml"


class Preset(StrEnum):
    AUTO = "auto"
    STANDARD = "standard"
    PIPELINE = "pipeline"


class Mode(StrEnum):
    ENFORCE = "enforce"
    OBSERVE = "observe"


class Required(StrEnum):
    ALWAYS = "always"
    NEVER = "never"
    AUTO = "auto"


class Gate(StrEnum):
    OFF = "off"
    FILLED = "filled"
    SECOND_PERSON = "second-person"
    AUTO = "auto"


class SelfWaiver(StrEnum):
    """Who may waive on their own pull request."""

    ADMIN = "admin"
    WRITE = "write"
    NEVER = "never"


class Override(NamedTuple):
    paths: Patterns
    preset: Preset | None
    rules: Mapping[str, Severity]


_NONE = Patterns()


class Config(NamedTuple):
    preset: Preset = Preset.AUTO
    mode: Mode = Mode.ENFORCE
    rules: Mapping[str, Severity] = {}  # by rule or by family
    tests: Patterns = _NONE
    plans: Patterns = _NONE
    ignore: Patterns = _NONE
    protected: Patterns = _NONE
    min_callers: int = 3
    report_required: Required = Required.AUTO
    gate: Gate = Gate.AUTO
    gate_runs: int = 3
    self_waiver: SelfWaiver = SelfWaiver.ADMIN
    trailers: bool = False
    overrides: tuple[Override, ...] = ()
    detected: Preset = Preset.STANDARD  # what `auto` means in this repository

    def preset_at(self, path: str | None = None) -> Preset:
        override = self._override(path)
        preset = override.preset if override and override.preset else self.preset
        return self.detected if preset is Preset.AUTO else preset

    def is_pipeline(self, path: str | None = None) -> bool:
        return self.preset_at(path) is Preset.PIPELINE

    def gate_at(self, path: str | None = None) -> Gate:
        if self.gate is not Gate.AUTO:
            return self.gate
        return Gate.SECOND_PERSON if self.is_pipeline(path) else Gate.OFF

    def chosen(self, rule: Rule, path: str | None = None) -> Severity | None:
        """The severity that the file names for a rule. An override beats the top level, and a rule its family."""
        override = self._override(path)
        for rules in (override.rules if override else {}, self.rules):
            for name in (rule.id, rule.family):
                if name in rules:
                    return rules[name]
        return None

    def severity(self, rule: Rule, path: str | None = None) -> Severity:
        if (chosen := self.chosen(rule, path)) is not None:
            return chosen
        return rule.pipeline if self.is_pipeline(path) or (rule.wanted and rule.wanted(self)) else rule.standard

    def _override(self, path: str | None) -> Override | None:
        return next((o for o in reversed(self.overrides) if path is not None and o.paths.match(path)), None)
