"""The source cases of a change, each fetched once, and the reasons why some could not be had."""

from checks.core.cases import Case, CaseSource, CaseUnavailable, OpenCases, SourceUnavailable
from checks.core.change import Change
from checks.core.finding import Unchecked
from checks.core.grouping import gathered
from checks.specs.cases.automation import MARKDOWN, automation_in
from checks.specs.cases.ids import id_key
from checks.specs.markdown_cases.files import case_named_by, cases_in_git
from checks.specs.model import Spec


class SourceCases:
    def __init__(self, change: Change, remote: OpenCases | None) -> None:
        self._remote = remote
        self._change = change
        self._source: CaseSource | None = None
        self._cases: dict[str, Case | None] = {}
        self._named: dict[tuple[str, str], Case | None] = {}
        self._failures: dict[str, str] = {}
        self._outage = ""

    def case(self, case_id: str, spec: Spec) -> Case | None:
        """One case of a spec: the adapter's, or else the file that the spec names. None if neither can be had.

        The adapter comes first, so that a spec cannot put a file of its own choosing in the place of the real case.
        """
        case = self._fetch(case_id) if spec.ids else None
        if case is not None and case.steps:
            return case
        if (case_id, spec.path) not in self._named:
            self._named[case_id, spec.path] = case_named_by(spec, case_id, self._change)
        return self._named[case_id, spec.path] or case

    def _fetch(self, case_id: str) -> Case | None:
        key = id_key(case_id)
        if key not in self._cases and not self._outage:
            try:
                self._source = self._source or _open(self._change, self._remote)
                self._cases[key] = self._source.fetch_case(case_id)
            except SourceUnavailable as error:
                self._outage = str(error)
            except CaseUnavailable as error:
                self._cases[key], self._failures[key] = None, str(error)
        return self._cases.get(key)

    def lacks(self, case_id: str) -> bool:
        """Whether the source answered that it has no such case."""
        return self._fetch(case_id) is None and id_key(case_id) in self._cases.keys() - self._failures.keys()

    def unchecked(self, specs: list[Spec]) -> list[Unchecked]:
        """Each reason once, with all the cases that it kept from being compared."""
        owners = {case_id: spec for spec in specs for case_id in spec.ids}
        cases = ((case_id, self.case(case_id, spec)) for case_id, spec in owners.items())
        reasons = gathered((self._reason(each, case), each) for each, case in cases if not (case and case.steps))
        what = "No spec was compared with the source case of"
        return [Unchecked(None, f"{what} {', '.join(ids)}. {reason}") for reason, ids in reasons.items()]

    def _reason(self, case_id: str, case: Case | None) -> str:
        if case is not None:
            return "Its steps came back empty."
        if not self.lacks(case_id):
            return self._failures.get(id_key(case_id), self._outage)
        settings = automation_in(self._change.tip)
        if settings.adapter == MARKDOWN:
            return f"No case file under {settings.cases_dir or '.'}/ has that id."
        return f"{settings.adapter} has no case with that id, or does not show it to these credentials."


def _open(change: Change, remote: OpenCases | None) -> CaseSource:
    settings = automation_in(change.tip)
    if settings.adapter == MARKDOWN:
        return cases_in_git(change, settings)
    if remote is None:
        raise SourceUnavailable("This command reads only markdown cases, and the repository keeps its cases elsewhere.")
    return remote(change)
