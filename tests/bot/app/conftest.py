"""One stand-in and one server process serve most tests. Each test has an installation of its own."""

import pytest

from tests.standin import App, StandIn, eventually
from tests.standin.shop import FILES


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    variables = {"RETRIES": 1, "GITHUB_TIMEOUT_SECONDS": 4, "CATCH_UP_SECONDS": 36_000}
    with StandIn(folder) as github, App(github, folder / "data", **variables, **github.client) as app:
        eventually(lambda: github.calls("/app/hook/deliveries"), "the catching up at the start to end")
        yield app


@pytest.fixture
def app(shared):
    yield shared
    shared.github.mend()


@pytest.fixture
def github(app):
    return app.github


@pytest.fixture
def shop(github):
    return github.repository(FILES)


@pytest.fixture
def own_github(tmp_path):
    """For a test that starts, stops or configures a server of its own."""
    with StandIn(tmp_path) as github:
        yield github


@pytest.fixture(autouse=True)
def show_logs(request):
    """pytest shows what is printed only for a test that fails."""
    app = request.getfixturevalue("app") if "app" in request.fixturenames else None
    before = len(app.output) if app else 0
    yield
    if app:
        print(app.output[before:][-4000:])
