from hypothesis import given
from hypothesis import strategies as st

from checks.core.config.model import Config
from checks.core.grading import judge_alone
from checks.reports.family import FAMILY
from checks.reports.model import ReportField
from checks.reports.parse import gate_row, parse_reports, without_reports


def report(tag="CASE-7", **values):
    rows = {"LOCAL": "GREEN 3/3", "GATE": ""} | values
    return f"## Run Report — {tag}\n" + "".join(f"- **{ReportField[name]}:** {rows[name]}\n" for name in rows)


def test_the_gate_row():
    assert gate_row(report(GATE="**GREEN 3/3**")) == "GREEN 3/3"
    assert gate_row(report("A", GATE="GREEN 3/3") + report("B", GATE="RED 1/3")) == "GREEN 3/3 ; RED 1/3"
    blank = ("", report(), report(GATE="<!-- GREEN 3/3 -->"), report("A", GATE="GREEN 3/3") + report("B"))
    assert [gate_row(description) for description in blank] == [None] * 4


def test_rows_with_the_colon_outside_the_bold_and_windows_line_ends():
    [read] = parse_reports("run.md", "## Run Report - @CASE-7\r\n* **Duration**: 12s\r\n* **Reruns**: 0\r\n")
    assert (read.tag, read.value(ReportField.DURATION), read.value(ReportField.RERUNS)) == ("@CASE-7", "12s", "0")


def test_a_description_without_its_reports_keeps_what_follows_them():
    assert without_reports(f"Before\n{report()}\nAfter").split() == ["Before", "After"]


PIECES = ["\n", "\n  - ", "GREEN", "RED", " ", "3", "/", "(", ")", ";", ",", "x", "²", "{n}", "none", "`", "<!--", "|"]
PIECES += ["same"]


@given(st.dictionaries(st.sampled_from(list(ReportField.__members__)), st.lists(st.sampled_from(PIECES)).map("".join)))
def test_any_values_give_findings_that_lie_within_the_report(values):
    text = report(**values)
    findings = judge_alone(FAMILY.rules, parse_reports("run.md", text), Config())
    assert all(1 <= finding.line <= text.count("\n") for finding in findings)
