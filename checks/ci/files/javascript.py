"""Settings that are written as JavaScript or TypeScript."""

from checks.ci.files.setting import MISSING, Setting
from checks.ci.model import placeholder
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_MOST_DEPTH = 30
_OPEN = "..."  # a key that says that there are settings out of sight


def exported_settings(module: Module) -> Setting:
    """What a configuration module exports, as it would be in CI."""
    exported = module.scope.names.get("default")
    if exported is None:  # a shared file, whose parts other configurations take by name
        parts = (found.node for found in module.scope.names.values())
        return _merged([Setting(), *(_value(module.scope.value(part), module, 0) for part in parts)], 1)
    settings = _value(module.scope.value(exported.node), module, 0)
    return settings if isinstance(settings.data, dict) else Setting({_OPEN: settings}, settings.line)


def _value(node: Node, module: Module, depth: int) -> Setting:
    def inner(kid: Node) -> Setting:
        return _value(kid, module, depth + 1)

    match node.kind if depth < _MOST_DEPTH else "":
        case Kind.STRING | Kind.NUMBER:
            return Setting(node.text, node.line)
        case Kind.CONSTANT:
            return Setting(node.text if node.text in ("true", "false") else None, node.line)
        case Kind.REGEX:
            return Setting(f"/{node.text}/", node.line)
        case Kind.LIST:
            return Setting([inner(kid) for kid in node.kids], node.line)
        case Kind.MAP:
            pairs = (Setting({k.key.text: inner(k.value)}) if k.kind == Kind.PAIR else inner(k) for k in node.kids)
            return _merged(list(pairs), node.line)
        case Kind.SPREAD | Kind.RETURN if node.kids:
            return inner(node.value)
        case Kind.IF:
            asked = show(node.condition)
            if asked.lstrip("(not ").rstrip(")").endswith(("env.CI", "isCI", "GITHUB_ACTIONS")):
                return inner(node.otherwise if asked.count("not ") % 2 else node.then)
            return _either([inner(kid) for kid in node.rest], node.line)
        case Kind.BINARY if node.text in ("and", "or", "??"):
            return inner(node.right)
        case Kind.FUNCTION:
            scope = module.scope.inner(node.body)
            returned = [kid for kid in node.body.kids if kid.kind == Kind.RETURN]
            return inner(scope.value(returned[-1])) if returned else MISSING
        case Kind.CALL if node.name in ("concat", "filter") and node.receiver:
            return Setting(
                [inner(node.receiver), *(map(inner, node.arguments) if node.name == "concat" else ())], node.line
            )
        case Kind.CALL if node.name in ("Number", "parseInt") and node.arguments:
            return inner(node.arguments[0])
        case Kind.CALL if any(kid.kind in (Kind.MAP, Kind.FUNCTION) for kid in node.arguments) and not node.receiver:
            return _merged([inner(kid) for kid in node.arguments], node.line)
    return Setting(placeholder(show(node)), node.line)


def _either(values: list[Setting], line: int) -> Setting:
    return _merged(values, line) if any(value.keyed for value in values) else Setting(values, line)


def _merged(values: list[Setting], line: int) -> Setting:
    merged: dict[str, Setting] = {}
    for value in values:
        for key, inner in (value.keyed if isinstance(value.data, dict) else {_OPEN: Setting("")}).items():
            both = merged.get(key, MISSING).keyed and inner.keyed
            merged[key] = _merged([merged[key], inner], inner.line) if both else inner
    return Setting(merged, line)
