import posixpath
import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.hygiene.reporters.model import Reporter

_SENDS = re.compile(r"\bfetch\(|\baxios\b|\bhttps?\.request\(|\.post\(|\bgot\(")
_ASKS = re.compile(r"env(?:\.|\[['\"])(?:CI|\w*(?:SYNC|ENABLE|PUBLISH|UPLOAD)\w*)\b")


@rule("hygiene.reporter-ungated", Severity.OFF, Severity.ERROR)
def reporter_ungated(edits: SuiteEdits) -> Iterator[Finding]:
    """A reporter that posts results elsewhere is not behind CI or an opt-in variable.

    Otherwise every run on a developer's machine, half-written tests included, writes to the team's records. A
    reporter posts when it is named for a service such as TestRail or Slack, when its options hold an address or a
    token, or when it is a file of the repository that makes requests. The gate may be a condition in the config, an
    option that follows a variable, a test of CI in the reporter's own code, or a flag that only a CI job passes.
    """
    found = edits.reporters
    ungated = {reporter.short for reporter in found.before if not reporter.gated}
    for reporter in {each.short: each for each in reversed(found.after) if not each.gated}.values():
        code = "" if reporter.short in ungated else _own_code(edits, reporter)
        posts = _SENDS.search(code) is not None or reporter.posts
        if reporter.short not in ungated and posts and not _ASKS.search(code):
            yield Finding(
                f"The {shortened(reporter.name, 60)} reporter posts results on every run, "
                "so a run on a developer's machine writes to the team's records.",
                "Add it only when CI or an opt-in variable such as TMS_SYNC is set.",
                reporter.path,
                reporter.line,
                subject=reporter.short,
                # A file of the repository that is only named for a service may just write a file for it.
                at_most=Severity.WARNING if code and not _SENDS.search(code) else Severity.ERROR,
            )


def _own_code(edits: SuiteEdits, reporter: Reporter) -> str:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(reporter.path), reporter.name.replace("<rootDir>", ".")))
    endings = ("", ".ts", ".js", ".mjs", ".cjs", "/index.ts", "/index.js")
    files = (path + ending for ending in endings if path + ending in edits.change.head)
    return next(map(edits.suites.head.text, files), "")
