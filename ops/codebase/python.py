"""The symbols and imports in a Python file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from .records import Import, Kind, Symbol
from .syntax import children, descendants, field, symbol, text, unwrapped

# What is defined inside these belongs to the scope around them.
_SAME_SCOPE = {
    "ERROR",
    "block",
    "elif_clause",
    "else_clause",
    "except_clause",
    "expression_statement",
    "finally_clause",
    "if_statement",
    "try_statement",
    "with_statement",
}
_MAIN = re.compile(r"__name__ *== *.__main__.")
_UNPACKING = {"list_pattern", "list_splat_pattern", "pattern_list", "tuple_pattern"}
_IMPORTING = {"call", "import_from_statement", "import_statement"}
_IMPORTERS = {"__import__", "import_module", "importlib.import_module"}


def symbols(root: Node) -> Iterator[Symbol]:
    scopes = [("", root)]
    while scopes:
        owner, scope = scopes.pop()
        for statement in _statements(scope):
            node = field(statement, "definition") or statement  # Beneath its decorators.
            name = owner + text(field(node, "name"))
            if node.type == "function_definition":
                yield symbol(name, "method" if owner else "function", statement)
            elif node.type == "class_definition":
                yield symbol(name, "class", statement)
                scopes += [(f"{name}.", body) for body in node.children_by_field_name("body")]
            elif not owner:
                yield from _bound(node)


def _statements(scope: Node) -> Iterator[Node]:
    """But for those under `if __name__ == "__main__"`, which no importer sees."""
    seen = [node for node in children(scope) if not _MAIN.fullmatch(text(field(node, "condition")))]
    return unwrapped(seen, _SAME_SCOPE)


def _bound(node: Node) -> Iterator[Symbol]:
    if node.type == "type_alias_statement":
        yield symbol(text(field(node, "left")).partition("[")[0].strip(), "type", node)
    names: list[str] = []
    value: Node | None = node
    while value and value.type == "assignment":
        targets = unwrapped(value.children_by_field_name("left"), _UNPACKING)
        names += [text(target) for target in targets if target.type == "identifier"]
        value = field(value, "right")
    for name in names:
        if kind := _kind(name, text(field(node, "type")), value):
            yield symbol(name, kind, node)


def _kind(name: str, annotation: str, value: Node | None) -> Kind | None:
    """Python exports every public name; a private one counts if it is written as a constant."""
    if name.startswith("_") and not name.isupper():
        return None
    if annotation.endswith("TypeAlias"):
        return "type"
    return "function" if value and value.type == "lambda" else "constant"


def imports(root: Node) -> Iterator[Import]:
    for node in descendants(root, _IMPORTING):
        names = [_dotted(name) for name in node.children_by_field_name("name")]
        if node.type == "import_statement":
            yield from map(Import, names)
        elif node.type == "import_from_statement":
            source = _dotted(field(node, "module_name"))
            yield from (Import(source, name) for name in names or [""])
        elif source := _imported_by_call(node):
            yield Import(source)


def _dotted(node: Node | None) -> str:
    """Without its alias, and the spaces or line breaks that may stand around a dot."""
    return "".join(text(field(node, "name") or node).replace("\\", "").split())


def _imported_by_call(call: Node) -> str:
    function = field(call, "function")
    # Counted first, or each link in a chain of calls would copy the text of all before it.
    if not function or function.descendant_count > 4 or text(function) not in _IMPORTERS:
        return ""
    first = children(next(iter(children(field(call, "arguments"))), None))
    is_literal = [part.type for part in first] == ["string_start", "string_content", "string_end"]
    return text(first[1]) if is_literal else ""
