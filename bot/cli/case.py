"""`truegreen case`: show a source case, or record its result."""

import argparse
import os
from pathlib import Path

from bot.cases.adapters import connect
from bot.cases.files import CaseFiles, save_result
from bot.cli.inputs import add_repo
from bot.cli.output import add_format, write, write_json
from checks.core.cases import Case, CaseAdapter, CaseUnavailable, ExecutionNote, Status
from checks.core.config.source import AUTOMATION_PATH
from checks.core.errors import CannotRun
from checks.specs.cases.automation import MARKDOWN, Automation, read_automation

_UNSYNCED = "test-results/unsynced"


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    show = actions.add_parser("show", help="Print a case in full.", description="Print a case in full.")
    summary = "Write a case's result. It makes no network call unless CI or TMS_SYNC=1 is set."
    record = actions.add_parser("record", help=summary, description=summary)
    for action in (show, record):
        action.add_argument("id", metavar="ID", help="the case's id, such as SHOP-201 or C42")
        add_repo(action)
    add_format(show, ("text", "json"))
    statuses = [str(status) for status in Status]
    record.add_argument("status", metavar="STATUS", type=str.lower, choices=statuses, help=", ".join(statuses))
    record.add_argument("--link", default="", metavar="URL", help="the run or pull request; it is recorded only once")
    record.add_argument("--comment", default="", metavar="TEXT", help="words to keep with the result")


def run(options: argparse.Namespace) -> int:
    root = _root(options.repo)
    try:
        file = root / AUTOMATION_PATH
        settings = read_automation(file.read_bytes()) if file.exists() else Automation()
        if options.action == "show":
            _show(root, settings, options.id, options.format)
        else:
            _record(root, settings, options.id, Status(options.status), ExecutionNote(options.comment, options.link))
    except CaseUnavailable as error:
        raise CannotRun(str(error)) from None
    except OSError as error:
        raise CannotRun(f"{error.filename}: {error.strerror}.") from None
    return 0


def _root(folder: str) -> Path:
    start = Path(folder).resolve()
    if not start.is_dir():
        raise CannotRun(f"{folder} is not a folder. Give --repo the path of a repository.")
    marked = (at for at in (start, *start.parents) if (at / AUTOMATION_PATH).exists() or (at / ".git").exists())
    return next(marked, start)


def _adapter(root: Path, settings: Automation) -> CaseAdapter:
    return CaseFiles(root, settings) if settings.adapter == MARKDOWN else connect(settings, os.environ)


def _show(root: Path, settings: Automation, case_id: str, form: str) -> None:
    case = _adapter(root, settings).fetch_case(case_id)
    if case is None:
        place = f"{settings.cases_dir or '.'}/" if settings.adapter == MARKDOWN else settings.adapter
        raise CannotRun(f"There is no case {case_id} in {place}. Check the id, and tms in {AUTOMATION_PATH}.")
    if form == "json":
        write_json({"version": 1, **case._asdict(), "steps": [s._asdict() for s in case.steps]})
    else:
        # A case is a stranger's text, and a terminal obeys control characters.
        write("".join(char if char.isprintable() or char == "\n" else " " for char in _as_text(case)))


def _as_text(case: Case) -> str:
    steps = [
        f"{number}. {step.action}" + (f"\n   Expected: {step.expected}" if step.expected else "")
        for number, step in enumerate(case.steps, 1)
    ]
    sections = {
        "Description": case.description,
        "Preconditions": "\n".join(f"- {item}" for item in case.preconditions),
        "Steps": "\n".join(steps) or "None came back, so no spec can be checked against this case.",
        "Cleanup": case.cleanup,
        "Links": "\n".join(f"- {link}" for link in case.links),
    }
    parts = [f"{case.id}: {case.name}", *(f"{name}\n{text}" for name, text in sections.items() if text)]
    return "\n\n".join(parts) + "\n"


def _record(root: Path, settings: Automation, case_id: str, status: Status, note: ExecutionNote) -> None:
    remote = settings.adapter != MARKDOWN
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    if remote and not in_ci and os.environ.get("TMS_SYNC") != "1":
        write(f"{case_id} was not sent to {settings.adapter}: results go there only from CI, or with TMS_SYNC=1.\n")
        return
    try:
        written = _adapter(root, settings).update_execution(case_id, status, note)
    except CaseUnavailable as error:
        if not remote:
            raise
        kept = save_result(root, _UNSYNCED, case_id, status, note).relative_to(root)
        raise CannotRun(f"{error} The result is kept in {kept}.") from None
    write(f"Recorded {case_id} as {status}.\n" if written else f"{case_id} already has a result for that link.\n")
