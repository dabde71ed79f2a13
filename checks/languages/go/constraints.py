"""Where a file is built: `//go:build`, `// +build`, and a system or processor at the end of its name."""

import re
from collections.abc import Iterator

from checks.suite.condition import ALWAYS, NEVER, Condition, atom, both, either, negation, on_system
from checks.suite.model import Effect, Mark
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node

_SYSTEMS = {"aix", "android", "darwin", "dragonfly", "freebsd", "illumos", "ios", "js", "linux", "netbsd", "openbsd"}
_SYSTEMS |= {"plan9", "solaris", "wasip1", "windows", "zos"}
_PROCESSORS = {"386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "ppc64", "ppc64le", "riscv64", "s390x"}
_PROCESSORS |= {"wasm"}
_NEVER_SET = {"ignore", "ignored", "never", "none", "skip", "disabled", "exclude", "broken", "false"}
_TOKEN = re.compile(r"&&|\|\||[!()]|[\w.]+")
_PACKAGE = re.compile(r"^package ", re.MULTILINE)
_MOST_TOKENS = 200  # a longer line could nest too deeply, so it is one unknown


def build_marks(module: Module) -> Iterator[Mark]:
    package = _PACKAGE.search(module.text)
    last = module.text.count("\n", 0, package.start() if package else 0)
    heading = [comment for comment in module.tree.comments if comment.line <= last]
    modern = [comment for comment in heading if re.match(r"//go:build\s", comment.text)]
    for comment in modern or [comment for comment in heading if re.match(r"//\s*\+build\s", comment.text)]:
        written = comment.text.partition("build")[2].strip()
        if not modern:
            written = "||".join(option.replace(",", "&&") for option in written.split())
        tokens = _TOKEN.findall(written)
        built = _any_of(tokens[::-1]) if len(tokens) <= _MOST_TOKENS else atom(" ".join(tokens))
        yield Mark(Effect.SKIP, Node(Kind.OTHER, comment.text, (), comment.line, comment.end), negation(built))
    endings = module.path.rpartition("/")[2].removesuffix(".go").removesuffix("_test").split("_")[1:]
    for known in (_PROCESSORS, _SYSTEMS):
        if endings and endings[-1] in known:
            ending = endings.pop()
            yield Mark(Effect.SKIP, Node(Kind.OTHER, f"_{ending}", (), 1, 1), negation(_tag(ending)))


def _any_of(tokens: list[str]) -> Condition:
    """`tokens` is a stack, with the next one last."""
    options = [_operand(tokens)]
    while tokens and (op := tokens.pop()) != ")":
        operand = _operand(tokens)
        options.append(both(options.pop(), operand) if op == "&&" else operand)
    return either(*options)


def _operand(tokens: list[str]) -> Condition:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return negation(_operand(tokens))
    return _any_of(tokens) if token == "(" else _tag(token)


def _tag(name: str) -> Condition:
    if name in _SYSTEMS:
        return on_system(name)
    if name == "unix":
        return both(*(negation(on_system(other)) for other in ("windows", "plan9", "js", "wasip1")))
    if name in _PROCESSORS:
        return Condition("==", variable="runtime.GOARCH", value=f'"{name}"')
    if version := re.fullmatch(r"go1\.(\d{1,3})", name):
        return negation(Condition("<", variable="the Go version", value=(1, int(version[1]))))
    return NEVER if name in _NEVER_SET else atom(f"the build tag {name} is set") if name else ALWAYS
