"""The `/waive`, `/unwaive` and `/gate` comments of a pull request, by the App's rules.

With no store, nothing says what a commenter saw or first wrote. So a command must name in full what it is about: a
finding's whole fingerprint, or a whole commit id. An author could search for two findings whose fingerprints start
alike, have the harmless one waived, and then push the other.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from bot.action.pulls import PullReader
from bot.github.errors import GitHubError
from bot.github.model import Comment, PullRequest
from bot.waivers import authority
from bot.waivers.authority import Person, Refused
from bot.waivers.parsing import Command, Verb, commands_in, may_hold_command
from checks.core import isolation
from checks.core.config.model import Config, Gate, SelfWaiver
from checks.core.finding import Finding, Table, Unchecked, Waiver
from checks.core.pull import Attestation
from checks.core.verdict import Verdict

_COMMIT = re.compile(r" `?([0-9a-f]{40,64})\b`?")


class CommentCommands:
    """Where GitHub cannot be read, no command counts: the comment that was not read may take one back."""

    def __init__(self, pull: PullRequest, config: Config, reader: PullReader) -> None:
        self._pull = pull
        self._config = config
        self._reader = reader
        self._refusals: list[tuple[str, str, str]] = []
        self._unchecked: list[Unchecked] = []

    def independent_verdict(self) -> Attestation | None:
        """What the last `/gate` of someone other than the author says, as in `/gate GREEN 3/3 <commit>`."""
        given = None
        try:
            for comment, command in self._commands(Verb.GATE):
                with self._noting_refusal(comment, command):
                    person, accounts = self._writer(comment), self._config.gate_accounts
                    without_commit = command._replace(text=_COMMIT.sub("", command.text))
                    value = authority.gate(without_commit, person, Gate.SECOND_PERSON, accounts)
                    given = None  # even a verdict that cannot count takes the earlier one back
                    if not (commit := _COMMIT.search(command.text)):
                        raise Refused("The Action needs the commit that was tested. End the command with its whole id.")
                    self._check_not_tampered_with(comment, accounts)
                    given = Attestation(value, person.login, stale=commit[1] != self._pull.head)
        except GitHubError as error:
            self._unchecked.append(Unchecked(None, f"The independent verdict was not read. {error}"))
            return None
        return given

    def with_waivers(self, verdict: Verdict) -> Verdict:
        """The verdict with its waivers, and with all commands that were refused or could not be read."""
        try:
            verdict = verdict.waived(self._waivers(verdict.findings) if verdict.findings else {})
        except GitHubError as error:
            self._unchecked.append(Unchecked(None, f"Waivers were not read. {error}"))
        refused = Table("Commands that had no effect", ("By", "Command", "Why"), tuple(self._refusals))
        tables = (*verdict.tables, refused) if refused.rows else verdict.tables
        return verdict._replace(tables=tables, unchecked=(*verdict.unchecked, *self._unchecked))

    def _waivers(self, findings: Sequence[Finding]) -> dict[str, Waiver]:
        waivers: dict[str, Waiver] = {}
        for comment, command in self._commands(Verb.WAIVE, Verb.UNWAIVE):
            named = [found for found in findings if authority.names(command.target, found.fingerprint, found.rule)]
            if not named:  # its finding has been mended or changed since
                continue
            with self._noting_refusal(comment, command):
                if command.verb is Verb.WAIVE:
                    waivers |= self._waive(comment, command, named)
                else:
                    authority.unwaive(command, self._writer(comment))
                    for found in named:
                        waivers.pop(found.fingerprint, None)
        return waivers

    def _waive(self, comment: Comment, command: Command, named: Sequence[Finding]) -> dict[str, Waiver]:
        person = authority.as_waiver_giver(self._writer(comment), self._config.agents)
        if command.target != named[0].fingerprint:
            raise Refused("The Action takes a whole fingerprint, not a rule or an id. Copy it from this summary.")
        waivers = authority.waive(command, person, self._config.self_waiver, named)
        if person.is_author and self._config.self_waiver is SelfWaiver.CONFIRM:
            raise Refused(
                "A waiver on your own pull request needs confirming (waivers.author: confirm), and the Action has no "
                "button for that. Ask another maintainer, or set waivers.author: admin on the base branch."
            )
        self._check_not_tampered_with(comment)
        return waivers

    def _check_not_tampered_with(self, comment: Comment, gate_accounts: Collection[str] = ()) -> None:
        """Anyone with write access can edit or delete anyone's comment, such as one that took this command back."""
        again = "Write the command again in a new comment."
        if comment.edited:
            raise Refused(f"The comment has been edited. {again}")
        comments = self._reader.comments(self._pull.number)
        for later in comments[comments.index(comment) + 1 :]:
            writer = authority.as_gate_giver(self._writer(later), gate_accounts) if later.edited else None
            if writer and writer.access and not writer.is_author:
                raise Refused(f"A later comment of {writer.login}'s has been edited, and may have undone this. {again}")
        if self._reader.last_deletion(self._pull.number) > (comment.written_at or 0):
            raise Refused(f"A comment has been deleted since, and may have undone this. {again}")

    def _commands(self, *verbs: Verb) -> Iterator[tuple[Comment, Command]]:
        likely = [comment for comment in self._reader.comments(self._pull.number) if may_hold_command(comment.body)]
        for comment, found in zip(likely, isolation.run_each(commands_in, [each.body for each in likely]), strict=True):
            if not isinstance(found, isolation.Failed):
                yield from ((comment, command) for command in found if command.verb in verbs and not command.misspelt)

    def _writer(self, comment: Comment) -> Person:
        return self._reader.person(comment.user, self._pull)

    @contextmanager
    def _noting_refusal(self, comment: Comment, command: Command) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self._refusals.append((comment.user.login, f"/{command.verb} {command.target}", str(refusal)))
