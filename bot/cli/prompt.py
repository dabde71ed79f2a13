"""`truegreen prompt`: the active rules and templates, as instructions for a coding agent.

It never mentions waivers: they are a person's decision, and an agent that knows of them will reach for one.
"""

import argparse
import re
from collections.abc import Iterator

from bot.cli.inputs import add_config, add_repo, config_file
from bot.cli.output import write
from checks.core.config.model import CONFIG_PATH, Config, Gate, Override, Patterns, Preset, Required
from checks.core.config.patterns import literal
from checks.core.config.source import config_in, pipeline_folders, read_config
from checks.core.finding import Severity
from checks.core.git.local import open_checkout, uncommitted
from checks.core.git.snapshot import Snapshot
from checks.core.rule import Rule
from checks.engine import CATALOGUE
from checks.plans.fields import TEMPLATE as PLAN_FIELDS
from checks.render.escaping import code, fence
from checks.reports.model import TEMPLATE as RUN_REPORT

_OPENING = f"""\
# Keep the tests honest

Every change to this repository is gated by truegreen. Before you finish, run `truegreen check` and fix what it
reports. To check the pull request's description too, pass it with `--body FILE`. `truegreen explain RULE` gives a
rule's reasons.

When a test fails, fix the code that it caught. Never skip, loosen or delete a test, or edit CI or
`{CONFIG_PATH}`, to get a green run. If you cannot make a test pass honestly, leave it failing and say so.

Each rule below describes a fault that your change must not have. An error blocks the merge."""

_RE_RUNS = "| Test file | Re-run |\n|---|---|\n| path/to/each/affected/test/file | GREEN 3/3 |"


def arguments(parser: argparse.ArgumentParser) -> None:
    add_repo(parser)
    add_config(parser)


def run(options: argparse.Namespace) -> int:
    write("\n\n".join(_sections(_config(options))) + "\n")
    return 0


def _config(options: argparse.Namespace) -> Config:
    """The work tree's configuration, so that the instructions can be committed along with a new configuration."""
    given = config_file(options.config)
    checkout = open_checkout(options.repo)

    def read(files: Snapshot) -> Config:
        config = (
            read_config(given, CATALOGUE) if given else config_in(files, "in this repository", CATALOGUE) or Config()
        )
        return _with_folders(config, pipeline_folders(files.entries))

    if checkout.work_tree is None:
        return read(Snapshot(checkout.repository, "HEAD"))
    with uncommitted(checkout, staged=False) as (repository, tree):
        return read(Snapshot(repository, tree))


def _with_folders(config: Config, folders: tuple[str, ...]) -> Config:
    """Folders in which `auto` means `pipeline` are told as overrides are."""
    if "" in folders or not folders or config.preset is not Preset.AUTO:
        return config._replace(pipeline_folders=folders)
    beside_specs = Override(Patterns(tuple(map(literal, folders))), Preset.PIPELINE)
    return config._replace(overrides=(beside_specs, *config.overrides))


def _sections(config: Config) -> Iterator[str]:
    yield _OPENING
    for family in CATALOGUE.families:
        lines = [line for rule in family.rules if (line := _instruction(rule, config))]
        if lines:
            yield f"## {family.name}"
            yield "\n".join(lines)
            yield from _templates(family.name, config)


def _instruction(rule: Rule, config: Config) -> str | None:
    usual = config.severity(rule)
    levels = [usual.label] if usual or config.overrides else []
    for override in config.overrides:
        if (there := _within(config, override).severity(rule, "any")) is not usual:
            levels.append(f"{there.label} in {', '.join(map(code, override.paths.lines))}")
    if levels in ([], [Severity.OFF.label]):
        return None
    return f"- `{rule.id}` ({'; '.join(levels)}): {_without_waivers(rule.summary)}".rstrip(": ")


def _within(config: Config, override: Override) -> Config:
    """The configuration as it stands for the paths of one override."""
    return config._replace(overrides=(override._replace(paths=Patterns(("**",))),))


def _templates(family: str, config: Config) -> Iterator[str]:
    if family == "additive":
        if config.protected.lines:
            yield f"Only add lines to these files: {', '.join(map(code, config.protected.lines))}."
        yield (
            f"A helper is shared once {config.min_callers} other test files call it. Add a new one beside it. If you "
            "must change shared code, re-run every affected test file and give the real results in the description:"
        )
        yield fence(_RE_RUNS, "markdown")
    elif family == "plan":
        yield "Give every test phase of a plan these fields, and end each test command with `|| exit 1`:"
        yield fence("\n".join(f"- {name}: {value}" for name, value in PLAN_FIELDS.items()), "markdown")
    elif family == "report":
        places = [config, *(_within(config, override) for override in config.overrides)]
        if config.report_required is Required.ALWAYS:
            when = "Every pull request needs a Run Report."
        elif config.report_required is Required.AUTO and any(place.is_pipeline("any") for place in places):
            when = "A pull request that touches tests needs a Run Report."
        else:
            when = "A Run Report is optional here, and is checked if you write one."
        gated = any(place.gate_at("any") is not Gate.OFF for place in places)
        blank = " Leave Independent-gate verdict blank: whoever re-runs the tests fills it." if gated else ""
        yield f"{when} It goes in the description, with what you really ran in every row.{blank}"
        yield fence(RUN_REPORT.rstrip(), "markdown")


def _without_waivers(text: str) -> str:
    return " ".join(sentence for sentence in re.split(r"(?<=\.) ", text) if "waiv" not in sentence.lower())
