"""Evidence that a test catches up with the product: a name that it used went in one of the base's last commits."""

from functools import cached_property

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.masking.evidence.evidence import Evidence
from checks.masking.likeness import is_telling
from checks.masking.product.definitions import words_of
from checks.syntax.show import words

_COMMITS = 30
_MOST_FILES = 200  # of the product, that those commits edit
_MOST_SEARCHED = 5000  # files. In a larger repository, any name may still be in use.


class EarlierCuts:
    def __init__(self, change: Change) -> None:
        self._change = change

    def evidence(self, lost: set[str]) -> Evidence | None:
        """A plain word may have left the product by chance, so it has to be a name of several words."""
        names = sorted(term for term in lost if term.isidentifier() and is_telling(term) and words(term)[1:])
        name = next((name for name in names if name in self._taken_out and name not in self._in_use), None)
        return Evidence(f"An earlier change took {name} out of {self._taken_out[name]}.") if name else None

    @cached_property
    def _in_use(self) -> set[str]:
        """The words that are taken out of some file, and that the product or a test still has."""
        head = self._change.head
        paths = list(filter(is_known, head.paths))
        if len(paths) > _MOST_SEARCHED:
            return set(self._taken_out)
        return {word for _, text in head.texts(paths) for word in self._taken_out.keys() & words_of(text)}

    @cached_property
    def _taken_out(self) -> dict[str, str]:
        """Each word that a file of the product has lost, with that file."""
        earlier = self._change.history.up_to_base(_COMMITS)
        if earlier is None:
            return {}
        paths = [path for path in earlier.changed(Role.PRODUCT) if is_known(path)][:_MOST_FILES]
        earlier.base.fetch_with(earlier.head, paths)
        was, now = dict(earlier.base.texts(paths)), dict(earlier.head.texts(paths))
        known = (path for path in sorted(was) if path in now or path not in earlier.head)  # unreadable is not empty
        return {word: path for path in known for word in {*words_of(was[path])} - {*words_of(now.get(path, ""))}}
