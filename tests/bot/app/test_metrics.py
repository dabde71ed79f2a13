from urllib.request import Request

import pytest

from tests.standin import App
from tests.standin.server import LOOPBACK
from tests.standin.shop import CLEAN, FILES


@pytest.mark.parametrize("token", [None, "a-token"])
def test_installations_are_named_only_to_the_bearer_of_the_token(own_github, tmp_path, token):
    with App(own_github, tmp_path / "data", METRICS_TOKEN=token) as app:
        shop = own_github.repository(FILES)
        shop.open(CLEAN).verdict()

        def metrics(authorization):
            with LOOPBACK.open(Request(f"{app.url}/metrics", headers={"Authorization": authorization})) as response:
                return response.read().decode()

        for text in (app.get("/metrics")[1], *map(metrics, ("Bearer ", "Bearer wrong", "Bearer é"))):
            assert "installation=" not in text
        assert app.metric("truegreen_github_rate_limit_remaining") < 5000
        assert (f'installation="{shop.installation}"' in metrics("Bearer a-token")) == bool(token)
