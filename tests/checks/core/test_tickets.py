from checks.core.tickets import tickets


def test_tickets():
    text = "SHOP-412, (#12), a/b#3, AB#7, https://tracker.example/browse/X1-9, issue 5"
    assert tickets(text) == ("SHOP-412", "#12", "a/b#3", "AB#7", "https://tracker.example/browse/X1-9", "issue 5")
    assert tickets("UTF-8, SHA-256, #fff, #12ab, &#38; SHOP-XXX, #0, step-3, 3/3") == ()
