"""A worker process: it calls the functions that the server sends it, one at a time, until its input closes.

It has one thread, so the engine can fork its parsers here. Started by pool.py.
"""

import os
import pickle
import traceback
from typing import BinaryIO, NamedTuple

import bot.app.worker.verdict  # noqa: F401  (the engine loads at the start, while nobody waits)
from bot.garbage import collect_rarely
from bot.github.errors import GitHubError, Unavailable
from checks.core.errors import CannotRun
from checks.core.isolation import Parsers


class Reply(NamedTuple):
    """What a function that was called in a worker returned or raised."""

    value: object = None
    error: Exception | None = None
    trace: str = ""  # of an error that nobody expected


def framed(value: object) -> bytes:
    """A value as it is sent between the server and a worker: its length, then its pickle."""
    message = pickle.dumps(value)
    return len(message).to_bytes(8) + message


def main() -> None:
    # A stray print, or a child that inherits the pipes, must not reach the server.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)

    collect_rarely()
    with Parsers():
        while _answer(questions, answers):
            pass


def _answer(questions: BinaryIO, answers: BinaryIO) -> bool:
    size = questions.read(8)
    if len(size) < 8:
        return False
    try:
        function, arguments = pickle.loads(questions.read(int.from_bytes(size)))
        answer = framed(Reply(function(*arguments)))
    except (CannotRun, GitHubError) as error:
        answer = framed(Reply(error=error))
    except OSError as error:  # a full disk, or no memory for a fork: both pass
        answer = framed(Reply(error=Unavailable(f"The App's machine failed it ({error.strerror}).")))
    except Exception as error:
        answer = framed(Reply(error=CannotRun(internal_error(error)), trace=traceback.format_exc()))
    answers.write(answer)
    answers.flush()
    return True


def internal_error(error: BaseException) -> str:
    return (
        f"truegreen met an internal error ({type(error).__name__}). "
        "Whoever runs it will find the details in its log, and should report them."
    )
