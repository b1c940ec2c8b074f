// Reading a workspace for an export, and writing one back. Labels come from graphmem/domain/graph_schema.py.

// name: state
MATCH (w:Workspace {uid: $workspace})
RETURN w.import_position IS NOT NULL AS is_importing, EXISTS {
  MATCH (j:Job {kind: 'erase'}) WHERE j.due IS NOT NULL AND j.workspace = $workspace
} AS is_erasing

// name: ids
MATCH (n:{{label}} {workspace: $workspace}) WHERE n.id IS NOT NULL
RETURN collect(n.id) AS ids

// name: nodes
UNWIND $ids AS id
MATCH (n:{{label}} {workspace: $workspace, id: id})
RETURN n {.*, embedding: null, metadata_terms: null, metadata_texts: null} AS fields

// name: edges
// A peer has too many to read at once, so its edges are read from their other end.
UNWIND $ids AS id
MATCH (n:{{label}} {workspace: $workspace, id: id})
RETURN id, [(n)-[r]->(other) | [type(r), labels(other), other.id, properties(r)]] AS outgoing,
  [(peer:Peer)-[r]->(n) | [type(r), peer.id, properties(r)]] AS from_peers

// name: of_peer
MATCH (p:Peer {workspace: $workspace, id: $peer})
RETURN COLLECT { MATCH (p)-[:MEMBER_OF]->(s:Session) RETURN DISTINCT s.id } AS sessions,
  COLLECT { MATCH (p)-[:KEEPS]->(card:Card) RETURN DISTINCT card.id } AS cards,
  COLLECT { MATCH (p)-[:OBSERVES]->(o:Observation) RETURN DISTINCT o.id } AS observations

// name: witnessed
UNWIND $ids AS id
MATCH (m:Message {workspace: $workspace, id: id}) WHERE {{lens.message}}
RETURN collect(id) AS ids

// name: progress
// The lock makes two imports take turns. A finished one keeps its digest, and has no position.
MATCH (w:Workspace {uid: $workspace})
SET w.lock = true REMOVE w.lock
RETURN w.import_digest AS digest, w.import_position AS position

// name: holds_any
MATCH (n:{{label}} {workspace: $workspace}) WHERE n.id IS NOT NULL
RETURN n.id LIMIT 1

// name: begin
MATCH (w:Workspace {uid: $workspace})
SET w += $properties, w.import_digest = $digest

// name: advance
MATCH (w:Workspace {uid: $workspace})
SET w.import_position = $position

// name: add_nodes
UNWIND $rows AS row
CREATE (n:$(row.labels))
SET n = row.fields, n.workspace = $workspace

// name: set_ledger
MERGE (n:Ledger {workspace: $workspace, id: $id})
SET n += $fields

// name: add_edges
// A conclusion is deeper than its premises, so none can come to rest on itself.
UNWIND $rows AS row
MATCH (a:{{source}} {workspace: $workspace, id: row.source})
MATCH (b:{{label}} {workspace: $workspace, id: row.target})
FILTER CASE WHEN row.is_premise THEN a.depth > coalesce(b.depth, 0) ELSE true END
CREATE (a)-[r:$(row.type)]->(b)
SET r = row.fields
RETURN collect(row.at) AS added

// name: underived
MATCH (m:Message {workspace: $workspace}) WHERE m.id IS NOT NULL AND m.outcome IN ['pending', 'failed']
MATCH (m)-[:IN_SESSION]->(s:Session)
RETURN m {.id, .session, .peer, .observers, .seq, .token_count, .outcome, .outcome_reason} AS message,
  s.configuration AS configuration
ORDER BY m.received_at, m.session, m.seq

// name: wait_for_vectors
// Without them, derivation would find no duplicate and no rival among what was imported.
MATCH (first:Job {id: $first})
UNWIND $ids AS id
MATCH (j:Job {id: id})
CREATE (j)-[:AFTER]->(first)
SET j.due = j.due + $patience

// name: keep_failed
UNWIND $ids AS id
MATCH (j:Job {id: id})
SET j.state = 'failed', j.due = null, j.failed_at = datetime()

// name: seed
MATCH (w:Workspace {uid: $workspace})
RETURN w.seed AS seed
