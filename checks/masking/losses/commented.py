"""Tests and checks whose code still stands, in a comment or unrun. They are not removed, so less can speak for them."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from checks.core.finding import Side
from checks.masking.likeness import is_telling
from checks.masking.losses.loss import Loss, LossKind
from checks.masking.wording import phrase
from checks.suite.scope import Module
from checks.syntax.node import Kind
from checks.syntax.show import show

ModuleAt = Callable[[Side, str], Module | None]

_COMMENT_MARKS = r"^\s*(?://+|#+|/?\*+)|\*/\s*$"


def with_commented_out(losses: list[Loss], module_at: ModuleAt) -> list[Loss]:
    @cache
    def new_comments(path: str) -> set[str]:
        return _comment_lines(module_at(Side.HEAD, path)) - _comment_lines(module_at(Side.BASE, path))

    def is_commented_out(loss: Loss) -> bool:
        if loss.side is not Side.BASE or loss.row is not None or not new_comments(loss.place.path):
            return False
        module = module_at(Side.BASE, loss.place.path)
        lines = [line.strip() for line in module.lines[loss.place.line - 1 : loss.place.end]] if module else []
        telling = {line for line in lines if is_telling(line) and not re.match(_COMMENT_MARKS, line)}
        return set() < telling <= new_comments(loss.place.path)

    @cache
    def bodies(side: Side, path: str) -> Counter[str]:
        module = module_at(side, path)
        functions = (it for it in module.tree.root.walk() if it.kind == Kind.FUNCTION and it.text) if module else ()
        return Counter(show(function.body) for function in functions)

    def is_left_standing(loss: Loss) -> bool:
        """A test that has lost its `@Test` or its name, or whose table is now empty."""
        if loss.before is None or loss.doubt or loss.kind is not LossKind.REMOVED or loss.side is not Side.BASE:
            return False
        path, body = loss.before.test.place.path, loss.before.body
        if loss.after is not None:
            return not loss.after.test.rows
        return bool(loss.before.own_claims) and bodies(Side.HEAD, path)[body] >= max(bodies(Side.BASE, path)[body], 1)

    losses = [loss._replace(kind=LossKind.STOPPED) if is_left_standing(loss) else loss for loss in losses]
    return [_as_commented_out(loss) if is_commented_out(loss) else loss for loss in losses]


def _as_commented_out(loss: Loss) -> Loss:
    what = f"has its check that {phrase(loss.old.check)} commented out." if loss.old else "is commented out."
    return loss._replace(kind=LossKind.STOPPED, what=what, doubt="")


def _comment_lines(module: Module | None) -> set[str]:
    lines = (line for comment in module.tree.comments for line in comment.text.split("\n")) if module else ()
    return {re.sub(_COMMENT_MARKS, "", line).strip() for line in lines}
