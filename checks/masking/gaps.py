"""What the masking rules could not see."""

from collections.abc import Iterator

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.finding import Unchecked
from checks.core.roles import Role, is_code
from checks.suite.suites import Suites


def gaps(change: Change, suites: Suites) -> Iterator[Unchecked]:
    for path, line in suites.affected.broken.items():
        yield Unchecked(path, f"It has a syntax error near line {line}. Only what parses was checked.")
    for path in change.changed(Role.TEST, Role.SUPPORT):
        entry = change.files[path].head
        if entry is not None and not entry.is_file:
            yield Unchecked(path, "It is a link, and truegreen does not follow links.")
        elif is_code(path) and not is_known(path):
            yield Unchecked(path, f"truegreen does not read tests in .{path.rpartition('.')[2]} files.")
    for path, file in change.files.items():
        if file.head and file.head.is_submodule and change.role(f"{path}/x.py").is_test_code:
            yield Unchecked(path, "It is a submodule, whose tests are in another repository.")
    for project in suites.both:
        yield from (Unchecked(path, reason) for path, reason in project.unreadable.items())
