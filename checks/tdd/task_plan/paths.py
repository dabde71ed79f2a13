"""How tasks and their plans are named. Every check imports this, so it parses nothing."""

import re
from collections.abc import Iterable

TASK_ID = r"(?i)(?<![a-z0-9])TASK-(\d{4}-\d{4}-\d{3})(?!\d)"
_FILE = r"(?i)task-plan-(?:(?:task-)?(\d{4}-\d{4}-\d{3})|task-(\d{3})-story-(\d{4}-\d{4}))\.md"


def is_task_plan(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name.startswith("task-plan-") and name.endswith(".md")


def plan_name(task: str) -> str:
    return f"task-plan-{task.upper().removeprefix('TASK-')}.md"


def plans_by_task(paths: Iterable[str]) -> dict[str, str]:
    """The path of each task's plan, by its id in capitals."""
    found: dict[str, str] = {}
    for path in paths:
        if name := re.fullmatch(_FILE, path.rpartition("/")[2]):
            found.setdefault(f"TASK-{name[1] or f'{name[3]}-{name[2]}'}", path)
    return found
