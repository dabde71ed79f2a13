import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.plans.changes import phase_rule
from checks.plans.fields import FieldName
from checks.plans.phases import Phase

_NO_REASON = re.compile(
    r"[{<][^{}<>]*[}>]|\b(?:todo|tbd|fixme|none|n/?a|reason|justification|because|if needed)\b", re.I
)


@phase_rule("plan.unjustified-skip", Severity.ERROR)
def unjustified_skip(phase: Phase) -> Iterator[Finding]:
    """A test phase has skip_allowed: true with no reason beside it.

    Tests that may be left out for no stated reason will be. Give the reason after the value, on the line under it,
    in a YAML comment, or in a skip_reason field.
    """
    for field in phase.fields_named(FieldName.SKIP) if phase.tests else ():
        if field.words == ("true",) and not any(map(str.isalpha, _NO_REASON.sub("", field.remark))):
            message = f'{phase.name} says "skip_allowed: true" and gives no reason, so its tests may never run.'
            fix = "Set it to false, or add the reason, as in: skip_allowed: true (needs a card reader)."
            yield phase.finding(message, fix, field.line, (field.name, ""))
