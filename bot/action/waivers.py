"""The `/waive` comments of a pull request, by the App's rules.

With no store, nothing says what a commenter saw or first wrote. So a waiver's comment must never have been edited,
and must give the finding's whole fingerprint. An author can search for two findings whose fingerprints start alike,
have the harmless one waived, and then push the other.
"""

from collections.abc import Iterator, Sequence

from bot.action.pulls import PullReader
from bot.github.errors import GitHubError
from bot.github.model import Comment, PullRequest
from bot.waivers import authority
from bot.waivers.authority import Person, Refused
from bot.waivers.parsing import Command, Verb, commands_in, may_hold_command
from checks.core import isolation
from checks.core.config.model import Config, SelfWaiver
from checks.core.finding import Finding, Table, Unchecked, Waiver
from checks.core.verdict import Verdict

_VERBS = (Verb.WAIVE, Verb.UNWAIVE)


def with_waivers(verdict: Verdict, pull: PullRequest, config: Config, reader: PullReader) -> Verdict:
    if not verdict.findings:
        return verdict
    waivers: dict[str, Waiver] = {}
    refusals = []
    try:
        for comment, command in _commands(reader.comments(pull.number)):
            named = [f for f in verdict.findings if authority.names(command.target, f.fingerprint, f.rule)]
            if not named:  # its finding has been mended or changed since
                continue
            person = reader.person(comment.user, pull)
            try:
                if command.verb is Verb.UNWAIVE:
                    authority.unwaive(command, person)
                    waivers = {
                        fingerprint: w
                        for fingerprint, w in waivers.items()
                        if all(fingerprint != f.fingerprint for f in named)
                    }
                else:
                    giver = authority.as_waiver_giver(person, config.agents)
                    waivers |= _waive(command, comment, giver, config.self_waiver, named)
            except Refused as refusal:
                refusals.append((person.login, f"/{command.verb} {command.target}", str(refusal)))
    except GitHubError as error:  # none counts then, as the comment that was not read may take one back
        return verdict._replace(unchecked=(*verdict.unchecked, Unchecked(None, f"Waivers were not read. {error}")))
    refused = [Table("Commands that had no effect", ("By", "Command", "Why"), tuple(refusals))] if refusals else []
    return verdict.waived(waivers)._replace(tables=(*verdict.tables, *refused))


def _commands(comments: Sequence[Comment]) -> Iterator[tuple[Comment, Command]]:
    likely = [comment for comment in comments if may_hold_command(comment.body)]
    for comment, found in zip(likely, isolation.run_each(commands_in, [each.body for each in likely]), strict=True):
        if not isinstance(found, isolation.Failed):
            yield from ((comment, command) for command in found if command.verb in _VERBS and not command.misspelt)


def _waive(
    command: Command, comment: Comment, person: Person, policy: SelfWaiver, named: Sequence[Finding]
) -> dict[str, Waiver]:
    if comment.edited:
        raise Refused("The comment has been edited. Write the command again in a new one.")
    if command.target != named[0].fingerprint:
        raise Refused("The Action takes a whole fingerprint, not a rule or an id. Copy the command from this summary.")
    waivers = authority.waive(command, person, policy, named)
    if person.is_author and policy is SelfWaiver.CONFIRM:
        raise Refused(
            "A waiver on your own pull request needs confirming (waivers.author: confirm), and the Action has no "
            "button for that. Ask another maintainer, or set waivers.author: admin on the base branch."
        )
    return waivers
