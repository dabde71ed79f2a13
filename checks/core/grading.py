"""From what rules report to a verdict: severities from the configuration, fingerprints and order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from checks.core.config.model import Config, Mode
from checks.core.finding import Finding, Severity, Table, TestCounts, Unchecked, fingerprint
from checks.core.rule import Report, Rule
from checks.core.verdict import FamilyState, Verdict


def grade(rule: Rule, reports: Iterable[Report], config: Config) -> Iterator[Report]:
    """Give a rule's findings their severity and fingerprint, and drop those that are switched off."""
    seen: Counter[object] = Counter()
    for report in reports:
        if not isinstance(report, Finding):
            yield report
            continue
        identity = (report.path, report.subject, report.tokens)
        seen[identity] += 1
        grave = report.grave and config.chosen(rule, report.path) is None
        severity = min(Severity.ERROR if grave else config.severity(rule, report.path), report.at_most)
        if severity is not Severity.OFF:
            mark = fingerprint(rule.id, report, seen[identity])
            yield report._replace(rule=rule.id, severity=severity, fingerprint=mark)


def verdict_of(reports: Iterable[Report], config: Config, states: Iterable[FamilyState] = ()) -> Verdict:
    """Gather graded reports into a verdict, the gravest findings first."""
    reports = list(reports)
    findings = [report for report in reports if isinstance(report, Finding)]
    findings.sort(key=lambda found: (-found.severity, found.path or "", found.line or 0, found.rule))
    return Verdict(
        findings=tuple(findings),
        unchecked=tuple(dict.fromkeys(report for report in reports if isinstance(report, Unchecked))),
        families=tuple(states),
        tables=tuple(report for report in reports if isinstance(report, Table)),
        observing=config.mode is Mode.OBSERVE,
        counts=next((report for report in reports if isinstance(report, TestCounts)), None),
    )


def judge_alone(rules: Iterable[Rule], things: Sequence[object], config: Config) -> Iterator[Report]:
    """The graded findings of the rules that `also_judges` these things, such as the phases of one plan."""
    for rule in rules:
        yield from grade(rule, (found for thing in things for found in rule.faults_in(thing)), config)
