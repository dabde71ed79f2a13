"""Reading YAML that a stranger wrote."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from checks.core.text import shortened

# An alias repeats a whole subtree, so a small file can stand for billions of values.
MOST_VALUES = 200_000
MOST_DEPTH = 100


class BadYaml(ValueError):
    """YAML that cannot be read. The message says what is wrong and where."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"line {line}: {message}")
        self.problem = message
        self.line = line


class _Composer(yaml.composer.Composer, yaml.resolver.Resolver):
    """Builds the tree from a parser's events, and stops at the bounds. libyaml's own would overflow the C stack."""

    def __init__(self, parser: Any, most: int) -> None:
        yaml.composer.Composer.__init__(self)
        yaml.resolver.Resolver.__init__(self)
        self.check_event, self.peek_event, self.get_event = parser.check_event, parser.peek_event, parser.get_event
        self._most = most
        self._seen = 0
        self._depth = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self._seen += 1
        if self._seen > self._most:
            raise BadYaml(f"it holds more than {self._most:,} values")
        if self._depth > MOST_DEPTH:
            raise BadYaml("it is nested too deeply")
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node


class _PythonParser(yaml.SafeLoader):
    """PyYAML's parser, but it refuses deep nesting early: its scanner looks at every open bracket for each token."""

    def fetch_flow_collection_start(self, token_class: type) -> None:
        if self.flow_level > MOST_DEPTH:
            raise BadYaml("it is nested too deeply")
        super().fetch_flow_collection_start(token_class)


def _composed(text: str, most: int) -> yaml.Node | None:
    """Parse with libyaml, which is quicker. What it refuses goes to PyYAML, which takes more and explains better."""
    if yaml.__with_libyaml__:
        with suppress(yaml.YAMLError, UnicodeError):
            return _Composer(yaml.CSafeLoader(text), most).get_single_node()
    return _Composer(_PythonParser(text), most).get_single_node()


def compose(text: str, most: int = MOST_VALUES) -> yaml.Node | None:
    """The node tree of one document, which keeps line numbers. Aliases and nesting are bounded."""
    try:
        root = _composed(text, most)
    except BadYaml:
        raise
    except RecursionError:
        raise BadYaml("it is nested too deeply") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise BadYaml(f"it holds the control character U+{error.character:04X}", line) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise _explained(error) from None
    pending = [(root, 0)] if root is not None else []
    seen = 0
    while pending:
        node, depth = pending.pop()
        seen += 1
        if seen > most:
            raise BadYaml(f"with its aliases expanded it holds more than {most:,} values")
        if depth > MOST_DEPTH:
            raise BadYaml("it is nested too deeply, or an alias refers to itself")
        if isinstance(node, yaml.ScalarNode) and node.style == '"':
            # PyYAML leaves an escape such as \ud83d as half a character, which cannot be printed or stored.
            node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        pending.extend((child, depth + 1) for child in _children(node))
    return root


def construct(node: yaml.Node | None) -> object:
    """The plain Python value of a node from `compose`."""
    if node is None:
        return None
    try:
        return yaml.constructor.SafeConstructor().construct_document(node)
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise _explained(error) from None  # PyYAML lets these out for values such as `!!int x`


def load(text: str) -> object:
    return construct(compose(text))


def _children(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.SequenceNode):
        yield from node.value
    elif isinstance(node, yaml.MappingNode):
        for pair in node.value:
            yield from pair


def _explained(error: Exception) -> BadYaml:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark is not None:
        return BadYaml(
            shortened(", ".join(filter(None, [error.context, error.problem])), 200), error.problem_mark.line + 1
        )
    return BadYaml(shortened(str(error), 200))
