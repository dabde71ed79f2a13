"""The files of CI services, each read into jobs."""

import re
from collections.abc import Callable, Iterator

from checks.ci.changed import WORKFLOW
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import CiJob
from checks.ci.runs.services import github, gitlab, jenkins, nested, travis

_SERVICES: tuple[tuple[str, Callable[[ParsedFiles, str], Iterator[CiJob]]], ...] = (
    (WORKFLOW.pattern, github.jobs),
    (r"\.gitlab-ci\.yml", gitlab.jobs),
    (r"\.travis\.yml", travis.travis_jobs),
    (r"\.?appveyor\.yml", travis.appveyor_jobs),
    (r"\.circleci/config\.yml|circle\.yml", nested.circle_jobs),
    (r"\.?azure-pipelines(?:[\w-]*|/ci)\.ya?ml", nested.jobs),
    (r"Jenkinsfile", jenkins.jobs),
    (r"(?:bitbucket-pipelines|\.cirrus|\.drone|\.woodpecker(?:/[^/]+)?|\.buildkite/[^/]+)\.ya?ml", nested.jobs),
)
_ANY = re.compile("|".join(f"({name})" for name, _ in _SERVICES))


def service_jobs(side: ParsedFiles) -> Iterator[CiJob]:
    """The jobs of every CI service's entry file, such as `.gitlab-ci.yml`."""
    paths = list(filter(_ANY.fullmatch, side.snapshot.paths))
    side.snapshot.load(paths)
    for path in paths:
        reader = next(reader for name, reader in _SERVICES if re.fullmatch(name, path))
        yield from reader(side, path)
