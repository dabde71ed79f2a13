"""`truegreen rules`: list the rules."""

import argparse
import sys
from collections.abc import Iterator, Sequence

from bot.cli.output import add_format, style_of, write, write_json
from checks.core.errors import CannotRun
from checks.core.rule import Family, Rule
from checks.engine import CATALOGUE
from checks.render.escaping import escape
from checks.render.text import BOLD, COLOURS, DIM, Style


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("family", nargs="?", metavar="FAMILY", help="list only this family")
    add_format(parser, ("text", "json", "markdown"))


def run(options: argparse.Namespace) -> int:
    chosen = [family for family in CATALOGUE.families if options.family in (None, family.name)]
    if options.family is not None and not chosen:
        names = ", ".join(family.name for family in CATALOGUE.families)
        raise CannotRun(f"There is no family named {options.family!r}. Use one of: {names}.")
    rules = [rule for family in chosen for rule in family.rules]
    if options.format == "json":
        write_json({"version": 1, "rules": [as_json(rule) for rule in rules]})
    elif options.format == "markdown":
        rows = [f"| `{r.id}` | {r.standard.label} | {r.pipeline.label} | {escape(r.summary)} |\n" for r in rules]
        write("| Rule | standard | pipeline | Fires when |\n|---|---|---|---|\n" + "".join(rows))
    else:
        write(listing(chosen, style_of(sys.stdout)))
    return 0


def as_json(rule: Rule) -> dict[str, str]:
    return {
        "id": rule.id,
        "family": rule.family,
        "standard": rule.standard.label,
        "pipeline": rule.pipeline.label,
        "summary": rule.summary,
        "explanation": rule.explanation,
    }


def listing(chosen: Sequence[Family], style: Style) -> str:
    blocks = ["\n".join(_family(family, style)) for family in chosen]
    legend = "Two severities are for the standard and the pipeline preset. `truegreen explain RULE` says more."
    return "\n\n".join([*blocks, style.paint(style.wrap(legend, ""), DIM)]) + "\n"


def _family(family: Family, style: Style) -> Iterator[str]:
    yield f"{style.paint(family.name, BOLD)}: {family.summary}"
    for rule in family.rules:
        levels = dict.fromkeys((rule.standard, rule.pipeline))
        yield f"  {rule.id}  " + " / ".join(style.paint(level.label, COLOURS.get(level, DIM)) for level in levels)
        yield style.paint(style.wrap(rule.summary, "      "), DIM)
