"""The schema and the parser must agree."""

import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from bot.cli.init.files import configuration
from checks.core.config import parse
from checks.core.config.keys import key_tree
from checks.core.config.model import Config
from checks.core.config.schema import schema
from checks.engine import CATALOGUE
from tests.checks.core.config.test_parse import FULL
from tests.repo import truegreen

PUBLISHED = Path(__file__).parents[4] / "docs" / "truegreen.schema.json"
VALIDATOR = Draft202012Validator(schema(CATALOGUE))
VALUES = [None, True, False, 0, 3, 1.5, 10**6, "nonsense", ["a/"], [""], [["a"]], {"a": "b"}]
VALUES += ["auto", "standard", "pipeline", "enforce", "observe", "always", "never", "off", "filled", "second-person"]
VALUES += ["admin", "write", "confirm", "ci", "agents", "error", "warning", "notice"]


def leaves(keys, inner):
    for name, value in keys.items():
        below = inner(value)
        yield from ([(name, *rest) for rest in leaves(below, inner)] if below else [(name,)])


KEYS = sorted(leaves(key_tree(Config), lambda value: value if isinstance(value, dict) else None))


def parsed(value):
    try:
        return parse.parse_config(yaml.safe_dump(value).encode(), CATALOGUE)
    except parse.BadConfig:
        return None


def nested(key, value):
    return {key[0]: nested(key[1:], value)} if key else value


def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(schema(CATALOGUE))
    assert PUBLISHED.read_text() == truegreen("schema").stdout, "Run: truegreen schema > docs/truegreen.schema.json"
    assert json.loads(PUBLISHED.read_text()) == schema(CATALOGUE)


def test_it_has_the_parsers_keys():
    assert sorted(leaves(schema(CATALOGUE)["properties"], lambda value: value.get("properties"))) == KEYS


@pytest.mark.parametrize(
    "key", [*KEYS, ("rules", "plan"), ("rules", "plan.ambiguous"), ("rules", "x"), ("x",)], ids=".".join
)
def test_it_takes_the_values_that_the_parser_takes(key):
    for value in VALUES:
        takes_text = parsed(nested(key, "any-text")) is not None
        if takes_text and isinstance(value, int | float):
            continue  # the parser also reads a folder named 3
        if key == ("waivers", "trailers") and value == "off":
            continue  # and a quoted YAML 1.1 boolean
        if value == ["a/"] and key[-1] in ("agents", "gate_accounts"):
            continue  # only the parser knows what a login looks like
        assert VALIDATOR.is_valid(nested(key, value)) == (parsed(nested(key, value)) is not None), value


@pytest.mark.parametrize("key", KEYS, ids=".".join)
def test_its_defaults_are_the_parsers(key):
    node = json.loads(json.dumps(schema(CATALOGUE)))
    for name in key:
        node = node["properties"][name]
    assert parsed(nested(key, node.get("default"))) == Config()


@pytest.mark.parametrize("text", [FULL, "", configuration(["docs/plans/"], proves=True)])
def test_whole_files_validate(text):
    VALIDATOR.validate(yaml.safe_load(text))


def test_it_takes_every_rule_and_leaves_a_misspelt_one_to_the_parser():
    VALIDATOR.validate({"rules": {rule.id: "error" for rule in CATALOGUE.rules}})
    assert VALIDATOR.is_valid({"rules": {"plan.ambigous": "error"}})
    assert parsed({"rules": {"plan.ambigous": "error"}}) is None
    assert not VALIDATOR.is_valid({"rules": {"plans.ambiguous": "error"}})


def test_an_override_needs_paths():
    assert not VALIDATOR.is_valid({"overrides": [{"preset": "pipeline"}]})
