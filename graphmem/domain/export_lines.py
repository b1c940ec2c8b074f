"""The four kinds of line in an export, and how each is written."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from graphmem.domain.graph_schema import FORMAT, VERSION
from graphmem.domain.types import Json

TIME, DAY = "$time", "$day"
# Some programs end a line at these too.
_BREAKS = {ord(it): f"\\u{ord(it):04x}" for it in "\x85\u2028\u2029"}


class NodeKey(NamedTuple):
    label: str
    id: str

    def __str__(self) -> str:
        return f"{self.label} {self.id!r}"


@dataclass(frozen=True)
class Header:
    workspace: str
    peer: str | None
    properties: Json


@dataclass(frozen=True)
class ExportNode:
    key: NodeKey
    properties: Json


@dataclass(frozen=True)
class ExportEdge:
    source: NodeKey
    type: str
    target: NodeKey
    properties: Json = field(default_factory=dict)

    @property
    def shape(self) -> tuple[str, str, str]:
        return self.source.label, self.type, self.target.label


@dataclass(frozen=True)
class End:
    nodes: int = 0
    edges: int = 0

    def counting(self, line: "Line") -> "End":
        return End(
            self.nodes + isinstance(line, ExportNode), self.edges + isinstance(line, ExportEdge)
        )

    def __str__(self) -> str:
        return f"{self.nodes:,} nodes and {self.edges:,} edges"


Line = Header | ExportNode | ExportEdge | End


def written(line: Line) -> str:
    """The same text for the same line, so that two exports can be compared."""
    whole: Json
    match line:
        case Header(workspace, peer, _):
            whole = {"format": FORMAT, "version": VERSION, "workspace": workspace, "peer": peer}
        case ExportNode(key, _):
            whole = {"node": key.label, "id": key.id}
        case ExportEdge(source, kind, target, _):
            whole = {"edge": kind, "from": source, "to": target}
        case End():
            return json.dumps({"end": vars(line)})
    if line.properties:
        whole["properties"] = dict(sorted(line.properties.items()))
    text = json.dumps(whole, ensure_ascii=False, allow_nan=False, default=_tagged)
    return text if text.isascii() else text.translate(_BREAKS)


def _tagged(value: date) -> Json:
    return {TIME if isinstance(value, datetime) else DAY: value.isoformat()}


@dataclass(frozen=True)
class ExportBatch:
    """The `lines` of the export `digest` from `position` on. Its header is at 0."""

    digest: str
    position: int
    lines: Sequence[Line]
