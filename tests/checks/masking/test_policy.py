import re
from pathlib import Path

import pytest

from checks.core.finding import Side
from checks.masking.evidence.evidence import Evidence, Excuse
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.policy import POLICY, Treatment, decide
from checks.suite.model import Place

MANUAL = Path(__file__).parents[3] / "docs/rules/masking.md"
COLUMNS = [kind for kind in LossKind if kind is not LossKind.FAULT]


def loss(kind, doubt=""):
    return Loss(RuleId.TEST_REMOVED, kind, "is gone.", Place(), Side.BASE, (), None, None, doubt=doubt)


def given(*excuses):
    return lambda excuse: Evidence(excuse.name) if excuse in excuses else None


def test_the_manual_prints_the_table():
    table = re.search(r"^\| evidence \|.*?\n\n", MANUAL.read_text("utf-8"), re.MULTILINE | re.DOTALL)[0]
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.strip().split("\n"))
    assert header == ["evidence", *(kind.value for kind in COLUMNS)]
    assert rows == [
        [excuse.value, *(cells[kind].name.lower() if kind in cells else "" for kind in COLUMNS)]
        for excuse, cells in POLICY.items()
    ]


def test_every_excuse_has_a_row():
    assert set(POLICY) == set(Excuse)


def test_with_no_evidence_a_loss_counts_in_full_and_a_doubt_warns():
    assert decide(loss(LossKind.REMOVED), given()).treatment is Treatment.FULL
    assert decide(loss(LossKind.REMOVED, "It was rewritten."), given()).treatment is Treatment.WARNING


def test_the_mildest_treatment_wins_and_shows_its_evidence():
    found = decide(loss(LossKind.REMOVED), given(Excuse.SUBJECT_CUT, Excuse.VALUE_GONE))
    assert (found.treatment, found.evidence.text) == (Treatment.LISTED, "VALUE_GONE")


def test_nothing_speaks_for_a_fault():
    assert decide(loss(LossKind.FAULT), given(*Excuse)).treatment is Treatment.FULL


@pytest.mark.parametrize(
    "excuse", [it for it in Excuse if it is not Excuse.NEVER_COUNTED], ids=lambda excuse: excuse.name
)
def test_a_test_that_is_switched_off_is_always_reported(excuse):
    assert decide(loss(LossKind.STOPPED), given(excuse)).treatment >= Treatment.WARNING


def test_evidence_that_cannot_help_is_not_sought():
    asked = []
    decide(loss(LossKind.WEAKENED, "It was rewritten."), asked.append)
    assert asked == [Excuse.NEVER_COUNTED, Excuse.SUBJECT_GONE, Excuse.VALUE_GONE]
