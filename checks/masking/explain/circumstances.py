"""What, besides the product's own code, may show that a loss takes nothing away."""

import re

from checks.core.change import Change
from checks.core.roles import Role
from checks.core.text import lines_of, shortened
from checks.masking.explain.facts import Facts
from checks.masking.explain.modes import only_in_new_mode
from checks.masking.loss import Loss
from checks.masking.vocabulary import COMMON, own_terms
from checks.suite.condition import (
    ALWAYS,
    CI,
    SYSTEM,
    both,
    described,
    implies,
    negation,
    only_in_old_versions,
    possible,
    tests_in,
    variables,
)
from checks.suite.suites import Suites

_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)+")
_SYMBOL = re.compile(r"[A-Za-z_][\w-]*")
_COMPILED_OUT = re.compile(r"^[ \t]*#if\b.*", re.MULTILINE)
_TARGETS = re.compile(r"<TargetFrameworks?\b[^>]*>([^<]*)")
_LISTS = re.compile(r"exclu|ignore|deselect|skip", re.IGNORECASE)


def newly_enabled(facts: Facts, loss: Loss) -> str:
    """The doubt about a guard, if there is any. One that always applies, or applies in CI, has none."""
    if not possible(negation(loss.when)) or CI in variables(loss.when):
        return ""
    reasons = (_left_exclude_list, _names_new_mode, only_in_new_mode, _came_with_fixture, _mirrors_product)
    return next(filter(None, (reason(facts, loss) for reason in reasons)), "")


def _names_new_mode(facts: Facts, loss: Loss) -> str:
    """A guard for a project or a mode that this change adds to the runner's settings. A variable needs more."""
    named = [test for test in tests_in(loss.when) if test.op == "==" and not re.search(r"(?i)env", test.variable)]
    modes = [test for test in named if isinstance(test.value, str) and implies(loss.when, test)]
    for path in facts.change.changed(Role.BUILD) if modes else ():
        was, now = (side.text(path).replace("'", '"') for side in facts.suites.both)
        for mode in modes:
            if was and str(mode.value) in now and str(mode.value) not in was and mode.variable != SYSTEM:
                return f"{path} gains {mode.value}, so the guard may cover only runs that are new."
    return ""


def _left_exclude_list(facts: Facts, loss: Loss) -> str:
    folders = {path.rpartition("/")[0] for path in (loss.test.path, loss.place.path)}
    for runner, entry in facts.no_longer_listed():
        if loss.test.path.startswith(entry) or (entry.rpartition("/")[0] in folders and not entry.count("/") < 2):
            return f"Its file leaves an exclude list in {runner}, so the guard may cover only runs that are new."
    return ""


def no_longer_listed(change: Change, suites: Suites) -> list[tuple[str, str]]:
    found = []
    for path in change.changed(Role.BUILD):
        file = change.files[path]
        if file.base and file.head and not re.search(r"lock|\.sum$", path):
            was, now = (side.text(path) for side in suites.both)
            dropped = set(lines_of(was)) - set(lines_of(now)) if _LISTS.search(was) else ()
            entries = {entry.removeprefix("./") for line in dropped for entry in _PATH.findall(line[:500])}
            found += [(path, entry) for entry in sorted(entries) if entry not in now]
    return found


def _came_with_fixture(facts: Facts, loss: Loss) -> str:
    """A test that takes on a fixture, or joins another class, takes on what that needs."""
    is_old = loss.place.line not in facts.change.hunks(loss.place.path).added
    moved = loss.before is not None and loss.before.path != loss.test.path
    needs = loss.place.path != loss.test.path and any(v.endswith("is not installed") for v in variables(loss.when))
    if is_old and (moved or needs) and SYSTEM not in variables(loss.when):
        return "The guard was there before, in set-up code that the test now uses."
    return ""


def _mirrors_product(facts: Facts, loss: Loss) -> str:
    """Where a build leaves the subject out, its test has to be left out too."""
    symbols = {symbol for test in tests_in(loss.when) for symbol in _SYMBOL.findall(described(test))}
    if not symbols or not _COMPILED_OUT.search(facts.change.head.excerpt(loss.place.path, 1, loss.place.end + 1).text):
        return ""
    for path in facts.change.changed(Role.BUILD):
        was, now = (_TARGETS.findall(side.text(path)) for side in facts.suites.both)
        if path.endswith(("proj", ".props")) and set(";".join(now).split(";")) - set(";".join(was).split(";")):
            return f"{path} gains a target framework, so the guard may cover only builds that are new."
    extension = loss.test.path.rpartition(".")[2]
    paths = (
        path
        for path in facts.change.head.paths
        if path.endswith(f".{extension}") and facts.change.role(path) is Role.PRODUCT
    )
    used = {term for term in own_terms(loss.test) - COMMON if len(term) > 3}
    for path in facts.change.head.mentioning(symbols, paths):
        text = facts.suites.head.text(path)
        for guard in _COMPILED_OUT.finditer(text):
            guarded = text[guard.end() : guard.end() + 600].partition("#endif")[0]
            named = set(_SYMBOL.findall(guarded))
            if symbols & set(_SYMBOL.findall(guard.group())) and used & named and "test" not in named:
                return f"{path} has what it uses under the same condition."
    return ""


def outlived(loss: Loss) -> str:
    """What only ran on old versions of something usually goes when support for them does."""
    ran = both(loss.before.counts if loss.before else ALWAYS, loss.check.when if loss.check else ALWAYS)
    return f"It only ran when {shortened(described(ran))}." if only_in_old_versions(ran) else ""


def was_commented_out(facts: Facts, loss: Loss) -> str:
    """A test that comes back skipped from a comment ran no more before than it does now."""
    module = facts.suites.base.partial_module(loss.test.path)
    declared = re.compile(rf"(def |fn |func |fun |void |['\"]){re.escape(loss.test.name)}[('\"]")
    revived = module is not None and any(declared.search(comment.text) for comment in module.tree.comments)
    return "It was commented out before." if revived else ""
