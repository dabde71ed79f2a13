"""Turning judged losses into findings, the same way for every rule."""

from collections import defaultdict
from collections.abc import Iterator

from checks.core.change import Change
from checks.core.finding import Finding, Location, Severity, Side
from checks.core.text import counted, shortened
from checks.masking.comparison import Comparison, Masking
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.claim import Claim
from checks.masking.policy import Judgement, Treatment
from checks.masking.wording import in_own_words, phrase
from checks.suite.model import Place

CONFIRM = "Confirm that the new behaviour is intended."

_WHY = {
    LossKind.REMOVED: " Nothing in this change accounts for that.",
    LossKind.CHANGED: " No product code that it reaches has changed.",
}
_CLARIFY = (
    "If the product is right and the case is stale, write in the description: CLARIFICATION <ticket>, and the test."
)
_LONGEST_VALUE = 2000  # renderers cut around the difference
_MOST_TITLES = 10
_CLARIFIED_IN_PIPELINE = (RuleId.ASSERTION_WEAKENED, RuleId.ASSERTION_REMOVED)


def findings(masking: Masking, rule: RuleId, fix: str) -> Iterator[Finding]:
    yield from (finding for _, finding in reported(masking, rule, fix))
    yield from in_fixtures(masking, rule)


def reported(masking: Masking, rule: RuleId, fix: str) -> Iterator[tuple[Loss, Finding]]:
    """One rule's errors and warnings."""
    judged = [it for it in masking.comparison.judgements if it.loss.rule is rule and it.treatment > Treatment.LISTED]
    return ((first.loss, finding) for first, finding in _findings(masking.comparison, judged, fix))


def in_fixtures(masking: Masking, rule_id: str) -> Iterator[Finding]:
    return (finding for rule, finding in masking.fixture_losses if rule == rule_id)


def listed(comparison: Comparison) -> list[Finding]:
    """What the tests now expect of a product that changed with them."""
    judged = [it for it in comparison.judgements if it.treatment is Treatment.LISTED]
    snapshots = [snapshot.finding(CONFIRM) for snapshot in comparison.snapshots if snapshot.evidence]
    return [finding for _, finding in _findings(comparison, judged, CONFIRM)] + snapshots


def every_finding(comparison: Comparison) -> Iterator[tuple[Judgement, Finding]]:
    return _findings(comparison, [it for it in comparison.judgements if it.treatment is not Treatment.CLEAN], "")


def _findings(comparison: Comparison, judged: list[Judgement], fix: str) -> Iterator[tuple[Judgement, Finding]]:
    """Each place at fault once, however many tests it affects. The excused tests that one file loses count as one."""
    groups = defaultdict(list)
    for judgement in judged:
        loss = _at_call(judgement.loss, comparison.change)
        is_excused_test = loss.after is None and judgement.treatment is not Treatment.FULL
        where = loss.place.path if is_excused_test else (loss.place, loss.side, loss.tokens if loss.row else ())
        groups[loss.rule, where, judgement.treatment].append(judgement._replace(loss=loss))
    for group in groups.values():
        yield group[0], _clarified(comparison, [it.loss for it in group], _finding(group, fix))


def _at_call(loss: Loss, change: Change) -> Loss:
    """Where a check is made by a helper and it is the call that changed, the fault is at the call."""
    claim = loss.old if loss.side is Side.BASE else loss.new
    if claim is None or not claim.check.entry or loss.place != claim.check.place:
        return loss
    test, line = claim.profile.test, claim.check.entry
    if test.holds(loss.place):
        return loss
    hunks = change.hunks(test.place.path)
    is_call_edited = line in (hunks.removed if loss.side is Side.BASE else hunks.added)
    is_at_call = is_call_edited or loss.place.path not in change.files
    return loss._replace(place=Place(test.place.path, line, line)) if is_at_call else loss


def _finding(group: list[Judgement], fix: str) -> Finding:
    loss, treatment, evidence = group[0]
    test, place = loss.test, loss.place
    titles = list(dict.fromkeys(it.loss.test.title for it in group))
    others = f" The same holds for {counted(len(titles) - 1, 'more test')}." if titles[1:] else ""
    is_inside = test.holds(place) or (loss.before is not None and loss.before.test.holds(place))
    why = _WHY.get(loss.kind, "") if evidence is None and not loss.doubt else ""
    reason = evidence.text if evidence else loss.doubt
    old_check = Location(*loss.old.check.place, Side.BASE) if loss.old and loss.side is Side.HEAD else None
    return Finding(
        message=f'"{shortened(test.name or test.title, 100)}" {in_own_words(loss.what, test.path)}{why}{others}',
        fix=fix,
        path=place.path,
        line=max(place.line, 1),
        last_line=max(place.end, place.line, 1),
        side=loss.side,
        subject=test.title if is_inside else " > ".join(test.groups),
        tokens=tuple(dict.fromkeys(token for it in group for token in it.loss.tokens)),
        evidence=tuple(filter(None, (reason, *(titles[:_MOST_TITLES] if others else ())))),
        at_most=Severity.WARNING if treatment is Treatment.WARNING else Severity.ERROR,
        related=tuple(filter(None, (old_check, evidence.location if evidence else None))),
        test=test.title,
        was=_expectation(loss.old, loss.new),
        now=_expectation(loss.new, loss.old),
    )


def _expectation(claim: Claim | None, other: Claim | None) -> str:
    """A check in its test's own language. Where both versions are written alike, with its variables filled in."""
    if claim is None:
        return ""
    is_alike = other is not None and phrase(claim.check, _LONGEST_VALUE) == phrase(other.check, _LONGEST_VALUE)
    check = claim.check._replace(written="") if is_alike else claim.check
    return in_own_words(phrase(check, _LONGEST_VALUE), claim.profile.test.path)


def _clarified(comparison: Comparison, group: list[Loss], finding: Finding) -> Finding:
    """Where the product is right and the written case is stale, the test must follow the product."""
    rule, config = group[0].rule, comparison.change.config
    if rule is RuleId.EXPECTATION_CHANGED or (rule in _CLARIFIED_IN_PIPELINE and config.is_pipeline(finding.path)):
        for note in comparison.clarifications if finding.fix != CONFIRM else ():
            steps = ((loss.test.name, loss.old.check.step if loss.old else "") for loss in group)
            if all(note.names_test(name) or (step and note.names_marker(step)) for name, step in steps):
                evidence = (*finding.evidence, f"Clarified in {', '.join(note.tickets)}.")
                return finding._replace(at_most=Severity.WARNING, evidence=evidence)
        if rule in _CLARIFIED_IN_PIPELINE and finding.fix != CONFIRM:
            return finding._replace(fix=f"{finding.fix} {_CLARIFY}")
    return finding
