"""The configuration's JSON Schema, for editors. It takes any rule of a known family, so a new rule needs no edit."""

from enum import StrEnum
from typing import Any

from checks.core.config.model import CONFIG_PATH, Config, Preset
from checks.core.finding import Severity
from checks.core.rule import families

Json = dict[str, Any]


def schema() -> Json:
    default = Config()
    preset = "Which severities apply. auto is pipeline where the base has .agents/test-automation.yaml or test-specs/."
    override = _mapping(
        "Other settings for some paths.",
        paths=_reference("patterns", "Where this entry applies."),
        preset={"description": "The preset for these paths.", "enum": [*map(str, Preset), None]},
        rules=_reference("rules", "Severities for these paths."),
    )
    file = _mapping(
        f"{CONFIG_PATH}, which truegreen reads from the tip of the base branch.",
        preset=_choice(preset, default.preset),
        mode=_choice("observe reports everything and blocks nothing.", default.mode),
        rules=_reference("rules", "The severity of a rule, or of a whole family."),
        paths=_mapping(
            "Patterns that add to the built-in ones.",
            tests=_reference("patterns", "More test files."),
            plans=_reference("patterns", "More plans."),
            ignore=_reference("patterns", "Files whose changes are not checked."),
        ),
        additive=_mapping(
            "Shared test code that may only grow.",
            paths=_reference("patterns", "Files in which no line may be removed or changed."),
            min_callers=_count(
                "How many other test files must call a helper for it to be shared.", default.min_callers
            ),
        ),
        report=_mapping(
            "The Run Report in a pull request's description.",
            required=_choice("auto asks for one under pipeline, when tests change.", default.report_required),
            gate=_choice("Who gives the independent verdict. auto is second-person under pipeline.", default.gate),
            gate_runs=_count("Green runs in a row that the independent verdict needs.", default.gate_runs),
        ),
        waivers=_mapping(
            "Who may accept a finding, and how.",
            author=_choice("The access needed to waive on one's own pull request.", default.self_waiver),
            trailers={
                "description": "Whether a Truegreen-Waive commit trailer waives, or is only shown.",
                "type": ["boolean", "null"],
                "default": default.trailers,
            },
        ),
        overrides={
            "description": "Another preset or other rules for part of the repository. The last match wins.",
            "type": ["array", "null"],
            "items": override | {"type": "object", "required": ["paths"]},
        },
    )
    names, level = [family.name for family in families()], {"$ref": "#/$defs/severity"}
    rules = _mapping("A family or a rule. `truegreen rules` lists them.", **dict.fromkeys(names, level))
    pattern = {"type": "string", "minLength": 1}
    definitions = {
        "severity": {"enum": [*(severity.label for severity in reversed(Severity)), False]},
        "patterns": {"anyOf": [{"type": ["array", "null"], "items": pattern}, pattern]},
        "rules": rules | {"patternProperties": {rf"^({'|'.join(names)})\.[a-z][a-z0-9-]*$": level}},
    }
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "truegreen configuration", **file, "$defs": definitions}


def _mapping(description: str, /, **keys: Json) -> Json:
    return {"description": description, "type": ["object", "null"], "additionalProperties": False, "properties": keys}


def _choice(description: str, default: StrEnum) -> Json:
    words = [member.value for member in type(default)]
    bare_off = [False] if "off" in words else []  # as a YAML 1.1 reader sees it
    return {"description": description, "enum": [*words, *bare_off, None], "default": default.value}


def _count(description: str, default: int) -> Json:
    return {
        "description": description,
        "type": ["integer", "null"],
        "minimum": 1,
        "maximum": 999_999,
        "default": default,
    }


def _reference(name: str, description: str) -> Json:
    return {"description": description, "$ref": f"#/$defs/{name}"}
