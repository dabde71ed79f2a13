"""The engine alone: its one rule here reports whatever a test hands it."""

from types import SimpleNamespace

import pytest

from checks.core.config.model import Config, Gate, Mode, Override, Patterns, Preset
from checks.core.errors import CannotRun, Unreadable
from checks.core.finding import Finding, Severity, Table, Unchecked, Waiver, fingerprint
from checks.core.rule import Reading, Rule
from checks.core.verdict import Conclusion, FamilyState, Verdict
from checks.engine import apply_rules
from tests.memory import change_of

OFF, NOTICE, WARNING, ERROR = Severity
FOUND = Finding("What.", "What now.", "app/a.py", 3, subject="test_a", tokens=("skip",))
ELSEWHERE = FOUND._replace(path="e2e/a.py")


@pytest.fixture
def judged():
    def judged(*reports, standard=ERROR, idle=None, notes=(), with_gate=False, **settings):
        def judge(change):
            for report in reports:
                if isinstance(report, Exception):
                    raise report
                yield report

        rule = Rule("toy.rule", standard, ERROR, "", "", judge, with_gate, {})
        change = change_of({}, {"app/a.py": "", "e2e/a.py": ""}, config=Config(**settings))
        return apply_rules(change, [Reading(SimpleNamespace(name="toy", rules=[rule]), None, notes, idle)])

    return judged


def severities(verdict):
    return {finding.path: finding.severity for finding in verdict.findings}


@pytest.mark.parametrize(
    ("finding", "settings", "severity"),
    [
        (FOUND, {}, WARNING),
        (FOUND, {"preset": Preset.PIPELINE}, ERROR),
        (FOUND, {"pipeline_folders": ("",)}, ERROR),
        (FOUND, {"with_gate": True, "gate": Gate.FILLED}, ERROR),
        (FOUND, {"rules": {"toy": NOTICE}}, NOTICE),
        (FOUND, {"rules": {"toy": OFF, "toy.rule": ERROR}}, ERROR),
        (FOUND, {"rules": {"toy.rule": OFF}}, None),
        (FOUND._replace(at_most=WARNING), {"rules": {"toy": ERROR}}, WARNING),
        (FOUND._replace(grave=True), {}, ERROR),
        (FOUND._replace(grave=True), {"rules": {"toy.rule": NOTICE}}, NOTICE),
    ],
)
def test_severity(judged, finding, settings, severity):
    assert severities(judged(finding, standard=WARNING, **settings)).get(FOUND.path) is severity


def test_an_override_switches_a_rule_on_for_its_paths_alone(judged):
    override = Override(Patterns(("e2e/",)), Preset.PIPELINE, {})
    assert severities(judged(FOUND, ELSEWHERE, standard=OFF, overrides=(override,))) == {"e2e/a.py": ERROR}


def test_the_last_override_wins_and_beats_the_top_level(judged):
    overrides = (Override(Patterns(("*.py",)), None, {"toy": NOTICE}), Override(Patterns(("e2e/",)), None, {}))
    verdict = judged(FOUND, ELSEWHERE, rules={"toy.rule": WARNING}, overrides=overrides)
    assert severities(verdict) == {"app/a.py": NOTICE, "e2e/a.py": WARNING}


def test_observe_mode_reports_everything_and_blocks_nothing(judged):
    verdict = judged(FOUND, mode=Mode.OBSERVE)
    assert (verdict.conclusion, len(verdict.blocking)) == (Conclusion.SUCCESS, 1)


def test_conclusions(judged):
    waiting = ELSEWHERE._replace(waiting=True)
    assert judged(FOUND, standard=WARNING).conclusion is Conclusion.SUCCESS
    assert judged(waiting).conclusion is Conclusion.ACTION_REQUIRED
    assert judged(waiting, FOUND).conclusion is Conclusion.FAILURE


def test_the_gravest_come_first(judged):
    verdict = judged(FOUND._replace(at_most=NOTICE), ELSEWHERE, FOUND._replace(line=9), FOUND)
    assert [(f.path[:3], f.line) for f in verdict.findings] == [("app", 3), ("app", 9), ("e2e", 3), ("app", 3)]


def test_an_idle_family_runs_no_rule_and_still_gives_its_notes(judged):
    notes = [Unchecked("a", "Why."), Unchecked("a", "Why."), Table("T", ("a",), ())]
    verdict = judged(FOUND, idle="Do this.", notes=notes)
    assert verdict == Verdict((), (notes[0],), (FamilyState("toy", "Do this."),), (notes[2],))


def test_a_family_that_is_switched_off_does_not_show_as_passed(judged):
    assert "Its rules are off" in judged(FOUND, rules={"toy": OFF}).families[0].idle


def test_a_rule_that_stops_at_an_unreadable_file_gives_no_verdict(judged):
    with pytest.raises(CannotRun, match=r"b\.py, which cannot be read\. Too large\."):
        judged(FOUND, Unreadable("b.py", "Too large."))


def test_a_rule_that_breaks_gives_no_verdict(judged):
    with pytest.raises(KeyError):
        judged(KeyError())


def test_a_fingerprint_never_changes_between_releases():
    assert fingerprint("toy.rule", FOUND, 1) == "c1b5d0bbdf9ddf2b87399ce7a4334d5b07fb83364c1a7fbeb7aad18010663080"


def test_an_id_survives_shifted_lines_new_wording_and_another_severity(judged):
    moved = FOUND._replace(line=30, message="Other.", at_most=WARNING)
    assert judged(moved).findings[0].fingerprint == judged(FOUND).findings[0].fingerprint


def test_an_id_follows_the_code_the_test_the_file_and_the_occurrence(judged):
    verdict = judged(FOUND, FOUND, ELSEWHERE, FOUND._replace(tokens=("sk", "ip")), FOUND._replace(subject="test_b"))
    assert len({finding.id for finding in verdict.findings}) == 5


def test_a_waiver_binds_to_the_whole_fingerprint(judged):
    verdict, waiver = judged(FOUND), Waiver("alice", "Intended.")
    assert verdict.waived({verdict.findings[0].id: waiver}).conclusion is Conclusion.FAILURE
    assert verdict.waived({verdict.findings[0].fingerprint: waiver}).conclusion is Conclusion.SUCCESS
