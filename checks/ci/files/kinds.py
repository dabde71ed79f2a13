"""Tells which files have a say in how tests run, and where each runner keeps its settings."""

import re
from collections.abc import Mapping

from checks.ci.files.parsed import ParsedFiles


def _scripts(stem: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{ending}" for ending in ("ts", "js", "mts", "mjs", "cts", "cjs", "json"))


# The files that each runner looks for, in its own order.
SETTINGS_FILES: Mapping[str, tuple[str, ...]] = {
    "pytest": ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"),
    "jest": (*_scripts("jest.config"), "package.json"),
    "vitest": (*_scripts("vitest.config"), *_scripts("vite.config")),
    "mocha": (
        *_scripts(".mocharc"),
        ".mocharc.yml",
        ".mocharc.yaml",
        ".mocharc.jsonc",
        "package.json",
        "test/mocha.opts",
    ),
    "playwright": _scripts("playwright.config"),
    "cypress": (*_scripts("cypress.config"), "cypress.json"),
    "maven": ("pom.xml",),
    "gradle": ("build.gradle", "build.gradle.kts"),
    "phpunit": ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"),
    "rspec": (".rspec",),
    "rake": ("Rakefile",),
    "cargo": (".config/nextest.toml", "Cargo.toml"),
}

# A second settings file, such as jest.e2e.config.js.
EXTRA_SETTINGS = re.compile(r"(?:[\w-]++\.)?(jest|vitest|playwright|cypress)[\w.-]*\.(?:[cm]?[jt]s|json)")
_WRAPPERS = re.compile(r"(^|/)(gradlew|mvnw)(\.bat|\.cmd)?$")
# Of these files, which change all the time, only some keys matter.
_KEYS = {
    "package.json": ("scripts", "jest", "mocha", "ava", "tap"),
    "composer.json": ("scripts",),
    "Cargo.toml": ("features",),
    "pyproject.toml": ("pytest", "tox", "poe", "pdm", "hatch", "taskipy"),
    "setup.cfg": ("pytest", "tool:pytest"),
}
_BEARING = re.compile(
    r"(^|/)(\.(github|gitea|forgejo)/(workflows|actions)|\.circleci|\.gitlab|\.buildkite|\.woodpecker|\.?azure[\w-]*|\.?ci)/.*\.ya?ml$"
    r"|(^|/)(action|circle|Taskfile|\.?(gitlab-ci|travis|appveyor|azure-pipelines|bitbucket-pipelines|cirrus|drone|woodpecker)[\w-]*)\.ya?ml$"
    r"|(^|/)((GNUm|[Mm])akefile|\.?[Jj]ustfile|Jenkinsfile|noxfile\.py|tox\.toml|deno\.jsonc?|mocha\.opts|nextest\.toml)$"
    r"|(^|/)((jasmine|xunit\.runner)\.json|bunfig\.toml|junit-platform\.properties|ava\.config\.\w+)$"
    r"|\.(mk|runsettings)$"
)


def affects_runs(path: str, base: ParsedFiles, head: ParsedFiles) -> bool:
    """Whether the edit of a file can change a run. Of a manifest such as package.json, only some keys can."""
    name = path.rpartition("/")[2]
    if name in _KEYS:
        old, new = (side.values(path) for side in (base, head))
        old, new = (root["tool"] if name == "pyproject.toml" else root for root in (old, new))
        return any(old[key] != new[key] for key in _KEYS[name])
    is_settings = EXTRA_SETTINGS.fullmatch(name) or any(name in names for names in SETTINGS_FILES.values())
    if is_settings or _BEARING.search(path):
        return True
    return not _WRAPPERS.search(path) and (is_script(base, path) or is_script(head, path))


def is_script(side: ParsedFiles, path: str) -> bool:
    """Whether a file is a shell script, by its ending or its `#!` line. Generated wrappers do not count."""
    name = path.rpartition("/")[2]
    if path not in side or name in ("gradlew", "mvnw", "gradlew.bat", "mvnw.cmd", "configure"):
        return False
    if "." in name:
        return name.lower().endswith((".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat"))
    return re.match(r"#!.{0,40}\b(ba|z|da)?sh\b", side.text(path)) is not None
