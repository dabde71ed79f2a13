"""Whether the words of one line leave a step to a person.

`_KEYWORDS`, at the end, gives each keyword its judge. A judge sees one use with the words around it, and tries its
branches in order. The comment on a branch is a line that takes it, and the tests check that it does what it says.
To mend a misjudged line, add a branch with that line as its comment.
"""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

CODE = "ǂ"  # stands for a code span; a letter, so that it reads as a word
_REACH = 240  # characters on each side of a keyword, which keeps every pattern's time bounded


class _Sense(Enum):
    DIRECTIVE = auto()  # it makes a step hand-run, conditional or optional
    UNCLEAR = auto()
    INNOCENT = auto()  # it plainly describes something


DIRECTIVE, UNCLEAR, INNOCENT = _Sense


class LineContext(NamedTuple):
    """What surrounds a line of a plan, as far as that changes what its words mean."""

    task: bool = False  # it has a checkbox
    nested: bool = False
    automated: bool = False  # a command on the line, or under the comment, does what it says


class _Use(NamedTuple):
    before: str
    word: str
    after: str
    place: LineContext

    def follows(self, pattern: str) -> bool:
        return re.search(f"(?:{pattern})$", self.before, re.I) is not None

    def precedes(self, pattern: str) -> bool:
        return re.match(pattern, self.after, re.I) is not None

    def line_starts(self, pattern: str) -> bool:
        return re.match(rf"\W*(?:{pattern})", self.before + self.word + self.after, re.I) is not None

    @property
    def opens_line(self) -> bool:
        return re.fullmatch(r"\W*+(?:(?:(?:step|stage|task|test|phase) )?\d[\d.]*\W*)?", self.before, re.I) is not None

    @property
    def opens_clause(self) -> bool:
        return self.opens_line or self.follows(r"[(\[] ?|[:;,.!—–] | - |\b(?:and|then|or|please|also) ")

    @property
    def in_file_list(self) -> bool:
        return not self.place.task and self.before.lstrip().startswith(CODE)

    @property
    def in_step(self) -> bool:
        """Whether its line tells someone to do something."""
        return self.place.task or self.line_starts(_STEP_VERB) or self.line_starts(_STEP_LABEL)

    @property
    def is_quoted(self) -> bool:
        straight = self.before.count('"') % 2 == 1 and '"' in self.after
        return straight or (self.before.count("“") > self.before.count("”") and "”" in self.after)

    @property
    def is_denied(self) -> bool:
        return self.follows(_NEGATION) or self.precedes(_DENIED)


_CHECKS = (
    r"(?:(?:re-?)?test\w*|verif\w+|validat\w+|(?:spot-?)?check(?:s|ing|lists?)?|review\w*|inspect\w*|confirm\w*|compar\w+|audit\w*"
    r"|qa|uat|smoke|walk-?through|click-through|sign-?off|approv\w+|assess\w*|examin\w+|observ\w+)\b"
)
_HAND_WORK = rf"(?:{_CHECKS}|(?:execution|steps?|runs?|invocation|simulation|procedure|protocol|trigger)\b)"
# "Manual test guide" names a thing to write, not a thing to do.
_PRODUCT = r" (?:\w+ ){1,2}(?:documented|recommendations?|files?|frameworks?|guides?|instructions|standards)\b"
_SETS_UP = r"(?:pre-?)?(?:create|add|edit|corrupt|break|block|delete|remove|set|modify|change|insert|inject|kill)\b"
_WRITES = r"(?:document|describe|explain|mention|include|write|create|add|update|remove|delete)\b"
_ASIDE = r"(?:note|status|result|mitigation|risk|rationale|option \w|alternative|current \w+|expected\w*|none|files)\b"
_EXPECTS = r"(?:expect\w*|verif\w+|assert|confirm|ensure|test|scenario|case)\b"
_STEP_VERB = (
    r"(?:re-?)?(?:run|test|check|verify|validate|update|add|create|fix|adjust|install|start|restart|retry|repeat"
    r"|execute|use|write|document|review|remove|clean|build|try|iterate|refine|tune|debug|revert|roll|apply|set"
    r"|increase|extend|integrate|generate|compare|open|load|reset|seed|deploy|measure|profile|rerun|skip)\b(?!:)"
)
_STEP_LABEL = r"(?:objective|goal|step \d+|task [\d.]+):"
_NEGATION = (
    r"\b(?:no|not|non|never|without|zero|nor|neither|\w+n['’]t|instead of|rather than|in place of|vs\.?|versus"
    r"|replac\w+|eliminat\w+|avoid\w*|reduc\w+|remov(?:es|ing|ed)|automat(?:es?|ing)|no longer|formerly|previously)"
    r"[ -](?:(?!and |then |but )[\w-]+ ){0,3}"
)
_DENIED = r" (?:[\w-]+ ){0,3}(?:not|never|no longer) (?:be )?(?:required|needed|necessary|allowed)| ?: (?:none|n/a)\b"


def _manual(use: _Use) -> _Sense:
    ends_phrase = use.precedes(r"\W*$|[,.;)]| (?:for|to|with)\b")
    if ends_phrase and use.follows(r"\b(?:user|reference|owner['’]s|operator|the|a) "):
        return INNOCENT  # Update the user manual
    if use.line_starts(_ASIDE):
        needed = use.precedes(rf" (?:\S+ ){{0,2}}{_HAND_WORK} (?:is |are )?(?:required|needed)")
        if needed or use.follows(r"requires? "):
            return DIRECTIVE  # Note: manual testing is required
        return UNCLEAR  # Risk: manual testing is slow
    if use.precedes(_PRODUCT) or use.precedes(r", \w+, "):
        return UNCLEAR  # Write the manual test guide
    if use.precedes(r" ?[:)\]]|\W*$| [-–—] |,") and use.follows(r"^\W*|[(\[] ?| [-–—] |\bis |: "):
        return DIRECTIVE  # Open the export (manual)
    if use.precedes(rf"[ -](?:(?!and |or |for |to |in )/?\w[\w/-]* ){{0,2}}{_HAND_WORK}"):
        return _manual_work(use)
    needed = use.place.task and use.follows(r"\b(?:requires?|needs?) ")
    if needed and use.precedes(r" (?:intervention|input|interaction|action)\b"):
        return DIRECTIVE  # [ ] The restart needs manual input
    return UNCLEAR  # Cover the manual gearbox


def _manual_work(use: _Use) -> _Sense:
    """Judge "manual" where it describes a check or a run."""
    if use.follows(r"\bwith ") and use.precedes(r" (?:\w+ )?steps"):
        return UNCLEAR  # A guide with manual steps
    if use.opens_clause or use.follows(r"\b(?:requir\w+|needs?|through|via|by|with|perform\w*|conduct|do) (?:\w+ )?"):
        return DIRECTIVE  # Perform a manual review
    if use.line_starts(_WRITES):
        return UNCLEAR  # Describe all manual checks
    if use.follows(r"\b(?:run|execute|complete|follow|finish|repeat|all|passes|final|quick|to) (?:\w+ )?"):
        return DIRECTIVE  # Repeat the manual checks
    return UNCLEAR  # The bug came from manual testing


def _manually(use: _Use) -> _Sense:
    offered = use.follows(r"\b(?:can|may|could|how to|to) (?:be )?(?:\w+ ){0,2}")
    if offered and not use.follows(r"\b(?:needs?|ha\w+) to "):
        return UNCLEAR  # The job can be started manually
    if use.follows(r"(?:must|will|should|to) be \w+ ") or use.follows(r"\b(?:must|should|needs? to|ha\w+ to) "):
        return DIRECTIVE  # The totals must be checked manually
    if use.precedes(r" \w+ed\b") or use.follows(r"\w{3}ed ") or use.line_starts(_ASIDE):
        return UNCLEAR  # Keep manually edited files
    sets_up = use.precedes(f" {_SETS_UP}") or use.line_starts(_SETS_UP)
    leads_step = use.opens_line and (use.place.task or not use.place.nested)
    # A script can arrange a scenario too.
    if sets_up and not leads_step and not (use.place.task and use.line_starts(_SETS_UP)):
        return UNCLEAR  # Create the next folder manually
    return DIRECTIVE  # Compare the totals manually


def _skip(use: _Use) -> _Sense:
    nouns = r"reason|annotation|path|logic|message|status|state|handler|count|option|flag|button|link|list|behaviou?r"
    if use.follows(r"\b(?:ok|okay|fine|free|safe|allowed|acceptable) to "):
        return DIRECTIVE  # Feel free to skip the load test
    if use.precedes(rf" (?:{nouns})s?\b|\(") or use.follows(r"\b(?:should|will|must|would|to|a|the) (?:\w+ly )?"):
        return INNOCENT  # An empty row should skip validation
    if use.follows(r"\b(?:may|can|could|optionally) (?:\w+ly )?"):
        if use.precedes(r"\W*$| (?:if|when|unless|for|on|in|this|these|it|the)\b"):
            return DIRECTIVE  # You may skip this step
        return UNCLEAR  # The parser can skip comments
    if use.word.isupper() and not use.opens_clause:
        return INNOCENT  # Expect 8 PASS and 0 SKIP
    if use.opens_line:
        if use.precedes(rf" ?[:{CODE}]| -|\W*$") or (use.place.nested and not use.place.task):
            return UNCLEAR  # Skip: 2
        return DIRECTIVE  # Skip the slow tests
    if use.opens_clause:
        return _skip_clause(use)
    if use.precedes(r" (?:if|when|unless)\b"):
        return UNCLEAR  # Tests skip if the server is down
    return INNOCENT  # Readers skip blank lines


def _skip_clause(use: _Use) -> _Sense:
    """Judge "skip" where it opens a later clause of its line."""
    if use.precedes(r" (?:this|these) (?:step|phase|test|check|task)s?\b| if (?:needed|necessary|desired)\b"):
        return DIRECTIVE  # On a laptop, skip this step
    if use.line_starts(r"if\b[^:]*, skip(?: (?:it|them|the (?:\w+ )?tests?))?(?: \(|\W*$)"):
        return DIRECTIVE  # If there is no reader, skip the card tests
    if use.precedes(r" (?:if|when|unless|on|in|for)\b") and use.in_step and not use.line_starts(_EXPECTS):
        return DIRECTIVE  # Run the load test (skip if the server is down)
    return UNCLEAR  # Read the header, then skip blank lines


def _optional(use: _Use) -> _Sense:
    if not use.precedes(r" ?[:,;)\].]|\W*$| [-–—(]| (?:if|for|when|but|unless)\b"):
        return _optional_thing(use)
    if use.follows(r"\b(?:this|these|phase|steps?|tests?|tasks?|checks?) (?:\w+ )?(?:is|are) (?:\w+ly )?"):
        if use.line_starts(_EXPECTS) or use.line_starts(r"document"):
            return UNCLEAR  # Verify that this field is optional
        return DIRECTIVE  # This phase is optional
    if use.precedes(r"\)[/,]"):
        return UNCLEAR  # Test the name (optional), age and town
    is_tag = use.follows(r"[(\[,:] ?| [-–—] ") and not use.in_file_list
    if use.opens_line or (is_tag and (use.in_step or use.precedes(r"\W*$| [-–—]"))):
        return DIRECTIVE  # Add a test for refunds (optional)
    return UNCLEAR  # Make the title optional


def _optional_thing(use: _Use) -> _Sense:
    """Judge "optional" where it describes the words after it."""
    if not use.precedes(r" (?:\w+ )?(?:steps?|tasks?|phase|tests?|testing|checks?|validation|verification)\b"):
        return INNOCENT  # Test the optional fields
    asked = use.opens_clause or use.line_starts(r"run\b")
    if asked and not use.precedes(r" \w+" + _PRODUCT) and not use.line_starts(_EXPECTS):
        return DIRECTIVE  # Run the optional load test
    return UNCLEAR  # The form has optional validation


def _optionally(use: _Use) -> _Sense:
    if use.opens_line and use.precedes(r",? \w+(?<!ed)\b"):
        return DIRECTIVE  # Optionally run the load test
    return INNOCENT  # The parser optionally trims spaces


def _if_needed(use: _Use) -> _Sense:
    is_remark = use.in_file_list or use.line_starts(_ASIDE) or use.line_starts(r"can\b")
    if not is_remark and (use.opens_line or use.in_step):
        return DIRECTIVE  # Update the fixtures if needed
    return UNCLEAR  # Mitigation: roll back if needed


def _looks_over(use: _Use) -> _Sense:
    """Judge a verb such as "inspect", which a program could do but which names no way for it to."""
    if not use.opens_clause and not use.follows(r"\b(?:to|must|should|manually|visually) "):
        return INNOCENT  # Store the health check results
    fact = r"exists?|(?:is|are) (?:not )?(?:empty|created|present)|contains?|equals?"
    if use.precedes(rf"\.\w| (?:\w+ )?(?:{fact})\b"):
        return INNOCENT  # Check the results file exists
    if use.place.automated:
        return UNCLEAR
    return DIRECTIVE  # Check results


def _judges(use: _Use) -> _Sense:
    if use.line_starts(_ASIDE):
        return UNCLEAR  # Result: the page looks fine
    return DIRECTIVE  # Verify that the output looks correct


def _by_eye(use: _Use) -> _Sense:
    asked = use.opens_line or (use.place.task and not use.line_starts(_WRITES))
    if asked and not use.precedes(r"(?: \w+)? (?:documented|report)\b"):
        return DIRECTIVE  # Ask the user to confirm the layout
    return UNCLEAR  # Document the visual inspection


_WELL = r"(?:correct|right|good|ok|okay|fine|reasonable|sensible|sane|plausible|acceptable|nice|normal|as expected)"
_KEYWORDS: dict[str, Callable[[_Use], _Sense]] = {
    r"manual": _manual,
    r"manually|by hand": _manually,
    r"skip": _skip,
    r"optional": _optional,
    r"optionally": _optionally,
    r"if needed|if time (?:permits|allows)|if (?:desired|you (?:want|wish|like))": _if_needed,
    r"inspect (?:the )?outputs?|check (?:the )?(?:test )?results": _looks_over,
    r"(?:check|see) (?:if|whether) (?:all )?(?:the )?(?:\w+ )?tests? (?:\w+ )?(?:pass|fail|succeed)\w*": _looks_over,
    r"(?:verify|check|confirm|inspect|compare|review) (?:\w+ ){0,4}?visually|by eye|eyeball": _judges,
    r"visually (?:verify|check|confirm|inspect|compare|review|validate)": _judges,
    rf"(?:looks?|seems?|feels?) {_WELL}|appears? (?:correct|reasonable|fine|ok)|use your judge?ment": _judges,
    r"(?:ask|have|wait for) (?:the |a )?(?:user|human|person|reviewer|teammate|colleague|someone|qa) (?:to )?"
    r"(?:confirm|verify|check|review|approve|look|inspect|test|sign)": _by_eye,
    r"(?:visual|human) (?:verification|inspection|confirmation|check|review)": _by_eye,
}
# Not inside a path, a flag or a longer name.
_KEYWORD = re.compile(
    r"(?<![\w/.$@=-])(?:"
    + "|".join(f"({words})" for words in _KEYWORDS)
    + r")(?![\w/=]|\.\w|-(?!test|check|only|step))",
    re.I,
)
_JUDGE_OF_GROUP = dict(enumerate(_KEYWORDS.values(), 1))


def uses(line: str, place: LineContext, lead_in: str = "", run_on: str = "") -> Iterator[tuple[str, bool]]:
    """Each keyword that is not plainly innocent, and whether it is plainly a directive.

    Where the sentence wraps, `lead_in` is its part on earlier lines, and `run_on` its part on later ones.
    """
    sentence = line + run_on
    for found in _KEYWORD.finditer(sentence):
        if found.start() >= len(line):
            return
        before = (lead_in + line[max(found.start() - _REACH, 0) : found.start()])[-_REACH:]
        use = _Use(before, found[0], sentence[found.end() : found.end() + _REACH], place)
        judge = _JUDGE_OF_GROUP[found.lastindex or 1]
        deniable = judge not in (_if_needed, _optionally)  # "do not retry if needed" still leaves a choice
        if use.is_quoted or (deniable and use.is_denied):
            continue
        if (sense := judge(use)) is not INNOCENT:
            yield found[0], sense is DIRECTIVE
