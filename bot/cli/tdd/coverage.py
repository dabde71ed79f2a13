"""Reading the totals of a coverage report: LCOV, Cobertura, JaCoCo or coverage.py JSON."""

import json
from xml.etree import ElementTree

from checks.core.text import decode
from checks.tdd.runs import Coverage, Share

_NONE = Share(0, 0)
_RATE_SCALE = 10_000


def parse_coverage(content: bytes) -> Coverage | None:
    """The totals of a report, or None where it is of no known format or counts no line."""
    text = decode(content).lstrip()
    try:
        found = _json(text) if text.startswith("{") else _xml(text) if text.startswith("<") else _lcov(text)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, ElementTree.ParseError):
        return None
    sound = found.lines.total > 0 and all(0 <= share.covered <= share.total for share in found)
    return found if sound else None


def _json(text: str) -> Coverage:
    totals = json.loads(text)["totals"]
    return Coverage(
        Share(int(totals["covered_lines"]), int(totals["num_statements"])),
        Share(int(totals.get("covered_branches", 0)), int(totals.get("num_branches", 0))),
    )


def _xml(text: str) -> Coverage:
    root = ElementTree.fromstring(text)
    if root.tag == "report":  # JaCoCo, whose totals are the root's own counters
        counters = {
            one.get("type"): Share(int(one.attrib["covered"]), int(one.attrib["covered"]) + int(one.attrib["missed"]))
            for one in root.findall("counter")
        }
        return Coverage(counters["LINE"], counters.get("BRANCH", _NONE))
    return Coverage(_cobertura(root, "lines", "line-rate"), _cobertura(root, "branches", "branch-rate"))


def _cobertura(root: ElementTree.Element, name: str, rate: str) -> Share:
    if f"{name}-valid" in root.attrib:
        return Share(int(root.attrib[f"{name}-covered"]), int(root.attrib[f"{name}-valid"]))
    return Share(round(float(root.attrib[rate]) * _RATE_SCALE), _RATE_SCALE) if rate in root.attrib else _NONE


def _lcov(text: str) -> Coverage:
    """A file may have several records, so lines and branches are counted from their own rows where there are any."""
    hit: dict[str, dict[tuple[str, str], bool]] = {"DA": {}, "BRDA": {}}
    sums = dict.fromkeys(("LH", "LF", "BRH", "BRF"), 0)
    file = ""
    for row in text.split("\n"):
        key, _, value = row.strip().partition(":")
        if key == "SF":
            file = value
        elif key in sums:
            sums[key] += int(value)
        elif key in hit:
            place, count = value.split(",")[:2] if key == "DA" else value.rsplit(",", 1)
            hit[key][file, place] = hit[key].get((file, place), False) or (count != "-" and float(count) > 0)
    lines, branches = (Share(sum(rows.values()), len(rows)) for rows in hit.values())
    return Coverage(
        lines if lines.total else Share(sums["LH"], sums["LF"]),
        branches if branches.total else Share(sums["BRH"], sums["BRF"]),
    )
