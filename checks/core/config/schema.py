"""The configuration's JSON Schema, for editors. It takes any rule of a known family, so a new rule needs no edit."""

from typing import Any

from checks.core.config.keys import KeyField, choices_of, key_tree
from checks.core.config.model import CONFIG_PATH, Config, Logins, Names, Override, Patterns, Severities
from checks.core.finding import Severity
from checks.core.rule import Catalogue

Json = dict[str, Any]

_MAPPING = {"type": ["object", "null"], "additionalProperties": False}
_BY_TYPE: dict[object, Json] = {
    bool: {"type": ["boolean", "null"]},
    int: {"type": ["integer", "null"], "minimum": 1, "maximum": 999_999},
    Patterns: {"$ref": "#/$defs/texts"},
    Names: {"$ref": "#/$defs/texts"},
    Logins: {"$ref": "#/$defs/texts"},
    Severities: {"$ref": "#/$defs/rules"},
    tuple[Override, ...]: {"type": ["array", "null"], "items": {"$ref": "#/$defs/override"}},
}


def schema(catalogue: Catalogue) -> Json:
    names, severity = [family.name for family in catalogue.families], {"$ref": "#/$defs/severity"}
    text = {"type": "string", "minLength": 1}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "truegreen configuration",
        "description": f"{CONFIG_PATH}, which truegreen reads from the tip of the base branch.",
        **_section(key_tree(Config)),
        "$defs": {
            "severity": {"enum": [*(each.label for each in reversed(Severity)), False]},
            "texts": {"anyOf": [{"type": ["array", "null"], "items": text}, text]},
            "rules": {
                **_MAPPING,
                "properties": dict.fromkeys(names, severity),
                "patternProperties": {rf"^({'|'.join(names)})\.[a-z][a-z0-9-]*$": severity},
            },
            "override": _section(key_tree(Override)) | {"type": "object", "required": ["paths"]},
        },
    }


def _section(tree: dict[str, Any]) -> Json:
    keys = {name: _key(inner) if isinstance(inner, KeyField) else _section(inner) for name, inner in tree.items()}
    return {**_MAPPING, "properties": keys}


def _key(field: KeyField) -> Json:
    words = choices_of(field.type)
    bare_off = [False] if "off" in words else []  # as a YAML 1.1 reader sees it
    values = {"enum": [*words, *bare_off, None]} if words else _BY_TYPE[field.type]
    default = {"default": field.default} if isinstance(field.default, str | int) else {}
    return {"description": field.key.meaning, **values, **default}
