"""When an evaluation's failure is kept quiet and retried, and when the check run says that it could not check."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.app.job import Job, NotYet
from bot.app.logs import log, redacted
from bot.app.run import Run
from bot.app.store.database import DatabaseDown
from bot.app.worker.process import internal_error
from bot.github.errors import GitHubError, NoAccess, RateLimited, Rejected
from checks.core.errors import CannotRun


def should_show(job: Job, error: Exception) -> bool:
    """Whether the check run should tell of a fault: it has lasted, and would not stop the check run too."""
    shut = isinstance(error, Rejected) and error.is_lasting
    return job.keeps_failing and not shut and not isinstance(error, RateLimited | NoAccess | NotYet | DatabaseDown)


async def run_or_error(job: Job, blank: Run, work: Callable[[], Awaitable[Run]]) -> Run:
    """The run that `work` gives, or `blank` with the error. A temporary fault is raised until `should_show` says so."""
    try:
        return await work()
    except CannotRun as error:
        return replace(blank, error=str(error))
    except Exception as error:
        if not should_show(job, error):
            raise
        return temporary_fault(blank, error)


def temporary_fault(blank: Run, error: Exception) -> Run:
    """A run that shows a fault and has no `inputs`, so that it is judged again."""
    if not isinstance(error, GitHubError):
        log.error("evaluation failed", exc_info=error)
    cause = redacted(str(error)) if isinstance(error, GitHubError) else internal_error(error)
    return replace(blank, error=cause, inputs="")
