import io
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.results import junit
from checks.results.junit import read_job
from tests.checks.results.samples import FOLDER, SOURCES, results_of


def job_of(*contents):
    files = [io.BytesIO(each.encode() if isinstance(each, str) else each) for each in contents]
    return read_job("job", [(f"{number}.xml", file) for number, file in enumerate(files, 1)])


def statuses(cases):
    job = job_of(f"<testsuite>{cases}</testsuite>")
    assert not job.problem
    return [result.status for result in job.tests]


@pytest.mark.parametrize("runner", SOURCES)
def test_each_runner_is_read(runner):
    results = results_of(runner)
    (failed,) = [result for result in results if result.status == "failed"]
    assert "adult" in failed.name.lower()
    assert "wrong fare" in failed.message and "[31m" not in failed.message
    skipped = ["senior" in result.name.lower() for result in results if result.status == "skipped"]
    assert skipped == ([] if runner == "nextest" else [True])  # nextest leaves an ignored test out
    assert sum(result.status == "passed" for result in results) == {"nextest": 2, "gotestsum": 4}.get(runner, 3)


def test_node_has_its_groups_in_its_suites():
    assert results_of("node")[-1].title == "fares > by age > rows for age 5"


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ('<testcase name="a"><error message="in set-up"/></testcase>', ["failed"]),
        ('<testcase name="a"><skipped type="pytest.xfail"/></testcase>', ["skipped"]),
        ('<testcase name="a"><skipped/><error message="in teardown"/></testcase>', ["failed"]),
        ('<testcase name="a"><skipped type="todo"/><failure/></testcase>', ["skipped"]),
        ('<testcase name="a"><properties><property name="fail" value=""/></properties></testcase>', ["skipped"]),
        ('<testcase name="a" status="notrun"/>', ["skipped"]),
        ('<testcase name="a"><flakyFailure><stackTrace>x</stackTrace></flakyFailure></testcase>', ["flaky"]),
        ('<testcase name="a"><failure/><rerunFailure/></testcase>', ["failed"]),
        ('<testcase name="a"><failure/></testcase><testcase name="b"/><testcase name="a"/>', ["flaky", "passed"]),
        ('<testcase name="a"/><testcase name="a"/><testcase name="a"><failure/></testcase>', ["failed"]),
        ('<testcase name="a"><system-out>&lt;failure/&gt;</system-out></testcase>', ["passed"]),
        ('<testsuite><testcase name="a"><failure/></testcase></testsuite><testcase name="a"/>', ["failed", "passed"]),
    ],
)
def test_a_case_gets_its_status(cases, expected):
    assert statuses(cases) == expected


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "It is empty"),
        ("\n\n", "It is empty"),
        ("5 passed", "not whole XML"),
        ('<testsuite><testcase name="a"/>', "cut short"),
        ('<testsuites tests="9" failures="0"/>', "holds no test result"),
        ("<TestRun/>", "no JUnit XML: it starts with <TestRun>"),
        ('<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite><testcase name="&a;"/></testsuite>', "DOCTYPE"),
        ("<testsuite>" * 200, "nest more than"),
    ],
)
def test_what_is_broken_or_empty_is_a_problem(content, words):
    job = job_of(content)
    assert words in job.problem and not job.tests


def test_one_broken_file_among_sound_ones_is_a_problem_and_another_kind_of_xml_is_none():
    sound = '<testsuite><testcase name="a"/></testsuite>'
    assert "2.xml cannot be read" in job_of(sound, sound[:-3]).problem
    assert job_of('<!DOCTYPE coverage SYSTEM "coverage.dtd"><coverage/>', sound, "<report/>").problem == ""


@pytest.mark.parametrize(("variable", "most"), [("TRUEGREEN_MAX_RESULT_BYTES", "60"), ("TRUEGREEN_MAX_RESULTS", "1")])
def test_a_limit_holds_for_a_whole_job(monkeypatch, variable, most):
    monkeypatch.setenv(variable, most)
    sound = '<testsuite><testcase name="a"/></testsuite>'
    assert job_of(sound).problem == ""
    assert variable in job_of(sound, sound).problem


def test_an_endless_tag_is_refused_and_long_output_is_not(monkeypatch):
    monkeypatch.setattr(junit, "_CHUNK_CHARACTERS", 64)
    assert "One tag is longer" in job_of(f'<testsuite><testcase name="{"a" * 5000}"/></testsuite>').problem
    assert statuses(f'<testcase name="a"><system-out>{"a" * 5000}</system-out></testcase>') == ["passed"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_reads_the_same(encoding):
    text = (FOLDER / "playwright.xml").read_text("utf-8").replace("\n", "\r\n")
    assert job_of(f'<?xml version="1.0" encoding="UTF-8"?>{text}'.encode(encoding)).tests == results_of("playwright")


@given(st.lists(st.from_regex(r"[a-zé<&\"›]{1,8}", fullmatch=True), min_size=1, unique=True), st.integers(32, 90))
def test_no_result_depends_on_where_a_chunk_ends(names, size):
    failure = '<failure message="&#x1B;[31mnot so&#x1B;[0m"/>'
    cases = "".join(f"<testcase name={quoteattr(name)}>{failure}</testcase>" for name in names)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(junit, "_CHUNK_CHARACTERS", size)
        job = job_of(f"<testsuite>{cases}</testsuite>")
    assert [(result.name, result.message) for result in job.tests] == [(name, "not so") for name in names]


@given(st.sampled_from(sorted(SOURCES)), st.floats(0, 1, exclude_max=True))
def test_a_file_that_is_cut_anywhere_is_a_problem(runner, share):
    content = (FOLDER / f"{runner}.xml").read_bytes().strip()
    assert job_of(content[: int(len(content) * share)]).problem
