import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from checks.additive.callers import users_of
from checks.additive.family import SharedCode
from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity, Side, Unchecked
from checks.core.roles import Role
from checks.core.rule import Report, rule
from checks.core.text import counted, first_of, lines_of, shortened

_TAG = (
    r"""@?pytest\.mark\.(?!skip|xfail|flaky)\w++(?:\([^()]*+\))?|@(?:Tag|TmsLink)\([^()]*+\)"""
    r"""|@(?!Disabled|Ignore)[\w:.-]++|\b[A-Z]{1,10}+[-_]?\d++\b"""
)
_AROUND_TAGS = r"""\btags?\s*+[:=]|[\s{}\[\](),'"`]"""
_DECLARES = r"(?i)\b(describe|context|suite|test|it|tags?|pytestmark|mark|groups)\b"
_MOST_SHOWN = 10
_MOST_TAGGED = 200  # each is compared with every line that is gone


@rule("additive.line-removed", Severity.ERROR)
def line_removed(shared: SharedCode) -> Iterator[Report]:
    """A line is removed or changed in a file that may only grow.

    Those are the files under `additive.paths`, and the covering spec of an `extend-existing` spec. Other tests rely
    on what they hold. Deleting or renaming such a file counts, and so does moving a line within it.

    Adding lines anywhere is clean. So are removing blank lines, changing line endings, and adding a tag to a group
    that keeps its old tags.

    Add to the file instead. If the edit is needed, re-run every affected test file and name each in the description
    with its passing verdict. Where no test file is affected, a maintainer can waive the finding.
    """
    change, covering = shared.change, shared.covering
    for path, file in change.files.items():
        if file.base and (path in covering or change.config.protected.match(path)):
            why = f"{covering[path]} extends it" if path in covering else "it is under additive.paths"
            try:
                finding = _shrunk(change, path, why)
            except Unreadable as error:
                yield Unchecked(path, error.reason)
                continue
            if finding:
                affected = [path] if change.role(path) is Role.TEST else users_of(change.base, shared.suites.base, path)
                yield from shared.reruns.unless_rerun(finding, affected)


def _shrunk(change: Change, path: str, why: str) -> Finding | None:
    _, base, head = change.files[path]
    assert base is not None
    if head is not None and head.blob == base.blob and head.is_file == base.is_file:
        return None  # only its mode changed
    whole = Finding("", "Keep the file, and only add to it.", path, 1, Side.BASE, tokens=(base.blob,))
    if head is None or not head.is_file or not base.is_file:
        what = "deleted or renamed" if head is None else "replaced"
        return whole._replace(message=f"{path} is {what}, but it may only grow: {why}.")
    old = lines_of(change.base.text(path) or "")
    try:
        new = lines_of(change.head.text(path) or "")
    except Unreadable as error:
        return whole._replace(message=f"{path} may only grow, and what became of it cannot be read. {error.reason}")
    lost = _lost(old, new, change, path)
    if not lost:
        return None
    last = next((at for at, following in pairwise(lost) if following != at + 1), lost[-1])  # of the first stretch
    listing = first_of([f"line {at}: {shortened(old[at - 1])}" for at in lost], _MOST_SHOWN)
    return Finding(
        f"{counted(len(lost), 'line')} of {path} {'is' if len(lost) == 1 else 'are'} removed or changed, "
        f"but it may only grow: {why}.",
        "Put back what was there, and add new lines beside it.",
        path,
        lost[0],
        Side.BASE,
        tokens=tuple(old[at - 1].strip() for at in lost),
        last_line=last,
        evidence=listing if last < lost[-1] else (),
    )


def _lost(old: list[str], new: list[str], change: Change, path: str) -> list[int]:
    """The numbers of the old lines that are removed, changed or moved.

    None is lost if they all stand among the new lines, in order. The diff alone will not do, since it may show removals
    where there are none.
    """
    rest = iter(new)
    rows = [at for at, line in enumerate(old, 1) if line.strip()]
    first = next((at for at in rows if not any(_keeps(old[at - 1], line) for line in rest)), None)
    if first is None:
        return []
    spare = Counter(old) - Counter(new)
    tagged = [line for line in Counter(new) - Counter(old) if re.search(_TAG, line)][:_MOST_TAGGED]
    removed = change.hunks(path).removed
    lost = []
    for at in sorted(rows, key=lambda at: at not in removed):
        if spare[old[at - 1]] > 0 and not any(_keeps(old[at - 1], line) for line in tagged):
            spare[old[at - 1]] -= 1
            lost.append(at)
    still_there = set(new)
    moved = [at for at in rows if at in removed and old[at - 1] in still_there]
    return sorted(lost) or moved[:_MOST_SHOWN] or [first]


def _keeps(old: str, new: str) -> bool:
    """Whether a line is the same, but for tags that it gains."""
    if old == new:
        return True
    before, after = set(re.findall(_TAG, old)), set(re.findall(_TAG, new))
    if not after or not before <= after:
        return False
    rest, other = (re.sub(_AROUND_TAGS, "", re.sub(_TAG, "", line)) for line in (old, new))
    if rest != other:
        return False
    if not rest:  # a line of nothing but tags
        return bool(before)
    return before < after and re.search(_DECLARES, new) is not None
