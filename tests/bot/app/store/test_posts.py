from bot.app.store import posts, schema
from bot.github.model import Repo


def test_a_backlog_goes_out_as_fast_as_the_pace_allows_and_below_githubs_limits(db):
    schema.migrate(db)
    now, sent = 1e9, []
    for number in range(600):
        now += posts.seconds_until_room(db, 1, now)
        posts.count_post(db, Repo(1, number % 3, "a/b"), now)
        sent.append(now - 1e9)
    assert (sent[59], sent[60], sent[399], sent[400]) == (0, 60, 360, 3600)
    for seconds, limit in ((60, 80), (3600, 500)):
        assert max(sum(start <= at < start + seconds for at in sent) for start in sent) < limit
    assert posts.seconds_until_room(db, 2, now) == 0
