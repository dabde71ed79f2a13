import psycopg
import pytest

from tests.standin import App, eventually, postgres
from tests.standin.shop import CLEAN, FILES


@pytest.mark.skipif(not postgres.SERVER, reason=postgres.MISSING)
def test_the_names_by_which_a_later_release_finds_a_stored_job_never_change(own_github, tmp_path):
    query = """SELECT DISTINCT name, function_name, queue_name, job.application_version
               FROM dbos.workflow_status job JOIN dbos.operation_outputs USING (workflow_uuid)"""
    with postgres.fresh_database() as url, App(own_github, tmp_path / "data", DATABASE_URL=url):
        own_github.repository(FILES).open(CLEAN).verdict()
        with psycopg.connect(url, autocommit=True) as db:
            assert eventually(lambda: db.execute(query).fetchall()) == [("job", "work", "subjects", "v1")]
