"""The text of the configuration, the workflows and the pull request template."""

import json
import re
from collections.abc import Sequence

from bot.cli.init.detect import ProveCommand
from checks.proof.artifact import ARTIFACT_NAME, FILE_NAME
from checks.reports.model import TEMPLATE as RUN_REPORT

PROVE_WORKFLOW = "truegreen-prove.yml"


def configuration(plans: Sequence[str], proves: bool = False) -> str:
    return f"""\
# truegreen reads this file from the base branch, so a change to it counts once it has merged.

preset: auto   # standard, pipeline, or auto: pipeline where .agents/ or test-specs/ shows it
mode: enforce  # observe reports everything and blocks nothing

# A rule or a family: error, warning, notice or off. `truegreen rules` lists them.
rules:
  # masking.retry-added: warning

additive:
  # A function of a page object, fixture or helper is shared once this many other test files call it.
  # To change it, a pull request's description lists those files with a passing re-run.
  min_callers: 3
  # Files in which no line at all may be removed or changed, whoever uses them.
  paths: []

paths:
  # The test phases of these plans must run with nobody there.
  plans:{_listed(plans)}
  # Patterns are as in .gitignore. Test files with usual names are found without them.
  tests: []
  ignore: []

results:
  # The App waits for these workflows, and reads the JUnit XML and the findings of `prove` in their artifacts.
  workflows:{_listed([PROVE_WORKFLOW] * proves)}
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


def prove_workflow(source: str, command: ProveCommand) -> str:
    repository, _, ref = source.partition("@")
    address = f"git+https://github.com/{'/'.join(repository.split('/')[:2])}@{ref}"
    tool = f"\n      - run: {command.tool}" if command.tool else ""
    options = "".join(f" \\\n            {option}" for option in command.options)
    return f"""\
# This job runs the pull request's code, so it has no secrets and a token that only reads.
name: truegreen prove

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: pipx install {address}{tool}
      # Set up the language's version and any services here, as your test job does.
      - name: Run the tests both ways
        env:
          BASE: ${{{{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}}}
          HEAD: ${{{{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}}}
        run: |
          truegreen prove --base "$BASE" --head "$HEAD" --artifact "$RUNNER_TEMP/{FILE_NAME}"{options}
      - if: ${{{{ !cancelled() }}}}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: {ARTIFACT_NAME}
          path: ${{{{ runner.temp }}}}/{FILE_NAME}
          overwrite: true
"""


def pull_request_template() -> str:
    note = "<!-- If no test changed, delete the Run Report: one that is present must be filled in. -->"
    return f"## What changed, and why\n\n\n{note}\n\n{RUN_REPORT}"


def _listed(patterns: Sequence[str]) -> str:
    plain = re.compile(r"[\w./][\w./*-]*/[\w./*-]*|/[\w.-]*")
    quoted = (line if plain.fullmatch(line) else json.dumps(line, ensure_ascii=False) for line in patterns)
    return "".join(f"\n    - {line}" for line in quoted) or " []"
