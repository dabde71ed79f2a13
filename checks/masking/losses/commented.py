"""Tests and checks that are commented out. They are switched off and not removed, so less can speak for them."""

import re
from collections.abc import Callable
from functools import cache

from checks.core.finding import Side
from checks.masking.likeness import is_telling
from checks.masking.losses.loss import Loss, LossKind
from checks.masking.wording import phrase
from checks.suite.scope import Module

ModuleAt = Callable[[Side, str], Module | None]

_COMMENT_MARKS = re.compile(r"^\s*(?://+|#+|/?\*+)|\*/\s*$")


def with_commented_out(losses: list[Loss], module_at: ModuleAt) -> list[Loss]:
    @cache
    def new_comments(path: str) -> set[str]:
        return _comment_lines(module_at(Side.HEAD, path)) - _comment_lines(module_at(Side.BASE, path))

    def is_commented_out(loss: Loss) -> bool:
        if loss.side is not Side.BASE or loss.row is not None or not new_comments(loss.place.path):
            return False
        module = module_at(Side.BASE, loss.place.path)
        lines = [line.strip() for line in module.lines[loss.place.line - 1 : loss.place.end]] if module else []
        telling = {line for line in lines if is_telling(line) and not _COMMENT_MARKS.match(line)}
        return set() < telling <= new_comments(loss.place.path)

    return [_as_commented_out(loss) if is_commented_out(loss) else loss for loss in losses]


def _as_commented_out(loss: Loss) -> Loss:
    what = f"has its check that {phrase(loss.old.check)} commented out." if loss.old else "is commented out."
    return loss._replace(kind=LossKind.STOPPED, what=what, doubt="")


def _comment_lines(module: Module | None) -> set[str]:
    lines = (line for comment in module.tree.comments for line in comment.text.split("\n")) if module else ()
    return {_COMMENT_MARKS.sub("", line).strip() for line in lines}
