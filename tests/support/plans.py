"""The queries that must start from an index, and the scans in their plans."""

from graphmem.db.graph import packed
from graphmem.db.queries import query

SCANS = ("AllNodesScan", "LabelScan", "TypeScan", "NodeIndexScan", "RelationshipIndexScan")
_NAMES = """
audit.matching belief_index.for_card belief_index.most_frequent belief_index.most_telling
belief_index.nearest_by_index belief_index.newest belief_index.newest_not_embedded
belief_index.size beliefs.binding beliefs.for_card beliefs.nearest beliefs.newest
beliefs.not_embedded briefing.held canon.matching capture.add_events capture.drop_events
capture.get_all capture.matching capture.of_peer capture.unseen cards.labelled code.candidates
code.clear code.digests code.naming code.texts conclusions.beneath conclusions.get_all
conclusions.matching conclusions.node_of conclusions.state consent.uncovered deletion.close_gaps
deletion.drop_jobs dreams.finish dreams.premises dreams.restless entities.link erasure.next_batch
erasure.retire_session exports.edges exports.ids exports.nodes exports.underived handouts.record
history.contradictions history.of_sentences imports.contents imports.drop_empty_sessions
imports.get imports.idle_peers imports.premises imports.seen imports.taken imports.unplace
jobs.claim jobs.counts jobs.due_kinds jobs.follow_derivation jobs.is_waiting ledger.lock
members.not_joined messages.append messages.get messages.latest messages.newest
observations.support perspectives.pairs perspectives.witnesses policy.close policy.overruled
policy.screen recall.by_entity recall.by_passage recall.by_summary_words recall.messages
recall.messages_awaiting_vectors recall.messages_by_date recall.messages_by_meaning
recall.messages_one_by_one recall.observations recall.observations_by_meaning receipts.parked
rederivation.listed rederivation.sayings relations.held_from review.matching review.states
revision.candidates
scopes.members settlement.set_beliefs settlement.subgraph skills.all skills.draft
skills.latest_sessions skills.material summaries.add summaries.latest summaries.material traces.add
tree.entities tree.files tree.peers tree.repos tree.sessions usage.add usage.totals vectors.stale
webhooks.lock_all webhooks.strand_is_busy webhooks.wanting work.calls work.failures
work.last_session work.turn
"""
HOT_QUERIES = _NAMES.split()


def operators(plan):
    yield plan["operatorType"]
    for child in plan.get("children", []):
        yield from operators(child)


async def scans(graph, name):
    held, source = query("beliefs.of_reader", filter="true"), query("recall.stayed_for")
    text = query(name, filter="true", held=held, source=source, narrowing="", label="Message")
    text += f"\n{query('filters.count')}" * name.endswith(".matching")
    result = await graph.driver.execute_query(f"CYPHER 25 EXPLAIN {packed(text)}", given={})
    return [step for step in operators(result.summary.plan) if any(it in step for it in SCANS)]
