"""The one way in which a failed request to GitHub, by its API or by git, is tried again: four times in two seconds.

A fault that outlasts that is raised, so that the job gives up its place and comes back later.
"""

from collections.abc import Callable
from typing import Any

import tenacity

from bot.github.errors import Unavailable

ATTEMPTS = 4


def _is_unavailable(error: BaseException) -> bool:
    return isinstance(error, Unavailable)


def _policy(when: Callable[[BaseException], bool]) -> dict[str, Any]:
    return {
        "retry": tenacity.retry_if_exception(when),
        "stop": tenacity.stop_after_attempt(ATTEMPTS),
        "wait": tenacity.wait_exponential(0.2) + tenacity.wait_random(0, 0.1),
        "reraise": True,
    }


def attempts(when: Callable[[BaseException], bool] = _is_unavailable) -> tenacity.AsyncRetrying:
    """Write `await attempts()(function, *arguments)`, or `async for attempt in attempts(): with attempt: ...`."""
    return tenacity.AsyncRetrying(**_policy(when))


def blocking_attempts(when: Callable[[BaseException], bool]) -> tenacity.Retrying:
    return tenacity.Retrying(**_policy(when))
