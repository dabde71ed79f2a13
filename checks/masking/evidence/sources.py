"""Where each kind of evidence comes from. Nothing is read from the repository until some loss asks for it."""

import re
from functools import cached_property

from checks.core.change import Change
from checks.core.conventions import conventions_of, is_known
from checks.core.finding import Location, Side
from checks.core.git.snapshot import Snapshot
from checks.core.roles import Role
from checks.masking.evidence.dead import never_counted, old_versions_only
from checks.masking.evidence.dependencies import MANIFEST, dependency_moved, moved_dependencies
from checks.masking.evidence.duplicates import Duplicates
from checks.masking.evidence.earlier import EarlierCuts
from checks.masking.evidence.evidence import Evidence, Excuse
from checks.masking.evidence.gone import may_mean, subject_gone
from checks.masking.evidence.guards import (
    compiled_out_too,
    defined_under_guard,
    is_guard,
    new_rows_only,
    new_runs_only,
    product_gains_guard,
)
from checks.masking.evidence.new_modes import environment_names, only_in_new_mode
from checks.masking.evidence.related_edits import RelatedEdits, alters, lost_terms
from checks.masking.evidence.reverts import Revert, reverted, whole_reverts
from checks.masking.evidence.texts import Texts
from checks.masking.losses.deselected import Environments
from checks.masking.losses.loss import Loss
from checks.masking.product.callers import Callers
from checks.masking.product.definitions import Versions, words_of
from checks.masking.product.edits import Edit, ProductChange, read_product_change
from checks.suite.suites import Suites

_MOST_EDITS = 300  # that each loss is held against, besides those that its test names
_MOST_FILES = 3000  # of the product, searched for callers
_RUNNER_SET_UP = re.compile(r"vitest|jest|playwright|cypress|karma|global[-_.]?(setup|teardown)", re.IGNORECASE)
_GENERATED = re.compile(r"(^|/)(dist|build|out|target|coverage|node_modules)/|\.(min\.js|map|log|pyc|class|o)$")
_LOCK_FILE = re.compile(r"lock|\.sum$")


class Sources:
    def __init__(self, change: Change, suites: Suites, environments: Environments) -> None:
        self._change = change
        self._base, self._head = suites.both
        self._environments = environments
        self._set_in_code: dict[str, bool] = {}
        self._earlier = EarlierCuts(change)
        self.callers = Callers(lambda: self._product_texts(change.base))

    def find(self, loss: Loss, excuse: Excuse) -> Evidence | None:
        """Look for one kind of evidence on a loss."""
        if excuse is Excuse.NEVER_COUNTED:
            return never_counted(loss, self._base.partial_module, self._change.hunks)
        if loss.before is None or (excuse is Excuse.HARMLESS_GUARD and not is_guard(loss)):
            return None
        match excuse:
            case Excuse.SUBJECT_GONE:
                return subject_gone(loss, self.product, self._deleted_assets, self._base, self._head)
            case Excuse.VALUE_GONE:
                return self._related(loss).value_gone()
            case Excuse.DUPLICATE:
                return self._duplicates.evidence(loss)
            case Excuse.SUBJECT_CUT:
                related = self._related(loss)
                cut = related.subject_cut(self._head.text(loss.test.path))
                return cut or self._texts.cut(loss) or related.replaced()
            case Excuse.CUT_EARLIER:
                return self._earlier.evidence(lost_terms(loss))
            case Excuse.SUBJECT_EDITED:
                return self._related(loss).subject_edited() or self._texts.read_and_edited(loss)
            case Excuse.PRODUCT_EDITED:
                return self._related(loss).product_edited()
            case Excuse.DEPENDENCY_MOVED:
                code = [self._head.text(loss.test.path), *self.callers.texts.values()] if self._moved else []
                return dependency_moved(self._moved, code)
            case Excuse.REVERTED:
                return reverted(loss.before.test.place.path, self._reverts, self.product.edits)
            case Excuse.OLD_VERSIONS_ONLY:
                return old_versions_only(loss)
            case Excuse.HARMLESS_GUARD:
                only_new = new_rows_only(loss) or new_runs_only(loss, self._settings) or self._new_mode(loss)
                return only_new or self._guard_in_product(loss)

    def edit_in_reach(self, test_path: str | None) -> Evidence | None:
        """An edit that some test of a file may reach; with no file, any edit."""
        names = set(words_of(self._head.text(test_path))) if test_path else set()
        edits = (
            it for it in self.product.edits if not test_path or self.callers.may_reach(test_path, names, it.definition)
        )
        return alters(next(edits, None), "which its test may reach")

    def _related(self, loss: Loss) -> RelatedEdits:
        """A definition that only shares its name with the one that the test imports is no relation."""
        assert loss.before is not None
        names, test = loss.before.all_terms, loss.before.test
        named = (self._later_edits[name] for name in sorted(self._later_edits.keys() & names))
        edits = [*self.product.edits[:_MOST_EDITS], *named]
        meant = [
            it
            for it in edits
            if it.definition.name not in names or may_mean(it.definition, test, self._base, self._head)
        ]
        return RelatedEdits(loss, self.product._replace(edits=meant), self.callers)

    @cached_property
    def _later_edits(self) -> dict[str, Edit]:
        return {edit.definition.name: edit for edit in self.product.edits[_MOST_EDITS:]}

    def _new_mode(self, loss: Loss) -> Evidence | None:
        if not (environment_names(loss.when) and self._settings):
            return None
        before, after = (self._environments(side, loss.test.path, loss.test.tags) or [] for side in Side)
        return only_in_new_mode(loss.when, before, after, self._is_set_in_code)

    def _guard_in_product(self, loss: Loss) -> Evidence | None:
        is_compiled_out = "#if" in self._head.text(loss.place.path)
        in_build = compiled_out_too(loss, self._head_texts) if is_compiled_out else None
        files = (Versions(it, self._base.text(it), self._head.text(it)) for it in self._product_files if is_known(it))
        in_build = in_build or defined_under_guard(loss, files)
        return in_build or product_gains_guard(loss, self._related(loss).within_reach())

    def _is_set_in_code(self, name: str) -> bool:
        """Whether code may give an environment variable a value, and so switch a guard on in every run."""
        if name not in self._set_in_code:
            setting = re.compile(rf"""\b{re.escape(name)}['"]?\]?\s*(?:,|[|?]*=(?!=))""")
            paths = self._change.head.mentioning([name], filter(is_known, self._change.head.paths))
            self._set_in_code[name] = any(setting.search(self._head.text(path)) for path in paths)
        return self._set_in_code[name]

    @cached_property
    def _reverts(self) -> list[Revert]:
        return whole_reverts(self._change)

    @cached_property
    def product(self) -> ProductChange:
        return read_product_change(self._product_files, self._change.base, self._change.head)

    @cached_property
    def _texts(self) -> Texts:
        return Texts(self._change, self._product_files)

    @cached_property
    def _product_files(self) -> list[str]:
        """Page objects and a suite's own settings are test code wherever they lie, and explain nothing."""
        paths = (path for path in self._change.changed(Role.PRODUCT) if not _GENERATED.search(path))
        return [path for path in paths if not self._is_test_code(path)]

    def _is_test_code(self, path: str) -> bool:
        conventions = conventions_of(path)
        holds_both = conventions is not None and conventions.inline
        uses_framework = self._base.is_test_code(path) or self._head.is_test_code(path)
        return (uses_framework and not holds_both) or _RUNNER_SET_UP.search(path.rpartition("/")[2]) is not None

    @cached_property
    def _deleted_assets(self) -> dict[str, str]:
        """A test's own data is none: deleting that along with the test shows nothing."""
        paths = (path for path in self._change.changed(Role.PRODUCT, Role.DOC) if path not in self._change.head)
        return {name: path for path in paths if not self._head.named(name := path.rpartition("/")[2])}

    @cached_property
    def _duplicates(self) -> Duplicates:
        ignored = self._change.config.ignore
        return Duplicates(self._base, self._head, [path for path in self._head.test_code if not ignored.match(path)])

    @cached_property
    def _settings(self) -> list[Versions]:
        paths = [path for path in self._change.changed(Role.BUILD) if not _LOCK_FILE.search(path)]
        files = (Versions(path, self._base.text(path), self._head.text(path)) for path in paths)
        return [file for file in files if file.was and file.now]

    @cached_property
    def _moved(self) -> dict[str, Location]:
        manifests = (file for file in self._settings if re.search(MANIFEST, file.path))
        return {name: place for file in manifests for name, place in moved_dependencies(*file).items()}

    @cached_property
    def _head_texts(self) -> dict[str, str]:
        return self._product_texts(self._change.head)

    def _product_texts(self, side: Snapshot) -> dict[str, str]:
        """The product's code, nearest to the edits first."""
        change = self._change
        homes = tuple({path.partition("/")[0] for path in change.changed(Role.PRODUCT)})
        paths = [path for path in side.paths if is_known(path) and change.role(path) is Role.PRODUCT]
        paths = sorted(paths, key=lambda path: (path not in change.files, not path.startswith(homes)))[:_MOST_FILES]
        return dict(side.texts(paths))
