"""The shop's spec, linted alone."""

from checks.core.config.model import Config
from checks.core.document import LintedFile
from checks.specs.lint import SPEC as KIND
from tests.shop import AFS, SPEC

TABLE = AFS[SPEC][AFS[SPEC].index("| Case element") : AFS[SPEC].index("\n**Axis 2")]


def lint(*edits, path=SPEC):
    """The faults of the shop's spec after some edits. A question mark shows a warning."""
    text = AFS[SPEC]
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    faults = KIND.lint(LintedFile(path, text, Config(), lambda _: None))
    return [f"{fault.rule.partition('.')[2]} {fault.subject}{'?' * (fault.at_most < 3)}".strip() for fault in faults]
