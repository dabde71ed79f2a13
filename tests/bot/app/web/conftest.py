import secrets

import pytest

from tests.bot.app.web.visitor import Visitor
from tests.standin.shop import SKIP


@pytest.fixture
def person(app, shop):
    """Signs in someone new, who has a role in this test's repository and in no other."""

    def signed_in(role):
        visitor = Visitor(app, f"{role or 'stranger'}-{secrets.token_hex(3)}")
        if role:
            shop.people[visitor.login] = role
        visitor.sign_in()
        return visitor

    return signed_in


@pytest.fixture
def link(shop):
    """The details link of a blocked pull request in a private repository."""
    return shop.open(SKIP, title="Hush the total").verdict("failure")["details_url"]
