"""Steps that were written as free text: a numbered list, lines, or Gherkin."""

import re
from itertools import zip_longest

from checks.core.cases import Step

_NUMBERED = re.compile(r"( {0,8})(?:step {0,3})?(\d{1,3}) {0,3}(?:[.):]|[-–—] )(?!\d)\s*", re.IGNORECASE)
_BULLET = re.compile(r"^\s*[-*+•]\s+")
_GHERKIN = re.compile(r"\s*(Given|When|Then|And|But)\s+(?=\S)")
_EXPECTED = re.compile(r"\b(?:expected(?: results?| outcome)?|verify|result)\s{0,3}:|→|=>|\s->\s", re.IGNORECASE)


def items_of(text: str) -> list[str]:
    """The entries of a list. Without numbers or bullets, each line is one."""
    return [item for _, item in _entries(text)]


def steps_of(actions: str, results: str = "") -> tuple[Step, ...]:
    """Pair a list of actions with a list of results: by number, else in order, else all with the last action."""
    steps = [(number, split_step(text)) for number, text in _entries(actions)]
    expected = _entries(results)
    if not steps or not expected:
        return tuple(step for _, step in steps)
    numbers = {number for number, _ in steps}
    if all(number and number in numbers for number, _ in expected):
        by_number = dict(expected)
        texts = [by_number.get(number, "") for number, _ in steps]
    elif len(expected) == len(steps):
        texts = [text for _, text in expected]
    else:
        texts = [""] * (len(steps) - 1) + [" ".join(text for _, text in expected)]
    return tuple(Step(step.action, f"{step.expected} {text}".strip()) for (_, step), text in zip_longest(steps, texts))


def split_step(text: str) -> Step:
    """A step that holds its own result: "Click Save. Expected: a toast shows"."""
    mark = next((found for found in _EXPECTED.finditer(text) if found.start()), None)
    if mark is None:
        return Step(text.strip())
    return Step(text[: mark.start()].rstrip(" \n-–—*"), text[mark.end() :].strip(" \n*"))


def scenario_of(text: str) -> tuple[tuple[str, ...], tuple[Step, ...]]:
    """A Gherkin scenario as preconditions and steps: each When opens a step, and each Then is its result."""
    given: list[str] = []
    steps: list[Step] = []
    phase = ""
    for line in text.split("\n"):
        if not (keyword := _GHERKIN.match(line)):
            continue
        phase = phase if keyword[1] in ("And", "But") else keyword[1]
        words = line[keyword.end() :].strip()
        if phase == "When":
            steps.append(Step(words))
        elif phase == "Then" and steps:
            steps[-1] = Step(steps[-1].action, f"{steps[-1].expected}; {words}".removeprefix("; "))
        elif phase == "Then":
            steps.append(Step(given.pop() if given else words, words))
        else:
            given.append(words)
    return tuple(given), tuple(steps)


def _entries(text: str) -> list[tuple[int | None, str]]:
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    marks = [_NUMBERED.match(line) for line in lines]
    outermost = min((len(mark[1]) for mark in marks if mark), default=None)
    has_bullets = any(map(_BULLET.match, lines))
    entries: list[tuple[int | None, list[str]]] = []
    for line, mark in zip(lines, marks, strict=True):
        words = _BULLET.sub("", line).strip()
        if outermost is None and not (entries and has_bullets and line[0].isspace()):
            entries.append((None, [words]))
        elif mark and outermost is not None and len(mark[1]) <= outermost + 1:
            entries.append((int(mark[2]), [line[mark.end() :]]))
        elif entries:
            entries[-1][1].append(words)
    # Markdown lets every item be "1.", and then only the order counts.
    as_written = outermost is None or len({number for number, _ in entries}) == len(entries)
    return [(number if as_written else at, " ".join(parts).strip()) for at, (number, parts) in enumerate(entries, 1)]
