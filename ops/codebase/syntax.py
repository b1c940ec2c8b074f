"""tree-sitter's grammars, and small readers of its nodes. None of them recurses."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import tree_sitter_javascript
import tree_sitter_python
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from .records import Kind, Symbol

_GRAMMARS: dict[str, Callable[[], object]] = {
    "python": tree_sitter_python.language,
    "javascript": tree_sitter_javascript.language,
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
}


@cache
def _parser(grammar: str) -> Parser:
    return Parser(Language(_GRAMMARS[grammar]()))


def parse(source: str, grammar: str) -> Node:
    return _parser(grammar).parse(source.encode(errors="replace")).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def unwrapped(nodes: Iterable[Node], wrappers: set[str]) -> Iterator[Node]:
    """`nodes` in order, with each wrapper replaced by what it holds."""
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        if node.type in wrappers:
            waiting += reversed(children(node))
        else:
            yield node


def descendants(root: Node, types: set[str]) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type in types:
            yield node
        waiting += node.named_children


def symbol(name: str, kind: Kind, node: Node) -> Symbol:
    return Symbol(name, kind, node.start_point[0] + 1, node.end_point[0] + 1)
