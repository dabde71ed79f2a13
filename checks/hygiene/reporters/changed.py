"""The changed files whose reporters may differ. Every check asks this, so it goes by names and lines alone."""

import re

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.errors import Unreadable

RUNNER_CONFIG = re.compile(
    r"(?:^|/)(?:(?:playwright|cypress|wdio|jest|vitest|vite|karma)[\w.-]*\.conf(?:ig)?[\w.-]*\.(?:[cm]?[jt]s|json)"
    r"|cypress\.json|(?:multi-)?reporter-config\.json|\.mocharc\.(?:c?js|json))$"
)
COMMANDS = re.compile(
    r"(?:^|/)(?:package\.json|\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|[Mm]akefile|[Jj]ustfile"
    r"|Jenkinsfile|\.gitlab-ci\.yml|azure-pipelines[\w-]*\.ya?ml|bitbucket-pipelines\.yml|\.circleci/config\.yml"
    r"|\.github/(?:workflows|actions)/.+\.ya?ml|[^/]+\.sh|pom\.xml|testng[\w-]*\.xml)$"
)
GRADLE = (".gradle", ".gradle.kts")
_REPORTING = re.compile(r"(?i)report|junit|--html|allure|listener|--testrail|--qase|--zephyr|--cucumber|xray")


def may_name_reporters(change: Change) -> list[str]:
    likely = [path for path in change.files if _may_be_settings(path)]
    paths = [path for path in likely if RUNNER_CONFIG.search(path) or COMMANDS.search(path) or path.endswith(GRADLE)]
    return [path for path in paths if _may_differ(change, path)]


def _may_be_settings(path: str) -> bool:
    """Whether a path may be a runner's settings. It spares ordinary code and prose the slower patterns."""
    plain = is_known(path) or path.endswith((".md", ".rst"))
    return not plain or ".conf" in path or ".mocharc" in path or path.endswith(GRADLE)


def _may_differ(change: Change, path: str) -> bool:
    """Whether a file's reporters may have changed.

    A flag fits on one line, so a version bump in the same file needs no closer look. A setting can span lines, so any
    edit to its file counts.
    """
    try:
        texts = [tree.text(path) or "" for tree in (change.base, change.head)]
    except Unreadable:
        return True
    old, new = ([line for line in text.split("\n") if _REPORTING.search(line)] for text in texts)
    spans_lines = RUNNER_CONFIG.search(path) or path.endswith((".xml", ".sh", *GRADLE)) or '"reporter' in "".join(old)
    return old != new or bool(old and spans_lines)
