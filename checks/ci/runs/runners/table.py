"""What each test runner's flags mean. A name with no dash is a key of its settings. A new runner is a row here."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from checks.ci.model import OTHER, PICKED_PROJECT, OptionEffect
from checks.ci.runs.runners import patterns
from checks.ci.runs.runners.patterns import anywhere, class_name, expression, glob, module, test_id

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
    bare: Flag = Flag(OptionEffect.UNKNOWN, group="")  # what a word with no flag means
    names: str = ""  # one for the test files that it finds, where nothing says otherwise

    @property
    def keys(self) -> dict[str, Flag]:
        return {name: flag for name, flag in self.flags.items() if not name.startswith("-")}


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

# What runners call by the same name. A runner's own row comes first.
_SHARED = _flags(
    ("--grep grep --testNamePattern testNamePattern --test-name-pattern --filter", KEEP),
    ("--deselect --skip --grep-invert grepInvert --test-skip-pattern --exclude-filter", DROP),
    ("--retry retry --retries retries --reruns reruns --flake-attempts --retry-failed-tests", RETRIES),
    ("--version --help --dry-run dry-run --list --listTests --list-tests --no-run --collect-only", NOTHING),
    ("--passWithNoTests passWithNoTests --pass-with-no-tests", EMPTY_PASSES),
    ("--update --updateSnapshot --update-snapshots --snapshot-update --test-update-snapshots", REWRITE),
    ("--cov --coverage --coverage.enabled --collectCoverage collectCoverage", MEASURE),
    ("--shard --partition --shard-id", SHARD),
    ("--reporter --reporters --format --require --output --workers --timeout --env", VALUED),
)
_CONFIGURED = (("-c --config", CONFIG), ("-u", REWRITE), ("--project --selectProjects", PROJECT))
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
            ("--ignore-glob", ignore(patterns.loose)),
            ("testpaths", only(glob, "testpaths")),
            ("python_files", only(anywhere, "names")),
            ("norecursedirs", ignore(patterns.folder_named)),
            ("-k", KEEP),
            ("-m", TAGGED),
            ("--force-reruns --max-runs --flaky-test-attempts", RETRIES),
            ("--rerun-except", Flag(OptionEffect.NO_RETRY_ON)),
            ("--co --setup-only --setup-plan --fixtures --markers", NOTHING),
            ("--suppress-tests-failed-exit-code", FORGIVE),
            ("--suppress-no-test-exit-code", EMPTY_PASSES),
            ("--force-regen", REWRITE),
            ("-c --config-file", CONFIG),
            ("--group --test-group", SHARD),
            ("--splits --num-shards --test-group-count", SHARD_COUNT),
            ("-n -r --cov-report --cov-config --rootdir --basetemp --junitxml --junit-xml --tb", VALUED),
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
            ("--testPathIgnorePatterns testPathIgnorePatterns", ignore(expression)),
            ("--modulePathIgnorePatterns modulePathIgnorePatterns", ignore(expression)),
            ("--testPathPattern --testPathPatterns", only(expression)),
            ("--testMatch testMatch", only(anywhere, "names")),
            ("testRegex", only(expression, "names")),
            ("--roots roots", only(glob, "roots")),
            ("-t", KEEP),
            ("testFailureExitCode", Flag(OptionEffect.FORGIVE)),
            ("--showConfig --clearCache", NOTHING),
            ("--maxWorkers --rootDir", VALUED),
            *_CONFIGURED,
        ),
        only(expression),
        _NAMED + "|/__tests__/",
    ),
    Runner(
        "vitest",
        r"vitest(?! (bench|init))( run| watch)?",
        _SCRIPT,
        _flags(
            ("include", only(glob, "names")),
            ("--exclude exclude", ignore(glob)),
            ("--dir dir", only(glob, "roots")),
            ("-t", KEEP),
            ("--dangerouslyIgnoreUnhandledErrors dangerouslyIgnoreUnhandledErrors", EMPTY_PASSES),
            ("update", REWRITE),
            ("--root -r --environment --pool --mode", VALUED),
            *_CONFIGURED,
        ),
        only(patterns.part),
        _NAMED,
    ),
    Runner(
        "mocha",
        r"_?mocha|ts-mocha",
        _SCRIPT,
        _flags(
            ("--ignore ignore --exclude exclude", ignore(glob)),
            ("--spec spec", only(glob)),
            ("-g -f --fgrep fgrep", KEEP),
            ("--pass-on-failing-test-suite pass-on-failing-test-suite", FORGIVE),
            ("--config --opts", CONFIG),
            ("-r -R -u --ui -t --file --compilers --extension", VALUED),
        ),
        only(glob),
    ),
    Runner(
        "playwright",
        r"playwright test",
        _SCRIPT,
        _flags(
            ("testDir", only(glob, "roots")),
            ("testMatch", only(patterns.glob_or_expression, "names")),
            ("testIgnore", ignore(patterns.glob_or_expression)),
            ("-g", KEEP),
            ("-gv -G", DROP),
            ("--ignore-snapshots ignoreSnapshots", REWRITE),
            *_CONFIGURED,
        ),
        only(expression),
        _NAMED,
    ),
    Runner(
        "cypress",
        r"cypress run",
        _SCRIPT,
        _flags(
            ("-s --spec", only(glob)),
            ("specPattern", only(glob, "names")),
            ("excludeSpecPattern ignoreTestFiles", ignore(anywhere)),
            ("runMode", RETRIES),
            ("-C --config-file", CONFIG),
        ),
        names=r"\.cy\.\w+$|/cypress/integration/",
    ),
    Runner(
        "node",
        r"(node|tsx)(?=.* --test( |$))|(bun|deno) test|ava|tap|tape|uvu|borp|jasmine|karma start|wdio|ng test",
        _SCRIPT,
        _flags(
            ("--match -t", KEEP), ("--ignore", ignore(glob)), ("-r --import --loader -c --config --preload", VALUED)
        ),
        only(glob),
    ),
    Runner(
        "go",
        r"(go|richgo) test|gotestsum|ginkgo",
        r"_test\.go$",
        _flags(
            ("-run --focus", KEEP),
            ("-skip", DROP),
            ("-short --short", UNTAGGED._replace(value="testing.Short()")),
            ("-tags --tags", FEATURE),
            ("--rerun-fails", RETRIES._replace(value="2")),
            ("-c -list", NOTHING),
            ("-count --count", Flag(OptionEffect.NOTHING)),
            ("-p -coverprofile -coverpkg -timeout -bench -o --junitfile", VALUED),
        ),
        only(patterns.package),
    ),
    Runner(
        "cargo",
        r"(cargo|cross)( \+\S+)?( miri| hack| llvm-cov)? (test|nextest( run)?|tarpaulin)"
        r"|cargo llvm-cov(?! (report|clean))",
        r"\.rs$",
        _flags(
            ("--exclude", DROP._replace(group=PICKED_PROJECT)),
            ("-p --package", PROJECT),
            ("--test", only(module)),
            ("--lib --doc --bins", only(glob)._replace(value="**/src")),
            ("--tests --all-targets", only(glob)._replace(value=".")),
            ("--features -F", FEATURE),
            ("--all-features --feature-powerset --each-feature", FEATURE._replace(value="*")),
            ("--no-default-features", Flag(OptionEffect.NO_DEFAULTS, value="")),
            ("--ignore-run-fail", FORGIVE),
            ("--target --manifest-path --profile -j --jobs --test-threads -Z --color --example --bin", VALUED),
        ),
        KEEP,
    ),
    Runner(
        "dotnet",
        r"dotnet (test|vstest)|vstest\.console",
        r"\.(?i:cs|fs|vb)$",
        _flags(("-t", NOTHING), ("--ignore-exit-code", FORGIVE), ("-f", VALUED)),
        only(patterns.dotnet_project),
    ),
    Runner(
        "maven",
        r"mvnw?(?=.* (test|verify|package|install|deploy|integration-test|surefire:test)( |$))",
        _JVM,
        _flags(
            ("-DskipTests -Dmaven.test.skip -Dmaven.test.skip.exec -Dsurefire.skip skip skipTests skipExec", NOTHING),
            ("-DskipITs", ignore(class_name)._replace(value="*IT")),
            ("-Dmaven.test.failure.ignore -DtestFailureIgnore -fn --fail-never testFailureIgnore", FORGIVE),
            ("-Dtest", only(class_name)),
            ("include", only(class_name, "names")),
            ("-Dsurefire.excludes exclude", ignore(class_name)),
            ("-f --file", VALUED),
            ("--update-snapshots", Flag(None, value="")),  # of dependencies
            ("-Dgroups groups", TAGGED),
            ("-DexcludedGroups excludedGroups", UNTAGGED),
            ("-Dsurefire.rerunFailingTestsCount -Dfailsafe.rerunFailingTestsCount rerunFailingTestsCount", RETRIES),
        ),
    ),
    Runner(
        "gradle",
        r"gradlew?(?=.* (\S*:)?(\w*[tT]ests?|\w*[cC]heck|build)( |$))",
        _JVM,
        _flags(
            ("--tests", only(class_name)),
            ("include includeTestsMatching", only(class_name, "names")),
            ("exclude", ignore(class_name)),
            ("excludeTestsMatching", DROP),
            ("includeTags", TAGGED),
            ("excludeTags excludeCategories excludeGroups", UNTAGGED),
            ("maxRetries", RETRIES),
            ("ignoreFailures", FORGIVE),
            ("-m", NOTHING),
            ("-x --exclude-task", Flag(OptionEffect.NOTHING)),
        ),
    ),
    Runner(
        "phpunit",
        r"(simple-)?phpunit(\.phar)?|pest|paratest|artisan test",
        r"\.php$",
        _flags(
            ("--group", TAGGED),
            ("--testsuite", PROJECT),
            ("--exclude-group", UNTAGGED),
            ("--exclude-testsuite", DROP._replace(group=PICKED_PROJECT)),
            ("--migrate-configuration", NOTHING),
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
            ("--failure-exit-code", Flag(OptionEffect.FORGIVE)),
            ("-r -f -o --out -I --order", VALUED),
        ),
        only(test_id),
    ),
    Runner(
        "rake",
        r"rake(?=( -\S+)*$|.* (test\S*|default|ci)( |$))|rails test\S*",
        r"\.rb$",
        _flags(("-n --name", KEEP), ("--exclude", DROP), ("-T", NOTHING)),
    ),
)

# For a command such as `./scripts/test.sh` that cannot be followed: flags that mean the same to every runner.
_FOR_ANY = {name: flag for name, flag in _SHARED.items() if flag in (DROP, RETRIES, SHARD)}
ANY_RUNNER = Runner(OTHER, "", "", _FOR_ANY | _flags(("--ignore --exclude", DROP), ("-k", KEEP)))

BY_TOOL = {runner.tool: runner._replace(flags={**_SHARED, **runner.flags}) for runner in RUNNERS}
