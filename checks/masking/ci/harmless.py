"""Tells from its words whether a runner's flag, setting or variable is known to be harmless.

Runners share a vocabulary, so there is no list for each: `--maxWorkers`, `--test-threads` and `parallel: true` all say
how fast tests run. A name with none of these words is not known to be harmless.
"""

import re

from checks.syntax.show import words

# The option is about something other than the tests' results, whatever else it says: `coveragePathIgnorePatterns`.
_OTHER_TOPICS = frozenset(
    words(
        """cov cover coverage covermode coverprofile coverpkg codecov jacoco coverlet lcov istanbul transform watch
        watchman report reporter reporters reporting logger logging log logs output html xml junitxml junitfile
        doc docs javadoc gpg sign signing install download telemetry experience deps dependencies cache daemon
        restore build compile compiler bench benchmark benchmarks benchmem server alias mapper pythonpath
        sourcemap net http https diagnostics
        delay under source track lint clean assemble verify"""
    )
)
# The option says how tests are run, loaded or shown. With one of the words below it may still do more.
_HOW_TESTS_RUN = frozenset(
    words(
        """verbose verbosity quiet silent color colors colour ansi format formatter display show print summary
        progress durations slow tb traceback stacktrace trace tracing debug info console capture nocapture stdout
        stderr testdox pretty results result reporter blame hang dump screenshot screenshots video videos
        viewport headless headed browser timeout timeouts time wait worker workers job jobs thread threads
        threading parallel parallelize parallelism concurrency concurrent numprocesses processes dist fork forks
        forked pool isolate isolation band sequence serial cpu random randomly randomize shuffle seed order count
        repeat race msan asan memory heap leak leaks handles gc bail maxfail exitfirst fast strict forbid werror
        warnings warning filterwarnings deprecation deprecations ci batch interactive offline online locked
        frozen release profile configuration config framework arch target targets runtime toolchain version
        minversion mod workspace all recursive backtrace env environment environments globals global setup teardown
        preload require import importmode loader register plugin plugins preset extends module modules resolver
        extension extensions esm experimental enable allow unstable expose flags ldflags gcflags bootstrap schema
        xmlns xsi root rootdir basetemp dir directory folder tmp temp base url host port id markers asyncio anyio
        trio loop mock mocks timers clear reset snapshot serializers css inline typecheck tsconfig args arg line
        argline jvm property properties system encoding locale depends after force nologo logo scan doctest"""
    )
)
_HIDING = frozenset(
    words(
        """skip skipped ignore exclude excluded deselect filter only omit disable disabled retry retries rerun
        reruns flaky flake attempts list dry changed failed failure failures pass update quarantine xfail
        unhandled not shard affected related since pythonoptimize processor"""
    )
)
# Letters that only make a runner say more or less, stop sooner, or use more cores.
_SHORT_FLAG = re.compile(r"-([vqxslbiwe]++|[jnT]\w*+|r[a-zA-Z]*+|[BVUXcp]|W.*+|am|fae)")
_STRICTER = re.compile(r"(?i)strict|forbid|(fail|stop)[-_]?on|max-?fail|failfast|failSkips")
_SPARE_PLUGIN = re.compile(r"no:(cacheprovider|random\w*|xdist|sugar|logging|cov|faulthandler|benchmark|pastebin)")
_SPARES_TESTS = re.compile(
    r"(\w+_)?(SKIP|DISABLE|EXCLUDE|IGNORE)_(\w+_)?(TESTS?|SPECS|E2E|SLOW|FLAKY)"
    r"|(VITEST|JEST|PYTEST|MOCHA|PLAYWRIGHT|CYPRESS|NEXTEST|TESTS?|E2E)_([A-Z]+_)?(RETRY|RETRIES|RERUNS)"
)
_HARMLESS_WHOLE = re.compile(
    r"--(test|run|exit|continue|platform|include-ignored|record|key)?|check|use|name|modulePaths|\d+"
)


def is_harmless(*names: str, value: str = "") -> bool:
    """`names` are a flag, or a setting's key with the keys above it. A flag's value may hold a setting of its own."""
    said = {word for name in names for word in words(name.removeprefix("-D"))}
    if value.startswith("no:") or names[0].startswith("-/"):  # pytest unloads a plugin, Bazel leaves out a target
        return _SPARE_PLUGIN.fullmatch(value) is not None
    if any(map(_HARMLESS_WHOLE.fullmatch, names)) or said & _OTHER_TOPICS:
        return True
    if _SHORT_FLAG.fullmatch(names[0]) or _STRICTER.search(names[-1]):
        return True
    return bool(said & _HOW_TESTS_RUN) and _HIDING.isdisjoint((*said, *words(value)))


def spares_tests(variable: str) -> bool:
    """Whether its name alone says that it skips or retries tests, as `SKIP_E2E` and `VITEST_RETRY` do."""
    return _SPARES_TESTS.fullmatch(variable) is not None


def may_hide_failures(variable: str, value: str) -> bool:
    """Jobs set many variables for other ends, so only one such as `SKIP_SLOW` or `UPDATE_SNAPSHOTS` is doubted."""
    said = set(words(variable))
    return (
        variable.isupper()
        and value.lower() not in ("", "0", "false")
        and bool(said & _HIDING)
        and not said & _OTHER_TOPICS
    )
