"""Queueing the dreams that nobody asked for."""

from graphmem import configuration
from graphmem.context import dreaming
from graphmem.records import Workspace
from graphmem.settings import Settings
from graphmem.store.graph import Graph
from graphmem.store.metadata import decoded


async def schedule_due(graph: Graph, settings: Settings) -> None:
    """For each pair whose new evidence is plenty, or has waited long, once the model is idle."""
    if not settings.dream_hours:
        return
    interval = round(settings.dream_hours * 3600)
    for row in await graph.read("dreams.restless", idle=round(settings.dream_idle_minutes * 60)):
        workspace = Workspace(**decoded(row["item"]))
        if not configuration.resolve("dream", "enabled", True, workspace.configuration):
            continue
        pairs = await graph.read("dreams.pairs", workspace=workspace.uid, interval=interval)
        for pair in (it for it in pairs if not it["is_stuck"]):
            if pair["overdue"] or pair["new"] >= settings.dream_threshold:
                await dreaming.schedule(graph, workspace, pair["observer"], pair["observed"], None)
        if not pairs:
            await graph.write("dreams.rest", workspace=workspace.uid, lessons=row["lessons"])
