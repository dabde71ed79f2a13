from bot.app.run import Run
from bot.app.store import ledger, pulls, runs, schema
from bot.app.store.overview import activity
from bot.github.model import PullRequest, Repo
from bot.waivers.authority import NOBODY
from bot.waivers.decisions import Act, Decision


def test_it_gives_each_pull_request_s_latest_run_in_the_repositories_asked_for(db):
    schema.migrate(db)
    asked, other = Repo(1, 2**40, "a/b"), Repo(1, 3, "a/c")
    for repo in (asked, other):
        for number, head, is_open in ((1, "old", True), (2, "closed", False), (3, "third", True), (1, "new", True)):
            pulls.remember(db, repo, PullRequest(number, head, "main", open=is_open))
            runs.add(db, Run(repo, number, head))
        ledger.set_standing(db, repo, 2, [Decision(Act.WAIVE, NOBODY, 0, "f" * 64)])

    found = activity(db, [asked.id], most_recent=2)
    assert [(run.repo, run.head) for run in found.recent] == [(asked, "new"), (asked, "third")]
    assert [run.head for run in activity(db, [asked.id], 9).recent] == ["new", "third", "closed"]
    assert [run.head for run in found.open] == ["new", "third"]
    assert [(repo, number) for repo, number, _ in found.standing] == [(asked.id, 2)]
    assert [list(part) for part in activity(db, [], 9)] == [[], [], []]
