"""Reads YAML into a `Setting` tree, with its anchors, merge keys and GitLab's `!reference`."""

import re

import yaml

from checks.ci.files.setting import MISSING, Malformed, Setting
from checks.core import safe_yaml


def read_yaml(text: str) -> Setting:
    # GitLab puts a component's inputs in a document of their own, ahead of the jobs.
    if (header := re.search(r"^---[ \t]*$", text, re.M)) and re.search(r"^spec:", text[: header.start()], re.M):
        text = "\n" * text.count("\n", 0, header.end()) + text[header.end() :]
    try:
        root = safe_yaml.compose(text)
    except safe_yaml.BadYaml as error:
        raise Malformed(f"It is not valid YAML: {error}.") from None
    return _from_yaml(root) if root else MISSING


def _from_yaml(node: yaml.Node) -> Setting:
    line = node.start_mark.line + 1
    if isinstance(node.value, str):
        block = getattr(node, "style", None) in ("|", ">")
        return Setting(None if node.tag.endswith(":null") else node.value, line + block)
    if node.tag == "!reference":
        return Setting({"!reference": Setting([_from_yaml(item) for item in node.value])}, line)
    if not any(isinstance(item, tuple) for item in node.value):
        return Setting({} if node.tag.endswith(":map") else [_from_yaml(item) for item in node.value], line)
    merged: dict[str, Setting] = {}
    own: dict[str, Setting] = {}
    for key, value in node.value:
        if key.value == "<<":
            for source in _from_yaml(value).items:
                merged = source.keyed | merged
        elif isinstance(key.value, str):
            own[key.value] = _from_yaml(value)
    return Setting(merged | own, line)
