"""The changed files whose reporters may differ. Every check asks this, so it goes by names and lines alone."""

import re

from checks.core.change import Change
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
_REPORTING = r"(?i)report|junit|--html|allure|listener|--testrail|--qase|--zephyr|--cucumber|xray"


def may_name_reporters(change: Change) -> list[str]:
    return [path for path in change.files if _is_settings(path) and _may_differ(change, path)]


def _is_settings(path: str) -> bool:
    return bool(RUNNER_CONFIG.search(path) or COMMANDS.search(path) or path.endswith(GRADLE))


def _may_differ(change: Change, path: str) -> bool:
    """Whether a file's reporters may have changed.

    A flag fits on one line, so a version bump in the same file needs no closer look. A setting can span lines, so any
    edit to its file counts.
    """
    try:
        texts = [tree.text(path) or "" for tree in (change.base, change.head)]
    except Unreadable:
        return True
    old, new = ([line for line in text.split("\n") if re.search(_REPORTING, line)] for text in texts)
    spans_lines = RUNNER_CONFIG.search(path) or path.endswith((".xml", ".sh", *GRADLE)) or '"reporter' in "".join(old)
    return old != new or bool(old and spans_lines)
