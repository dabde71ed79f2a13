"""A question about every item, read as the loop that it amounts to: `all(...)`, `every`, `not any(...)`."""

from checks.suite.condition import both
from checks.suite.matchers import truths
from checks.suite.model import MEANING, Check
from checks.suite.rows import COMPREHENSIONS, Item, any_row, callback_of, rows_of
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

EVERY = ("all", "every", "all?", "All", "allMatch")
SOME = ("any", "some", "any?", "Any", "anyMatch")
_ANSWER = Node(Kind.NAME, "answer")


def of_each_item(check: Check, scope: Scope) -> list[Check]:
    """The checks of single items in such a question, and none for any other check. Its names have their values."""
    question = _question(check, scope)
    if question is None:
        return []
    (table, target, test), holds = question, not check.negated
    table = table.receiver or table if table.name == "stream" else table
    rows, made = rows_of(table, scope), []
    for row in rows or [Item(any_row(table))]:
        inside = Scope(scope.module)
        inside.bind(target, row.value)
        for written, asked in zip(
            truths(row.value if test is _ANSWER else test, holds), truths(inside.value(test), holds), strict=False
        ):
            meaning = {name: getattr(asked, name) for name in MEANING}
            placed = check._replace(row=row.value if rows else check.row, when=both(check.when, row.when))
            made.append(placed._replace(**meaning, written=show(written.subject)))
    return made


def _question(check: Check, scope: Scope) -> tuple[Node, Node, Node] | None:
    """The table, the name of its item, and what is asked of that."""
    subject, asked = check.subject, check.subject.last
    if check.how != "truthy" or subject.name not in (SOME if check.negated else EVERY) or len(subject.kids) != 2:
        return None
    if subject.receiver and (callback := callback_of(asked, scope)):
        return subject.receiver, *callback
    if not subject.receiver and asked.kind in (Kind.CALL, Kind.LIST) and rows_of(asked, scope):  # `all(answers())`
        return asked, _ANSWER, _ANSWER
    is_unfiltered = asked.is_a(Kind.OTHER, *COMPREHENSIONS) and len(asked.kids) == 2
    return (asked.last.last, asked.last.first, asked.first) if is_unfiltered else None
