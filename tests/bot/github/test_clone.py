import os

import pytest

from bot.github.clone import Clone, repack
from tests.standin import StandIn

TEXTS = {name: f"The text of {name}.".encode() for name in "abcd"}


@pytest.fixture
def clone(tmp_path):
    with StandIn(tmp_path) as github:
        shop = github.repository(TEXTS)
        token = github.issue_token(shop.installation, [shop.full_name], {"contents": "read"})["token"]
        yield Clone(tmp_path / "clone.git", shop.clone_url, token)


def test_a_reader_that_is_kept_open_sees_the_blobs_that_are_fetched_and_repacked_meanwhile(clone):
    repository = clone.repository()
    blobs = {name: entry.blob for name, entry in repository.entries(clone.fetch("main")).items()}
    with repository.kept_open():
        repository.supply([blobs["d"]])
        for name in "abcda":
            assert list(repository.blobs([blobs[name]])) == [(blobs[name], TEXTS[name])]
            if name == "b":
                repack(clone.path)


def test_a_fetch_clears_away_what_a_killed_one_left_but_not_what_a_running_one_writes(clone):
    clone.fetch("main")
    left, growing = (clone.path / "objects/pack" / name for name in ("tmp_pack_left", "tmp_pack_growing"))
    left.touch()
    growing.touch()
    os.utime(left, (0, 0))
    clone.fetch("main")
    assert (left.exists(), growing.exists()) == (False, True)
