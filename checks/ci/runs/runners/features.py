"""The Cargo features and Go build tags that a run is compiled with."""

import re

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import CiRun, OptionEffect

NIGHTLY = "nightly"  # Rust's nightly toolchain counts as a feature, since tests ask for it in the same way
_ONLY_ON_NIGHTLY = r"#!?\[(?:rustversion::nightly|cfg\(nightly|[\w:]{1,30}\(not\(nightly\), ignore)"
_BEFORE_A_TEST = r"[^\n]*+\s*+(?:#\[[\w:]*test|mod tests?\b)"


def needs_feature(text: str, feature: str, is_test_file: bool) -> bool:
    """Whether a file has tests that are compiled only with a Cargo feature or a Go build tag."""
    name = re.escape(feature)
    cargo, go = (
        rf'#!?\[cfg\((?:all\((?:\w+, )?)?feature ?= ?"{name}"',
        rf"//\s?(?:go:|\+)build[^\n|]{{0,200}} {name}\b(?! \|)",
    )
    condition = f"(?:{cargo}|{go}|{_ONLY_ON_NIGHTLY})" if feature == NIGHTLY else f"(?:{cargo}|{go})"
    test_code = text if is_test_file else text.partition("#[cfg(test)]")[2]
    return bool(re.search(condition, test_code) or re.search(condition + _BEFORE_A_TEST, text))


def features_of(run: CiRun, side: ParsedFiles) -> set[str]:
    """Those that its flags name, the manifest's defaults, and all that these switch on."""
    pending = list(run.values(OptionEffect.FEATURE))
    if run.tool != "cargo":
        return set(pending)
    declared = side.values(side.nearest(run.folder, "Cargo.toml"))["features"]
    toolchain = next((word for word in run.words if word.startswith("+")), run.variant.label)
    pending += [NIGHTLY] if NIGHTLY in toolchain.lower() else []
    pending += [] if run.having(OptionEffect.NO_DEFAULTS) else ["default"]
    found: set[str] = set()
    for name in pending:  # it grows, as one feature switches on others
        if name not in found:
            found.add(name)
            pending += declared.keyed if name == "*" else [item.text for item in declared[name].items]
    return {name for name in found if re.fullmatch(r"[\w-]+", name) and name != "default"}
