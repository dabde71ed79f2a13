"""Real runners' output, with the test files that they ran."""

import re
from pathlib import Path

from checks.results.junit import read_job

FOLDER = Path(__file__).parent
_SOURCE = re.compile(r"^## (.*)\n\n```\w+ (\S+)\n((?s:.*?))```", re.MULTILINE)

SOURCES = {
    runner: {path: text}
    for runners, path, text in _SOURCE.findall((FOLDER / "sources.md").read_text("utf-8"))
    for runner in runners.split(", ")
}


def results_of(runner):
    with open(FOLDER / f"{runner}.xml", "rb") as stream:
        job = read_job(runner, [(f"{runner}.xml", stream)])
    assert not job.problem
    return job.tests
