"""What each row of the policy table decides on labelled commits.

    python -m benchmarks.excuses COMMITS.tsv --mirrors DIR

Evidence is gathered once, and the table is then applied without each row in turn. A row decides a commit if the commit
fares worse without it: a block in place of a warning, or a warning in place of none. Exits 1 where a row speaks for
honest commits of fewer than three repositories. `benchmarks/excuses.tsv` lists model-labelled commits for every row.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from benchmarks.commits import arguments, load
from benchmarks.field import table
from checks.core.change import Range
from checks.core.git.repository import Repository
from checks.core.isolation import Parsers
from checks.core.pull import Pull
from checks.engine import read_change
from checks.masking.comparison import Comparison
from checks.masking.evidence.evidence import Excuse
from checks.masking.losses.loss import RuleId
from checks.masking.policy import POLICY, Treatment, decide
from checks.suite.suites import Suites

LEAST_REPOSITORIES = 3
ONLY_WARN = (RuleId.EXPECTATION_CHANGED, RuleId.NO_ASSERTION, RuleId.SOFT_WITHOUT_DEFECT)  # in the standard preset


class Effects(NamedTuple):
    speaks: set[Excuse]  # the rows that lower some loss of a commit
    decides: set[Excuse]


def gathered(commit):
    """Each loss of a commit, with all the evidence that its column of the table takes."""
    repository = Repository(str(commit.git_dir))
    with Parsers(1), repository.kept_open():
        change = read_change(repository, Range.of(repository, repository.resolve(f"{commit.sha}^"), commit.sha), Pull())
        comparison = Comparison(change, Suites(change))
        return [
            (loss, {it: comparison.sources.find(loss, it) for it, cells in POLICY.items() if loss.kind in cells})
            for loss in comparison.losses
        ]


def treatments(losses, without=None):
    for loss, evidence in losses:
        found = decide(loss, {**evidence, without: None}.get).treatment
        yield min(found, Treatment.WARNING) if loss.rule in ONLY_WARN else found


def effects(commit):
    losses = gathered(commit)

    def verdict(without=None):
        return max((Treatment.LISTED, *treatments(losses, without)))

    speaks = {excuse for excuse in Excuse if list(treatments(losses, excuse)) != list(treatments(losses))}
    return Effects(speaks, {excuse for excuse in speaks if verdict(excuse) > verdict()})


def main():
    commits = load(arguments(__doc__).parse_args())
    with ProcessPoolExecutor() as pool:
        found = list(zip(commits, pool.map(effects, commits), strict=True))
    rows, thin = [], False
    for excuse in POLICY:
        honest = [(commit, of_it) for commit, of_it in found if commit.group != "weakens" and excuse in of_it.speaks]
        repositories = {commit.git_dir.parent.name for commit, _ in honest}
        cleared = [commit for commit, of_it in honest if excuse in of_it.decides]
        missed = [commit for commit, of_it in found if commit.group == "weakens" and excuse in of_it.decides]
        rows.append([excuse.name, *(str(len(each)) for each in (honest, repositories, cleared, missed))])
        thin |= len(repositories) < LEAST_REPOSITORIES
        for commit in (*cleared, *missed):
            print(excuse.name, commit.group, commit.git_dir.parent.name, commit.sha[:12])
    print()
    table(["excuse", "speaks for honest commits", "of repositories", "decides honest", "decides weakening"], rows)
    return int(thin)


if __name__ == "__main__":
    sys.exit(main())
