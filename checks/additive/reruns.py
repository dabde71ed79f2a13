"""Clearing an `additive` finding by re-running the tests: `tests/test_cart.py: GREEN 3/3` in the description."""

from collections.abc import Iterator, Sequence

from checks.additive.callers import replacements_of
from checks.core.change import Change
from checks.core.finding import Finding, Severity
from checks.core.text import counted
from checks.reports.rerun_list import ListedRerun, listed_reruns
from checks.results.head_results import HeadResults
from checks.suite.suites import Suites

_MOST_NAMED = 5
_MOST_ROWS = 100


class Reruns:
    """The re-runs that a change's description reports. Where CI ran a file, its results count instead."""

    def __init__(self, change: Change, suites: Suites, ci: HeadResults | None = None) -> None:
        self._ci = ci
        self._change = change
        self._suites = suites
        self._claims = listed_reruns(change)

    def unless_rerun(self, finding: Finding, affected: Sequence[str]) -> Iterator[Finding]:
        """The finding with what is left to do, or nothing if the description accounts for every affected file."""
        gone = {path for path in affected if path not in self._change.head}
        replacements = replacements_of(self._change, self._suites, finding.path or "", gone) if gone else []
        files = [path for path in dict.fromkeys((*affected, *replacements)) if path not in gone]
        if not files:
            yield finding._replace(fix=f"{finding.fix} No re-run can vouch for it, so otherwise it needs a waiver.")
            return
        verdicts = {path: _verdict(path, self._claims, files) for path in files}
        verdicts |= self._ci.file_verdicts(files) if self._ci else {}
        red = [path for path in files if verdicts[path] is False]
        missing = [path for path in files if verdicts[path] is None]
        if not red and not missing:
            return
        state = [f"No re-run is given for {_listed(missing)}."] * bool(missing)
        state += [f"The re-run of {_listed(red)} is not green."] * bool(red)
        rows = [*red, *missing] if len(red + missing) <= _MOST_ROWS else ["full suite"]
        unknown = self._change.pull.description is None and not red
        yield finding._replace(
            message=" ".join([finding.message, *(["The description is not known here."] if unknown else state)]),
            fix=f"{finding.fix} Or re-run the affected tests, and give each verdict (GREEN 3/3) in the description.",
            template="\n".join(["| test file | re-run |", "|---|---|", *(f"| {path} | |" for path in rows)]),
            at_most=min(finding.at_most, Severity.WARNING if unknown else Severity.ERROR),
        )


def _listed(paths: list[str]) -> str:
    more = len(paths) - _MOST_NAMED
    return ", ".join(paths[:_MOST_NAMED]) + (f" and {counted(more, 'more file')}" if more > 0 else "")


def _verdict(path: str, claims: list[ListedRerun], affected: list[str]) -> bool | None:
    """Whether a file's re-run is green, or None if the description gives none.

    What is said of the file itself beats what is said of its folder. A bare file name must fit only one file.
    """
    own = [claim.green for claim in claims if claim.name == path or _is_only_fit(path, claim.name, affected)]
    around = [claim for claim in claims if not claim.name or path.startswith(f"{claim.name}/")]
    nearest = max((len(claim.name) for claim in around), default=0)
    said = own or [claim.green for claim in around if len(claim.name) == nearest]
    return all(said) if said else None


def _is_only_fit(path: str, name: str, paths: list[str]) -> bool:
    return f"/{path}".endswith(f"/{name}") and sum(f"/{each}".endswith(f"/{name}") for each in paths) == 1
