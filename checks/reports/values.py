"""What the rows of a Run Report say."""

import re
from collections import Counter
from enum import StrEnum
from typing import NamedTuple


class Colour(StrEnum):
    GREEN = "GREEN"
    RED = "RED"
    BLOCKED = "BLOCKED"


class RunVerdict(NamedTuple):
    """A verdict: `GREEN 3/3`. BLOCKED has no counts."""

    colour: Colour
    matching: int | None = None  # how many of the runs
    runs: int | None = None
    repeats: int | None = None  # the 3 of `GREEN 1/1 x3`, where the fraction counts the tests of one run

    @property
    def runs_alike(self) -> int:
        """How many runs there were, if all ended in this way; else 0."""
        if not self.runs or self.matching != self.runs:
            return 0
        return self.runs if self.repeats is None else self.repeats

    def __str__(self) -> str:
        return self.colour if self.runs is None else f"{self.colour} {self.matching}/{self.runs}"


class RerunCounts(NamedTuple):
    total: int
    causes: tuple[tuple[str, int], ...]  # each with its number of reruns, commonest first


FAILURE_TYPES = ("infrastructure", "product-isolated", "product-blocking")

_NONE = re.compile(
    r"\W*+(?:none|n/?a|not applicable|nothing)(?:\W*+$|\s*[(\[,;:.—–]|\s+-|\s+(?:failed|observed)\b)", re.I
)
_OUTCOME = re.compile(
    r"(?:\([^()]*\))?\W*+(?:(GREEN|RED)[\s(:—–-]{1,3}(\d{1,6}) ?(?:/|of) ?(\d{1,6})(?!(?!x\d)[\w/]|\.\d)|(BLOCKED)\b)",
    re.I,
)
_NUMBERS = ("zero", "one", "two", "three", "four", "five")
_NUMBER = rf"(?a:\d{{1,6}}|{'|'.join(_NUMBERS)})"
_IN_A_ROW = r"(?: (?:consecutive(?:ly)?|clean|green|independent|separate|fresh|straight|in a row))"
_PHRASE_ENDS = rf"{_IN_A_ROW}*(?: ?(?:$|[^\w /])| (?:on|in|by|with|against|[A-Z]+-\d+)\b)"
_REPEAT_FORMS = (
    rf"[x×] ?({_NUMBER})(?:{_IN_A_ROW}* runs?\b|{_PHRASE_ENDS})",  # "x3", but not "x3 browsers"
    rf"({_NUMBER})(?: ?[x×])?{_IN_A_ROW}+ runs?\b",  # "3 consecutive runs"
    rf"({_NUMBER})(?: ?[x×]| runs?| times?){_PHRASE_ENDS}",  # "three times", but not "2 runs were slow"
)
_REPEATS = re.compile(
    rf"(?: tests?| passed)*[\s(\[,;:—–-]*+(?:(?:in|on|over|across|for|ran) )?(?:{'|'.join(_REPEAT_FORMS)})", re.I
)
_BLANK = re.compile(
    r"[\W_]*+(?:(?:none|n/?a|pending|awaiting|tbd|to be|(?:left |leave )?blank|not yet|not run)\b.*)?", re.I | re.S
)
_NOTE = re.compile(r"[(\[{<][^()\[\]{}<>]*[)\]}>]", re.S)
_RUNS = re.compile(r"\b(?:GREEN|RED)\W{1,3}\d", re.I)
_ALTERNATIVE = re.compile(r"(?:\||\bor\b|/) ?(?:GREEN|RED|BLOCKED)\b")
_SLOT = re.compile(r"\{[\w /.:(),|-]{1,80}\}|<[\w /.:(),|-]{1,80}>")
_PROMPT = re.compile(
    r"\((?:list|paste|fill|describe|enter|4xx/5xx)\b[^()]*\)|\W*+(?:todo|tbd|fixme|x{3,})\W*+|\.{3}|…|\?+", re.I
)
_COUNT = re.compile(rf"\W*+({_NUMBER})(?![\w/]|\.\d)(?: (?:re-?runs?|times?|total)\b)?", re.I)
_TIMES = re.compile(r"(?:^|[ (])(?:[x×] ?(\d{1,6})|(\d{1,6}) ?(?:[x×]|times)|(twice))(?![\w])\)?|^(\d{1,6}) (?=[a-z])")
_ORDINAL = re.compile(r"^(?:(?:re-?run|run|attempt|r) ?#?\d+|#\d+|\d+(?:st|nd|rd|th)|\d+ ?[:.)]|first|second|third)\W*")
_FILLER = re.compile(r"\b(?:root causes?|causes?|due to|because of|all|both|each|again|for)\b")
_SAME = ("same", "ditto", "the same", "same as above", "as above")
_NO_CAUSE = ("", "none", "n a", "na", "unknown", "tbd", "todo")


def is_none(value: str) -> bool:
    return _NONE.match(value) is not None


def is_empty(value: str) -> bool:
    """Whether a row says nothing. A dash alone is empty, and "none" is not."""
    return not value.strip("-–— ")


def is_blank(verdict: str) -> bool:
    """Whether an independent verdict is still to be given. A note in brackets, as templates leave, is blank."""
    if _BLANK.fullmatch(verdict) or re.match(r"\W*(?:GREEN|RED) N/[MN]\b", verdict):
        return True
    return _NOTE.fullmatch(verdict) is not None and not _RUNS.match(verdict, 1)


def run_verdict_of(value: str) -> RunVerdict | None:
    """The verdict that a row starts with, such as `GREEN 3/3`, or None. A remark may follow it."""
    found = _OUTCOME.match(value)
    if found is None or _ALTERNATIVE.search(value):
        return None
    colour, matching, runs, blocked = found.groups()
    if blocked:
        return RunVerdict(Colour.BLOCKED)
    times = _REPEATS.match(value, found.end())
    repeats = _number("".join(times.groups(""))) if times else None
    return RunVerdict(Colour(colour.upper()), int(matching), int(runs), repeats)


def _number(word: str) -> int:
    return int(word) if word.isdigit() else _NUMBERS.index(word.lower())


def failure_type_of(value: str) -> str | None:
    words = re.sub(r"[\W_]+", "-", value.lower()).strip("-") + "-"
    named = [kind for kind in FAILURE_TYPES if f"{kind}-" in words]
    listed = len(named) == len(FAILURE_TYPES) or (len(named) > 1 and "|" in value)
    return None if listed else next((kind for kind in named if words.startswith(kind)), None)


def is_placeholder(value: str, quotes_output: bool = False) -> bool:
    """Whether a template's own text is still there. Quoted output may hold braces, so there it must be all of it."""
    if _PROMPT.fullmatch(value) or _SLOT.fullmatch(value):
        return True
    slots = [slot for slot in _SLOT.finditer(value) if value[: slot.start()][-1:] not in ("/", "$", "=", "(", ",")]
    return not quotes_output and any(slot[0] == "{n}" or slot.start() == 0 or "file:line" in slot[0] for slot in slots)


def reruns_of(value: str) -> RerunCounts | None:
    """The reruns that a row counts, or None if it starts with no count. A single cause stands for every rerun."""
    if is_none(value):
        return RerunCounts(0, ())
    found = _COUNT.match(value)
    if found is None:
        return None
    total = _number(found[1])
    rest = value[found.end() :].lower().strip(" \n:—–-.")
    if rest.startswith("(") and rest.endswith(")"):
        rest = rest[1:-1]
    causes: Counter[str] = Counter()
    cause = ""
    for part in re.split(r"[;\n]" if re.search(r"[;\n]", rest) else r",(?![^()]{0,200}\))| \+ ", rest):
        part = _ORDINAL.sub("", part.strip())
        times = _TIMES.search(part)
        named = " ".join(re.findall(r"[^\W_]+", _FILLER.sub("", _TIMES.sub(" ", part))))
        if named not in _NO_CAUSE:
            cause = cause if named in _SAME and cause else named
            causes[cause] += (2 if times[3] else int(times[1] or times[2] or times[4])) if times else 1
    if len(causes) == 1:
        causes[cause] = total
    return RerunCounts(total, tuple((cause, min(count, total)) for cause, count in causes.most_common()))
