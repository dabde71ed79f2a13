import os

from bot.cli.replay.history import replay
from checks.core.git.repository import Commit
from checks.core.verdict import Verdict

COMMITS = [Commit(str(number), (), "", "") for number in range(6)]


def dying(commit):
    return os._exit(1) if commit.sha in "14" else Verdict()


def telling_its_process(commit):
    return str(os.getpid())


def test_a_worker_that_dies_costs_only_its_commit():
    outcomes = list(replay(COMMITS, dying, 2))
    assert sorted(outcome.commit.sha for outcome in outcomes if outcome.verdict) == ["0", "2", "3", "5"]
    assert sorted(outcome.commit.sha for outcome in outcomes if "died" in outcome.error) == ["1", "4"]


def test_the_work_is_spread_over_so_many_processes():
    assert len({outcome.error for outcome in replay(COMMITS, telling_its_process, 3)}) == 3
