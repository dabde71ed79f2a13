"""Turning losses into findings, the same way for every masking rule."""

from collections.abc import Iterator
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Excerpt, Finding, Severity, Side
from checks.core.text import counted, shortened
from checks.masking.comparison import Comparison, Masking
from checks.masking.loss import Harm, Loss

_EXCERPT_LINES = 16
_LISTED = 10
_CLARIFIED_IN_PIPELINE = (Harm.WEAKENED, Harm.CHECK_REMOVED)


class Weakening(NamedTuple):
    rule: str
    finding: Finding
    explained: bool


def losses(comparison: Comparison) -> list[Weakening]:
    """Every loss as a finding, also those that the product's change explains."""
    return [
        Weakening(f"masking.{group[0].harm}", finding_of(comparison, group, ""), group[0].explained)
        for group in _grouped(comparison.losses)
    ]


def unexplained(masking: Masking, harm: Harm, fix: str) -> Iterator[tuple[Loss, Finding]]:
    """Each place at fault once, however many tests it affects."""
    wanted = [loss for loss in masking.comparison.losses if loss.harm is harm and not loss.explained]
    for group in _grouped(wanted):
        yield group[0], finding_of(masking.comparison, group, fix)


def findings(masking: Masking, harm: Harm, fix: str) -> Iterator[Finding]:
    yield from (finding for _, finding in unexplained(masking, harm, fix))
    yield from in_fixtures(masking, f"masking.{harm}")


def in_fixtures(masking: Masking, rule_id: str) -> Iterator[Finding]:
    return (finding for rule, finding in masking.fixture_losses if rule == rule_id)


def _grouped(found: list[Loss]) -> list[list[Loss]]:
    groups: dict[object, list[Loss]] = {}
    for loss in found:
        whole_test = loss.harm is Harm.TEST_REMOVED and loss.after is None
        where = loss.place.path if whole_test and loss.doubt else (loss.place, loss.side, _row(loss))
        groups.setdefault((loss.harm, where, loss.explained, bool(loss.doubt)), []).append(loss)
    return list(groups.values())


def _row(loss: Loss) -> tuple[str, ...]:
    return loss.tokens if loss.row is not None else ()


def finding_of(comparison: Comparison, group: list[Loss], fix: str) -> Finding:
    loss = group[0]
    titles = list(dict.fromkeys(each.test.title for each in group))
    others = f" The same holds for {counted(len(titles) - 1, 'more test')}." if titles[1:] else ""
    inside = loss.test.holds(loss.place) or (loss.before is not None and loss.before.holds(loss.place))
    finding = Finding(
        message=f"{shortened(loss.test.name or loss.test.title, 100)} {loss.what}{others}",
        fix=fix,
        path=loss.place.path,
        line=max(loss.place.line, 1),
        side=loss.side,
        subject=loss.test.title if inside else " > ".join(loss.test.groups),
        tokens=tuple(dict.fromkeys(token for each in group for token in each.tokens)),
        before=_excerpt(comparison.change, loss, Side.BASE),
        after=_excerpt(comparison.change, loss, Side.HEAD),
        evidence=tuple(filter(None, (loss.doubt, *(titles[:_LISTED] if others else ())))),
        at_most=Severity.WARNING if loss.doubt else Severity.ERROR,
    )
    return _clarified(comparison, group, finding)


def _excerpt(change: Change, loss: Loss, side: Side) -> Excerpt | None:
    """The test on one side, or the part of a long one around the fault. A fault outside it is shown alone."""
    test, check = (loss.before, loss.check) if side is Side.BASE else (loss.after, loss.successor)
    place = loss.place if side is loss.side else check.place if check else test.place if test else None
    if place is None:
        return None
    first, last = max(place.line, 1), place.end
    if test is not None and test.holds(place):
        first = (
            test.place.line if test.place.end - test.place.line < _EXCERPT_LINES else max(first - 5, test.place.line)
        )
        last = test.place.end
    snapshot = change.base if side is Side.BASE else change.head
    return snapshot.excerpt(place.path, first, min(last, first + _EXCERPT_LINES - 1))


def _clarified(comparison: Comparison, group: list[Loss], finding: Finding) -> Finding:
    """Where the product is right and the written case is stale, the test must follow the product."""
    harm = group[0].harm
    if harm is not Harm.BENT and not (
        harm in _CLARIFIED_IN_PIPELINE and comparison.change.config.is_pipeline(finding.path)
    ):
        return finding
    for note in comparison.clarifications:
        if all(
            note.names_test(loss.test.name) or (loss.check and loss.check.step and note.names_marker(loss.check.step))
            for loss in group
        ):
            evidence = (*finding.evidence, f"Clarified in {', '.join(note.tickets)}.")
            return finding._replace(at_most=Severity.WARNING, evidence=evidence)
    return finding
