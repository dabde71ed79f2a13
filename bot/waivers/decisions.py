"""What people decided, and which of it is in force. Pure."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.waivers.authority import NOBODY, UNCHECKED, Access, Person, Refused, as_gate_giver, may_waive, names
from checks.core.config.model import Gate, SelfWaiver
from checks.core.finding import Waiver
from checks.core.pull import Attestation


class Act(StrEnum):
    WAIVE = "waive"
    WAIVE_UNCHECKED = "waive-unchecked"
    CONFIRM = "confirm"  # of the waiver that has the same target, commit and time
    ACCEPT = "accept"  # signing off a warning or a behaviour change
    UNWAIVE = "unwaive"
    GATE = "gate"
    OPEN_ROW = "open-row"  # the description's independent-verdict row, as the pull request opened
    EDIT_ROW = "edit-row"
    FIND_ROW = "find-row"  # the App found it filled, and heard of no edit that did so


class Decision(NamedTuple):
    act: Act
    by: Person
    at: float  # by GitHub's clock
    target: str = ""  # a fingerprint; for `unwaive`, an id or a rule
    rule: str = ""
    text: str = ""  # the reason, or the verdict
    head: str = ""
    base_ref: str = ""
    diff: str = ""  # a hash of the pull request's own diff at that head
    unconfirmed: bool = False  # a waiver on one's own pull request, which `waivers.author: confirm` holds back

    def waiver(self, source: str = "") -> Waiver:
        return Waiver(self.by.login, self.text, self.by.is_author, source)


def confirm(waivers: Sequence[Decision], person: Person) -> tuple[Decision, ...]:
    """What a press of the Confirm button records, for the waivers that it offered. Raises Refused."""
    if not (person.is_author and person.access is Access.ADMIN):
        raise Refused("Only the admin who gave these waivers can confirm them. Another maintainer can use /waive.")
    return tuple(waiver._replace(act=Act.CONFIRM, by=person) for waiver in waivers)


def _allowed(decisions: Sequence[Decision], policy: SelfWaiver) -> Iterator[Decision]:
    """The decisions, without the waivers that the policy forbids, and with their confirmations applied."""
    confirmed = {(each.target, each.head, each.at) for each in decisions if each.act is Act.CONFIRM}
    for each in decisions:
        if each.act not in (Act.WAIVE, Act.WAIVE_UNCHECKED) or may_waive(each.by, policy):
            yield each._replace(unconfirmed=False) if (each.target, each.head, each.at) in confirmed else each


def _awaits_confirmation(decision: Decision, policy: SelfWaiver) -> bool:
    return decision.unconfirmed and policy is SelfWaiver.CONFIRM


def waivers_in_force(decisions: Sequence[Decision], policy: SelfWaiver) -> dict[str, Decision]:
    """By fingerprint. `decisions` are in the order in which they were made.

    The policy is today's: what an author could waive under a lax base does not follow to a strict one.
    """
    return _not_taken_back(each for each in _allowed(decisions, policy) if not _awaits_confirmation(each, policy))


def waivers_to_confirm(decisions: Sequence[Decision], policy: SelfWaiver) -> dict[str, Decision]:
    """The waivers that lack only their giver's confirmation, by fingerprint."""
    given = _not_taken_back(_allowed(decisions, policy))
    return {fingerprint: waiver for fingerprint, waiver in given.items() if _awaits_confirmation(waiver, policy)}


def _not_taken_back(decisions: Iterable[Decision]) -> dict[str, Decision]:
    held: dict[str, Decision] = {}
    for decision in decisions:
        if decision.act is Act.WAIVE:
            held[decision.target] = decision
        elif decision.act is Act.UNWAIVE:
            held = {
                fingerprint: waiver
                for fingerprint, waiver in held.items()
                if not names(decision.target, fingerprint, waiver.rule)
            }
    return held


def waivers_of(own: Sequence[Decision], standing: Mapping[Decision, int], policy: SelfWaiver) -> dict[str, Waiver]:
    """A pull request's own waivers in force, and those that merged ones left (`standing`, with their numbers)."""
    held = waivers_in_force([*standing, *own], policy)
    return {mark: held[mark].waiver(f"#{standing[held[mark]]}" if held[mark] in standing else "") for mark in held}


def unchecked_waiver(
    decisions: Sequence[Decision], head: str, base_ref: str, policy: SelfWaiver
) -> tuple[Waiver | None, Decision | None]:
    """The `/waive unchecked` in force for exactly this commit and base, and one that awaits its confirmation."""
    held = waiting = None
    for decision in _allowed(decisions, policy):
        if decision.act is Act.UNWAIVE and decision.target == UNCHECKED:
            held = waiting = None
        elif decision.act is Act.WAIVE_UNCHECKED and (decision.head, decision.base_ref) == (head, base_ref):
            if _awaits_confirmation(decision, policy):
                waiting = decision
            else:
                held = decision.waiver()
    return held, None if held else waiting


def attestation(
    decisions: Sequence[Decision],
    row: str | None,
    policy: Gate,
    is_stale: Callable[[Decision], bool],
    accounts: Collection[str] = (),
) -> Attestation | None:
    """The independent verdict in force: the later of the last `/gate` and the description's present `row`.

    A row that cannot count never displaces a `/gate` that does. `accounts` is today's `report.gate_accounts`, so
    taking an account off that list takes its verdicts back.
    """
    decisions = [decision._replace(by=as_gate_giver(decision.by, accounts)) for decision in decisions]

    def counts(decision: Decision) -> bool:
        barred = decision.by.is_author and policy is Gate.SECOND_PERSON
        return decision.act is not Act.OPEN_ROW and bool(decision.by.access) and not barred

    edits = (edit.at for edit in decisions if edit.act is Act.EDIT_ROW and edit.text and counts(edit))
    overruled = max(edits, default=0)  # so that blanking the row brings back no older `/gate`
    commands = [each for each in decisions if each.act is Act.GATE and each.by.access and each.at >= overruled]
    given = max(reversed(commands), key=counts, default=None)
    written = _writing_of(row, decisions)
    if written and written.by.is_bot:
        written = row = None
    elif written and not (written.by.access or written.by.is_author):
        written = written._replace(by=NOBODY)
    if written and (given is None or (counts(written), written.at) > (counts(given), given.at)):
        given = written
    given = given or found_row(decisions, row)
    if given is None:
        return None if row is None else Attestation(row, by="")
    return Attestation(given.text, given.by.login, given.by.is_author, given.act is Act.OPEN_ROW, is_stale(given))


def found_row(decisions: Sequence[Decision], row: str | None) -> Decision | None:
    """The record that the App found the description's row holding this value, with no edit to explain it."""
    return next((decision for decision in decisions if decision.act is Act.FIND_ROW and decision.text == row), None)


def _writing_of(row: str | None, decisions: Sequence[Decision]) -> Decision | None:
    """The edit that gave the row its present value. None where the last edit that we know of gave it another."""
    edits = [decision for decision in decisions if decision.act in (Act.OPEN_ROW, Act.EDIT_ROW)]
    last_second = [edit for edit in edits if edit.at == edits[-1].at and edit.text == row]
    return max(reversed(last_second), key=lambda edit: edit.act is Act.EDIT_ROW, default=None)
