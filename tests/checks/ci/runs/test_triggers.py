import pytest

from checks.ci.files.yaml import read_yaml
from checks.ci.runs.services.triggers import starts


@pytest.mark.parametrize(
    ("on", "event", "expected"),
    [
        ("pull_request", "pull_request", True),
        ("[push, pull_request]", "pull_request", True),
        ("[push]", "pull_request", False),
        ("{pull_request: {types: [labeled]}}", "pull_request", False),
        ("{pull_request: {types: [labeled, synchronize]}}", "pull_request", True),
        ("{merge_group: {types: checks_requested}}", "merge_group", True),
        ("{push: {tags: ['v*']}}", "push", False),
        ("{push: {tags: ['v*'], branches: ['**']}}", "push", True),
        ("{push: {branches: ['*']}}", "push", False),
        ("{push: {branches: ['release/*']}}", "push", True),
        ("{push: {branches: [release]}}", "push", False),
        ("{push: {branches: ['release/[0-9]+.x']}}", "push", True),
        ("{push: {branches-ignore: ['release/**']}}", "push", False),
        ("{push: {branches: ['release/**', '!release/12.x']}}", "push", False),
        ("{push: {paths: ['**.jsx?']}}", "push", True),
        ("{push: {paths: ['*.js']}}", "push", False),
        ("{push: {paths: ['**/README.md']}}", "push", True),
        ("{push: {paths: [src]}}", "push", False),
        ("{push: {paths: ['src/**', '!**.js']}}", "push", False),
        ("{push: {paths-ignore: ['**.md']}}", "push", True),
        ("{push: {paths-ignore: ['*', 'src/**']}}", "push", False),
    ],
)
def test_whether_an_event_starts_a_workflow(on, event, expected):
    assert starts(read_yaml(f"on: {on}"), event, "release/12.x", ["README.md", "src/cart/total.js"]) is expected
