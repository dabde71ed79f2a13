from bot.app.store import ledger, pulls, schema
from bot.github.model import PullRequest, Repo

REPO = Repo(1, 2, "a/b")


def test_a_row_that_is_there_already_stays(db):
    schema.migrate(db)
    added = [ledger.append(db, REPO, 3, "comment", ledger.LedgerEntry(order=order)) for order in (1, 2)]
    assert added == [True, False]
    assert ledger.entries(db, REPO, 3) == {"comment": ledger.LedgerEntry(order=1)}


def test_a_row_that_is_replaced_keeps_its_other_columns(db):
    schema.migrate(db)
    pulls.remember(db, REPO, PullRequest(3, "old", "main"))
    pulls.mark_comments_read(db, REPO, 3, 5)
    pulls.remember(db, moved := Repo(9, 2, "c/b"), PullRequest(3, "new", "main", open=False))
    assert pulls.known(db, REPO, 3) == pulls.KnownPull(3, "new", "main", "closed", 5)
    assert pulls.repos(db) == [moved]
