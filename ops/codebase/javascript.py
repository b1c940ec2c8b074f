"""The symbols and imports in a JavaScript or TypeScript file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from .records import Import, Kind, Symbol
from .syntax import children, descendants, field, symbol, text, unwrapped

_KINDS: dict[str, Kind] = {
    "abstract_class_declaration": "class",
    "arrow_function": "function",
    "class": "class",
    "class_declaration": "class",
    "enum_declaration": "type",
    "function_declaration": "function",
    "function_expression": "function",
    "function_signature": "function",
    "generator_function": "function",
    "generator_function_declaration": "function",
    "interface_declaration": "type",
    "type_alias_declaration": "type",
}
_METHODS = {"abstract_method_signature", "method_definition", "method_signature"}
_NAMESPACES = {"internal_module", "module"}
_SAME_SCOPE = {"ERROR", "ambient_declaration", "expression_statement", "statement_block"}
_SAME_VALUE = {
    "as_expression",
    "await_expression",
    "parenthesized_expression",
    "satisfies_expression",
}
_IMPORTING = {"call_expression", "export_statement", "import_require_clause", "import_statement"}
_COMMON_JS = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")
_PROTOTYPE = re.compile(r"([\w$]+)\.prototype(\.[\w$]+)")


def symbols(root: Node) -> Iterator[Symbol]:
    exported = _exported_names(root)
    scopes = [("", root)]
    while scopes:
        owner, scope = scopes.pop()
        for node, is_export in _declarations(scope):
            if node.type in _NAMESPACES:
                name = text(field(node, "name"))
                # `declare module "x"` adds nothing to the names inside it.
                inner = owner if name.startswith(("'", '"')) else f"{owner}{name}."
                scopes += [(inner, body) for body in node.children_by_field_name("body")]
            else:
                found = _declared(node, is_export, exported)
                yield from (each._replace(name=owner + each.name) for each in found)


def _declarations(scope: Node) -> Iterator[tuple[Node, bool]]:
    for statement in unwrapped(children(scope), _SAME_SCOPE):
        if statement.type == "export_statement":
            yield from ((node, True) for node in unwrapped(children(statement), _SAME_SCOPE))
        else:
            yield statement, False


def _exported_names(root: Node) -> set[str]:
    """Those exported apart from their declarations, by `export {a}` or `export default a`."""
    nodes = [node for node, is_export in _declarations(root) if is_export]
    listed = unwrapped(nodes, {"export_clause"})
    names = {"export_specifier", "identifier"}
    return {text(field(node, "name") or node) for node in listed if node.type in names}


def _declared(node: Node, is_export: bool, exported: set[str]) -> Iterator[Symbol]:
    if node.type in _KINDS and (is_export or field(node, "name")):
        yield from _defined(text(field(node, "name")) or "default", node, node)
    elif node.type in ("lexical_declaration", "variable_declaration"):
        is_const = text(field(node, "kind")) == "const"
        for declarator in children(node):
            yield from _variables(declarator, is_export, is_const, exported)
    elif node.type == "assignment_expression":
        yield from _assigned(node)


def _variables(node: Node, is_export: bool, is_const: bool, exported: set[str]) -> Iterator[Symbol]:
    value = _value(node, "value")
    for name in _bound_names(field(node, "name")):
        is_constant = is_const and not _is_import(value)
        if is_export or name in exported or is_constant or _kind(value) != "constant":
            yield from _defined(name, value, node)


def _assigned(node: Node) -> Iterator[Symbol]:
    """CommonJS exports, and methods from before classes."""
    target, value = text(field(node, "left")), _value(node, "right")
    if (method := _PROTOTYPE.fullmatch(target)) and _kind(value) == "function":
        yield symbol(method[1] + method[2], "method", node)
    elif not (export := _COMMON_JS.fullmatch(target)) or not value or value.type == "identifier":
        return
    elif export[1] or value.type in _KINDS:
        yield from _defined(export[1] or text(field(value, "name")) or "default", value, node)
    elif value.type == "object":
        yield from (symbol(name, "function", member) for name, member in _functions_in(value))


def _defined(name: str, value: Node | None, span: Node) -> Iterator[Symbol]:
    yield symbol(name, _kind(value), span)
    if _kind(value) == "class":
        for method, member in _functions_in(field(value, "body")):
            yield symbol(f"{name}.{method}", "method", member)


def _functions_in(body: Node | None) -> Iterator[tuple[str, Node]]:
    """The members of a class or an object that are methods, or hold a function."""
    for member in children(body):
        if member.type in _METHODS or _kind(_value(member, "value")) == "function":
            name = field(member, "name") or field(member, "property") or field(member, "key")
            yield " ".join((_literal(name) or text(name)).split()), member


def _kind(value: Node | None) -> Kind:
    return _KINDS.get(value.type, "constant") if value else "constant"


def _value(node: Node, name: str) -> Node | None:
    return next(unwrapped(node.children_by_field_name(name), _SAME_VALUE), None)


def _bound_names(pattern: Node | None) -> Iterator[str]:
    waiting = [pattern] if pattern else []
    while waiting:
        node = waiting.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text(node)
        # Neither the key in `{key: name}` nor the default in `{name = other}` is bound.
        inner = field(node, "left") or field(node, "value")
        waiting += [inner] if inner else reversed(children(node))


def _is_import(value: Node | None) -> bool:
    while value and value.type == "member_expression":
        value = field(value, "object")
    return bool(value and _imported_by_call(value))


def imports(root: Node) -> Iterator[Import]:
    for node in descendants(root, _IMPORTING):
        if source := _literal(field(node, "source")) or _imported_by_call(node):
            yield Import(source)


def _imported_by_call(call: Node) -> str:
    function = field(call, "function")
    is_name = function and function.type in ("identifier", "import")
    if not is_name or text(function) not in ("import", "require"):
        return ""
    return _literal(next(iter(children(field(call, "arguments"))), None))


def _literal(node: Node | None) -> str:
    """A string's value, if nothing in it has to be worked out."""
    parts = children(node)
    return text(parts[0]) if [part.type for part in parts] == ["string_fragment"] else ""
