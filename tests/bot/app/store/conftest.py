from contextlib import ExitStack

import pytest
from sqlalchemy import create_engine

from tests.standin import postgres


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request):
    """A connection to an empty database."""
    if request.param == "postgresql" and not postgres.SERVER:
        pytest.skip(postgres.MISSING)
    with ExitStack() as stack:
        url = stack.enter_context(postgres.fresh_database()) if request.param == "postgresql" else "sqlite://"
        engine = create_engine(url.replace("postgresql://", "postgresql+psycopg://"))
        stack.callback(engine.dispose)
        yield stack.enter_context(engine.begin())
