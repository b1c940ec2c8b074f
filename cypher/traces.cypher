// The steps behind an answer. Evidence is named by id, so that no memory is copied here.

// name: add
// Not if something was forgotten since its question was asked: it might hold those words.
MATCH (:Workspace {uid: $workspace}) WHERE NOT {{traces.is_stale}}
CREATE (n:Trace) SET n = $fields, n.workspace = $workspace, n.created_at = datetime()
WITH n AS added
MATCH (n:Trace {workspace: $workspace}) WHERE n.created_at IS NOT NULL
WITH n ORDER BY n.workspace DESC, n.created_at DESC SKIP $kept
DELETE n

// name: is_stale
EXISTS { (ledger:Ledger {workspace: $workspace, id: 'beliefs'}) WHERE ledger.forgot_at >= $asked }

// name: drop_if_stale
MATCH (n:Trace {workspace: $workspace, id: $id}) WHERE {{traces.is_stale}}
DELETE n

// name: get
MATCH (n:Trace {workspace: $workspace, id: $id})
WHERE n.created_at >= datetime() - duration({hours: $hours})
RETURN n {.id, .question, .level, .steps, .created_at} AS item

// name: drop_those_that_read
MATCH (n:Trace {workspace: $workspace}) WHERE n.id IS NOT NULL AND any(id IN $ids WHERE id IN n.read)
DELETE n

// name: sweep
MATCH (n:Trace) WHERE n.created_at < datetime() - duration({hours: $hours})
WITH n LIMIT $limit
DELETE n
RETURN count(*) AS removed
