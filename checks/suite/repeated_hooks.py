"""A changed hook is judged through a few of its tests, even where a change respells thousands of them."""

from collections import Counter

from checks.suite.model import Test
from checks.suite.moved_files import only_moved
from checks.suite.sameness import meaning_of
from checks.syntax.show import show


def without_repeated_hooks(before: list[Test], after: list[Test], most: int) -> tuple[list[Test], list[Test]]:
    """Both versions of a file's tests. One whose own part means the same loses its hooks once `most` others show them.

    It keeps them if no other test has taken the very same steps in its hooks. If it has moved, that leaves nothing
    to compare but its place.
    """
    titles = Counter(test.title for test in (*before, *after))
    olds, news = ({test.title: test for test in side if titles[test.title] == 2} for side in (before, after))
    shown = Counter[object]()
    bare: dict[int, Test] = {}
    for pair in ((old, news[title]) for title, old in olds.items() if title in news):
        checks = tuple(tuple(it.place for it in test.checks if not it.entry) for test in pair)
        steps = tuple(tuple(it.place for it in test.actions if not it.entry) for test in pair)
        if any(checks) and shown[checks] >= most and shown[checks, steps]:
            old, new = map(_own_part, pair)
            if meaning_of(old._replace(patches=())) == meaning_of(new._replace(patches=())):
                if old.path != new.path and not _may_be_newly_mocked(old, new):
                    old, new = (only_moved(test, f"{pair[1].path}\n{test.title}") for test in (old, new))
                bare |= {id(pair[0]): old, id(pair[1]): new}
        shown.update([checks, (checks, steps)])
    return [bare.get(id(test), test) for test in before], [bare.get(id(test), test) for test in after]


def _may_be_newly_mocked(old: Test, new: Test) -> bool:
    """Whether a test gains a patch of a whole module, or of a name that it uses."""
    known = {(patch.module, patch.name) for patch in old.patches}
    used = " ".join(map(show, (new.node, *(check.subject for check in new.checks))))
    return any(patch.name in used for patch in new.patches if (patch.module, patch.name) not in known)


def _own_part(test: Test) -> Test:
    actions = tuple(action for action in test.actions if action.entry)
    in_hooks = len(test.actions) - len(actions)  # they come first
    checks = tuple(check._replace(after=check.after - in_hooks) for check in test.checks if check.entry)
    return test._replace(checks=checks, actions=actions)
