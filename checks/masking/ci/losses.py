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
from checks.masking.ci.floors import lowered_floors, omitted
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.modules import dropped_modules
from checks.masking.ci.selection import FileSelection
from checks.masking.ci.set_up import hooked, new_exits
from checks.masking.ci.switches import switched


def ci_losses(change: Change, paths: list[str], exiting: list[str]) -> tuple[list[CiLoss], list[Unchecked]]:
    """The losses in these changed files, and the files that could not be read. `exiting` is test code."""
    base = ParsedFiles(change.base)
    head = ParsedFiles(change.head, base)
    included = includable_yaml(change, paths)
    others = (path for path in paths if not _is_set_up_code(change, path))
    affecting_runs = [path for path in others if path in included or affects_runs(path, base, head)]
    selection = FileSelection(base, head, change.role)
    try:
        found = [*switched(paths, selection), *hooked(paths, selection), *dropped_modules(paths, selection)]
        places = {loss.place for loss in found}  # a switch such as `at_exit { exit 0 }` is an exit too
        found += [loss for loss in new_exits(exiting, selection) if loss.place not in places]
        found += lowered_floors([path for path in paths if change.role(path) is not Role.TEST_DATA], base, head)
        found += omitted(paths, selection)
        if affecting_runs:
            from checks.masking.ci.runs import lost_by_runs  # a changed helper need not load the readers of CI

            found += lost_by_runs(affecting_runs, selection, change.hunks)
    except OutOfTime:
        return [_too_much(change, affecting_runs or paths or exiting)], []
    found = [loss.doubted(Doubt.NOT_KNOWN) if _may_be_unread(loss, change, base, head) else loss for loss in found]
    unread = [each for each in base.unchecked + head.unchecked if each.path in change.files]
    return found, [each._replace(reason=f"Its effect on test runs is not known. {each.reason}") for each in unread]


def _is_set_up_code(change: Change, path: str) -> bool:
    """Not a script or a runner's settings, which may lie among the tests too."""
    return change.role(path) is Role.SUPPORT and is_known(path) and "conf" not in path.replace("conftest", "")


def _may_be_unread(loss: CiLoss, change: Change, base: ParsedFiles, head: ParsedFiles) -> bool:
    """What seems gone may stand in an unread part of the head, and what seems new in one of the base."""
    unread = base.unchecked + head.unchecked if loss.deleted else base.unchecked
    return loss.place.path in change.files and any(each.path == loss.place.path for each in unread)


def _too_much(change: Change, paths: list[str]) -> CiLoss:
    """It blocks, since one such file would otherwise hide whatever else the change does to CI."""
    return CiLoss(
        f"Following CI's jobs and scripts took more than {PARSE_SECONDS.value} s, so it is not known which tests run.",
        f"Let them call fewer templates and scripts, or raise {PARSE_SECONDS.variable}.",
        FileLine(paths[0], 1),
        " ".join(entry.blob for path in paths if (entry := change.files[path].head)),
        deleted=paths[0] not in change.head,
    )
