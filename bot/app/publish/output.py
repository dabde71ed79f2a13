"""What a check run says. Pure."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.app.run import ACCEPT, CONFIRM, Button, Run
from checks.core.finding import ID_LENGTH, Finding, Severity, Side
from checks.core.text import shortened, visible
from checks.core.verdict import Conclusion
from checks.render import markdown, wording
from checks.render.escaping import code, escape
from checks.render.markdown import MOST_BYTES

CHECK_NAME = "truegreen"
ANNOTATIONS_A_REQUEST = 50  # GitHub's limit
_ANNOTATION_REQUESTS = {True: 20, False: 4}  # by whether anything blocks; a clean pull request must stay cheap
_LEVELS = {Severity.ERROR: "failure", Severity.WARNING: "warning", Severity.NOTICE: "notice"}
_BUTTON_WORDS = {
    CONFIRM: {"label": "Confirm my waivers", "description": "Put your own waivers in force."},
    ACCEPT: {"label": "Accept", "description": "Sign off what this does to the tests."},
}
_BADNESS = (Conclusion.SUCCESS, Conclusion.ACTION_REQUIRED, Conclusion.FAILURE)


class Output(NamedTuple):
    conclusion: str  # empty for a check that stays in progress
    title: str
    summary: str
    text: str = ""
    annotations: tuple[dict[str, object], ...] = ()
    buttons: tuple[Button, ...] = ()

    @property
    def actions(self) -> list[dict[str, str]]:
        """The buttons as GitHub takes them."""
        return [{"identifier": button.identifier, **_BUTTON_WORDS[button.identifier]} for button in self.buttons]


SUPERSEDED = Output("cancelled", "Superseded", "The pull request moved on before this commit had a verdict.")


def worst(runs: Sequence[Run]) -> Run:
    """The run with the worst conclusion, and the first of them where several have it."""
    return max(runs, key=lambda run: _BADNESS.index(run.conclusion))


def output_of(runs: Sequence[Run]) -> Output:
    """What a commit's check says, given the runs of all the open pull requests whose head it is."""
    run = worst(runs)
    note = _sharing(run, runs) if len(runs) > 1 else ""
    note += "".join(_to_confirm(button) for button in run.buttons if button.identifier == CONFIRM)
    if run.error:
        title, summary = _could_not_check(run)
        return Output(run.conclusion, title, note + summary, buttons=run.buttons)
    verdict, awaited = run.verdict, shortened(", ".join(run.awaited), 200)
    if run.watch and run.is_waiting:  # with no annotations, so that the same check run can be finished later
        until = datetime.fromtimestamp(run.watch.due, UTC)
        opening = (
            f"## Waiting for CI\n\nThe verdict needs the test results of {escape(awaited)}. "
            f"If nothing has moved by {until:%H:%M} UTC, this check fails and says why.\n\n"
        )
        return Output("", f"Waiting for {awaited}", markdown.findings_under(opening, verdict))
    if awaited:
        note += f"This is judged again once the test results of {escape(awaited)} are in.\n\n"
    advice = "" if run.group else markdown.advice_in_app(verdict)
    summary = markdown.summary(verdict, MOST_BYTES - len(note.encode()), advice)
    placed = [finding for finding in verdict.findings if finding.path and finding.waiver is None]
    most = ANNOTATIONS_A_REQUEST * _ANNOTATION_REQUESTS[bool(verdict.blocking)]
    near = {anchor.fingerprint: anchor.near for anchor in run.anchors}
    annotations = tuple(_annotation(found, near.get(found.fingerprint), verdict.observing) for found in placed[:most])
    return Output(
        run.conclusion, wording.title(verdict), note + summary, markdown.details(verdict), annotations, run.buttons
    )


def conclusion_only(output: Output) -> Output:
    """The conclusion and title alone, for when GitHub refuses the whole output."""
    summary = "GitHub refused the full text of this verdict. `truegreen check` prints it."
    return Output(output.conclusion, output.title, summary)


def _to_confirm(button: Button) -> str:
    """All that a press would put in force, for the person who is asked to press."""
    lines = [
        f"- {f'{code(waiver.rule)} {code(waiver.target[:ID_LENGTH])}' if waiver.target else 'This commit, unchecked'}: "
        f"{escape(shortened(waiver.text, 200))}"
        for waiver in button.decisions
    ]
    who, label = escape(button.decisions[0].by.login), _BUTTON_WORDS[CONFIRM]["label"]
    opening = (
        f'**Waiting for {who} to press "{label}"** at the top of the truegreen check. '
        "These waivers came from the author's own account, which an agent could be using:"
    )
    return "\n".join([opening, "", *lines, "\n"])


def _sharing(shown: Run, runs: Sequence[Run]) -> str:
    others = ", ".join(f"#{run.number}" for run in runs[:50] if run is not shown)
    return (
        f"This commit is the head of several pull requests, so the worst verdict stands: that of #{shown.number}, "
        f"into {code(shortened(shown.base_ref, 250))}. The others: {others}.\n\n"
    )


def _could_not_check(run: Run) -> tuple[str, str]:
    cause = escape(shortened(run.error, 2_000))
    if waiver := run.error_waiver:
        title = f"APPROVED: could not check, 1 waived{' (1 self-waived)' if waiver.own else ''}"
        return title, f"## APPROVED, unchecked\n\n{cause}\n\n{escape(wording.waiver_note(waiver))}"
    advice = [
        "truegreen keeps trying by itself." if run.is_temporary_fault else "",
        "Press Re-run, or queue the pull request again, once that is put right."
        if run.group
        else "Comment `/recheck` once that is put right. "
        "To merge without a verdict, an admin can comment `/waive unchecked <reason>`.",
    ]
    summary = f"## CHANGES_REQUESTED\n\nThis commit could not be checked.\n\n{cause}\n\n{' '.join(advice).strip()}"
    return "CHANGES_REQUESTED: could not check", summary


def _annotation(finding: Finding, near: int | None, observing: bool) -> dict[str, object]:
    line, message = finding.line or 1, f"{finding.message}\n{finding.fix}"
    if finding.side is Side.BASE:  # an annotation can point only at the head
        message = f"At line {line} of the base: {message}" if finding.line else message
        line = near or 1
    return {
        "path": finding.path,
        "start_line": max(line, 1),
        "end_line": max(line, 1),
        "annotation_level": _LEVELS[min(finding.severity, Severity.WARNING) if observing else finding.severity],
        "title": f"{finding.rule} ({finding.id})",
        "message": visible(message[:4_000]),
    }
