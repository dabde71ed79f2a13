"""A module that leaves the list of a build's modules, while its folder and its tests stay."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from checks.ci.model import FileLine, from_root
from checks.ci.runs.runners.patterns import glob
from checks.masking.ci.loss import RUN_THEM_AGAIN, CiLoss, Doubt, some
from checks.masking.ci.selection import FileSelection

_LISTS_MODULES = re.compile(r"(^|/)(pom\.xml|settings\.gradle(\.kts)?|go\.work|Cargo\.toml|[^/]+\.slnx?)$")
_MANIFESTS = ("pom.xml", "build.gradle", "build.gradle.kts", "go.mod", "Cargo.toml")
_DEPENDENCY = re.compile(r'\bpath *= *"[^"\n]*"')  # in Cargo.toml, a folder that is used and not listed
_NAME = re.compile(r"[\w.*][\w.*/\\:-]*+")


def dropped_modules(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """Another job may build the module by itself, so it is never certain."""
    base, head = selection.base, selection.head
    for path in (path for path in paths if _LISTS_MODULES.search(path) and path in head):
        had, has = (set(_NAME.findall(_DEPENDENCY.sub("", side.code(path)))) for side in (base, head))
        for name in () if any("*" in each for each in has - had) else sorted(had - has):
            named = from_root(posixpath.dirname(path), name.replace(":", "/"))
            manifest = named if named.endswith("proj") else head.first(named, *_MANIFESTS)
            files = selection.matching(glob(".", posixpath.dirname(manifest))) if manifest else ()
            if tests := selection.with_tests(files, ""):
                message = f"The build no longer has the module {name}, so {some(tests)} may not run."
                place = FileLine(path, base.code(path).partition(name)[0].count("\n") + 1)
                yield CiLoss(message, RUN_THEM_AGAIN, place, name, Doubt.NOT_KNOWN, True, tuple(tests))
