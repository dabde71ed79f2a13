"""What the App has to deal with.

A delivery may come late, twice or out of order. So an event holds only what people did and cannot be read back;
everything else is a hint to look at the present state.
"""

from typing import NamedTuple, get_args

from bot.github.merge_queue import MergeGroup
from bot.github.model import Comment, PullRequest, Repo, User


class Evaluate(NamedTuple):
    """Bring a pull request's check up to date."""

    head: str = ""  # as the event had it
    force: bool = False  # even if nothing seems to have changed
    quiet: bool = False  # post no comments
    config_mark: str = ""  # the base's configuration, where that has been seen to change


class Commented(NamedTuple):
    comment: Comment
    quiet: bool = False


class CommentEdited(NamedTuple):
    """A comment was edited, and so is no command: anyone with write access can edit anyone's."""

    key: str


class Described(NamedTuple):
    """Someone wrote a description that may hold the independent verdict."""

    pull: PullRequest
    by: User
    before: str | None  # None when the pull request opened


class Reviewed(NamedTuple):
    """Someone has given or dismissed a review, which may bear on sign-off."""


class Answer(NamedTuple):
    """Tell a commenter what came of their commands."""

    comment: Comment
    refusals: tuple[str, ...] = ()
    accepted: bool = False
    help: bool = False  # list the commands


class Review(NamedTuple):
    """Bring the review comments in line with the latest run."""

    quiet: bool = False


class Merged(NamedTuple):
    """Keep what a merged pull request leaves behind: its waivers, and that its commits were judged."""

    pull: PullRequest


class RecordCases(NamedTuple):
    """Tell the source of a merged pull request's cases how they ran."""

    pull: PullRequest
    tip: str  # of the base, before the merge


class ReadComments(NamedTuple):
    """Look for commands whose delivery never came."""

    updated_at: float = 0  # the pull request's, so that they are read again only once that changes


class Rerun(NamedTuple):
    """A Re-run button was pressed on a commit."""

    head: str


class ButtonPressed(NamedTuple):
    """One of the App's own buttons was pressed on a check run."""

    identifier: str
    check_run: int
    head: str
    by: User


class Pushed(NamedTuple):
    """A branch has moved. Look at the pull requests into it: the repository's, or the one that is the subject."""

    branch: str


class WorkflowChanged(NamedTuple):
    """A workflow run on a commit has started, been started again, or ended."""

    head: str
    in_queue: bool = False


class LookAtWorkflows(NamedTuple):
    """See whether the workflow runs on which the subject's verdict rests have changed, or its wait is over."""


class SweepRepository(NamedTuple):
    """Catch up on a repository's open pull requests."""

    thorough: bool = False  # deliveries are likely to have been missed, so look further


class SweepInstallation(NamedTuple):
    """Catch up on each repository of an installation."""

    thorough: bool = False


class SweepApp(NamedTuple):
    """Catch up on each installation, and on failed deliveries."""

    thorough: bool = False


class Uninstalled(NamedTuple):
    """The App has left the subject's repository, or its whole installation."""

    unsure: bool = False  # GitHub is asked first


Event = (
    Evaluate
    | Commented
    | CommentEdited
    | Described
    | Reviewed
    | Answer
    | Review
    | Merged
    | RecordCases
    | ReadComments
    | MergeGroup
    | Rerun
    | ButtonPressed
    | Pushed
    | WorkflowChanged
    | LookAtWorkflows
    | SweepRepository
    | SweepInstallation
    | SweepApp
    | Uninstalled
)


# By the name under which the inbox stores them. So a class that is renamed must be given its old name here.
KINDS: dict[str, type[Event]] = {"Group" if kind is MergeGroup else kind.__name__: kind for kind in get_args(Event)}


class Subject(NamedTuple):
    """What events are about. The events of one subject are dealt with by one job at a time."""

    repo: Repo
    number: int = 0  # a pull request's
    commit: str = ""  # a merge group's

    @classmethod
    def of_installation(cls, installation: int) -> "Subject":
        return cls(Repo(installation, 0, ""))

    @property
    def key(self) -> str:
        return f"{self.repo.installation}/{self.repo.id}/{self.commit or self.number}"


Addressed = tuple[Subject, Event]
