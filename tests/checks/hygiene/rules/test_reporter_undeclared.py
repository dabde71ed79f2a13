from checks.core.pull import Pull
from tests.repo import found, gate


def test_it_only_warns_where_the_description_is_not_known():
    base = {".github/truegreen.yml": "preset: pipeline", "playwright.config.ts": "export default { reporter: [] };"}
    head = {"playwright.config.ts": "export default { reporter: [['json']] };"}
    assert found(gate(base, head, pull=Pull(None)), "hygiene") == ["warning hygiene.reporter-undeclared"]
