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


def asked_of_an_item(search: Node) -> list[Check]:
    """What an item has to be like for a search to find it: `any(...)`, `some`, `find`, or a filter."""
    asked = search.last if search.kind == Kind.CALL and search.name in (*SOME, "find", "filter", "next") else search
    if asked.kind == Kind.FUNCTION and asked is not search and len(asked.body.kids) == 1:
        return truths(asked.body.last.value if asked.body.last.kind == Kind.RETURN else asked.body.last)
    if not asked.is_a(Kind.OTHER, *COMPREHENSIONS):
        return []
    tests = [part.first for part in asked.kids if part.text == "if_clause"] + [asked.first] * (search.name in SOME)
    return [check for test in tests for check in truths(test)]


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
