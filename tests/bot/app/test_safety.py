"""Where secrets go, what is kept, and the limits. Through the real server process."""

import base64
import random
from contextlib import suppress

import psutil
import pytest

from bot.app.store.schema import TABLES
from tests.standin import App, StandIn, eventually
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, TESTS


def stored(app):
    files = []
    for path in app.data_dir.rglob("*"):
        with suppress(OSError):
            files.append(path.read_bytes())
    return b"".join(files)


def test_no_token_or_key_reaches_a_log_a_file_or_a_command_line(app, github, shop):
    github.fail(f"/git/{shop.full_name}", 500)
    fetch = github.hold(f"/git/{shop.full_name}", naming="command=fetch")
    pull = shop.open(SKIP)
    fetch.reached()
    commands, workers = [], []
    for process in app.family():
        with suppress(psutil.Error):
            commands += process.cmdline()
            workers += [str(process.environ())] * ("worker" in " ".join(process.cmdline()))
    fetch.end()
    pull.verdict()
    app.settle()
    assert "fetch" in commands
    assert workers
    everything = stored(app) + " ".join([app.output, *commands, *workers]).encode()
    secrets = [github.secret, github.private_key.split("\n")[5], *github.tokens]
    secrets += [base64.b64encode(f"x-access-token:{token}".encode()).decode() for token in github.tokens]
    assert [secret for secret in secrets if secret.encode() in everything] == []


def test_tokens_reach_one_repository(app, github, shop):
    github.repository(FILES, "other", beside=shop)
    shop.open(SKIP).verdict()
    app.settle()
    assert {tuple(call.token["repositories"]) for call in shop.calls()} == {(shop.full_name,)}


def test_a_token_follows_no_clone_url_and_no_redirect_to_another_host(github, shop, tmp_path):
    with StandIn(tmp_path) as other:
        elsewhere = other.url.replace("127.0.0.1", "localhost")
        github.fail(f"/git/{shop.full_name}", 302, headers={"Location": f"{elsewhere}/git/a/b.git/info/refs"})
        shop.open(CLEAN).verdict("success")
        github.fail(f"GET /repos/{shop.full_name}/pulls/2$", 307, headers={"Location": f"{other.api_url}/app"})
        shop.open(SKIP).verdict("failure")
        shop.clone_url = f"{elsewhere}/git/a/b.git"
        assert other.requests == []
        shop.open({"a.md": "a"}).verdict("failure")
        assert {request.headers.get("Authorization") for request in other.requests} == {None}
        shop.clone_url = f"ssh://127.0.0.1:{other.url.rpartition(':')[2]}/a/b.git"
        assert "configured GitHub" in shop.open({"b.md": "b"}).verdict("failure")["output"]["summary"]
        shop.clone_url = str(shop.path)
        shop.open({"c.md": "c"}).verdict("success")


def test_a_branchs_name_is_only_a_name_to_git(shop):
    base = "--upload-pack=$(true);'é"
    shop.set_branch(base, shop.branches["main"])
    assert "skip-added" in shop.open(SKIP, base=base).verdict()["output"]["summary"]


def test_uninstalling_deletes_the_installations_data_and_no_others(app, github, shop):
    other = github.repository(FILES)
    for repo in (shop, other):
        pull = repo.open(SKIP, title=f"title-of-{repo.installation}")
        pull.verdict()
        pull.command("/waive masking.skip-added intended", by="max")
    app.settle()
    del github.installations[shop.installation]
    github.emit("installation", {"action": "deleted", "installation": {"id": shop.installation}})
    app.settle()
    held = [table for table in TABLES if app.rows(f"SELECT 1 FROM {table} WHERE installation = {shop.installation}")]
    assert held == ["ledger", "inbox"]  # for a reinstall, and a reminder to look once more
    assert not (app.data_dir / f"git/{shop.installation}").exists()
    assert f"title-of-{shop.installation}".encode() not in stored(app)
    assert f"title-of-{other.installation}".encode() in stored(app)


def test_removing_a_repository_deletes_its_data_alone(app, github, shop):
    kept = github.repository(FILES, "kept", beside=shop)
    for repo in (shop, kept):
        repo.open(CLEAN).verdict()
    app.settle()
    payload = {"action": "removed", "installation": {"id": shop.installation}, "repositories_removed": [shop.json()]}
    late = github.emit("installation_repositories", payload)
    app.settle()
    assert app.rows(f"SELECT 1 FROM runs WHERE repo = {shop.id}"), "it is still installed there"
    del github.repositories[shop.full_name]
    github.send(late)
    app.settle()
    assert app.rows(f"SELECT repo FROM runs WHERE installation = {shop.installation}") == [(kept.id,)]
    assert [path.stem for path in app.data_dir.glob(f"git/{shop.installation}/*.git")] == [str(kept.id)]


def test_a_file_that_crashes_the_grammar_costs_only_its_own_finding(shop):
    deep = "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + " " * 600 + "assert 'a' == f()\n"
    run = shop.open({**SKIP, "tests/test_deep.py": deep}).verdict("failure")
    assert {note["title"].split()[0] for note in run["annotations"]} == {"masking.skip-added", "masking.unreadable"}


def test_a_file_that_takes_too_long_to_parse_costs_only_its_own_finding(own_github, tmp_path):
    endless = "def test_long():\n" + "    f(1, [2], 3)\n" * 250_000
    with App(own_github, tmp_path / "data", MAX_PARSE_SECONDS=1):
        run = own_github.repository(FILES).open({**SKIP, "tests/test_long.py": endless}).verdict("failure")
    assert {note["title"].split()[0] for note in run["annotations"]} == {"masking.skip-added", "masking.unreadable"}
    assert "MAX_PARSE_SECONDS" in run["output"]["summary"].replace("\\", "")


def test_a_configuration_whose_aliases_multiply_is_refused(github):
    config = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
    run = github.repository({**FILES, CONFIG: config}).open(CLEAN).verdict("failure")
    assert "aliases expanded" in run["output"]["summary"]


@pytest.fixture(scope="module")
def tight(tmp_path_factory):
    """A server with small limits."""
    folder = tmp_path_factory.mktemp("tight")
    limits = {"MAX_CHANGED_FILES": 20, "MAX_FILE_BYTES": 4096, "MAX_CONFIG_BYTES": 1024, "MAX_CACHE_BYTES": 300_000}
    times = {"MAX_EVALUATION_SECONDS": 6, "MAX_FETCH_SECONDS": 10, "RETENTION_SECONDS": 2}
    with StandIn(folder) as github, App(github, folder / "data", **limits, **times) as app:
        yield app


@pytest.mark.parametrize(
    ("base", "change", "variable"),
    [
        ({}, {f"{number}.md": "x" for number in range(21)}, "MAX_CHANGED_FILES"),
        ({}, {TESTS: FILES[TESTS] + "#" * 5000}, "MAX_FILE_BYTES"),
        ({CONFIG: "#" * 2000}, CLEAN, "MAX_CONFIG_BYTES"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_fails_the_check_and_names_its_variable(tight, base, change, variable):
    run = tight.github.repository({**FILES, **base}).open(change).verdict("failure")
    assert variable in run["output"]["summary"].replace("\\", "")


def test_an_evaluation_that_hangs_is_killed(tight):
    shop = tight.github.repository(FILES)
    shop.open(CLEAN).verdict()
    hang = shop.hold_blob(SKIP[TESTS])
    try:
        assert "took more than 6 s" in shop.open(SKIP).verdict("failure")["output"]["summary"]
    finally:
        hang.end()


def test_the_git_cache_evicts_the_least_recently_used_and_refuses_what_cannot_fit(tight):
    def filled(size):
        shop = tight.github.repository({**FILES, "noise.bin": random.Random(size).randbytes(size)})
        shop.upload = {}  # without filters the noise is fetched too
        return shop, shop.open(CLEAN).verdict()

    def cached(shop):
        return (tight.data_dir / f"git/{shop.installation}/{shop.id}.git").exists()

    (old, _), (new, _) = filled(200_000), filled(200_001)
    eventually(lambda: not cached(old))
    assert cached(new)
    old.open(SKIP).verdict("failure")
    assert "does not fit the git cache" in filled(400_000)[1]["output"]["summary"]
    eventually(lambda: tight.metric("truegreen_git_cache_bytes") <= 300_000)


def test_old_runs_and_jobs_expire_but_waivers_do_not(tight):
    shop = tight.github.repository(FILES)
    pull = shop.open(SKIP)
    pull.verdict()
    pull.command("/waive masking.skip-added intended", by="max")
    pull.verdict("success")
    eventually(lambda: len(tight.rows(f"SELECT 1 FROM runs WHERE repo = {shop.id}")) == 1)
    pull.close()
    eventually(lambda: not tight.rows(f"SELECT 1 FROM runs WHERE repo = {shop.id}"))
    pull.reopen()
    assert pull.verdict()["conclusion"] == "success"
