"""What action.yml needs of a runner."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from bot.cli.init.files import workflow

STEPS = yaml.safe_load((Path(__file__).parents[3] / "action.yml").read_text())["runs"]["steps"]


def test_every_action_that_is_used_is_pinned_by_its_commit():
    steps = STEPS + yaml.safe_load(workflow(f"acme/truegreen@{'a' * 40}"))["jobs"]["truegreen"]["steps"]
    used = [step["uses"] for step in steps if "uses" in step]
    assert len(used) == 3
    assert [name for name in used if not re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", name)] == []


@pytest.mark.parametrize("inherited", ["", "/opt/lib"])
@pytest.mark.parametrize("step", [step for step in STEPS if "run" in step], ids=lambda step: step["name"])
def test_python_is_told_where_its_shared_library_is(tmp_path, step, inherited):
    for folder in ("tool cache", "truegreen-venv"):
        (python := tmp_path / folder / "bin/python").parent.mkdir(parents=True)
        python.write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"\n')
        python.chmod(0o755)
    given = {name: f"{tmp_path}/tool cache/bin/python" for name, value in step["env"].items() if "python-path" in value}
    environment = {**os.environ, **given, "RUNNER_TEMP": tmp_path, "LD_LIBRARY_PATH": inherited}
    said = subprocess.check_output(["bash", "-eo", "pipefail", "-c", step["run"]], env=environment, text=True)
    assert set(said.splitlines()) == {":".join(filter(None, (f"{tmp_path}/tool cache/lib", inherited)))}
