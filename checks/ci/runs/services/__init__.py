"""The files of CI services, each read into jobs."""

import re
from collections.abc import Callable, Iterable, Iterator

from checks.ci.changed import WORKFLOW
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import CiJob
from checks.ci.runs.services import azure, circle, github, gitlab, jenkins, listed, travis

_SERVICES: tuple[tuple[str, Callable[[ParsedFiles, str], Iterator[CiJob]]], ...] = (
    (WORKFLOW.pattern, github.jobs),
    (r"\.gitlab-ci\.yml", gitlab.jobs),
    (r"\.travis\.yml", travis.travis_jobs),
    (r"\.?appveyor\.yml", travis.appveyor_jobs),
    (r"\.circleci/config\.yml|circle\.yml", circle.jobs),
    (r"\.?azure-pipelines(?:[\w-]*|/ci)\.ya?ml", azure.jobs),
    (r"Jenkinsfile", jenkins.jobs),
    (r"(?:bitbucket-pipelines|\.cirrus|\.drone|\.woodpecker(?:/[^/]+)?|\.buildkite/[^/]+)\.ya?ml", listed.jobs),
)
_ANY = re.compile("|".join(f"({name})" for name, _ in _SERVICES))


def service_jobs(side: ParsedFiles, paths: Iterable[str]) -> list[CiJob]:
    """The jobs in those of `paths` that are a CI service's entry file, such as `.gitlab-ci.yml`."""
    readers = {
        path: _SERVICES[match.lastindex - 1][1] for path in paths if (match := _ANY.fullmatch(path)) and match.lastindex
    }
    side.snapshot.load(readers)
    jobs = []
    for path, reader in readers.items():
        for job in reader(side, path) if path in side else ():
            side.keep_time()
            jobs.append(job)
    return jobs
