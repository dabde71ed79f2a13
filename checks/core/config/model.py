"""The configuration as typed values. Each key of the file is declared here, once, on the field that it sets."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, NamedTuple, NewType

from checks.core.config.keys import Key, Looser
from checks.core.config.patterns import Patterns as Patterns
from checks.core.finding import Severity
from checks.core.rule import Rule

CONFIG_PATH = ".github/truegreen.yml"

Severities = Mapping[str, Severity]  # by rule or by family
Names = tuple[str, ...]
Login = NewType("Login", str)  # in lower case, with no `@`
Logins = tuple[Login, ...]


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


class Signoff(StrEnum):
    """Whose warnings and behaviour changes wait for a person. The loosest choice comes first."""

    NEVER = "never"
    AGENTS = "agents"
    ALWAYS = "always"


class Gate(StrEnum):
    """Who gives the independent verdict. The loosest choice comes first."""

    OFF = "off"
    FILLED = "filled"
    CI = "ci"
    SECOND_PERSON = "second-person"
    AUTO = "auto"  # stands for one of the others: see `Config.gate_at`


class SelfWaiver(StrEnum):
    """Who may waive on their own pull request. The loosest choice comes first."""

    WRITE = "write"
    ADMIN = "admin"
    CONFIRM = "confirm"  # an admin, once they press the check run's button
    NEVER = "never"


_NONE = Patterns()
_UNSET: Severities = {}


class Override(NamedTuple):
    paths: Annotated[Patterns, Key("paths", "Where this entry applies.", Looser.BY_EFFECT)] = _NONE
    preset: Annotated[Preset | None, Key("preset", "The preset for these paths.", Looser.BY_EFFECT)] = None
    rules: Annotated[Severities, Key("rules", "Severities for these paths.", Looser.BY_EFFECT)] = _UNSET


class Config(NamedTuple):
    preset: Annotated[
        Preset, Key("preset", "Which severities apply. auto chooses by the files on the base.", Looser.BY_EFFECT)
    ] = Preset.AUTO
    mode: Annotated[
        Mode, Key("mode", "observe reports everything and blocks nothing.", (Mode.OBSERVE, Mode.ENFORCE))
    ] = Mode.ENFORCE
    rules: Annotated[Severities, Key("rules", "The severity of a rule, or of a family.", Looser.BY_EFFECT)] = _UNSET
    tests: Annotated[Patterns, Key("paths.tests", "More test files.", Looser.BY_EFFECT)] = _NONE
    plans: Annotated[Patterns, Key("paths.plans", "More plans.", Looser.BY_EFFECT)] = _NONE
    ignore: Annotated[Patterns, Key("paths.ignore", "Files whose changes are not checked.", Looser.BY_EFFECT)] = _NONE
    assertions: Annotated[
        Names, Key("assertions", "Names or patterns of your own functions that check something.", Looser.REMOVED)
    ] = ()
    result_workflows: Annotated[
        Names, Key("results.workflows", "Workflow files whose artifacts hold JUnit XML.", Looser.REMOVED)
    ] = ()
    signoff: Annotated[
        Signoff, Key("signoff.required", "Whose warnings and behaviour changes wait for a person.", tuple(Signoff))
    ] = Signoff.AGENTS
    agents: Annotated[Logins, Key("signoff.agents", "Logins that are agents, beside bots.", Looser.REMOVED)] = ()
    protected: Annotated[
        Patterns, Key("additive.paths", "Files in which no line may be removed or changed.", Looser.BY_EFFECT)
    ] = _NONE
    min_callers: Annotated[
        int, Key("additive.min_callers", "How many other test files call a shared helper.", Looser.HIGHER)
    ] = 3
    report_required: Annotated[
        Required,
        Key(
            "report.required",
            "auto asks for a Run Report under pipeline, if tests change.",
            (Required.NEVER, Required.AUTO, Required.ALWAYS),
        ),
    ] = Required.AUTO
    gate: Annotated[
        Gate, Key("report.gate", "Who gives the independent verdict. auto follows the preset.", tuple(Gate))
    ] = Gate.AUTO
    gate_accounts: Annotated[
        Logins, Key("report.gate_accounts", "Logins, bots too, that may give the independent verdict.", Looser.ADDED)
    ] = ()
    gate_runs: Annotated[
        int, Key("report.gate_runs", "Green runs in a row that the independent verdict needs.", Looser.LOWER)
    ] = 3
    self_waiver: Annotated[
        SelfWaiver, Key("waivers.author", "Who may waive on their own pull request.", tuple(SelfWaiver))
    ] = SelfWaiver.CONFIRM
    trailers: Annotated[
        bool, Key("waivers.trailers", "Whether a Truegreen-Waive commit trailer waives.", Looser.BY_EFFECT)
    ] = False
    overrides: Annotated[
        tuple[Override, ...], Key("overrides", "Other settings for some paths. The last match wins.", Looser.BY_EFFECT)
    ] = ()
    pipeline_folders: tuple[str, ...] = ()  # where `auto` means `pipeline`; each ends in a slash, and "" is everywhere

    @property
    def varies_by_path(self) -> bool:
        return bool(self.overrides) or any(self.pipeline_folders)

    def preset_at(self, path: str | None = None) -> Preset:
        override = self._override(path)
        preset = override.preset if override and override.preset else self.preset
        detected = Preset.PIPELINE if (path or "").startswith(self.pipeline_folders) else Preset.STANDARD
        return detected if preset is Preset.AUTO else preset

    def is_pipeline(self, path: str | None = None) -> bool:
        return self.preset_at(path) is Preset.PIPELINE

    def gate_at(self, path: str | None = None) -> Gate:
        if self.gate is not Gate.AUTO:
            return self.gate
        return Gate.SECOND_PERSON if self.is_pipeline(path) else Gate.OFF

    @property
    def wants_gate(self) -> bool:
        """Whether some change to this repository could need an independent verdict."""
        if self.gate is not Gate.AUTO:
            return self.gate is not Gate.OFF
        presets = (self.preset, *(override.preset for override in self.overrides))
        detected = bool(self.pipeline_folders) and Preset.AUTO in presets
        return detected or Preset.PIPELINE in presets or "report.gate-pending" in self.rules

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
        return rule.pipeline if self.is_pipeline(path) or (rule.with_gate and self.wants_gate) else rule.standard

    def _override(self, path: str | None) -> Override | None:
        return next((o for o in reversed(self.overrides) if path is not None and o.paths.match(path)), None)
