"""An audit's figures as tables, for the terminal, for Markdown and for the page."""

from checks.audit.model import Category, FileAudit, percent
from checks.audit.suite import Audit, effectiveness
from checks.core.finding import Table


def totals(audit: Audit) -> Table:
    def row(name: str, files: list[FileAudit]) -> tuple[str, ...]:
        deep = sum(file.deep_reason is not None for file in files)
        sums = (len(files), sum(file.tests for file in files), sum(file.verification for file in files), deep)
        return name, *(f"{figure:,}" for figure in sums), percent(effectiveness(files)) if files else "-"

    rows = (*(row(category.value, audit.of(category)) for category in Category), row("all", list(audit.files)))
    header = ("category", "files", "tests", "verification lines", "need deep analysis", "effective")
    return Table("Totals", header, rows)


def least_effective(audit: Audit, most: int | None = None) -> Table:
    files = [file for file in audit.least_effective_first if file.effectiveness < 1]
    rows = (
        (percent(f.effectiveness), f"{f.affected:,} of {f.verification:,}", f.category.value, f.path)
        for f in files[:most]
    )
    title = _titled("Least effective files", len(files), most)
    return Table(title, ("effective", "lines affected", "category", "file"), tuple(rows))


def idle_tests(audit: Audit, most: int | None = None) -> Table:
    idle = [(test.why.value, f"{file.path}:{test.line}", test.title) for file in audit.files for test in file.idle]
    idle.sort(key=lambda row: row[0], reverse=True)
    title = _titled("Tests that are skipped, are focused or check nothing", len(idle), most)
    return Table(title, ("state", "where", "test"), tuple(idle[:most]))


def _titled(title: str, count: int, most: int | None) -> str:
    return f"{title} (the first {most} of {count:,}; --all shows all)" if most and count > most else title
