import pytest

from checks.core.config.model import Config
from checks.core.trailers import apply_trailers
from checks.core.verdict import Verdict
from tests.verdicts import SHARED, WEAKENED


def applied(repo, message, trailers=True):
    base = repo.commit(message="Start\n\nTruegreen-Waive: additive.shared-modified long since merged")
    repo.commit(message=f"Change\n\n{message}")
    verdict, table = apply_trailers(repo.change(base, config=Config(trailers=trailers)), Verdict((WEAKENED, SHARED)))
    return [finding.waiver for finding in verdict.findings], [row[-1] for row in table.rows] if table else []


@pytest.mark.parametrize("target", ["3fa9c1d2", "3FA9C1D2", "masking.assertion-weakened"])
def test_a_trailer_waives_what_it_names_as_the_authors_own(repo, target):
    (waiver, other), effects = applied(repo, f"truegreen-waive: {target} It moved.")
    assert (waiver.by, waiver.reason, waiver.own, other) == ("Author", "It moved.", True, None)
    assert waiver.source == f"commit {repo.git('rev-parse', 'HEAD')[:7]}"
    assert effects == ["waives 3fa9c1d2"]


@pytest.mark.parametrize(
    ("message", "trailers", "effects"),
    [
        ("Truegreen-Waive: 3fa9c1d2 It moved.", False, ["shown only: waivers.trailers is false"]),
        ("Truegreen-Waive: 3fa9c1d2\nSigned-off-by: Author", True, ["ignored: it gives no reason"]),
        ("Truegreen-Waive: masking All of it.", True, ["ignored: it names no finding"]),
        ("Truegreen-Waive: 3fa A prefix.", True, ["ignored: it names no finding"]),
        ("> Truegreen-Waive: 3fa9c1d2 Quoted.", True, []),
    ],
)
def test_a_trailer_that_does_not_count_says_why(repo, message, trailers, effects):
    assert applied(repo, message, trailers) == ([None, None], effects)
