"""Everything that a change to CI files, scripts, settings and set-up code stops checking."""

from checks.change import Change
from checks.ci.files.kinds import bears_on_runs
from checks.ci.files.tree import Tree
from checks.ci.model import Loss
from checks.ci.selection import Selection
from checks.ci.switches.floors import lowered_floors
from checks.ci.switches.harness import listed, switched
from checks.finding import Unchecked
from checks.languages import is_known
from checks.lazy import regex
from checks.roles import Role

# Lock files are large and hold nothing of interest, and a fixture's own CI files run nothing.
_IRRELEVANT = regex(
    r"[.-]lock(\.json|\.yaml|b)?$|go\.sum$|(^|/)(fixtures?|__fixtures__|testdata|node_modules|\.yarn|templates?)/"
)


def losses_of(change: Change, paths: list[str]) -> tuple[list[Loss], list[Unchecked]]:
    paths = [path for path in paths if not _IRRELEVANT.search(path)]
    base = Tree(change.base)
    head = Tree(change.head, base)
    change.base.load(paths)
    change.head.load(paths)
    selection = Selection(change, base, head)
    code = [path for path in paths if change.role(path) is Role.SUPPORT]
    settings = [path for path in paths if change.role(path) is not Role.TEST_DATA]
    found = [
        *lowered_floors(settings, base, head),
        *switched(code, base, head, selection),
        *listed(paths, base, head, selection),
    ]
    if conftests := [path for path in code if f"/{path}".endswith("/conftest.py")]:
        from checks.ci.switches.conftest_hooks import hooked

        found += hooked(conftests, base, head, selection)
    if others := [
        path for path in paths if path not in code or not is_known(path) or "conf" in path.replace("conftest", "")
    ]:
        found += _of_runs(others, base, head, selection)
    reasons = [each for each in base.unchecked + head.unchecked if each.path in change.files]
    unread = {each.path for each in reasons}
    found = [loss._replace(certain=False) if loss.place.path in unread else loss for loss in found]
    return found, [each._replace(reason=f"Its effect on test runs is not known. {each.reason}") for each in reasons]


def _of_runs(paths: list[str], base: Tree, head: Tree, selection: Selection) -> list[Loss]:
    from checks.ci.compare.pairing import Pairing
    from checks.ci.compare.runs import lost_by_runs
    from checks.ci.runs.survey import runs_of

    bearing = [path for path in paths if bears_on_runs(path, base, head)]
    if not bearing:
        return []
    pairing = Pairing(runs_of(base, bearing), runs_of(head, bearing))
    return list(lost_by_runs(pairing, selection))
