"""The modes that a change adds to CI through environment variables, as in a new job with `TARGET: wasm`."""

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import CiRun, RunsByVariant, has_placeholder
from checks.ci.runs.find_runs import runs_of
from checks.masking.ci.pairing import RunPairing


def outside_new_modes(paths: list[str], base: ParsedFiles, head: ParsedFiles) -> dict[str, str]:
    """For each variable that is new and tells runs apart, the value that all the old runs now have. "" is unset."""
    pairing = RunPairing(runs_of(base, paths), runs_of(head, paths))
    before, after = _tests(pairing.base), _tests(pairing.head)
    known = {name for run in before for name in run.variables}
    carriers = [successors for run in before if run.gates and (successors := pairing.closest(run))]
    usual = {}
    for name in {name for run in after for name in run.variables} - known if carriers else ():
        # Unset is the likeliest to be the old way, and then whatever a matrix lists first.
        values = sorted(dict.fromkeys(run.variables.get(name, "") for run in after), key=bool)
        for value in values if len(values) > 1 else ():
            if not has_placeholder(value) and all(_any_has(successors, name, value) for successors in carriers):
                usual[name] = value
                break
    return usual


def _tests(variants: RunsByVariant) -> list[CiRun]:
    """CI's test runs. Only where it has none do the tasks that people start count."""
    runs = [run for runs in variants.values() for run in runs if run.is_test]
    return [run for run in runs if run.in_ci] or runs


def _any_has(runs: list[CiRun], name: str, value: str) -> bool:
    return any(run.variables.get(name, "") == value for run in runs)
