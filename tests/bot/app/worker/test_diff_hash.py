from bot.app.worker.diff_hash import diff_hash
from bot.github.clone import Clone


def test_the_mark_that_the_ledger_stores_never_changes(own_github):
    """Or an upgrade would make every independent verdict stale."""
    shop = own_github.repository({"edited": "a\nb\nc\n", "deleted": "d\n"})
    base = shop.branches["main"]
    head = shop.commit(base, {"edited": "a\nB\nc\n", "deleted": None, "added": "e\n", "link": ("120000", "added")})
    assert diff_hash(Clone(shop.path, "", ""), base, head)[:16] == "f86a7db2f5130097"
