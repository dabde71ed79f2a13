"""Sign-off in the Action. With no record of what a reviewer saw, an approval counts only on the present head."""

from bot.action.pulls import PullReader
from bot.github.errors import GitHubError
from bot.github.model import PullRequest
from bot.waivers.signoff import is_required, standing_approvals
from checks.core.config.model import Config
from checks.core.finding import Unchecked
from checks.core.verdict import Verdict


def with_signoff(verdict: Verdict, pull: PullRequest, config: Config, reader: PullReader) -> Verdict:
    verdict = verdict._replace(signoff_required=is_required(config, pull))
    if not verdict.awaits_signoff:
        return verdict
    try:
        for review in standing_approvals(reader.reviews(pull.number), config.agents):
            if review.commit == pull.head and reader.person(review.user, pull).access:
                return verdict.accepted({finding.fingerprint: review.user.login for finding in verdict.findings})
    except GitHubError as error:
        return verdict._replace(unchecked=(*verdict.unchecked, Unchecked(None, f"Reviews were not read. {error}")))
    return verdict
