"""Everything that a change to CI files, scripts, settings and set-up code stops checking."""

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
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.modes import outside_new_modes
from checks.masking.ci.runs import lost_by_runs
from checks.masking.ci.selection import FileSelection
from checks.masking.ci.switches.conftest_hooks import hooked
from checks.masking.ci.switches.floors import lowered_floors
from checks.masking.ci.switches.harness import listed, switched


def losses_of(change: Change, paths: list[str]) -> tuple[list[CiLoss], list[Unchecked]]:
    """`paths` are the changed files to read."""
    base = ParsedFiles(change.base)
    head = ParsedFiles(change.head, base)
    included = includable_yaml(change, paths)
    others = (path for path in paths if not _is_set_up_code(change, path))
    bearing = [path for path in others if path in included or affects_runs(path, base, head)]
    try:
        found = _losses(change, paths, bearing, base, head)
        if bearing and any(loss.certain for loss in found):
            found = _doubting_new_modes(found, change, paths, bearing, base, head)
    except OutOfTime:
        return [_too_much(change, bearing or paths)], []
    reasons = [each for each in base.unchecked + head.unchecked if each.path in change.files]
    found = [loss._replace(certain=False) if _may_be_unread(loss, change, base, head) else loss for loss in found]
    return found, [each._replace(reason=f"Its effect on test runs is not known. {each.reason}") for each in reasons]


def _may_be_unread(loss: CiLoss, change: Change, base: ParsedFiles, head: ParsedFiles) -> bool:
    """What seems gone may stand in an unread part of the head, and what seems new in one of the base."""
    unread = base.unchecked + head.unchecked if loss.deleted else base.unchecked
    return loss.place.path in change.files and any(each.path == loss.place.path for each in unread)


def _is_set_up_code(change: Change, path: str) -> bool:
    """Not a script or a runner's settings, which may lie among the tests too."""
    return change.role(path) is Role.SUPPORT and is_known(path) and "conf" not in path.replace("conftest", "")


def _losses(change: Change, paths: list[str], bearing: list[str], base: ParsedFiles, head: ParsedFiles) -> list[CiLoss]:
    selection = FileSelection(base, head, change.role)
    code = [path for path in paths if change.role(path) is Role.SUPPORT]
    found = [
        *lowered_floors([path for path in paths if change.role(path) is not Role.TEST_DATA], base, head),
        *switched(code, base, head, selection),
        *listed(paths, base, head, selection),
    ]
    if conftests := [path for path in code if f"/{path}".endswith("/conftest.py")]:
        found += hooked(conftests, base, head, selection)
    if bearing:
        found += lost_by_runs(bearing, base, head, selection, change.hunks)
    return found


def _doubting_new_modes(
    found: list[CiLoss], change: Change, paths: list[str], bearing: list[str], base: ParsedFiles, head: ParsedFiles
) -> list[CiLoss]:
    """The head is read again with its new modes off. What is then no loss only warns: CI may set a variable unseen."""

    usual = outside_new_modes(bearing, base, head)
    if not usual:
        return found
    again = _losses(change, paths, bearing, base, ParsedFiles(change.head, base, usual))
    standing = {(loss.place, loss.cause) for loss in again if loss.certain}
    doubt = f"That seems to hold only in a mode that this change adds: {shortened(', '.join(sorted(usual)))}."
    return [
        loss._replace(message=f"{loss.message} {doubt}", certain=False)
        if loss.certain and (loss.place, loss.cause) not in standing
        else loss
        for loss in found
    ]


def _too_much(change: Change, bearing: list[str]) -> CiLoss:
    """It blocks, since one such file would otherwise hide whatever else the change does to CI."""
    path = bearing[0]
    return CiLoss(
        f"Following CI's jobs and scripts took more than {PARSE_SECONDS.value} s, so it is not known which tests run.",
        f"Let them call fewer templates and scripts, or raise {PARSE_SECONDS.variable}.",
        FileLine(path, 1),
        " ".join(entry.blob for each in bearing if (entry := change.files[each].head)),
        deleted=path not in change.head,
    )
