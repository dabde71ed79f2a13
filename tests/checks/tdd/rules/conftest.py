import pytest

from checks.engine import judge
from tests.checks.tdd.rules.fees import START
from tests.repo import found


@pytest.fixture
def branch(repo):
    def said(*commits, base=START):
        start = repo.commit(base)
        for message, files in commits:
            repo.commit(files, message)
        return found(judge(repo.change(start)), "tdd")

    return said
