from hypothesis import given

from checks.render.github import command, render
from tests.verdicts import MIXED, hostile_text, saying


def test_annotations():
    error, deleted, _, described, unchecked, waived, last = render(MIXED).splitlines()
    assert error == (
        "::error file=tests/test_cart.py,line=15,title=masking.assertion-weakened (3fa9c1d2)::tests/test_cart.py:15: "
        "test_total checked total == 42; now any value but None passes.%0ARestore the comparison."
    )
    assert deleted.startswith("::warning file=pages/login.ts,title=additive.shared-modified (0b0b0b0b)::pages/login")
    assert described == "::notice title=report.gate-pending (c4c4c4c4)::The verdict is blank.%0AFill it."
    assert unchecked == "::notice title=Not checked::tests/huge.test.js: Larger than 5 MiB."
    assert waived.startswith("::notice title=Waived%3A") and waived.endswith("the author: Covered elsewhere.")
    assert last.startswith("CHANGES_REQUESTED")


def test_observe_mode_raises_no_error():
    assert "::error" not in render(MIXED._replace(observing=True))


def test_escaping():
    assert command("error", "5%0A\r\n::a", file="a,b::c\n") == "::error file=a%2Cb%3A%3Ac%0A::5%250A\\r%0A::a"


@given(hostile_text)
def test_the_change_cannot_add_a_command(text):
    lines = render(saying(text)).splitlines()
    assert [line.split(" ")[0] for line in lines] == [*["::error"] * 2, *["::notice"] * 3, "CHANGES_REQUESTED:"]
    assert lines[0].split("::")[1].count(",") == 2
