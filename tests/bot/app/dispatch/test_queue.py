from tests.standin import eventually
from tests.standin.shop import CLEAN


def test_the_names_by_which_a_later_release_finds_a_stored_job_never_change(app, shop):
    shop.open(CLEAN).verdict()
    subject = f"{shop.installation}/{shop.id}/1"
    query = f"""SELECT DISTINCT name, function_name, queue_name, job.application_version, executor_id
                FROM workflow_status job JOIN operation_outputs USING (workflow_uuid)
                WHERE queue_partition_key = '{subject}'"""
    assert eventually(lambda: app.rows(query, "jobs.sqlite")) == [("job", "work", "subjects", "v1", "only")]
