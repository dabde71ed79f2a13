"""The file that carries the findings of `truegreen prove` from a CI job to the App.

The pull request's own code runs in that job, and can write anything there. So the file can only add findings of the
rules that `prove` has, as plain text within bounds. It holds no id and no waiver, and it cannot raise a severity.
"""

import json
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cattrs import BaseValidationError, transform_error
from cattrs.preconf.json import make_converter

from checks.core.errors import Unreadable
from checks.core.finding import Finding, Location, Severity, Side, Unchecked
from checks.core.limits import FILE_BYTES
from checks.core.results import ProofFindings
from checks.core.text import counted, decode, visible

ARTIFACT_NAME = "truegreen-proof"
FILE_NAME = "truegreen-proof.json"

_MOST_FINDINGS = 500
_MOST_ITEMS = 20  # of one finding's evidence, or places
_LONGEST_TEXT = 1000
_LONGEST_ERROR = 10_000
_LAST_LINE = 10_000_000

_converter = make_converter()


class ProofArtifact(NamedTuple):
    head: str  # the commit that was proved: the pull request's head, or a merge group's
    proof: ProofFindings = ProofFindings()
    error: str = ""  # why `prove` could not run, if it could not


@dataclass
class _Lines:
    path: str
    line: int | None = None
    last_line: int | None = None
    side: Side = Side.HEAD


@dataclass
class _CarriedFinding:
    rule: Literal[
        "proof.regression-hidden", "proof.made-green", "proof.proves-nothing", "proof.flaky", "behaviour.changed"
    ]
    message: str
    fix: str
    at: _Lines | None = None
    related: list[_Lines] = field(default_factory=list)
    subject: str = ""
    tokens: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    test: str = ""
    was: str = ""
    now: str = ""
    doubtful: bool = False  # it is a warning at most


@dataclass
class _CarriedNote:
    path: str | None
    reason: str


@dataclass
class _Content:
    version: Literal[1]
    head: str
    findings: list[_CarriedFinding]
    unchecked: list[_CarriedNote]
    error: str = ""


def write_artifact(artifact: ProofArtifact) -> str:
    """Where there are too many findings, those that block come first."""
    findings = sorted(artifact.proof.findings, key=lambda it: (it.rule != "proof.regression-hidden", -it.at_most))
    unchecked = list(artifact.proof.unchecked)
    if left_out := findings[_MOST_FINDINGS:]:
        unchecked.insert(0, Unchecked(None, f"The job's log has {counted(len(left_out), 'more finding')}."))
    notes = [_CarriedNote(*note) for note in unchecked[:_MOST_FINDINGS]]
    content = _Content(1, artifact.head, list(map(_carried, findings[:_MOST_FINDINGS])), notes, artifact.error)
    return _converter.dumps(content, indent=2) + "\n"


def read_artifact(content: bytes) -> ProofArtifact:
    """Take in a file that nobody vouches for. Raises Unreadable."""
    if len(content) > FILE_BYTES.value:
        raise Unreadable(FILE_NAME, f"It is larger than {FILE_BYTES.size}. Raise {FILE_BYTES.variable}.")
    try:
        given = _converter.structure(json.loads(decode(content)), _Content)
    except (ValueError, TypeError, RecursionError, BaseValidationError) as error:
        cause = transform_error(error)[0] if isinstance(error, BaseValidationError) else "it is no such JSON"
        advice = "Have the job run `truegreen prove --artifact`, of the same release as the App."
        raise Unreadable(FILE_NAME, f"It does not hold the findings of `prove` ({_text(cause)}). {advice}") from None
    if max(len(given.findings), len(given.unchecked)) > _MOST_FINDINGS:
        raise Unreadable(FILE_NAME, f"It has more than {_MOST_FINDINGS} findings, which `prove` never writes.")
    unchecked = tuple(Unchecked(note.path and _text(note.path), _text(note.reason)) for note in given.unchecked)
    proof = ProofFindings(tuple(map(_finding, given.findings)), unchecked)
    return ProofArtifact(_text(given.head), proof, _text(given.error, _LONGEST_ERROR))


def _carried(finding: Finding) -> _CarriedFinding:
    return _CarriedFinding(
        finding.rule,  # type: ignore[arg-type]
        finding.message,
        finding.fix,
        _Lines(finding.path, finding.line, finding.last_line, finding.side) if finding.path else None,
        [_Lines(*place) for place in finding.related],
        finding.subject,
        list(finding.tokens),
        list(finding.evidence),
        finding.test,
        finding.was,
        finding.now,
        doubtful=finding.at_most < Severity.ERROR,
    )


def _finding(given: _CarriedFinding) -> Finding:
    place = _location(given.at) if given.at else None
    # The text's own findings have this rule too. A forged twin must not be signed off under a real one's fingerprint.
    origin = (ARTIFACT_NAME,) if given.rule == "behaviour.changed" else ()
    return Finding(
        _text(given.message),
        _text(given.fix),
        given.at.path if given.at else None,
        place.line if place else None,
        given.at.side if given.at else Side.BASE,
        subject=_text(given.subject),
        tokens=(*origin, *map(_text, given.tokens[:_MOST_ITEMS])),
        evidence=tuple(map(_text, given.evidence[:_MOST_ITEMS])),
        at_most=Severity.WARNING if given.doubtful else Severity.ERROR,
        last_line=place.last_line if place else None,
        related=tuple(filter(None, map(_location, given.related[:_MOST_ITEMS]))),
        test=_text(given.test),
        was=_text(given.was),
        now=_text(given.now),
        rule=given.rule,
    )


def _location(given: _Lines) -> Location | None:
    first, last = given.line or 0, given.last_line or given.line or 0
    return Location(given.path, first, last, given.side) if 1 <= first <= last <= _LAST_LINE else None


def _text(text: str, most: int = _LONGEST_TEXT) -> str:
    return visible(text[:most])
