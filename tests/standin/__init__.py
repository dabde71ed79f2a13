"""A stand-in for GitHub, and the real `truegreen serve` process to run against it.

    with StandIn(folder) as github, App(github, data_folder):
        repo = github.repository({"tests/test_a.py": "..."})
        pull = repo.open({"tests/test_a.py": "..."})     # sends the signed webhook
        assert pull.verdict()["conclusion"] == "failure"

| module | holds |
|---|---|
| server.py | HTTP on loopback, tokens, git's smart protocol, injected faults, sending webhooks |
| api.py | the REST routes, with GitHub's limits and refusals; `@route` or `github.add_route` adds one |
| world.py | repositories and pull requests, and what people do to them |
| users.py | signing in as a person, and what a person's token can read |
| actions.py | workflow runs and their artifacts |
| app.py | the App as a process |
| damage.py | a damaged clone, a full disk and a read-only database |
"""

from tests.standin import actions, api, users  # noqa: F401  (registers the routes)
from tests.standin.app import App
from tests.standin.server import Refusal, Reply, StandIn, route
from tests.standin.waiting import eventually

__all__ = ["App", "Refusal", "Reply", "StandIn", "eventually", "route"]
