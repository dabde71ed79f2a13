"""Which language a path is in, and what that language's paths tell: `cart_test.go` is Go, and `go.mod` a manifest."""

from typing import NamedTuple


class Conventions(NamedTuple):
    """The patterns add to those of `checks.core.roles`, which hold in any language.

    A pattern for paths is searched for in the path with a slash before it, so `/go.mod` is found in any folder.
    """

    reader: str  # the subclass of `Language` in the package's frameworks.py, imported when a file is to be read
    extensions: tuple[str, ...]  # each with its dot, in every letter case that the language's tools take
    tests: tuple[str, ...] = ()  # the names of test files, without their folder
    test_classes: tuple[str, ...] = ()  # the same, where product classes are often named so too: not under src/main/
    helpers: tuple[str, ...] = ()  # other test code, wherever it stands
    builds: tuple[str, ...] = ()  # manifests, lock files and tool settings
    settings: tuple[str, ...] = ()  # a runner's settings that are code, and no test whatever their name or folder
    placed: bool = False  # its runners take every file of a test folder, whatever its name
    marked: bool = False  # a test is told by its annotation or its base, so a file named like a helper may hold one
    inline: bool = False  # tests usually stand in the product's own files


# By the name of the language's package in checks/languages.
LANGUAGES = {
    "csharp": Conventions(
        reader="CSharp",
        extensions=(".cs", ".CS", ".Cs", ".cS"),  # MSBuild's `**/*.cs` ignores letter case on every system
        test_classes=(r"(Tests?|Specs?|IT|TestCase|^Test[A-Z]\w*)\.(?i:cs)$",),
        builds=(r"/global\.jsonc?$", r"\.(?i:csproj|props|targets|sln)$"),
        marked=True,
    ),
    "go": Conventions(reader="Go", extensions=(".go",), builds=(r"/go\.(mod|sum)$",)),
    "java": Conventions(
        reader="Java",
        extensions=(".java",),
        test_classes=(r"(Tests?|Specs?|IT|TestCase|^Test[A-Z]\w*)\.java$",),
        builds=(r"/pom\.xml$", r"\.gradle$"),
        marked=True,
    ),
    "javascript": Conventions(
        reader="JavaScript",
        extensions=(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
        tests=(r"^test-.*\.[cm]?[jt]s$",),
        helpers=(r"/(jest|vitest)([.-]?setup|Setup)\.\w+$", r"^/pages/.*[._]page\.[jt]s$"),
        builds=(r"/((package(-lock)?|deno|jsr|[jt]sconfig[\w.-]*)\.jsonc?|pnpm-[\w-]+\.yaml)$", r"\.lockb$"),
        settings=(r"/(jest|vitest|playwright|cypress|karma|wdio|eslint|prettier)[\w.-]*\.conf(ig)?\b[\w.-]*$",),
        placed=True,
    ),
    "kotlin": Conventions(
        reader="Kotlin",
        extensions=(".kt", ".kts"),
        test_classes=(r"(Tests?|Specs?|IT|TestCase|^Test[A-Z]\w*)\.kt$",),
        builds=(r"\.gradle\.kts$",),
        marked=True,
    ),
    "php": Conventions(
        reader="PHP",
        extensions=(".php",),
        test_classes=(r"(Tests?|Specs?|IT|TestCase)\.php$",),
        builds=(r"/(composer\.jsonc?|phpunit[\w.]*)$",),
        marked=True,
    ),
    "python": Conventions(
        reader="Python",
        extensions=(".py",),
        helpers=(r"/conftest\.py$", r"^/pages/.*[._]page\.py$"),
        builds=(
            r"/((setup|noxfile)\.py|Pipfile[^/]*|(pyproject|tox|pytest|uv)\.toml)$",
            r"/(requirements|constraints)[\w-]*(/[\w/-]+)?\.(txt|in)$",
        ),
    ),
    "ruby": Conventions(
        reader="Ruby",
        extensions=(".rb",),
        helpers=(r"/spec_helper\.\w+$",),
        builds=(r"/(Rakefile|Gemfile)[^/]*$", r"\.gemspec$"),
        marked=True,
    ),
    "rust": Conventions(
        reader="Rust",
        extensions=(".rs",),
        builds=(r"/Cargo\.toml$",),
        placed=True,
        marked=True,
        inline=True,
    ),
}
_PACKAGES = {extension: package for package, language in LANGUAGES.items() for extension in language.extensions}


def package_of(path: str) -> str | None:
    """The key in `LANGUAGES` of a file's language."""
    return _PACKAGES.get(path[path.rfind(".") :])


def is_known(path: str) -> bool:
    """Whether a file is in a language that truegreen reads."""
    return package_of(path) is not None


def conventions_of(path: str) -> Conventions | None:
    package = package_of(path)
    return LANGUAGES[package] if package else None


def may_hold_inline_tests(path: str) -> bool:
    conventions = conventions_of(path)
    return conventions is not None and conventions.inline
