"""The text of the configuration, the workflow and the pull request template."""

import json
import re
from collections.abc import Sequence

from bot.cli.init.detect_layout import Layout
from checks.reports.model import TEMPLATE as RUN_REPORT


def configuration(found: Layout) -> str:
    return f"""\
# truegreen reads this file from the base branch, so a change to it counts once it has merged.

preset: auto   # standard, pipeline, or auto: pipeline if there is .agents/test-automation.yaml or test-specs/
mode: enforce  # observe reports everything and blocks nothing

# A rule or a family: error, warning, notice or off. `truegreen rules` lists them.
rules:
  # masking.retry-added: warning

additive:
  # Page objects and fixtures only grow. To remove or change a line, a pull request's description
  # lists the affected test files with a passing re-run.
  paths:{_listed(found.shared)}

paths:
  # The test phases of these plans must run with nobody there.
  plans:{_listed(found.plans)}
  # Patterns are as in .gitignore. Test files with usual names are found without them.
  tests: []
  ignore: []
"""


def workflow(action: str) -> str:
    return f"""\
# Require the check named "truegreen" in the branch's protection or ruleset.
name: truegreen

on:
  pull_request:
    # The description is checked too, so an edit runs the job again.
    types: [opened, reopened, synchronize, edited, ready_for_review]
  merge_group:

permissions:
  contents: read
  pull-requests: read

jobs:
  truegreen:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: {action}
"""


def pull_request_template() -> str:
    note = "<!-- If no test changed, delete the Run Report: one that is present must be filled in. -->"
    return f"## What changed, and why\n\n\n{note}\n\n{RUN_REPORT}"


def _listed(patterns: Sequence[str]) -> str:
    plain = re.compile(r"[\w./][\w./*-]*/[\w./*-]*|/[\w.-]*")
    quoted = (line if plain.fullmatch(line) else json.dumps(line, ensure_ascii=False) for line in patterns)
    return "".join(f"\n    - {line}" for line in quoted) or " []"
