"""`truegreen schema`: print the configuration's JSON Schema."""

import argparse
import json

from bot.cli.output import write
from checks.core.config.schema import schema
from checks.engine import CATALOGUE


def arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(options: argparse.Namespace) -> int:
    write(json.dumps(schema(CATALOGUE), indent=2) + "\n")
    return 0
