"""`--results` and `--base-results`: CI's JUnit XML, from files."""

import argparse
import glob
import os
from collections.abc import Iterable, Iterator
from typing import IO

from checks.core.errors import CannotRun
from checks.core.results import CiResults, JobResults


def add_results(parser: argparse.ArgumentParser) -> None:
    for option, side in (("--results", "head"), ("--base-results", "base")):
        parser.add_argument(option, metavar="PATH", help=f"JUnit XML of the {side}'s test run: a file, or a folder")


def results_given(options: argparse.Namespace) -> CiResults | None:
    """An empty option is none, since that is how the Action passes an input that is not set."""
    if options.base_results and not options.results:
        raise CannotRun("--base-results has nothing to be compared with. Give --results too.")
    if not options.results:
        return None
    base = (_job(options.base_results, "--base-results"),) if options.base_results else ()
    return CiResults((_job(options.results, "--results"),), base)


def opened(paths: Iterable[str]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each file with its name, open until the next is asked for."""
    for path in paths:
        with open(path, "rb") as stream:
            yield path, stream


def _job(path: str, option: str) -> JobResults:
    from checks.results.junit import read_job  # the XML parser brings urllib with it, and most checks need neither

    if not os.path.exists(path):
        raise CannotRun(f"{path} does not exist. Give {option} a JUnit XML file, or a folder that holds some.")
    inside = glob.glob(os.path.join(glob.escape(path), "**", "*.[xX][mM][lL]"), recursive=True, include_hidden=True)
    job = read_job(path, opened(sorted(filter(os.path.isfile, inside)) if os.path.isdir(path) else [path]))
    if job.problem:
        raise CannotRun(job.problem)
    return job
