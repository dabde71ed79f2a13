"""Auditing every test file of a folder."""

import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import NamedTuple

from checks.audit.family import FAMILY
from checks.audit.file import audit_file
from checks.audit.folder import Folder
from checks.audit.model import Category, FileAudit
from checks.core.config.model import CONFIG_PATH, Config
from checks.core.config.source import ConfigFile, read_config
from checks.core.conventions import conventions_of
from checks.core.errors import CannotRun
from checks.core.finding import Unchecked
from checks.core.grading import grade, verdict_of
from checks.core.parallel import on_all_cores
from checks.core.roles import Role, is_code, role_of
from checks.core.rule import Catalogue, Report
from checks.core.verdict import Verdict
from checks.suite.project import Project, batches

_NAMED_AS_TEST = re.compile(r"(^|/)test_[^/]*$|[._](test|spec|integration|e2e)\.[^/]+$")


class _Result(NamedTuple):
    path: str
    file: FileAudit | None  # None where it holds no tests, or cannot be read
    error: str = ""


Progress = Callable[[Iterable[_Result], int], Iterable[_Result]]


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
    """Of several files together. One with no lines weighs as one line, so that empty tests are never 100%."""
    weights = [(max(file.verification, 1), file.effectiveness) for file in files]
    total = sum(weight for weight, _ in weights)
    return sum(weight * score for weight, score in weights) / total if total else 1.0


def audit_folder(target: str, progress: Progress, catalogue: Catalogue) -> Audit:
    if not os.path.isdir(target):
        raise CannotRun(f"{target} is not a folder. Name the folder that holds the tests, or the whole project.")
    folder = Folder(target)
    config = _config(target, catalogue)

    def role(path: str) -> Role:
        own = role_of(folder.above + path)
        return Role.TEST if not own.is_test_code and is_code(path) and config.tests.match(path) else own

    project = Project(folder, role)
    paths = [path for path in folder.paths if not config.ignore.match(path) and _may_hold_tests(path, project)]
    audited = on_all_cores(partial(_audited, project, folder.above), list(batches(paths)))
    results = list(progress(chain.from_iterable(audited), len(paths)))
    files = tuple(result.file for result in results if result.file)
    errors = folder.unlisted | {result.path: result.error for result in results if result.error}
    return Audit(target, len(paths), files, _verdict(files, errors, config))


def _config(target: str, catalogue: Catalogue) -> Config:
    path = os.path.join(target, CONFIG_PATH)
    if not os.path.isfile(path):
        return Config()
    try:
        with open(path, "rb") as file:
            return read_config(ConfigFile(path, file.read()), catalogue)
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


def _audited(project: Project, above: str, paths: list[str]) -> list[_Result]:
    """Audit one batch of files. This may run in another process."""
    project.release()
    project.load(paths)
    return [_result(project, above, path) for path in paths]


def _result(project: Project, above: str, path: str) -> _Result:
    module = project.module(path)
    if module is None:
        return _Result(path, None, project.unreadable.get(path, "truegreen does not read its language."))
    try:
        file = audit_file(module, FAMILY.rules, above, list_idle=True)
    except RecursionError:
        return _Result(path, None, "It is nested too deeply to read.")
    if not (file.tests or _NAMED_AS_TEST.search(path)):
        return _Result(path, None)
    if not file.tests:
        return _Result(path, file, "It is named as a test file, but no test was recognised in it.")
    line = module.tree.broken
    return _Result(path, file, f"It has a syntax error on line {line}. What parses was audited." if line else "")


def _verdict(files: tuple[FileAudit, ...], errors: dict[str, str], config: Config) -> Verdict:
    reports: list[Report] = [Unchecked(path, reason) for path, reason in errors.items()]
    for rule in FAMILY.rules:
        found = (fault.finding(file.path) for file in files for fault in file.faults if fault.rule == rule.id)
        reports += grade(rule, found, config)
    return verdict_of(reports, config)
