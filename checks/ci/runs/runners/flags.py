"""Reads a runner's command line into options."""

import re
from collections.abc import Iterator, Sequence

from checks.ci.model import FileLine, OptionEffect, RunOption, has_placeholder
from checks.ci.runs.runners.table import Flag, Runner

PlacedWord = tuple[str, FileLine]  # a word keeps the place where it was written, however many scripts pass it on

_SWITCH = re.compile(
    r"--|-[vqxsl]++|-race|--(no-[\w-]++|verbose|quiet|silent|ci|bail|exit|watch|run|runInBand|recursive|forceExit|release|all"
    r"|workspace|locked|strict-markers|exitfirst|check-leaks|test)"
)
_ALL_OFF = re.compile(r":?(test|check|0)")  # Gradle's `-x test`, RSpec's `--failure-exit-code 0`
_SWITCHES_OFF = (OptionEffect.NOTHING, OptionEffect.FORGIVE)
_NEGATION = re.compile(r"(?i)not\b\s*|[!~]|-(?=\w)|\^?\(\?!(?:\.\*)?")


def options_of(runner: Runner, words: Sequence[PlacedWord], folder: str) -> Iterator[RunOption]:
    pending = list(words)[::-1]
    inverted = runner.tool == "mocha" and any(word in ("-i", "--invert") for word, _ in words)
    after_flag = False
    while pending:
        word, place = pending.pop()
        name, equals, value = word.partition("=")
        if name not in runner.flags and word[:2] in ("-k", "-m") and word[:2] in runner.flags:
            name, equals, value = word[:2], "=", word[2:]
        flag = runner.flags.get(name) if name.startswith("-") else None
        if flag is None and word[:1] != "-" and not (has_placeholder(word) and after_flag):
            if runner.tool == "vitest" and word in ("related", "list"):  # commands that run few tests or none
                yield RunOption(OptionEffect.UNKNOWN, word, word, place)
            for option in options_for_flag(runner.bare, word, word, place, folder):
                yield option._replace(guessed=after_flag)
        elif flag is None and word[:1] == "-":
            following = pending[-1][0] if pending and not equals and not _SWITCH.fullmatch(word) else "-"
            yield RunOption(OptionEffect.UNKNOWN, name, word, place, value if following[:1] == "-" else following)
        elif flag is not None:
            if flag.value is None and not equals and pending:
                value = pending.pop()[0]
                word = f"{word} {value}"
            elif flag.value is not None and (not equals or value == "true"):
                value = flag.value
            if inverted and flag.effect is OptionEffect.KEEP:
                flag = flag._replace(effect=OptionEffect.DROP)
            yield from options_for_flag(flag, value, word, place, folder)
        after_flag = (
            (flag is None or name == "--cov") and word[:1] == "-" and not equals and not _SWITCH.fullmatch(word)
        )


def options_for_flag(flag: Flag, value: str, written: str, place: FileLine, folder: str) -> Iterator[RunOption]:
    """The options that one flag or one setting amounts to."""
    # A switch that hangs on a variable may well be off.
    is_switch = flag.value == "" and flag.effect is not OptionEffect.MEASURE
    off = is_switch and value.lower() not in ("", "true", "all", "changed")
    if flag.effect is None or value.lower() == "false" or off:
        return
    option = RunOption(flag.effect, value, written, place, flag.group)
    if flag.files:
        for each in re.split(r",\s*(?![^{(]{0,200}[})])", value):
            effect = OptionEffect.IGNORE if each[:1] == "!" and each[1:2] != "(" else flag.effect
            each = each[1:] if effect is not flag.effect else each
            if each:
                yield option._replace(effect=effect, value=each, pattern=flag.files(each, folder))
    elif flag.effect is OptionEffect.FEATURE:
        yield from (option._replace(value=each) for each in re.split(r"[,\s]+", value) if each)
    elif flag.effect in (OptionEffect.KEEP, OptionEffect.DROP):
        yield from _filters(option)
    elif flag.value is None and flag.effect in _SWITCHES_OFF and not _ALL_OFF.fullmatch(value):
        yield option._replace(effect=OptionEffect.UNKNOWN)
    else:
        yield option


def _filters(whole: RunOption) -> Iterator[RunOption]:
    """Take `a or b`, `not a and not b`, `A!=b&C!=d` and the like apart, so that their pieces can be compared."""
    if whole.effect is OptionEffect.DROP and "::" in whole.value:
        yield whole
        return
    for at, term in enumerate(re.split(r"\sand\s|&", whole.value)):
        term = term.strip()
        negation = _NEGATION.match(term) or _NEGATION.match(term := term.lstrip("("))
        for atom in re.split(r"\sor\s|[|,]", term[negation.end() :] if negation else term):
            drops = whole.effect is OptionEffect.DROP or negation or re.search("![=~]", atom)
            name = re.sub(r"^\w++\s*+!?[=~]", "", atom.strip(" ()")).strip(" /").removesuffix(").*")
            name = whole.value if whole.value.endswith("()") else name
            if name and drops:
                yield whole._replace(effect=OptionEffect.DROP, value=name)
            elif name:
                yield whole._replace(value=name, group=whole.group + "+" * at)
