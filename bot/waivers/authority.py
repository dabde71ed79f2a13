"""Who may give which command, and what it then covers. Pure: the caller reads permissions from GitHub."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from enum import IntEnum
from typing import NamedTuple

from bot.waivers.parsing import Command
from checks.core.config.model import Config, Gate, SelfWaiver
from checks.core.finding import ID_LENGTH, Finding, Waiver
from checks.core.text import shortened
from checks.engine import CATALOGUE

UNCHECKED = "unchecked"  # the target that stands for a commit that could not be checked
REASON_CHARACTERS = 500

_NEAR = 0.75  # how alike a word must be to a rule, to be taken for a misspelling of it
_ID = re.compile(rf"[0-9a-f]{{{ID_LENGTH},64}}")
_VERDICT = re.compile(r"(GREEN|RED) ([0-9]{1,4}) ?/ ?([0-9]{1,4})(?![\w/])(.*)", re.IGNORECASE | re.ASCII)


class Refused(Exception):
    """A command has no effect. The message says why, in plain text, to the person who gave it."""


class Access(IntEnum):
    NONE = 0
    WRITE = 1
    ADMIN = 2

    @classmethod
    def of(cls, answer: Mapping[str, object]) -> "Access":
        """From GitHub's answer on a collaborator's permission. Strangers have `read` on a public repository."""
        levels = {"admin": cls.ADMIN, "maintain": cls.WRITE, "write": cls.WRITE}
        return levels.get(str(answer.get("permission")), cls.NONE)


class Person(NamedTuple):
    login: str
    access: Access
    is_author: bool = False  # of the pull request
    is_bot: bool = False


NOBODY = Person("", Access.NONE)  # for an independent verdict whose writer is not known


def check_recheck(person: Person) -> None:
    if not (person.is_author or person.access):
        raise Refused("Only the pull request's author, or someone with write access, can ask for that.")


def check_maintainer(person: Person) -> None:
    """Raises Refused unless this is a person with write access, as every command that changes a verdict needs."""
    if person.is_bot:
        raise Refused("A bot cannot do this. Ask a person with write access.")
    if not person.access:
        raise Refused("This needs write access to the repository. Ask a maintainer.")


def may_waive(person: Person, policy: SelfWaiver) -> bool:
    """Whether `waivers.author` lets this maintainer waive here, if need be with a confirmation."""
    if not person.is_author or policy is SelfWaiver.WRITE:
        return True
    return policy is not SelfWaiver.NEVER and person.access is Access.ADMIN


def waive(
    command: Command, person: Person, policy: SelfWaiver, published: Sequence[Finding], thread: str | None = None
) -> dict[str, Waiver]:
    """The waivers that `/waive` gives, by fingerprint. Raises Refused.

    `published` is what its giver could see. `thread` is the fingerprint of the finding whose comment it answers.
    """
    _check_waiver(person, policy)
    target, reason = target_of(command, thread)
    if not reason:
        raise Refused("A waiver needs a reason. Write: /waive <id or rule> <reason>")
    if person.is_author and not _ID.fullmatch(target):
        raise Refused("On your own pull request, name each finding by its id. Write: /waive <id> <reason>")
    named = [finding for finding in published if names(target, finding.fingerprint, finding.rule)]
    if not named:
        guess = _guess(target, {finding.rule for finding in published})
        raise Refused(
            f"No finding {_shown(target)} was published when this was written. "
            f"{guess}Take an id or a rule from the latest truegreen check."
        )
    if _ID.fullmatch(target) and len({finding.fingerprint for finding in named}) > 1:
        longer = " or ".join(finding.fingerprint[:24] for finding in named)
        raise Refused(f"More than one finding has the id {target}. Name it at greater length: {longer}.")
    return {finding.fingerprint: Waiver(person.login, reason, own=person.is_author) for finding in named}


def waive_unchecked(command: Command, person: Person, policy: SelfWaiver) -> Waiver:
    """The waiver that `/waive unchecked` gives. Raises Refused."""
    _check_waiver(person, policy)
    if person.access is not Access.ADMIN:
        raise Refused("Only an admin of the repository can pass a commit that could not be checked.")
    if not command.reason:
        raise Refused("A waiver needs a reason. Write: /waive unchecked <reason>")
    return Waiver(person.login, shortened(command.reason, REASON_CHARACTERS), own=person.is_author)


def unwaive(command: Command, person: Person, thread: str | None = None) -> str:
    """The id or rule whose waivers `/unwaive` takes back. Raises Refused."""
    check_maintainer(person)
    return target_of(command, thread)[0]


def strictest_gate(config: Config, paths: Iterable[str]) -> Gate:
    """Who may give the independent verdict on a change to these files."""
    places = [None, *paths] if config.varies_by_path else [None]
    return max(map(config.gate_at, places), key=list(Gate).index)


def as_gate_giver(person: Person, accounts: Collection[str]) -> Person:
    """An account in `report.gate_accounts` gives the verdict as a maintainer would, but never on its own work."""
    is_trusted = person.login.lower() in accounts and not person.is_author
    return Person(person.login, Access.WRITE) if is_trusted else person


def as_waiver_giver(person: Person, agents: Collection[str]) -> Person:
    """An account in `signoff.agents` is a bot to others' pull requests. On its own, `waivers.author` decides."""
    return person._replace(is_bot=True) if person.login.lower() in agents and not person.is_author else person


def gate(command: Command, person: Person, policy: Gate, accounts: Collection[str] = ()) -> str:
    """The independent verdict that `/gate` records, as a Run Report would write it. Raises Refused."""
    person = as_gate_giver(person, accounts)
    if person.is_bot:
        raise Refused("A bot can do this only if report.gate_accounts lists it, and never on its own pull request.")
    check_maintainer(person)
    if person.is_author and policy is Gate.SECOND_PERSON:
        raise Refused("The independent verdict must come from someone other than the author (report.gate).")
    match = _VERDICT.fullmatch(command.text)
    if not match:
        raise Refused("That is no verdict. Write: /gate GREEN 3/3, or /gate RED 3/3 <ticket>")
    count, runs = int(match[2]), int(match[3])
    if not runs or count > runs:
        raise Refused(f"{count}/{runs} is no count of runs. Give how many ended so, out of how many were made.")
    return shortened(f"{match[1].upper()} {count}/{runs}{match[4]}", REASON_CHARACTERS)


def names(target: str, fingerprint: str, rule: str) -> bool:
    """Whether the id or rule in a command stands for a finding."""
    return target == rule or is_id_of(target, fingerprint)


def is_id_of(target: str, fingerprint: str) -> bool:
    return _ID.fullmatch(target) is not None and fingerprint.startswith(target)


def target_of(command: Command, thread: str | None) -> tuple[str, str]:
    """The id, rule or `unchecked` that a command names, or else its thread's fingerprint; and the reason given."""
    word = command.target
    if word == UNCHECKED and thread is None:
        return word, command.reason
    if _ID.fullmatch(word) or _is_rule(word):
        return word, shortened(command.reason, REASON_CHARACTERS)
    if thread is not None:
        return thread, shortened(command.text, REASON_CHARACTERS)
    start = f"{shortened(word, 40)!r} is neither a finding's id nor a rule." if word else "It names no finding."
    guess = _guess(word, [rule.id for rule in CATALOGUE.rules])
    raise Refused(f"{start} {guess}Take an id or a rule from the truegreen check, or reply to the finding's comment.")


def _guess(word: str, rules: Iterable[str]) -> str:
    """As in "Did you mean masking.skip-added? " for `skip-added` or `masking.skip_add`; empty if none is near."""
    spellings = {spelling: rule for rule in rules for spelling in (rule, rule.partition(".")[2])}
    return "".join(f"Did you mean {spellings[near]}? " for near in get_close_matches(word, spellings, 1, _NEAR))


def _check_waiver(person: Person, policy: SelfWaiver) -> None:
    check_maintainer(person)
    if not may_waive(person, policy):
        who = "Nobody" if policy is SelfWaiver.NEVER else "Only an admin"
        raise Refused(f"{who} may waive on their own pull request here (waivers.author). Ask another maintainer.")


def _shown(target: str) -> str:
    return f"with the id {target[:ID_LENGTH]}" if _ID.fullmatch(target) else f"of the rule {target}"


def _is_rule(word: str) -> bool:
    family, dot, name = word.partition(".")
    return bool(dot and name) and any(family == known.name for known in CATALOGUE.families)
