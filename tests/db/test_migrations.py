import re

from graphmem.db import migrations
from tests.support.jobs import cypher


async def test_every_index_is_made_as_its_last_migration_says(graph):
    """`IF NOT EXISTS` passes over one whose name is taken."""
    statements = (it for _, its in sorted(migrations.migrations().items()) for it in its)
    found = (re.search(r"CREATE INDEX (\w+).* ON \((.*)\)", it, re.DOTALL) for it in statements)
    wanted = {it[1]: re.findall(r"\.(\w+)", it[2]) for it in found if it}
    made = {it["name"]: it["properties"] for it in await cypher(graph, "SHOW INDEXES")}
    assert len(wanted) > 20
    assert {name: made.get(name) for name in wanted} == wanted


async def test_an_index_that_another_process_makes_at_the_same_moment_is_no_error(
    graph, monkeypatch
):
    [first, *_] = (it for it in migrations.migrations()[11] if "IF NOT EXISTS" in it)
    run_all, tries = migrations._run_all, []

    async def beaten_once(statements, tx):
        tries.append(statements)
        # Without those words, Neo4j fails in the way that it does in the race.
        await run_all([first.replace("IF NOT EXISTS", "")] if len(tries) == 1 else statements, tx)

    monkeypatch.setattr(migrations, "_run_all", beaten_once)
    await migrations._apply(graph, [first])
    assert len(tries) == 2
