import pytest

from bot.github.model import PullRequest, PullReview, User
from bot.waivers.signoff import is_required, standing_approvals
from checks.core.config.model import Config, Signoff
from checks.core.git.repository import Commit


def pull(author, by_bot=False):
    return PullRequest(1, "head", "main", author=author, by_bot=by_bot)


@pytest.mark.parametrize(
    ("config", "opened", "required"),
    [
        (Config(), pull("wes"), False),
        (Config(), pull("Copilot", by_bot=True), True),
        (Config(), pull("dependabot[bot]", by_bot=True), False),
        (Config(agents=("robbie",)), pull("Robbie"), True),
        (Config(signoff=Signoff.ALWAYS), pull("wes"), True),
        (Config(signoff=Signoff.NEVER), pull("Copilot", by_bot=True), False),
    ],
)
def test_whose_pull_request_needs_signoff(config, opened, required):
    assert is_required(config, opened) is required


@pytest.mark.parametrize(
    ("author", "message", "required"),
    [
        ("Wes", "Fix it\n\nCo-Authored-By: Claude <noreply@anthropic.com>", True),
        ("Wes", "Fix it\n\nCo-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>", True),
        ("Wes", "Fix it\n\n🤖 Generated with [Claude Code](https://example.invalid)", True),
        ("Wes (aider)", "Fix it", True),
        ("Cursor Agent", "Fix it", True),
        ("Wes", "Fix it\n\nCo-authored-by: Claude Example <claude@example.invalid>", False),
        ("Devin Example", "Mend the tests that were generated with Codex", False),
        ("github-actions[bot]", "Format the code", False),
    ],
)
def test_a_commit_can_show_an_agent_behind_a_persons_account(author, message, required):
    assert is_required(Config(), pull("wes"), [Commit("sha", (), author, message)]) is required


@pytest.mark.parametrize(
    ("states", "standing"),
    [
        (["approved", "commented"], 1),
        (["approved", "approved"], 2),
        (["approved", "changes_requested"], 0),
        (["approved", "dismissed"], 0),
        (["changes_requested", "approved"], 1),
        (["pending"], 0),
    ],
)
def test_which_approvals_stand(states, standing):
    reviews = [PullReview(number, User("max"), state, "head", 0) for number, state in enumerate(states)]
    assert len(standing_approvals(reviews, agents=())) == standing
