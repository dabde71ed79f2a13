"""The one reader of JUnit XML. The code under review writes that XML, so it is streamed, bounded and never trusted.

There is no standard. All runners agree on `<testcase>` elements inside `<testsuite>` elements, and their totals are
often wrong, so cases are counted here.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DTDForbidden
from defusedxml.expatreader import DefusedExpatParser

from checks.core.errors import Unreadable
from checks.core.limits import MIB, Limit
from checks.core.results import JobResults, TestResult, TestStatus
from checks.core.text import shortened

RESULT_BYTES = Limit("TRUEGREEN_MAX_RESULT_BYTES", 256 * MIB)  # of all the files of one job
RESULT_COUNT = Limit("TRUEGREEN_MAX_RESULTS", 1_000_000)

_ROOTS = ("testsuites", "testsuite")
_DEEPEST = 100
_CHUNK_CHARACTERS = MIB
_LONGEST_TAG_CHUNKS = 8  # expat reads an unfinished tag again with every chunk
_LONGEST_SUITE_NAME = 300
_LONGEST_MESSAGE = 300
_LONGEST_TRACE = 2000
_LONGEST_REFERENCE = len("&#x001B;")

# XML forbids control characters, and some runners copy a message's colour codes all the same.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0{0,2}1[bB]|27);")
_COLOUR = re.compile(r"(?:\ufffd|#x1B|\\e|&amp#27;|&#27;|\?)?\[[\d;]{1,12}m")
_NO_MESSAGE = re.compile(
    r"\s*(at |\d+: |stack backtrace:|=== |--- (FAIL|SKIP)|Error Trace:|Test:|\+ expected - actual|$)"
)
_NOT_RUN = ("notrun", "disabled", "skipped")


class NotJUnit(Unreadable):
    """Sound XML of another kind, such as a coverage report."""


def read_job(name: str, files: Iterable[tuple[str, IO[bytes]]]) -> JobResults:
    """The results in some named XML files, of which those that are no JUnit XML are passed over.

    Whatever goes wrong becomes the job's `problem`, so that a broken or empty file is never read as "all passed".
    """
    reader = JUnitReader()
    problem = other_kind = ""
    try:
        for path, stream in files:
            try:
                reader.read(path, stream)
            except NotJUnit as error:
                other_kind = f"{path} cannot be read. {error.reason}"
    except Unreadable as error:
        problem = f"{error.path} cannot be read. {error.reason}"
    if not reader.results and not problem:
        problem = other_kind or f"{name} holds no test result. Make sure that tests ran, and wrote JUnit XML."
    return JobResults(name, tuple(reader.results), problem=problem)


class JUnitReader:
    """Gathers the results of one job's files, within one budget."""

    def __init__(self) -> None:
        self.results: list[TestResult] = []
        self._size = 0

    def read(self, path: str, stream: IO[bytes]) -> None:
        """Add one file's results. Raises Unreadable, and then adds none."""
        parser = DefusedExpatParser(forbid_dtd=True)
        cases = _Cases(path, RESULT_COUNT.value - len(self.results))
        parser.setContentHandler(cases)
        position, stalled = None, 0
        try:
            for chunk in self._chunks(path, stream):
                parser.feed(chunk)
                reached = parser.getLineNumber(), parser.getColumnNumber()
                position, stalled = reached, stalled + 1 if reached == position else 0
                if stalled >= _LONGEST_TAG_CHUNKS:
                    raise Unreadable(path, f"One tag is longer than {_LONGEST_TAG_CHUNKS} MiB. Shorten that message.")
            if position is None:
                raise Unreadable(path, "It is empty. The run may have ended before it wrote its results.")
            parser.close()
        except SAXParseException as error:
            where = f"{error.getMessage()} on line {error.getLineNumber()}"
            causes = "The run was cut short, or wrote another format than JUnit XML."
            raise Unreadable(path, f"It is not whole XML ({where}). {causes}") from None
        except DTDForbidden as error:
            if error.name not in _ROOTS:
                raise _other_kind(path, error.name) from None
            raise Unreadable(path, "It has a DOCTYPE, which JUnit XML has no use for. Remove it.") from None
        self.results += cases.results

    def _chunks(self, path: str, stream: IO[bytes]) -> Iterator[str]:
        """A file's text with no control character, and no blank line before its XML declaration."""
        buffered = io.BufferedReader(stream)  # type: ignore[type-var]
        text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), errors="replace")
        chunk = text.read(_CHUNK_CHARACTERS).lstrip()
        while chunk:
            self._size += len(chunk)
            if self._size > RESULT_BYTES.value:
                advice = f"Have the runner leave out the tests' output, or raise {RESULT_BYTES.variable}."
                raise Unreadable(path, f"The results are larger than {RESULT_BYTES.size}. {advice}")
            following = text.read(_CHUNK_CHARACTERS)
            cut = chunk.rfind("&", -_LONGEST_REFERENCE)
            if following and cut >= 0:
                chunk, following = chunk[:cut], chunk[cut:] + following
            yield _CONTROL.sub("\ufffd", chunk)
            chunk = following


def _other_kind(path: str, root: str) -> NotJUnit:
    return NotJUnit(path, f"It is no JUnit XML: it starts with <{shortened(root, 40)}>. Have the runner write JUnit.")


@dataclass
class _Suite:
    title: str  # its name, after those of the suites around it
    file: str
    seen: dict[tuple[str, str, str], int] = field(default_factory=dict)  # where each of its tests is in the results


class _Cases(ContentHandler):
    """Turns the elements of one file into results."""

    def __init__(self, path: str, room: int) -> None:
        self.results: list[TestResult] = []
        self._path = path
        self._room = room
        self._depth = 0
        self._suites = [_Suite("", "")]
        self._case: TestResult | None = None
        self._excused = False  # the open case's failure does not count
        self._trace: str | None = None  # the text of the open failure

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if not self._depth and name not in _ROOTS:
            raise _other_kind(self._path, name)
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Unreadable(self._path, f"Its elements nest more than {_DEEPEST} deep.")
        if self._case is not None:
            self._case = self._with_child(self._case, name, attrs)
        elif name == "testcase":
            self._case, self._excused = self._opened(attrs), False
        elif name == "testsuite":
            outer = self._suites[-1]
            title = " > ".join(filter(None, (outer.title, attrs.get("name", ""))))[-_LONGEST_SUITE_NAME:]
            self._suites.append(_Suite(title, attrs.get("file", outer.file)))

    def characters(self, content: str) -> None:
        if self._trace is not None and len(self._trace) < _LONGEST_TRACE:
            self._trace += content[:_LONGEST_TRACE]

    def endElement(self, name: str) -> None:
        self._depth -= 1
        if self._case is None:
            if name == "testsuite":
                self._suites.pop()
        elif name == "testcase":
            self._keep(self._case._replace(status=TestStatus.SKIPPED) if self._excused else self._case)
            self._case = self._trace = None
        elif self._trace is not None:
            trace = _COLOUR.sub("", self._trace[:_LONGEST_TRACE]).strip()
            self._case = self._case._replace(message=_gist(self._case.message, trace), trace=trace)
            self._trace = None

    def _opened(self, attrs: AttributesImpl) -> TestResult:
        suite, name, group = self._suites[-1], attrs.get("name", ""), attrs.get("classname", "")
        if group == "test":  # node:test, which nests its suites instead
            group = suite.title
        elif group.strip() == name.strip():  # jest-junit
            group = ""
        status = TestStatus.SKIPPED if attrs.get("status") in _NOT_RUN else TestStatus.PASSED
        return TestResult(group.strip(), name.strip(), status, attrs.get("file", suite.file))

    def _with_child(self, case: TestResult, tag: str, attrs: AttributesImpl) -> TestResult:
        message = _COLOUR.sub("", attrs.get("message", "")[:_LONGEST_TRACE])
        is_todo = tag == "skipped" and attrs.get("type") == "todo"  # node:test
        is_expected_failure = tag == "property" and attrs.get("name") == "fail"  # Playwright
        self._excused |= is_todo or is_expected_failure
        if case.status is TestStatus.FAILED:
            return case
        if tag == "skipped":
            return case._replace(status=TestStatus.SKIPPED, message=shortened(message, _LONGEST_MESSAGE))
        if tag in ("failure", "error", "flakyFailure", "flakyError"):
            self._trace = ""
            return case._replace(status=TestStatus.FLAKY if "flaky" in tag else TestStatus.FAILED, message=message)
        return case

    def _keep(self, case: TestResult) -> None:
        """Several runners repeat a case for each attempt, so a pass after a failure of its name is a retry."""
        seen, key = self._suites[-1].seen, (case.file, case.group, case.name)
        earlier = self.results[seen[key]] if key in seen else None
        if earlier is None:
            if len(self.results) >= self._room:
                limit = f"{RESULT_COUNT.value:,} results. Split the job, or raise {RESULT_COUNT.variable}."
                raise Unreadable(self._path, f"The job has more than {limit}")
            seen[key] = len(self.results)
            self.results.append(case)
        elif earlier.status is TestStatus.FAILED and case.status is TestStatus.PASSED:
            self.results[seen[key]] = earlier._replace(status=TestStatus.FLAKY)
        elif case.status in (TestStatus.FAILED, TestStatus.FLAKY) or not earlier.ran:
            self.results[seen[key]] = case


def _gist(message: str, trace: str) -> str:
    """A failure's message on one line. Some runners give none, only a word such as "Failed", or only its start."""
    if len(message.split()) < 2 or trace.startswith(f"{message}:"):
        message = " ".join(line for line in trace.split("\n") if not _NO_MESSAGE.match(line)) or message
    return shortened(message, _LONGEST_MESSAGE)
