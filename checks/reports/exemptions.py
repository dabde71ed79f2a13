"""The changes that owe no test run: a dependency bot's, a revert, and an edit of comments alone."""

from pygments.token import Comment, String

from checks.core import isolation
from checks.core.change import Change
from checks.core.config.model import Required
from checks.core.errors import Unreadable
from checks.core.git.repository import Commit, FileChange
from checks.core.grouping import grouped_by
from checks.core.pull import is_dependency_bot
from checks.core.reverts import cancel_out, named_as_reverted
from checks.core.roles import Role, is_code
from checks.masking.unaccounted.lexing import lexer_for

_MOST_NAMED = 50  # reverted commits
_MOST_GUESSED = 10


def is_exempt(change: Change, commits: list[Commit], tests: list[str]) -> bool:
    """`commits` are those that the change answers for, and `tests` the test code that they touch."""
    authors = [change.pull.author] if change.pull.author else [commit.author for commit in commits]
    if (authors and all(map(is_dependency_bot, authors))) or _is_revert(change, commits):
        return True
    paths = list(change.files) if change.config.report_required is Required.ALWAYS else tests
    return bool(paths) and all(_edits_only_comments(change, path) for path in paths)


def _is_revert(change: Change, commits: list[Commit]) -> bool:
    """Whether a change says that it reverts, and undoes the commits that it names or else one recent commit.

    GitHub's Revert button names no commit when it undoes a merge.
    """
    history, pull = change.history, change.pull
    if "revert" not in " ".join([pull.title, pull.description or "", *(each.message for each in commits)]).lower():
        return False
    edits = list(change.files.values())
    if not change.in_progress and any(commit.sha in pull.settled for commit in change.commits):
        edits = [file for commit in commits for file in history.files_of(commit)]
    found = filter(None, map(history.find, named_as_reverted(commits)[:_MOST_NAMED]))
    named = [commit for commit in dict.fromkeys(found) if commit.sha in pull.settled or history.is_in_base(commit)]
    if _undoes(change, edits, named):
        return True
    path = next(iter(_compared(change, edits)), None)
    recent = history.last_to_edit(path, _MOST_GUESSED) if path else []
    return any(_undoes(change, edits, [commit]) for commit in recent)


def _undoes(change: Change, edits: list[FileChange], commits: list[Commit]) -> bool:
    """Whether some edits undo all that the commits did, and do nothing else."""
    earlier = [file for commit in commits if commit.parents for file in change.history.files_of(commit)]
    files = _compared(change, earlier + edits).values()
    return bool(earlier) and all(len(each) > 1 and cancel_out(change.history, each) for each in files)


def _compared(change: Change, edits: list[FileChange]) -> dict[str, list[FileChange]]:
    """Some edits by path. Documents count only where there is nothing else: a revert may add to a changelog."""
    seen = [file for file in edits if not change.config.ignore.match(file.path)]
    return grouped_by([file for file in seen if change.role(file.path) is not Role.DOC] or seen, lambda file: file.path)


def _edits_only_comments(change: Change, path: str) -> bool:
    """Whether a file of code differs in nothing but comments, docstrings and blank lines."""
    try:
        before, after = change.base.text(path), change.head.text(path)
    except Unreadable:
        return False
    if before is None or after is None or not is_code(path):
        return False
    old, new = isolation.run_each(_uncommented, [(path, before), (path, after)])  # a lexer can hang
    return not isinstance(old, isolation.Failed) and old == new


def _uncommented(source: tuple[str, str]) -> list[str]:
    path, text = source
    lexer = lexer_for(path)
    if lexer is None:
        return [text]
    pieces, opens_block = [], True
    for kind, value in lexer.get_tokens(text):
        # Pygments takes any long string that starts a line for a docstring, and Rust's attributes for comments.
        if (kind in Comment and kind not in Comment.Preproc) or (kind in String.Doc and opens_block):
            pieces.append("\n" * value.count("\n"))
        else:
            pieces.append(ascii(value) if kind in String else value)
            opens_block = value == ":" if value.strip() else opens_block
    return [line.rstrip() for line in "".join(pieces).split("\n") if line.strip()]
