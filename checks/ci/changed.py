"""Picks the changed files that may affect how tests run. Every check asks this, so it parses nothing."""

import re
from collections import Counter
from collections.abc import Iterable

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Snapshot
from checks.core.roles import Role
from checks.suite.moved_files import moved_files

WORKFLOW = re.compile(r"\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml")

# Beside settings and set-up code: scripts, and whatever lies where projects keep their tooling.
_TOOLING = re.compile(
    r"(^|/)([^./]+|[^/]+\.(sh|bash|zsh|ps1|cmd|bat|ya?ml|opts)|vite\.config\.\w+|(scripts?|tools|ci)/[^/]*cov[^/]*"
    r"|maven\.config|run[-_]?tests?\.\w+|(scripts?|tools|ci)/tests?\.\w+)$"
)
_SETTINGS = re.compile(
    r"(^|/)((cypress|jasmine|xunit\.runner)\.json|bunfig\.toml|junit-platform\.properties|ava\.config\.\w+"
    r"|([\w-]+\.)?(jest|vitest|playwright|nyc)[\w.-]*)$|\.runsettings$|(?i:fail|flak|quarantine|skip|tests\.)"
)
# Lock files are large and hold nothing of interest, and a fixture's own CI files run nothing.
_IRRELEVANT = re.compile(
    r"[.-]lock(\.json|\.yaml|b)?$|go\.sum$|(^|/)(fixtures?|__fixtures__|testdata|node_modules|\.yarn)/"
)
# A template for new projects runs nothing either. But GitLab and Azure include YAML from anywhere, often from these.
_TEMPLATE = re.compile(r"(^|/)templates?/")
_INCLUDABLE = re.compile(r"(^|/)(?!Taskfile|codecov)[^./][^/]*\.ya?ml$")
_INCLUDING = (".gitlab-ci.yml", "azure-pipelines", ".azure-pipelines")
_MANIFEST = r"(^|/)((package|composer)\.json|(pyproject|Cargo)\.toml|pom\.xml)$"
# With three parts it can be no coverage floor and no count of retries.
_VERSION = r"""(: "[~^]?|version = "|[=>~]=|<version>)\d++\.\d++\.\d[\w.+-]*+(?=["<])"""
# The version of an action says nothing of the tests, except that `@nightly` chooses Rust's toolchain.
_PIN = r"(?m)^( *+(?:- )?uses: [\w./-]++)@(?![\w./-]*nightly)[\w./-]++(?: ++#[\w .=-]*+)?$"
_HOOKS = re.compile(r"(?i)(^|/)(sitecustomize|(global|jest|vitest)[-_.]?(setup|teardown))\.\w+$")  # wherever they lie
_EXIT = re.compile(r"(?:[eE]xit(?:Process|Code =)?|quit|die|halt)(?![\w.=])[^\n]{0,40}")


def files_to_read(change: Change) -> list[str]:
    """The changed workflows, scripts, runner settings and set-up code, less those that only bump a version."""
    paths = [path for path in change.files if _may_matter(path, change.role(path))]
    if templates := set(filter(_TEMPLATE.search, paths)):
        unused = templates - includable_yaml(change, templates)
        paths = [path for path in paths if path not in unused]
    change.base.load(paths)
    change.head.load(paths)
    return [path for path in paths if not _only_bumps_versions(change, path)]


def files_with_more_exits(change: Change) -> list[str]:
    """The changed test code that says `exit` or the like, if any of it says so more often or in other words."""
    loaded = (path for path in change.files if change.role(path) in (Role.TEST, Role.SUPPORT) or _HOOKS.search(path))
    paths = [path for path in loaded if is_known(path) and not _IRRELEVANT.search(path)]
    change.head.load(paths)
    lines = {path: (_exit_lines(change.base, path), _exit_lines(change.head, path)) for path in paths}
    moved = moved_files(change, paths)
    gained = any(after - lines[moved.get(path, path)][0] for path, (_, after) in lines.items())
    return [path for path, sides in lines.items() if any(sides)] if gained else []


def _exit_lines(side: Snapshot, path: str) -> Counter[str]:
    try:
        return Counter(_EXIT.findall(side.text(path) or ""))
    except Unreadable:
        return Counter()  # `masking.unreadable` says so


def includable_yaml(change: Change, paths: Iterable[str]) -> set[str]:
    """The YAML files that a GitLab or Azure pipeline could include, such as `ci/tests.yml`."""
    found = set(filter(_INCLUDABLE.search, paths))
    return found if found and any(path.startswith(_INCLUDING) for path in change.base.paths) else set()


def _may_matter(path: str, role: Role) -> bool:
    named = role is not Role.DOC and (_TOOLING.search(path) or _SETTINGS.search(path))
    return bool(named or role in (Role.BUILD, Role.SUPPORT)) and not _IRRELEVANT.search(path)


def _only_bumps_versions(change: Change, path: str) -> bool:
    """Whether a manifest or a workflow changes only in the versions of its dependencies, as most do."""
    version = _PIN if WORKFLOW.fullmatch(path) else _VERSION if re.search(_MANIFEST, path) else None
    if version is None or path not in change.base or path not in change.head:
        return False
    try:
        old, new = (re.sub(version, r"\1", side.text(path) or "") for side in (change.base, change.head))
    except Unreadable:
        return False  # its reader says so
    return old == new
