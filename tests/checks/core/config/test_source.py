"""Which configuration judges a change."""

import pytest

from checks.core.config.model import CONFIG_PATH, Mode, Preset
from checks.core.config.source import ConfigFile
from checks.core.errors import CannotRun
from tests.repo import changing

OBSERVE = "mode: observe\n"
BROKEN = "mdoe: observe\n"


def config_of(base, head, **options):
    with changing(base, head, **options) as change:
        return change.config


def test_a_change_cannot_loosen_its_own_gate():
    assert config_of({"a": ""}, {CONFIG_PATH: OBSERVE}).mode is Mode.ENFORCE
    assert config_of({CONFIG_PATH: OBSERVE}, {CONFIG_PATH: None}).mode is Mode.OBSERVE


def test_branching_from_an_old_commit_does_not_bring_its_configuration_back(repo):
    repo.commit({CONFIG_PATH: OBSERVE})
    repo.git("branch", "old")
    repo.commit({CONFIG_PATH: "mode: enforce\n"})
    repo.git("switch", "old")
    repo.commit({"a": ""})
    assert repo.change("main", "old").config.mode is Mode.ENFORCE


def test_a_given_file_comes_first_and_the_fallback_last():
    other = ConfigFile("other.yml", OBSERVE.encode())
    assert config_of({CONFIG_PATH: BROKEN}, {"a": ""}, config=other).mode is Mode.OBSERVE
    assert config_of({"a": ""}, {"b": ""}, fallback=other).mode is Mode.OBSERVE
    assert config_of({CONFIG_PATH: ""}, {"b": ""}, fallback=other).mode is Mode.ENFORCE


@pytest.mark.parametrize("head", [{"a": ""}, {CONFIG_PATH: "mode: nonsense\n"}])
def test_a_broken_configuration_stops_the_run(head):
    with pytest.raises(CannotRun, match=r"truegreen.yml on the base branch .* line 1: unknown key 'mdoe'"):
        config_of({CONFIG_PATH: BROKEN}, head)


@pytest.mark.parametrize("repaired", [OBSERVE, None])
def test_a_repair_is_judged_by_the_defaults(repaired):
    assert config_of({CONFIG_PATH: BROKEN}, {CONFIG_PATH: repaired}).mode is Mode.ENFORCE


def test_a_link_is_refused(repo):
    repo.write({".github/real.yml": OBSERVE})
    (repo.path / CONFIG_PATH).symlink_to("real.yml")
    repo.commit()
    with pytest.raises(CannotRun, match="is a link"):
        repo.change("HEAD")


@pytest.mark.parametrize("path", [".agents/test-automation.yaml", "test-specs/cart/l1_total_7.md"])
def test_the_base_decides_what_auto_means(path):
    assert config_of({path: "a: b"}, {path: None}).preset_at() is Preset.PIPELINE
    assert config_of({"a": ""}, {path: "a: b"}).preset_at() is Preset.STANDARD
    assert config_of({path: "a: b", CONFIG_PATH: "preset: standard"}, {}).preset_at() is Preset.STANDARD


def test_ignoring_everything_does_not_hide_the_configuration():
    with changing({CONFIG_PATH: "paths: {ignore: ['**']}"}, {CONFIG_PATH: OBSERVE, "a.py": ""}) as change:
        assert list(change.files) == [CONFIG_PATH]
