"""From a change to a verdict."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator

from checks.core.change import Change
from checks.core.config.model import Config, Mode
from checks.core.errors import CannotRun, Unreadable
from checks.core.finding import Finding, Severity, Table, TestCounts, Unchecked, fingerprint
from checks.core.rule import Judge, Report, Rule, families, rules_of
from checks.core.trailers import apply_trailers
from checks.core.verdict import FamilyState, Verdict


def judge(change: Change) -> Verdict:
    collect_rarely()
    with change.repository.kept_open():
        verdict, trailers = apply_trailers(change, _by_rules(change))
    return verdict._replace(tables=(*verdict.tables, trailers)) if trailers else verdict


def collect_rarely() -> None:
    """Syntax trees are millions of small tuples. At the default pace, seeking cycles among them doubles a run."""
    gc.set_threshold(100_000, 5, 5)


def _by_rules(change: Change) -> Verdict:
    config = change.config
    places = [None, *change.files] if config.overrides else [None]
    reports: list[Report] = []
    states = []
    for family in families():
        idle = family.idle(change)
        if idle is None:
            active = [rule for rule in rules_of(family.name) if any(config.severity(rule, at) for at in places)]
            for rule in active:
                reports += settle(rule, _reports(rule.judge, change), config)
            idle = None if active else f"Its rules are off. Set them under `rules`, as in `{family.name}: error`."
        if family.notes and config.rules.get(family.name) is not Severity.OFF:
            reports += _reports(family.notes, change)
        states.append(FamilyState(family.name, idle))
    return verdict_of(reports, config, states)


def settle(rule: Rule, reports: Iterable[Report], config: Config) -> Iterator[Report]:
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
    """Gather settled reports."""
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


def _reports(source: Judge, change: Change) -> Iterator[Report]:
    """A rule says itself what it could not check. One that stops halfway must not look like one that passed."""
    try:
        yield from source(change)
    except Unreadable as error:
        raise CannotRun(f"The check stopped at {error.path}, which cannot be read. {error.reason}") from None
