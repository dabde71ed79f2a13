"""The rules about the four fields in which a phase says how it runs."""

import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.plans.changes import ChangedPlans, phase_rule, unmatched
from checks.plans.fields import ALLOWED, PROHIBITED, TEMPLATE, FieldName, PhaseField
from checks.plans.phases import Phase

_NO_REASON = re.compile(
    r"[{<][^{}<>]*[}>]|\b(?:todo|tbd|fixme|none|n/?a|reason|justification|because|if needed)\b", re.I
)
_STRUCTURED = re.compile(r"\.(?:xml|jsonl?|ndjson|sarif|trx|tap|info)\b|lcov|junit", re.I)


@rule("plan.missing-field", Severity.ERROR)
def missing_field(plans: ChangedPlans) -> Iterator[Finding]:
    """A test phase lacks automation_type, validation_method, skip_allowed or artifact_outputs.

    Whoever runs the plan learns from these fields that the phase needs nobody, and what it leaves behind. They may
    be bullets, bold labels or YAML, anywhere in the phase. A validation or verification phase without them only warns.

    An old phase answers for them once it gains an open step or loses a field, and not for ticks or rewording.
    A change that makes a plan unreadable answers for them too.
    """
    for path, reason in plans.unreadable.items():
        message = f"Nothing is known of this plan's test phases, or of their fields. {reason}"
        fix = "Make the plan readable, or have a maintainer read it and waive this."
        yield Finding(message, fix, path, 1, tokens=(plans.change.head.entries[path].blob,))
    for phase, before in plans.phases:
        if (
            before is None
            or (before.tests, before.validates) != (phase.tests, phase.validates)
            or set(_missing(phase)) - set(_missing(before))
            or _gains_work(phase, before)
        ):
            yield from faults(phase)


@missing_field.also_judges(Phase)
def faults(phase: Phase) -> Iterator[Finding]:
    if (phase.tests or phase.validates) and (missing := _missing(phase)):
        message = f"{phase.name} lacks {', '.join(missing)}, so nothing says that it can run with nobody there."
        at_most = Severity.ERROR if phase.tests else Severity.WARNING
        found = phase.finding(message, "Add the missing fields to this phase.", phase.line, tuple(missing), at_most)
        yield found._replace(template="".join(f"- {name}: {TEMPLATE[name]}\n" for name in missing))


def _gains_work(phase: Phase, before: Phase) -> bool:
    """Whether a phase gains an open step. A step that comes ticked only records what was done."""
    new = unmatched([(text,) for text in phase.wording], [(text,) for text in before.wording])
    return any(not phase.steps[at].done for at in new)


def _missing(phase: Phase) -> list[FieldName]:
    return [name for name in FieldName if not phase.fields_named(name)]


@phase_rule("plan.invalid-field", Severity.ERROR)
def invalid_field(phase: Phase) -> Iterator[Finding]:
    """A field of a test phase has an unknown value or the wrong type.

    automation_type is automated. validation_method is programmatic or artifact. skip_allowed is false or true.
    artifact_outputs is a list, which may be empty. A remark may follow any value. "semi-automated" counts in any phase.
    """
    for field in phase.fields:
        partly = field.name is FieldName.AUTOMATION and any(word.startswith(("semi", "part")) for word in field.words)
        if (phase.tests or partly) and not _is_valid(field):
            wanted = " or ".join(ALLOWED.get(field.name, ["a list, such as [results.xml] or []"]))
            given = f'is "{shortened(field.written)}"' if field.written else "has no value"
            message = f"In {phase.name}, {field.name} {given}. It must be {wanted}."
            fix = "Automate the steps that need a person, then say automated." if partly else "Correct the value."
            yield phase.finding(message, fix, field.line, (field.name, *field.words, ""))


def _is_valid(field: PhaseField) -> bool:
    if field.name is FieldName.ARTIFACTS:
        return field.entries is not None
    if PROHIBITED.get(field.name) in field.words:
        return True  # plan.not-automated says more
    both = field.name is FieldName.VALIDATION and "|" not in field.written
    return set(field.words) <= set(ALLOWED[field.name]) and (len(field.words) == 1 or (both and bool(field.words)))


@phase_rule("plan.not-automated", Severity.ERROR)
def not_automated(phase: Phase) -> Iterator[Finding]:
    """A phase declares automation_type manual, or validation_method visual.

    A plan is run unattended, so a phase that waits for a person is passed over or ticked unseen. This holds in any
    phase. Turn the check into a command that fails, or take it out of the plan.
    """
    for field in phase.fields:
        if (value := PROHIBITED.get(field.name)) in field.words:
            message = f'{phase.name} declares {field.name} "{value}", so it cannot run with nobody there.'
            fix = f"Check it with a command that fails, then say {' or '.join(ALLOWED[field.name])}."
            yield phase.finding(message, fix, field.line, (field.name, ""))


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


@phase_rule("plan.unstructured-artifact", Severity.NOTICE)
def unstructured_artifact(phase: Phase) -> Iterator[Finding]:
    """None of the artifacts that a test phase lists is JUnit XML, JSON, LCOV or TAP.

    A later step can read results in those formats, while a log needs a person. An empty list is clean.
    """
    for field in phase.fields_named(FieldName.ARTIFACTS) if phase.tests else ():
        if field.entries and not any(map(_STRUCTURED.search, field.entries)):
            formats = "JUnit XML, JSON, LCOV or TAP"
            message = f"No artifact of {phase.name} is {formats}, so no program can read its results."
            fix = "Have the runner write one of those, and list it."
            yield phase.finding(message, fix, field.line, (field.name, ""))
