"""Whose warnings and behaviour changes wait for a person, and which reviews can clear them. Pure."""

import re
from collections.abc import Collection, Iterable

from bot.github.model import PullRequest, PullReview
from bot.waivers.authority import Person, check_maintainer
from bot.waivers.decisions import Act, Decision
from checks.core.config.model import Config, Signoff
from checks.core.git.repository import Commit
from checks.core.pull import is_dependency_bot

# A co-author is known by the address that its maker gives it, since people are called Claude and Devin too.
_AGENT_CO_AUTHOR = re.compile(
    r"^co-authored-by:.*<(?:noreply@(?:anthropic|openai)\.com|codex@openai\.com|cursoragent@cursor\.com"
    r"|\w+@(?:aider\.chat|all-hands\.dev|ampcode\.com|opencode\.ai)"
    r"|\d+\+(?:copilot|(?:copilot-swe-agent|claude|cursor|devin-ai-integration|google-labs-jules)\[bot\])@[\w.]+)>",
    re.IGNORECASE | re.MULTILINE,
)
_AGENT_FOOTER = re.compile(
    r"^\W*generated (?:with|by) \[?(?:claude code|codex|cursor|opencode|gemini cli)\b", re.I | re.M
)
_AGENT_AUTHOR = re.compile(
    r"claude(?: code)?|codex|copilot|cursor agent|devin ai|openhands|.* \(aider\)", re.IGNORECASE
)
_AGENT_BOT = re.compile(r"(?:copilot-swe-agent|claude|cursor|devin-ai-integration|google-labs-jules)\[bot\]")


def is_required(config: Config, pull: PullRequest, commits: Iterable[Commit] = ()) -> bool:
    """Whether this pull request needs sign-off. Its `commits` may show an agent behind a person's account."""
    if config.signoff is not Signoff.AGENTS:
        return config.signoff is Signoff.ALWAYS
    is_agents_account = pull.author.lower() in config.agents or (pull.by_bot and not is_dependency_bot(pull.author))
    return is_agents_account or any(map(_is_signed_by_agent, commits))


def _is_signed_by_agent(commit: Commit) -> bool:
    named = _AGENT_AUTHOR.fullmatch(commit.author) or _AGENT_BOT.fullmatch(commit.author)
    return bool(named or _AGENT_CO_AUTHOR.search(commit.message) or _AGENT_FOOTER.search(commit.message))


def standing_approvals(reviews: Iterable[PullReview], agents: Collection[str]) -> list[PullReview]:
    """The approvals by people that have been neither dismissed nor followed by their giver's request for changes.

    `agents` is `signoff.agents`: accounts that GitHub takes for people.
    """
    by_reviewer: dict[str, list[PullReview]] = {}
    for review in reviews:
        is_agent = review.user.is_bot or review.user.login.lower() in agents
        if review.state == "approved" and not is_agent:
            by_reviewer.setdefault(review.user.login, []).append(review)
        elif review.state in ("changes_requested", "dismissed"):
            by_reviewer.pop(review.user.login, None)
    return [review for approvals in by_reviewer.values() for review in approvals]


def accept(offered: Iterable[Decision], person: Person) -> tuple[Decision, ...]:
    """What a press of the Accept button records, for the findings that its check showed. Raises Refused."""
    check_maintainer(person)
    return tuple(decision._replace(by=person) for decision in offered)


def accepted_in(decisions: Iterable[Decision]) -> dict[str, str]:
    """Who accepted each finding, by fingerprint."""
    return {decision.target: decision.by.login for decision in decisions if decision.act is Act.ACCEPT}
