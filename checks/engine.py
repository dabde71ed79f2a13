"""From a change to a verdict: the catalogue of families, and what each of them is handed."""

from collections.abc import Iterable, Iterator
from functools import partial

from checks.additive import family as additive
from checks.audit import family as audit
from checks.behaviour import family as behaviour
from checks.config import family as own_config
from checks.core.cases import OpenCases
from checks.core.change import Change, Range
from checks.core.config.model import Config
from checks.core.config.source import ConfigFile, governing_config
from checks.core.errors import CannotRun, Unreadable
from checks.core.finding import Severity
from checks.core.git.repository import Repository
from checks.core.git.snapshot import Snapshot
from checks.core.git_change import change_in
from checks.core.grading import grade, verdict_of
from checks.core.pull import Pull
from checks.core.results import ProofFindings
from checks.core.rule import Catalogue, Reading, Report
from checks.core.trailers import apply_trailers
from checks.core.verdict import FamilyState, Verdict
from checks.fixtures import family as fixture
from checks.hygiene import family as hygiene
from checks.masking import family as masking
from checks.masking.comparison import Comparison
from checks.masking.findings import listed
from checks.plans import family as plan
from checks.proof import family as proof
from checks.reports import family as report
from checks.results import family as results
from checks.specs import family as spec
from checks.suite.suites import Suites
from checks.tdd import family as tdd

CATALOGUE = Catalogue(
    (
        masking.FAMILY,
        behaviour.FAMILY,
        proof.FAMILY,
        results.FAMILY,
        additive.FAMILY,
        plan.FAMILY,
        report.FAMILY,
        spec.FAMILY,
        hygiene.FAMILY,
        tdd.FAMILY,
        audit.FAMILY,
        fixture.FAMILY,
        own_config.FAMILY,
    )
)


def read_change(
    repository: Repository,
    span: Range,
    pull: Pull,
    config: Config | ConfigFile | None = None,
    fallback: ConfigFile | None = None,
) -> Change:
    """A change in git. `config` stands in place of the base's file, and `fallback` serves where the base has none."""

    def choose_config(tip: Snapshot, edited: Snapshot | None) -> Config:
        return config if isinstance(config, Config) else governing_config(tip, edited, config, fallback, CATALOGUE)

    return change_in(repository, span, pull, choose_config)


def judge(change: Change, cases: OpenCases | None = None, overview: bool = True, excerpts: bool = True) -> Verdict:
    """May this change merge? Raises CannotRun.

    `cases` opens a remote source of written cases, and is called only if a rule needs one.
    `overview` asks for tables that describe the changed files, which take longer than the verdict itself.
    `excerpts` asks for the lines of the diff that each finding points at.
    """
    with change.base.kept_open():
        verdict = _with_trailers(change, apply_rules(change, read_families(change, cases, overview)))
        return _with_code(change, verdict) if excerpts else verdict


def judge_proof(comparison: Comparison, proved: ProofFindings) -> Verdict:
    """The verdict of `truegreen prove`: what its runs found, beside the changes of behaviour that the text shows."""
    readings = behaviour.read(proof.with_changes_seen(listed(comparison), proved)), proof.read(proved)
    change = comparison.change
    return _with_code(change, _with_trailers(change, apply_rules(change, readings)))


def _with_code(change: Change, verdict: Verdict) -> Verdict:
    from checks.core.excerpts import diff_in, with_excerpts  # only some formats show code

    return verdict._replace(findings=with_excerpts(verdict.findings, partial(diff_in, change)))


def _with_trailers(change: Change, verdict: Verdict) -> Verdict:
    verdict, trailers = apply_trailers(change, verdict)
    return verdict._replace(tables=(*verdict.tables, trailers)) if trailers else verdict


def read_families(change: Change, cases: OpenCases | None, overview: bool) -> Iterator[Reading]:
    """Each family's reading, in the catalogue's order. What several of them need is read once, here."""
    suites = Suites(change)
    fixtures, fixture_losses = fixture.read(change)
    specs = spec.open_specs(change, suites, cases)
    ci = results.open_results(change, suites)
    comparison = Comparison(change, suites)
    masked = masking.read(comparison, fixture_losses, CATALOGUE)
    yield masked
    proved = proof.proof_of(change)
    yield behaviour.read(proof.with_changes_seen([] if masked.idle else listed(comparison), proved))
    yield proof.read(proved)
    yield results.read(comparison, ci, masked)
    yield additive.read(change, suites, specs.covering if specs else {}, ci)
    yield plan.read(change)
    yield report.read(change, ci)
    yield spec.read(change, specs)
    yield hygiene.read(change, suites, specs.reviews if specs else ())
    yield tdd.read(change)
    yield audit.read(change, suites, overview)
    yield fixtures
    yield own_config.read(change, CATALOGUE)


def apply_rules(change: Change, readings: Iterable[Reading]) -> Verdict:
    """Run the rules of each family that has work, as far as the configuration switches them on."""
    config = change.config
    paths = [None, *change.files] if config.varies_by_path else [None]
    reports: list[Report] = []
    states = []
    try:
        for family, value, notes, idle in readings:
            if idle is None:
                active = [rule for rule in family.rules if any(config.severity(rule, path) for path in paths)]
                for rule in active:
                    reports += grade(rule, rule.judge(value), config)
                idle = None if active else f"Its rules are off. Set them under `rules`, as in `{family.name}: error`."
            if config.rules.get(family.name) is not Severity.OFF:
                reports += notes
            states.append(FamilyState(family.name, idle))
    except Unreadable as error:  # a rule that stops halfway must not look like one that passed
        raise CannotRun(f"The check stopped at {error.path}, which cannot be read. {error.reason}") from None
    return verdict_of(reports, config, states)
