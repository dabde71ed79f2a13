"""What each test runner's flags mean. Teaching truegreen a runner adds a row here."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from checks.ci.model import OTHER, PICKED_PROJECT, OptionEffect
from checks.ci.runs.runners.patterns import (
    anywhere,
    class_name,
    expression,
    glob,
    loose,
    module,
    package,
    part,
    test_id,
)

Translate = Callable[[str, str], str]


class Flag(NamedTuple):
    """What one flag or setting of a runner does. `files` turns its value into a pattern over paths."""

    effect: OptionEffect | None  # None: it takes a value, and is otherwise of no account
    files: Translate | None = None
    group: str = "paths"
    value: str | None = None  # for a switch: the value that it stands for


class Runner(NamedTuple):
    tool: str
    starts: str  # a regular expression for the start of its command line
    tests: str  # one for the files that it can run
    flags: Mapping[str, Flag]
    bare: Flag = Flag(None)  # what a word with no flag means
    names: str = ""  # one for the test files that it finds, where nothing says otherwise
    projects_are_browsers: bool = False  # its projects run the same files, where other runners' share them out


def _flags(*rows: tuple[str, Flag]) -> dict[str, Flag]:
    return {name: flag for names, flag in rows for name in names.split()}


def only(files: Translate, group: str = "paths") -> Flag:
    return Flag(OptionEffect.ONLY, files, group)


def ignore(files: Translate) -> Flag:
    return Flag(OptionEffect.IGNORE, files)


VALUED = Flag(None)
KEEP = Flag(OptionEffect.KEEP, group="name")
TAGGED = Flag(OptionEffect.KEEP, group="tag")
PROJECT = Flag(OptionEffect.KEEP, group=PICKED_PROJECT)
DROP = Flag(OptionEffect.DROP, group="name")
UNTAGGED = Flag(OptionEffect.DROP, group="tag")
RETRIES = Flag(OptionEffect.RETRIES, group="runner")
CONFIG = Flag(OptionEffect.CONFIG)
SHARD = Flag(OptionEffect.SHARD)
SHARD_COUNT = Flag(OptionEffect.SHARD_COUNT)
FEATURE = Flag(OptionEffect.FEATURE)
NOTHING = Flag(OptionEffect.NOTHING, value="")
FORGIVE = Flag(OptionEffect.FORGIVE, value="")
EMPTY_PASSES = Flag(OptionEffect.EMPTY_PASSES, value="")
REWRITE = Flag(OptionEffect.REWRITE, value="")
MEASURE = Flag(OptionEffect.MEASURE, value="")

_SCRIPT = r"\.[cm]?[jt]sx?$"
_NAMED = r"[./](test|spec)\.\w+$"
_JVM = r"\.(java|kt|groovy|scala)$"

RUNNERS = (
    Runner(
        "pytest",
        r"py\.?test(-3)?",
        r"\.py$",
        _flags(
            ("--ignore", ignore(glob)),
            ("--ignore-glob", ignore(loose)),
            ("--deselect", DROP),
            ("-k", KEEP),
            ("-m", TAGGED),
            ("--reruns --retries --force-reruns --max-runs --flaky-test-attempts", RETRIES),
            ("--rerun-except", Flag(OptionEffect.NO_RETRY_ON)),
            ("--collect-only --co --setup-only --setup-plan --version --help --fixtures --markers", NOTHING),
            ("--suppress-tests-failed-exit-code", FORGIVE),
            ("--suppress-no-test-exit-code", EMPTY_PASSES),
            ("--snapshot-update --update-snapshots --force-regen", REWRITE),
            ("--cov", MEASURE),
            ("-c --config-file", CONFIG),
            ("--group --shard-id --test-group", SHARD),
            ("--splits --num-shards --test-group-count", SHARD_COUNT),
            ("-p -n -W -r --cov-report --cov-config --rootdir --basetemp --junitxml --junit-xml --tb", VALUED),
        ),
        only(test_id),
        r"/test_[^/]*$|_test\.py$",
    ),
    Runner(
        "unittest",
        r"unittest( discover)?|nose(tests|2)?|trial|(manage\.py|django-admin|setup\.py|django) test",
        r"\.py$",
        _flags(
            ("-s --start-directory", only(glob)),
            ("-p --pattern", only(anywhere, "names")),
            ("-k", KEEP),
            ("--tag", TAGGED),
            ("--exclude-tag", UNTAGGED),
            ("--exclude -e", DROP),
            ("--settings -t --cover-package", VALUED),
        ),
        only(module),
    ),
    Runner(
        "jest",
        r"jest|(react-scripts|craco) test",
        _SCRIPT,
        _flags(
            ("--testPathIgnorePatterns --modulePathIgnorePatterns", ignore(expression)),
            ("--testPathPattern --testPathPatterns", only(expression)),
            ("--testMatch", only(anywhere, "names")),
            ("--roots", only(glob, "roots")),
            ("-t --testNamePattern", KEEP),
            ("--selectProjects", PROJECT),
            ("--listTests --showConfig --version --clearCache", NOTHING),
            ("--passWithNoTests", EMPTY_PASSES),
            ("-u --updateSnapshot", REWRITE),
            ("--coverage --collectCoverage", MEASURE),
            ("-c --config", CONFIG),
            ("--shard", SHARD),
            ("--env --maxWorkers --reporters --rootDir", VALUED),
        ),
        only(expression),
        _NAMED + "|/__tests__/",
    ),
    Runner(
        "vitest",
        r"vitest(?! (bench|list|init))( run| watch)?",
        _SCRIPT,
        _flags(
            ("--exclude", ignore(glob)),
            ("--dir", only(glob, "roots")),
            ("-t --testNamePattern", KEEP),
            ("--project", PROJECT),
            ("--retry", RETRIES),
            ("--passWithNoTests --dangerouslyIgnoreUnhandledErrors", EMPTY_PASSES),
            ("-u --update", REWRITE),
            ("--coverage --coverage.enabled", MEASURE),
            ("-c --config", CONFIG),
            ("--shard", SHARD),
            ("--reporter --root -r --environment --pool --mode", VALUED),
        ),
        only(part),
        _NAMED,
    ),
    Runner(
        "mocha",
        r"_?mocha|ts-mocha",
        _SCRIPT,
        _flags(
            ("--ignore --exclude", ignore(glob)),
            ("--spec", only(glob)),
            ("-g --grep -f --fgrep", KEEP),
            ("--retries", RETRIES),
            ("--dry-run --version", NOTHING),
            ("--pass-on-failing-test-suite", FORGIVE),
            ("--config --opts", CONFIG),
            ("-r --require -R --reporter -u --ui -t --timeout --file --compilers --extension", VALUED),
        ),
        only(glob),
    ),
    Runner(
        "playwright",
        r"playwright test",
        _SCRIPT,
        _flags(
            ("-g --grep", KEEP),
            ("--grep-invert -gv -G", DROP),
            ("--project", PROJECT),
            ("--retries", RETRIES),
            ("--list", NOTHING),
            ("--pass-with-no-tests", EMPTY_PASSES),
            ("-u --update-snapshots --ignore-snapshots", REWRITE),
            ("-c --config", CONFIG),
            ("--shard", SHARD),
            ("--reporter --workers -j --output", VALUED),
        ),
        only(expression),
        _NAMED,
        projects_are_browsers=True,
    ),
    Runner(
        "cypress",
        r"cypress run",
        _SCRIPT,
        _flags(("-s --spec", only(glob)), ("-C --config-file", CONFIG)),
        names=r"\.cy\.\w+$|/cypress/integration/",
    ),
    Runner(
        "node",
        r"(node|tsx)(?=.* --test( |$))|(bun|deno) test|ava|tap|tape|uvu|borp|jasmine|karma start|wdio|ng test",
        _SCRIPT,
        _flags(
            ("--test-name-pattern --filter --match -t", KEEP),
            ("--test-skip-pattern", DROP),
            ("--ignore", ignore(glob)),
            ("--retry", RETRIES),
            ("--test-update-snapshots --update-snapshots", REWRITE),
            ("-r --require --import --loader -c --config --preload", VALUED),
        ),
        only(glob),
    ),
    Runner(
        "go",
        r"(go|richgo) test|gotestsum|ginkgo",
        r"_test\.go$",
        _flags(
            ("-run --focus", KEEP),
            ("-skip --skip", DROP),
            ("-short --short", UNTAGGED._replace(value="testing.Short()")),
            ("-tags --tags", FEATURE),
            ("--rerun-fails", RETRIES._replace(value="2")),
            ("--flake-attempts", RETRIES),
            ("-c -list", NOTHING),
            ("-count --count", Flag(OptionEffect.NOTHING)),
            ("-p -coverprofile -coverpkg -timeout -bench -o --format --junitfile", VALUED),
        ),
        only(package),
    ),
    Runner(
        "cargo",
        r"(cargo|cross)( \+\S+)?( miri| hack| llvm-cov)? (test|nextest( run)?|tarpaulin)"
        r"|cargo llvm-cov(?! (report|clean))",
        r"\.rs$",
        _flags(
            ("--skip", DROP),
            ("--exclude", DROP._replace(group=PICKED_PROJECT)),
            ("-p --package", PROJECT),
            ("--test", only(module)),
            ("--lib --doc --bins", only(glob)._replace(value="**/src")),
            ("--tests --all-targets", only(glob)._replace(value=".")),
            ("--features -F", FEATURE),
            ("--all-features --feature-powerset --each-feature", FEATURE._replace(value="*")),
            ("--no-default-features", Flag(OptionEffect.NO_DEFAULTS, value="")),
            ("--retries", RETRIES),
            ("--partition", SHARD),
            ("--no-run --list", NOTHING),
            ("--ignore-run-fail", FORGIVE),
            ("--target --manifest-path --profile -j --jobs --test-threads -Z --color --example --bin", VALUED),
        ),
        KEEP,
    ),
    Runner(
        "dotnet",
        r"dotnet (test|vstest)|vstest\.console",
        r"\.(?i:cs|fs|vb)$",
        _flags(
            ("--filter", KEEP),
            ("--list-tests -t", NOTHING),
            ("--retry-failed-tests", RETRIES),
            ("--ignore-exit-code", FORGIVE),
            ("-f", VALUED),
        ),
        only(
            lambda value, folder: glob(value.rpartition("/")[0] if value.endswith(("proj", ".sln")) else value, folder)
        ),
    ),
    Runner(
        "maven",
        r"mvnw?(?=.* (test|verify|package|install|deploy|integration-test|surefire:test)( |$))",
        _JVM,
        _flags(
            ("-DskipTests -Dmaven.test.skip -Dmaven.test.skip.exec -Dsurefire.skip", NOTHING),
            ("-DskipITs", ignore(class_name)._replace(value="*IT")),
            ("-Dmaven.test.failure.ignore -DtestFailureIgnore -fn --fail-never", FORGIVE),
            ("-Dtest", only(class_name)),
            ("-Dsurefire.excludes", ignore(class_name)),
            ("-f --file", VALUED),
            ("-Dgroups", TAGGED),
            ("-DexcludedGroups", UNTAGGED),
            ("-Dsurefire.rerunFailingTestsCount -Dfailsafe.rerunFailingTestsCount", RETRIES),
        ),
    ),
    Runner(
        "gradle",
        r"gradlew?(?=.* (\S*:)?(\w*[tT]ests?|\w*[cC]heck|build)( |$))",
        _JVM,
        _flags(
            ("--tests", only(class_name)), ("-m --dry-run", NOTHING), ("-x --exclude-task", Flag(OptionEffect.NOTHING))
        ),
    ),
    Runner(
        "phpunit",
        r"(simple-)?phpunit(\.phar)?|pest|paratest|artisan test",
        r"\.php$",
        _flags(
            ("--filter", KEEP),
            ("--group", TAGGED),
            ("--testsuite", PROJECT),
            ("--exclude-group", UNTAGGED),
            ("--exclude-filter", DROP),
            ("--exclude-testsuite", DROP._replace(group=PICKED_PROJECT)),
            ("--list-tests --version --migrate-configuration", NOTHING),
            ("-c --configuration", CONFIG),
            ("--bootstrap --coverage-clover --log-junit -d", VALUED),
        ),
        only(glob),
    ),
    Runner(
        "rspec",
        r"rspec|parallel_rspec|rake( \S+)* spec",
        r"_spec\.rb$",
        _flags(
            ("--exclude-pattern", ignore(glob)),
            ("-P --pattern", only(glob, "names")),
            ("-t --tag", TAGGED),
            ("-e --example", KEEP),
            ("--dry-run", NOTHING),
            ("--failure-exit-code", Flag(OptionEffect.FORGIVE)),
            ("-r --require -f --format -o --out -I --order", VALUED),
        ),
        only(test_id),
    ),
    Runner(
        "rake",
        r"rake(?=( -\S+)*$|.* (test\S*|default|ci)( |$))|rails test\S*",
        r"\.rb$",
        _flags(("-n --name", KEEP), ("--exclude", DROP), ("--version -T", NOTHING)),
    ),
)

# For a command such as `./scripts/test.sh` that cannot be followed: flags that mean the same to every runner.
ANY_RUNNER = Runner(
    OTHER,
    "",
    "",
    _flags(
        ("--deselect --ignore --exclude --skip --grep-invert", DROP),
        ("-k", KEEP),
        ("--retry --retries --reruns", RETRIES),
        ("--shard", SHARD),
    ),
)

BY_TOOL = {runner.tool: runner for runner in RUNNERS}
