"""`truegreen schema`: print the configuration's JSON Schema."""

import argparse

from bot.cli.output import write_json
from checks.core.config.schema import schema
from checks.engine import CATALOGUE


def arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(options: argparse.Namespace) -> int:
    write_json(schema(CATALOGUE))
    return 0
