"""`truegreen explain`: why a rule exists, what is clean, and how to set it."""

import argparse
import difflib
import sys

from bot.cli.output import add_format, style_of, write, write_json
from bot.cli.rules import as_json, listing
from checks.core.config.model import CONFIG_PATH
from checks.core.errors import CannotRun
from checks.core.finding import Severity
from checks.core.rule import Rule
from checks.engine import CATALOGUE
from checks.render.text import BOLD, Style


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a rule such as masking.skip-added, or a family")
    add_format(parser, ("text", "json"))


def run(options: argparse.Namespace) -> int:
    name = options.rule.strip().lower()
    style = style_of(sys.stdout)
    if options.format == "json":
        write_json({"version": 1, **as_json(_find(name))})
    elif named := [family for family in CATALOGUE.families if family.name == name]:
        write(listing(named, style))
    else:
        write(_page(_find(name), style))
    return 0


def _find(name: str) -> Rule:
    """A rule by its id, or by the part after the family where only one rule has that."""
    rules = {rule.id: rule for rule in CATALOGUE.rules}
    matches = [rule_id for rule_id in rules if name in (rule_id, rule_id.partition(".")[2])]
    if len(matches) == 1:
        return rules[matches[0]]
    if matches:
        raise CannotRun(f"Several rules are named {name!r}. Choose one of: {', '.join(matches)}.")
    guess = "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(name, rules, 1, 0.5))
    raise CannotRun(f"There is no rule named {name!r}.{guess} `truegreen rules` lists them.")


def _page(rule: Rule, style: Style) -> str:
    other = Severity.WARNING if rule.standard is Severity.ERROR else Severity.ERROR
    severity = (
        f"Severity: {rule.standard.label} in the standard preset, {rule.pipeline.label} in pipeline. "
        f"To change it, put this in {CONFIG_PATH} on the base branch:"
    )
    paragraphs = [style.wrap(text, "") for text in (rule.summary, *rule.explanation.split("\n\n"), severity) if text]
    return "\n\n".join([style.paint(rule.id, BOLD), *paragraphs, f"  rules:\n    {rule.id}: {other.label}\n"])
