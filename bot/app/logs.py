"""JSON logs on stderr, one line an event. JSON's escapes keep a pull request's text from reaching a terminal."""

import logging
import os
import re
import sys
from collections.abc import Callable
from typing import Any

import structlog

from checks.core.errors import CannotRun

log = structlog.get_logger()

# No secret is logged on purpose. This catches one that a library puts in an error.
_SECRETS = re.compile(
    r"\bgh[psuor]_[\w.-]{16,}|\beyJ[\w-]{8,}\.[\w.-]+|eC1hY2Nlc3MtdG9rZW46[\w+/=]+"  # the last is git's Basic header
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w+/=\\]*|(?<=://)[^/@\s:\"]{1,200}:[^/@\s\"]{1,200}(?=@)",
    re.ASCII,
)


def start_logging() -> None:
    level = os.environ.get("TRUEGREEN_LOG_LEVEL", "").strip().upper() or "INFO"
    if level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
        raise CannotRun("TRUEGREEN_LOG_LEVEL is no level. Use debug, info, warning or error.")
    steps: list[Callable[..., Any]] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    output: list[Callable[..., Any]] = [structlog.processors.JSONRenderer(), _redact]
    structlog.configure(
        processors=[*steps, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda: logging.getLogger("truegreen"),  # which, unlike a bare write, survives a full disk
    )
    handler = logging.StreamHandler(sys.stderr)
    bare = structlog.stdlib.ProcessorFormatter.remove_processors_meta
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(foreign_pre_chain=steps, processors=[bare, *output]))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("truegreen").setLevel(level)
    logging.captureWarnings(True)
    logging.getLogger("dbos").handlers = [handler]  # or it adds its own, in plain text
    logging.getLogger("dbos").propagate = False


def redacted(text: str) -> str:
    return _SECRETS.sub("***", text)


def _redact(_logger: object, _method: str, line: str) -> str:
    return redacted(line)
