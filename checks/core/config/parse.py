"""Reading a configuration file. Every refusal names the line, the key and the fix."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import yaml

from checks.core import safe_yaml
from checks.core.config.keys import choices_of, key_tree
from checks.core.config.model import Config, Login, Logins, Names, Override, Patterns, Severities
from checks.core.config.patterns import fault
from checks.core.finding import Severity
from checks.core.limits import CONFIG_BYTES
from checks.core.rule import Catalogue
from checks.core.text import decode, shortened

_NULL = "tag:yaml.org,2002:null"
_MERGE = "tag:yaml.org,2002:merge"
_MOST_VALUES = 10_000  # each pattern is tried on each changed file
_LONGEST_ENTRY = 1_000
_LOGIN = re.compile(r"@?[\w.-]+(\[bot\])?", re.ASCII)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class BadConfig(ValueError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem if line is None else f"line {line}: {problem}")
        self.line = line


def parse_config(content: bytes, catalogue: Catalogue) -> Config:
    if len(content) > CONFIG_BYTES.value:
        raise BadConfig(f"it is larger than {CONFIG_BYTES.size}. Shorten it, or raise {CONFIG_BYTES.variable}.")
    text = decode(content).lstrip("\ufeff").rstrip("\0\x1a")
    text = text.replace("\xa0", " ")  # text copied from a web page is indented with these
    try:
        root = safe_yaml.compose(text, _MOST_VALUES)
    except safe_yaml.BadYaml as error:
        raise BadConfig(f"it is not valid YAML: {error.problem}. {_remedy(error)}", error.line) from None
    return Config(**dict(_settings(root, key_tree(Config), "", catalogue))) if root else Config()


def _remedy(error: safe_yaml.BadYaml) -> str:
    if error.line is None:
        return "Make it simpler."
    if "alias" in error.problem:
        return "Put a pattern that starts with * in quotes."
    if "'@'" in error.problem or "flow sequence" in error.problem:
        return 'Close each [ ], and put a value that holds @ or brackets in quotes, as in ["some-app[bot]"].'
    return "Indent with spaces, not tabs." if "'\\t'" in error.problem else "Correct the syntax."


def _settings(node: yaml.Node, keys: Mapping[str, Any], prefix: str, catalogue: Catalogue) -> Iterator[tuple[str, Any]]:
    """The field and the value for each key that a mapping sets. `keys` is a `key_tree`, or one section of it."""
    for name, (key, value) in _mapping(node, prefix.rstrip(".") or "the file").items():
        if name not in keys:
            if homes := [home for home, inner in keys.items() if isinstance(inner, dict) and _leaf(name) in inner]:
                raise _bad(f"unknown key {shortened(name)!r}. Indent `{_leaf(name)}:` under `{homes[0]}:`.", key)
            if not prefix and catalogue.has(name):
                raise _bad(f"unknown key {name!r}. To set its severity, indent it under `rules:`.", key)
            raise _unknown("key", prefix + name, [prefix + known for known in keys], key)
        if isinstance(keys[name], dict):
            yield from _settings(value, keys[name], f"{prefix}{name}.", catalogue)
        elif value.tag != _NULL:
            yield keys[name].field, _value(value, prefix + name, keys[name].type, catalogue)


def _leaf(key: str) -> str:
    return key.rpartition(".")[2]


def _mapping(node: yaml.Node, name: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    if node.tag == _NULL:
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise _bad(f"{name} must be a mapping. Write `key: value` lines, with a space after the colon.", node)
    merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value:
        if key.tag == _MERGE:
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                merged = _mapping(source, name) | merged
        elif (text := _scalar(key, f"a key of {name}")) in own:
            raise _bad(f"{shortened(text)} stands twice in {name}. Keep one.", key)
        else:
            own[text] = key, value
    return merged | own


def _scalar(node: yaml.Node, name: str) -> str:
    """A value as it is written, so that a bare `off` stays a word although YAML 1.1 reads it as false."""
    if not isinstance(node, yaml.ScalarNode):
        raise _bad(f"{name} must be a single value, not a list or a mapping.", node)
    return str(node.value).strip()


def _word(node: yaml.Node, name: str, words: Collection[str]) -> str:
    word = _scalar(node, name).lower()
    word = "off" if word == "false" and "off" in words and word not in words else word
    if word not in words:
        raise _bad(f"{name} is {shortened(word)!r}. Use one of: {', '.join(words)}.", node)
    return word


def _value(node: yaml.Node, name: str, kind: Any, catalogue: Catalogue) -> object:
    if choices := choices_of(kind):
        return choices[_word(node, name, choices)]
    if kind == Severities:
        return _rules(node, name, catalogue)
    if kind == tuple[Override, ...]:
        return _overrides(node, name, catalogue)
    return _READERS[kind](node, name)


def _boolean(node: yaml.Node, name: str) -> bool:
    word = _scalar(node, name).lower()
    return _BOOLEANS[word] if word in _BOOLEANS else _word(node, name, ["true", "false"]) == "true"


def _count(node: yaml.Node, name: str) -> int:
    text = _scalar(node, name)
    if not re.fullmatch(r"[1-9][0-9]{0,5}", text):
        raise _bad(f"{name} is {shortened(text)!r}. Use a whole number from 1 up.", node)
    return int(text)


def _texts(node: yaml.Node, name: str, fault_of: Callable[[str], str | None]) -> Names:
    """A list of texts, or one by itself. `fault_of` says what is wrong with a text, and what to write."""
    texts = []
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        if item.tag.startswith("!"):
            raise _bad(f"YAML reads {shortened(item.tag)} in {name} as a tag. Put the pattern in quotes.", item)
        text = "" if item.tag == _NULL else _scalar(item, f"each of {name}")
        if len(text) > _LONGEST_ENTRY:
            raise _bad(f"a pattern in {name} is longer than {_LONGEST_ENTRY:,} characters. Shorten it.", item)
        if problem := fault_of(text):
            raise _bad(f"{shortened(text)!r} in {name} {problem}.", item)
        texts.append(text)
    return tuple(texts)


def _patterns(node: yaml.Node, name: str) -> Patterns:
    return Patterns(_texts(node, name, fault))


def _names(node: yaml.Node, name: str) -> Names:
    problem = "is not one name. Write a list: [one, two]"
    return _texts(node, name, lambda text: problem if not text or "," in text or "\n" in text else None)


def _logins(node: yaml.Node, name: str) -> Logins:
    problem = 'is not a login. Write a list: [octocat, "some-app[bot]"]'
    texts = _texts(node, name, lambda text: None if _LOGIN.fullmatch(text) else problem)
    return tuple(Login(text.removeprefix("@").lower()) for text in texts)


def _rules(node: yaml.Node, name: str, catalogue: Catalogue) -> dict[str, Severity]:
    labels = {severity.label: severity for severity in reversed(Severity)}
    names = [family.name for family in catalogue.families]
    rules = {}
    for rule_id, (key, value) in _mapping(node, name).items():
        if isinstance(value, yaml.MappingNode):
            raise _bad(f"{name} has no sections. Give each rule its whole id, as in `masking.skip-added: off`.", key)
        if not catalogue.has(rule_id):
            raise _unknown("rule", rule_id, names + [known.id for known in catalogue.rules], key)
        rules[rule_id] = labels[_word(value, f"{name}.{rule_id}", labels)]
    return rules


def _overrides(node: yaml.Node, name: str, catalogue: Catalogue) -> tuple[Override, ...]:
    if not isinstance(node, yaml.SequenceNode):
        raise _bad(f"{name} must be a list. Start each entry with `- paths:`.", node)
    overrides = []
    for item in node.value:
        override = Override(**dict(_settings(item, key_tree(Override), f"{name}.", catalogue)))
        if not override.paths.lines:
            raise _bad(f"an entry of {name} has no paths. Say where it applies.", item)
        overrides.append(override)
    return tuple(overrides)


def _unknown(kind: str, name: str, known: list[str], node: yaml.Node) -> BadConfig:
    name = shortened(name)
    nearest = [other for other in known if other.endswith(f".{name}")]
    nearest = nearest or difflib.get_close_matches(name.lower(), known, 1, 0)
    return _bad(f"unknown {kind} {name!r}." + "".join(f" Did you mean {near!r}?" for near in nearest[:1]), node)


def _bad(problem: str, node: yaml.Node) -> BadConfig:
    return BadConfig(problem, node.start_mark.line + 1)


_READERS: dict[object, Callable[[yaml.Node, str], object]] = {
    bool: _boolean,
    int: _count,
    Patterns: _patterns,
    Names: _names,
    Logins: _logins,
}
