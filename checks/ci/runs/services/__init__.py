"""The files of CI services, each read into jobs."""

from collections.abc import Callable, Iterator

from checks.ci.files.tree import Tree
from checks.ci.model import Job
from checks.ci.runs.services import azure, circle, github, gitlab, jenkins, listed, travis
from checks.lazy import regex

_SERVICES: tuple[tuple[str, Callable[[Tree, str], Iterator[Job]]], ...] = (
    (r"\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml", github.jobs),
    (r"\.gitlab-ci\.yml", gitlab.jobs),
    (r"\.travis\.yml", travis.travis_jobs),
    (r"\.?appveyor\.yml", travis.appveyor_jobs),
    (r"\.circleci/config\.yml|circle\.yml", circle.jobs),
    (r"\.?azure-pipelines(?:[\w-]*|/ci)\.ya?ml", azure.jobs),
    (r"Jenkinsfile", jenkins.jobs),
    (r"(?:bitbucket-pipelines|\.cirrus|\.drone|\.woodpecker(?:/[^/]+)?|\.buildkite/[^/]+)\.ya?ml", listed.jobs),
)
_ANY = regex("|".join(f"({name})" for name, _ in _SERVICES))


def service_jobs(tree: Tree) -> list[Job]:
    found = [(path, match.lastindex) for path in tree.snapshot.paths if (match := _ANY.fullmatch(path))]
    tree.snapshot.load(path for path, _ in found)
    return [job for path, index in found for job in _SERVICES[(index or 1) - 1][1](tree, path)]
