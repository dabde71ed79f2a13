import codecs
import re
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.core.config.model import Config, Gate, Mode, Override, Patterns, Preset, Required, SelfWaiver, Signoff
from checks.core.config.parse import BadConfig, parse_config
from checks.core.finding import Severity
from checks.engine import CATALOGUE

parsed = partial(parse_config, catalogue=CATALOGUE)
FULL = """\
preset: pipeline
mode: observe  # for now
rules:
  masking.skip-added: warning
  plan: off
paths:
  tests: [qa/]
  plans: ["*.plan.md"]
  ignore:
    - vendor/
    - "!vendor/café/"
additive:
  paths: e2e/pages/
  min_callers: 2
assertions: [check_total, "verify*"]
results: {workflows: ci.yml}
signoff: {required: always, agents: ["@Robo-Dev"]}
report: {required: always, gate: off, gate_accounts: ["qa[bot]"], gate_runs: 5}
waivers:
  author: never
  trailers: true
overrides:
  - {paths: [legacy/], preset: standard, rules: {masking: notice}}
"""


def test_every_key():
    assert parsed(FULL.encode()) == Config(
        preset=Preset.PIPELINE,
        mode=Mode.OBSERVE,
        rules={"masking.skip-added": Severity.WARNING, "plan": Severity.OFF},
        tests=Patterns(("qa/",)),
        plans=Patterns(("*.plan.md",)),
        ignore=Patterns(("vendor/", "!vendor/café/")),
        protected=Patterns(("e2e/pages/",)),
        assertions=("check_total", "verify*"),
        result_workflows=("ci.yml",),
        signoff=Signoff.ALWAYS,
        agents=("robo-dev",),
        gate_accounts=("qa[bot]",),
        min_callers=2,
        report_required=Required.ALWAYS,
        gate=Gate.OFF,
        gate_runs=5,
        self_waiver=SelfWaiver.NEVER,
        trailers=True,
        overrides=(Override(Patterns(("legacy/",)), Preset.STANDARD, {"masking": Severity.NOTICE}),),
    )


@pytest.mark.parametrize(
    "content",
    [
        FULL.replace("\n", "\r\n").encode(),
        FULL.replace("\n", "\r").encode(),
        FULL.replace(" ", "\xa0").encode(),
        FULL.encode("utf-8-sig"),
        codecs.BOM_UTF8 + FULL.encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.encode("utf-16-be"),
        FULL.encode("cp1252"),
        FULL.encode() + b"\x1a",
        f"---\n{FULL}...\n".encode(),
        FULL.replace(": off", ": false").replace("true", "Yes").replace("observe", "'Observe'").encode(),
    ],
)
def test_however_it_was_saved(content):
    assert parsed(content) == parsed(FULL.encode())


def test_a_pattern_whose_letters_could_only_be_guessed_is_refused():
    with pytest.raises(BadConfig, match="Save the file as UTF-8"):
        parse_config("paths: {tests: [café/]}".encode("cp1252"), CATALOGUE)


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "{}", "rules:\npaths:\n  tests:\noverrides:\n"])
def test_what_is_left_empty_keeps_its_default(text):
    assert parsed(text.encode()) == Config()


def test_anchors_and_merges():
    config = parsed(b"rules: &all {plan: off}\noverrides: [{paths: a/, rules: {<<: *all, masking: warning}}]")
    assert config.overrides[0].rules == {"plan": Severity.OFF, "masking": Severity.WARNING}


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nmdoe: observe", "line 2: unknown key 'mdoe'. Did you mean 'mode'?"),
        ("MODE: observe", "Did you mean 'mode'?"),
        ("paths: {test: [a]}", "Did you mean 'paths.tests'?"),
        ("paths:\nignore: [a]", "Indent `ignore:` under `paths:`"),
        ("report.gate: off", "Indent `gate:` under `report:`"),
        ("rules:\nmasking.skip-added: off", "indent it under `rules:`"),
        ("rules: {masking.skip-aded: off}", "Did you mean 'masking.skip-added'?"),
        ("rules: {skip-added: off}", "Did you mean 'masking.skip-added'?"),
        ("rules: {plan: warn}", "rules.plan is 'warn'. Use one of: error, warning, notice, off."),
        ("rules: [plan]", "rules must be a mapping"),
        ("mode: enforce\nmode: observe", "line 2: mode stands twice"),
        ("mode:observe", "a space after the colon"),
        ("rules:\n  masking:\n    skip-added: off", "line 2: rules has no sections. Give each rule its whole id"),
        ("signoff: {agents: [@octocat]}", "put a value that holds @ or brackets in quotes"),
        ("report:\n  gate_accounts: [shop[bot]]", "put a value that holds @ or brackets in quotes"),
        ("paths: {ignore: [“legacy/”]}", "is in curly quotes"),
        ("mode: [observe]", "a single value"),
        ("additive: {min_callers: 0}", "a whole number from 1 up"),
        ("signoff: {agents: [two words]}", "is not a login"),
        ("assertions: check_a, check_b", "is not one name"),
        ("waivers: {trailers: maybe}", "Use one of: true, false."),
        ("overrides: {paths: [a]}", "must be a list"),
        ("overrides: [{preset: pipeline}]", "has no paths"),
        ("rules:\n\tplan: off", "Indent with spaces"),
        ("mode: observe\n---\nmode: enforce", "expected a single document"),
        ("\nmode: \x01", "line 2: it is not valid YAML: it holds the control character U+0001"),
        ("paths:\n tests:\n  - *.snap", "Put a pattern that starts with * in quotes."),
        ("paths:\n tests:\n  - !a/b", "line 3: YAML reads !a/b in paths.tests as a tag. Put the pattern in quotes."),
        ("paths:\n tests:\n  - #a", "names nothing"),
        ("paths: {tests: ['e2e\\pages']}", "Separate folders with `/`"),
        ("paths: {tests: ['*.{js,ts}']}", "has braces"),
        ("paths:\n tests: a/, b/", "holds several patterns"),
        ("paths: {tests: [../a]}", "from the repository's root"),
        ("paths: {tests: [%s]}" % ("a" * 2000), "longer than 1,000"),
        ("mode: &a [*a]", "an alias refers to itself"),
        (BOMB, "more than 10,000 values"),
        ("[" * 100_000, "nested too deeply"),
        ("- " * 5_000, "nested too deeply"),
        ("#" * 300_000, "larger than 256 KiB. Shorten it, or raise TRUEGREEN_MAX_CONFIG_BYTES."),
    ],
    ids=lambda value: value[:40],
)
def test_a_refusal_names_the_cause_and_the_fix(text, said):
    with pytest.raises(BadConfig) as refusal:
        parsed(text.encode())
    assert said in str(refusal.value)


PIECES = [*"[]{}:,-?&*!|>'\"%#\\\n\t\0 ", "<<: ", "&a ", "*a", "!!int ", "!!null ", "!!merge ", "~", '"\\Uffffffff"']


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(FULL)), st.integers(0, 12), st.sampled_from(PIECES)), max_size=4))
def test_a_damaged_file_is_read_or_refused(edits):
    text = FULL
    for at, length, piece in edits:
        text = text[:at] + piece + text[at + length :]
    try:
        config = parsed(text.encode())
    except BadConfig as refusal:
        assert 0 < len(str(refusal).encode()) < 1000
    else:
        for patterns in (config.tests, config.plans, config.ignore, config.protected):
            assert patterns.match("a/b.py") in (True, False)


def test_the_manuals_examples():
    page = (Path(__file__).parents[4] / "docs/configuration.md").read_bytes()
    defaults, *others = [parsed(text) for text in re.findall(rb"```yaml\n(.*?)```", page, re.DOTALL)]
    assert defaults == Config()
    assert others and Config() not in others
