"""Where plans live. Every check imports this, so it parses nothing."""

import re

from checks.core.config.model import Config

SUFFIXES = (".md", ".markdown")


def always_plan(path: str, config: Config) -> bool:
    """Whether a file is a plan whatever it holds."""
    built_in = re.search(r"(?:^|/)\.claude/specs/[^/]*/plans/", path) is not None
    return path.lower().endswith(SUFFIXES) and (built_in or config.plans.match(path))


def may_be_plan(path: str, config: Config) -> bool:
    """Whether a path may be a plan. One for which `always_plan` is false is a plan only if it carries the fields."""
    return path.lower().endswith(SUFFIXES) and ("/plans/" in f"/{path}" or config.plans.match(path))
