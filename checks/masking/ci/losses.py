"""Everything that a change to CI files, scripts, settings and set-up code stops checking."""

from collections.abc import Iterator
from typing import NamedTuple

from checks.ci.changed import includable_yaml
from checks.ci.files.kinds import affects_runs
from checks.ci.files.parsed import OutOfTime, ParsedFiles
from checks.ci.model import FileLine
from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.finding import Unchecked
from checks.core.limits import PARSE_SECONDS
from checks.core.roles import Role
from checks.core.text import shortened
from checks.masking.ci.exits import new_exits
from checks.masking.ci.floors import lowered_floors
from checks.masking.ci.harness import listed, switched
from checks.masking.ci.hooks import hooked
from checks.masking.ci.linters import switched_off
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.selection import FileSelection


class _Changed(NamedTuple):
    """The changed files to read."""

    every: list[str]  # but for test files
    affecting_runs: list[str]
    exiting: list[str]  # test code that has gained the word `exit`


def ci_losses(change: Change, paths: list[str], exiting: list[str]) -> tuple[list[CiLoss], list[Unchecked]]:
    """The losses in these changed files, and those of the files that could not be read."""
    base = ParsedFiles(change.base)
    head = ParsedFiles(change.head, base)
    included = includable_yaml(change, paths)
    others = (path for path in paths if not _is_set_up_code(change, path))
    changed = _Changed(paths, [path for path in others if path in included or affects_runs(path, base, head)], exiting)
    try:
        found = list(_losses(change, changed, base, head))
        if changed.affecting_runs and not all(loss.doubt for loss in found):
            found = _doubting_new_modes(found, change, changed, base, head)
    except OutOfTime:
        return [_too_much(change, changed.affecting_runs or paths or exiting)], []
    found = [loss.doubted(Doubt.NOT_KNOWN) if _may_be_unread(loss, change, base, head) else loss for loss in found]
    unread = [each for each in base.unchecked + head.unchecked if each.path in change.files]
    return found, [each._replace(reason=f"Its effect on test runs is not known. {each.reason}") for each in unread]


def _losses(change: Change, changed: _Changed, base: ParsedFiles, head: ParsedFiles) -> Iterator[CiLoss]:
    selection = FileSelection(base, head, change.role)
    set_up = [path for path in changed.every if change.role(path) is Role.SUPPORT]
    yield from lowered_floors([path for path in changed.every if change.role(path) is not Role.TEST_DATA], base, head)
    switches = list(switched(set_up, selection))
    yield from switches
    yield from listed(changed.every, selection)
    yield from hooked([path for path in set_up if f"/{path}".endswith("/conftest.py")], selection)
    yield from (loss for loss in new_exits(changed.exiting, selection) if all(loss.place != s.place for s in switches))
    if changed.affecting_runs:
        from checks.masking.ci.runs import lost_by_runs  # a changed helper need not load the readers of CI

        yield from lost_by_runs(changed.affecting_runs, selection, change.hunks)
    yield from switched_off([path for path in changed.every if change.role(path) is Role.BUILD], base, head)


def _is_set_up_code(change: Change, path: str) -> bool:
    """Not a script or a runner's settings, which may lie among the tests too."""
    return change.role(path) is Role.SUPPORT and is_known(path) and "conf" not in path.replace("conftest", "")


def _may_be_unread(loss: CiLoss, change: Change, base: ParsedFiles, head: ParsedFiles) -> bool:
    """What seems gone may stand in an unread part of the head, and what seems new in one of the base."""
    unread = base.unchecked + head.unchecked if loss.deleted else base.unchecked
    return loss.place.path in change.files and any(each.path == loss.place.path for each in unread)


def _doubting_new_modes(
    found: list[CiLoss], change: Change, changed: _Changed, base: ParsedFiles, head: ParsedFiles
) -> list[CiLoss]:
    """The head is read again with its new modes off. What is then no loss only warns: CI may set a variable unseen."""
    from checks.masking.ci.modes import outside_new_modes

    usual = outside_new_modes(changed.affecting_runs, base, head)
    if not usual:
        return found
    again = _losses(change, changed, base, ParsedFiles(change.head, base, usual))
    standing = {(loss.place, loss.cause) for loss in again if not loss.doubt}
    names = shortened(", ".join(sorted(usual)))
    return [
        loss
        if loss.doubt or (loss.place, loss.cause) in standing
        else loss._replace(message=f"{loss.message} It hangs on {names}.", doubt=Doubt.NEW_MODE)
        for loss in found
    ]


def _too_much(change: Change, paths: list[str]) -> CiLoss:
    """It blocks, since one such file would otherwise hide whatever else the change does to CI."""
    return CiLoss(
        f"Following CI's jobs and scripts took more than {PARSE_SECONDS.value} s, so it is not known which tests run.",
        f"Let them call fewer templates and scripts, or raise {PARSE_SECONDS.variable}.",
        FileLine(paths[0], 1),
        " ".join(entry.blob for path in paths if (entry := change.files[path].head)),
        deleted=paths[0] not in change.head,
    )
