"""Auditing every test file of a folder."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from checks.audit.file import audit_file
from checks.audit.folder import Folder
from checks.audit.model import Category, FileAudit, share
from checks.config.model import CONFIG_PATH, Config
from checks.config.source import ConfigFile, read_config
from checks.engine import settle, verdict_of
from checks.errors import CannotRun
from checks.finding import Unchecked
from checks.languages import conventions_of
from checks.lazy import regex
from checks.roles import Role, is_code, role_of
from checks.rule import rules_of
from checks.suite.project import Project, batches
from checks.verdict import Verdict

Progress = Callable[[Iterable[str], int], Iterable[str]]

_NAMED_AS_TEST = regex(r"(^|/)test_[^/]*$|[._](test|spec|integration|e2e)\.[^/]+$")


class Audit(NamedTuple):
    target: str
    scanned: int
    files: tuple[FileAudit, ...]
    verdict: Verdict  # its `unchecked` are the files that could not be read

    def of(self, category: Category) -> list[FileAudit]:
        return [file for file in self.files if file.category is category]

    @property
    def least_effective_first(self) -> list[FileAudit]:
        return sorted(self.files, key=lambda file: (file.effectiveness, -file.affected, -len(file.idle), file.path))


def effectiveness(files: Iterable[FileAudit]) -> float:
    pairs = [(file.verification, file.affected) for file in files]
    return share(sum(lines for lines, _ in pairs), sum(affected for _, affected in pairs))


def audit_folder(target: str, progress: Progress) -> Audit:
    if not os.path.isdir(target):
        raise CannotRun(f"{target} is not a folder. Name the folder that holds the tests, or the whole project.")
    folder = Folder(target)
    config = _config(target)

    def role(path: str) -> Role:
        own = role_of(folder.above + path)
        return Role.TEST if not own.is_test_code and is_code(path) and config.tests.match(path) else own

    project = Project(folder, role)
    paths = [path for path in folder.paths if not config.ignore.match(path) and _may_hold_tests(path, project)]
    errors = dict(folder.unlisted)
    files = []
    for path in progress(_parsed(paths, project), len(paths)):
        module = project.module(path)
        if module is None:
            errors[path] = project.unreadable.get(path, "truegreen does not read its language.")
            continue
        try:
            file = audit_file(module, folder.above, list_idle=True)
        except RecursionError:
            errors[path] = "It is nested too deeply to read."
            continue
        if file.tests or _NAMED_AS_TEST.search(path):
            files.append(file)
            if module.tree.broken:
                errors[path] = f"It has a syntax error on line {module.tree.broken}. What parses was audited."
    found = [(fault.rule, fault.finding(file.path)) for file in files for fault in file.faults]
    reports = (
        report
        for rule in rules_of("audit")
        for report in settle(rule, [finding for by, finding in found if by == rule.id], config)
    )
    return Audit(
        target, len(paths), tuple(files), verdict_of([*reports, *map(Unchecked._make, errors.items())], config)
    )


def _config(target: str) -> Config:
    path = os.path.join(target, CONFIG_PATH)
    if not os.path.isfile(path):
        return Config()
    try:
        with open(path, "rb") as file:
            return read_config(ConfigFile(path, file.read()))
    except OSError as error:
        raise CannotRun(f"{path} cannot be read: {error.strerror}. Make it readable, or remove it.") from None


def _may_hold_tests(path: str, project: Project) -> bool:
    role = project.role(path)
    if role is Role.TEST:
        return True
    language = conventions_of(path)
    if language is None:
        return False
    return (role is Role.SUPPORT and language.marked) or (language.inline and project.is_test_code(path))


def _parsed(paths: list[str], project: Project) -> Iterator[str]:
    """The paths, with each batch parsed on all cores just before its turn."""
    for batch in batches(paths):
        project.release()
        project.load(batch)
        yield from batch
