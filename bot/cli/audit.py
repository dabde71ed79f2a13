"""`truegreen audit`: how much of a whole suite really tests anything."""

import argparse
import sys
from datetime import UTC, datetime

from bot.cli.output import FORMATS, add_format, show, style_of, write, write_json
from bot.cli.progress import progress
from checks.audit import tables
from checks.audit.logs import classified, write_logs
from checks.audit.model import percent
from checks.audit.page import render
from checks.audit.suite import Audit, audit_folder, effectiveness
from checks.core.errors import CannotRun
from checks.core.text import counted, one_line
from checks.core.verdict import Conclusion
from checks.engine import CATALOGUE
from checks.render import text
from checks.render.json import result

_MOST_ROWS = 20


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR", help="the project or its tests (default: .)")
    parser.add_argument("--out", default="logs", metavar="DIR", help="where to write the logs (default: logs)")
    parser.add_argument("--all", action="store_true", help=f"list everything, not the first {_MOST_ROWS} of each kind")
    add_format(parser, (*FORMATS, "html"))


def run(options: argparse.Namespace) -> int:
    audit = audit_folder(options.folder, lambda files, total: progress(files, total, "files"), CATALOGUE)
    written = write_logs(audit, options.out, datetime.now(UTC))
    most = None if options.all else _MOST_ROWS
    if options.format == "text":
        write(_text(audit, written, most))
    elif options.format == "json":
        write_json(_json(audit, written))
    elif options.format == "html":
        _page(audit, written[0].removesuffix(".yaml") + ".html")
    else:
        figures = (tables.totals(audit), tables.least_effective(audit, most), tables.idle_tests(audit, most))
        show(audit.verdict._replace(tables=figures), options.format)
    return 0 if audit.verdict.conclusion is Conclusion.SUCCESS else 1


def _text(audit: Audit, written: tuple[str, str], most: int | None) -> str:
    style = style_of(sys.stdout)
    rank = {file.path: at for at, file in enumerate(audit.least_effective_first)}
    findings = sorted(audit.verdict.findings, key=lambda found: (-found.severity, rank[found.path or ""], found.line))
    part = f" (the first {most} of {len(findings):,})" if findings[:most] != findings else ""
    lines = [style.paint(f"Findings{part}", text.BOLD)]
    for found in findings[:most]:
        label = style.paint(found.severity.label, text.COLOURS[found.severity])
        lines += [
            f"  {label} {found.rule}  {one_line(found.path or '')}:{found.line}",
            style.wrap(found.message, "    "),
        ]
    blocks = ["\n".join(lines)] if findings else []
    figures = (tables.idle_tests(audit, most), tables.least_effective(audit, most), tables.totals(audit))
    blocks += ["\n".join(text.table_lines(table, style)) for table in figures if table.rows and audit.files]
    if unread := [style.wrap(f"{path}: {reason}", "  - ") for path, reason in audit.verdict.unchecked]:
        blocks.append("\n".join([style.paint("Not read", text.BOLD), *unread]))
    files = counted(len(audit.files), "test file")
    summary = f"{percent(effectiveness(audit.files))} effective: {files}, {counted(len(findings), 'finding')}."
    headline = style.paint(summary if audit.files else "No test files were found.", text.BOLD)
    return text.page([*blocks, "\n".join([headline, *(f"Wrote {one_line(path)}" for path in written)])])


def _json(audit: Audit, written: tuple[str, str]) -> dict[str, object]:
    files = [
        classified(file)
        | {
            "tests": file.tests,
            "affected_lines": file.affected,
            "effectiveness": round(file.effectiveness, 4),
            "idle_tests": [{"state": test.why.value, "test": test.title, "line": test.line} for test in file.idle],
        }
        for file in audit.least_effective_first
    ]
    share = round(effectiveness(audit.files), 4)
    return {"version": 1, **result(audit.verdict), "effectiveness": share, "files": files, "logs": list(written)}


def _page(audit: Audit, path: str) -> None:
    """Write the HTML page beside the logs. It also goes to a pipe or a file, but a terminal only gets its path."""
    page = render(audit)
    try:
        with open(path, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.write(page)
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}. Choose another folder with --out.") from None
    print(f"Wrote {one_line(path)}", file=sys.stderr)
    if not sys.stdout.isatty():
        write(page.encode("ascii", "xmlcharrefreplace").decode())
