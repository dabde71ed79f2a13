"""Evidence that the very definition which a loss exercised no longer exists."""

import posixpath
import re
from collections.abc import Mapping

from checks.core.finding import Location, Side
from checks.masking.evidence.evidence import Evidence
from checks.masking.evidence.related_edits import lost_terms
from checks.masking.losses.loss import Loss, LossKind
from checks.masking.matching.claim import Profile
from checks.masking.product.callers import is_test_of
from checks.masking.product.definitions import ProductDefinition
from checks.masking.product.edits import ProductChange
from checks.suite.flow import assignments_in
from checks.suite.model import Test
from checks.suite.project import Project
from checks.syntax.node import EMPTY, Kind, Node

_PASSES_NAMES_ON = r"import \*|export \*|__getattr__"
_MAKES_NAMES = (
    r"(?m)exports\s*=\s*[^{\s]|export default (?!class)|assign\(|\.\.\.\w"
    r"|^@(?!dataclass\b).*\n(export )?class|globals\(|setattr|sys\.modules"
)


def subject_gone(
    loss: Loss, product: ProductChange, files: Mapping[str, str], base: Project, head: Project
) -> Evidence | None:
    """`files` are the paths of the deleted assets, each by a name that no other file has."""
    assert loss.before is not None
    test, lost = loss.before.test, lost_terms(loss)
    patched = {patch.name for patch in test.patches}  # a stand-in was there to keep that code out of the test
    named_edits = (edit for name in sorted(lost - patched) for edit in product.gone.get(name, ()))
    for edit in sorted(named_edits, key=lambda edit: (edit.definition.path, edit.definition.line)):
        if may_mean(edit.definition, test, base, head):
            return Evidence(f"This change removes {edit.label}.", edit.location)
    gone = (edit for edits in product.gone.values() for edit in edits)
    deleted = dict.fromkeys(edit.definition.path for edit in gone if edit.definition.path not in head.files)
    imported = {base.imported(node.text, test.path) for node in imports_of(loss.before, base)} if deleted else set()
    named = (files[name] for term in sorted(lost) if (name := posixpath.basename(term)) in files)
    used = (path for path in deleted if path in imported or is_test_of(test.path, path))
    if path := next(used, None) or next(named, None):
        return Evidence(f"This change removes {path}.", Location(path, 1, 1, Side.BASE))
    return None if loss.kind is LossKind.STOPPED else _went_earlier(loss.before, lost, base)


def may_mean(definition: ProductDefinition, test: Test, base: Project, head: Project) -> bool:
    """A name that the test or its file defines, or takes from another module, is not the product's."""
    module = base.partial_module(test.path)
    found = module.scope.names.get(definition.name) if module else None
    if found is None or definition.owner:
        return bool(definition.owner) or definition.name not in assignments_in(test.node)
    if found.node.kind != Kind.IMPORT:
        return test.path == definition.path
    source = base.imported(found.node.text, test.path)
    defines = rf"\b(def|function|class|const|func|fn)\s+{re.escape(definition.name)}\b"
    return source is None or source == definition.path or not re.search(defines, head.text(source))


def imports_of(profile: Profile, base: Project) -> list[Node]:
    """The imports whose names a test uses."""
    module = base.partial_module(profile.test.path)
    every = [*module.scope.imports, *profile.imports] if module else []
    return [node for node in every if node.bound_name in profile.all_terms]


def _went_earlier(profile: Profile, lost: set[str], base: Project) -> Evidence | None:
    """The test imports a module or a name, or calls a member of one, that an earlier change took away."""
    path = profile.test.path
    calls = [call for name in sorted(lost) for call in profile.calls.get(name, {}).values()]
    for node in imports_of(profile, base):
        missing = _missing(node, path, base) if node.bound_name in lost else ""
        if missing := missing or next(filter(None, (_missing_member(it, node, path, base) for it in calls)), ""):
            return Evidence(missing, Location(path, node.line, node.end, Side.BASE))
    return None


def _missing(node: Node, path: str, base: Project) -> str:
    module, name = node.text, node.imported_name
    source = base.imported(module, path)
    if source is None:
        return f"{module} no longer exists." if _is_missing_file(module, path, base) else ""
    text = base.text(source)
    is_there = not (text and name) or name in text or re.search(_PASSES_NAMES_ON, text)
    return "" if is_there or base.imported(f"{module}.{name}", path) else f"{source} no longer has {name}."


def _missing_member(call: Node, origin: Node, path: str, base: Project) -> str:
    """`shop.fee()` or `Cart().fee()`, where one file holds all that the module or the class has."""
    owner, name = call.receiver or EMPTY, origin.imported_name
    if owner.dotted != origin.bound_name or call.name.startswith("__"):
        return ""
    as_module = base.imported(f"{origin.text}.{name}" if name else origin.text, path)
    source = as_module or base.imported(origin.text, path) or ""
    text = base.text(source) if source else ""
    is_plain_class = re.search(rf"(?m)^(export )?class {re.escape(name)} ?[:{{]", text)
    is_whole = owner.kind == (Kind.NAME if as_module else Kind.CALL) and (as_module or is_plain_class)
    is_given = re.search(rf"""{re.escape(call.name)}(['"]| ?=[^=])|def {re.escape(call.name)}""", base.text(path))
    is_open = is_given or re.search(_PASSES_NAMES_ON, text) or re.search(_MAKES_NAMES, text)
    return f"{source} no longer has {call.name}." if text and is_whole and not is_open and call.name not in text else ""


def _is_missing_file(module: str, path: str, base: Project) -> bool:
    """Whether an import names nothing in a folder of code. A folder that holds none may be a build's output."""
    package, _, name = module.rpartition(".")
    if path.endswith(".py") and (home := base.imported(package, path) if package else None):
        is_built = re.search("^_|_pb2", name) or name in base.text(home)  # compiled, generated, or an alias
        return home.endswith("__init__.py") and not is_built and _is_missing_file(f"./{name}", home, base)
    if not module.startswith(("./", "../")):
        return False
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), module))
    folder, stem = posixpath.dirname(target), re.sub(r"\.[cm]?[jt]sx?$", "", target)
    beside = [other for other in base.files.paths if other.startswith(f"{folder}/") and other != path]
    rests = (other.lower().removeprefix(stem.lower()) for other in beside)  # macOS and Windows find it in any case
    is_there = any(re.fullmatch(r"(\.d)?(\.\w+)?|/.*", rest) for rest in rests)
    return bool(beside) and not is_there and posixpath.basename(stem) not in base.text(".gitignore")
