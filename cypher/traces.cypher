// The steps behind an answer. Evidence is named by id, so that no memory is copied here.

// name: add
MATCH (:Workspace {uid: $workspace})
CREATE (n:Trace) SET n = $fields, n.workspace = $workspace, n.created_at = datetime()
WITH n AS added
MATCH (n:Trace {workspace: $workspace}) WHERE n.created_at IS NOT NULL
WITH n ORDER BY n.workspace DESC, n.created_at DESC SKIP $kept
DELETE n

// name: get
MATCH (n:Trace {workspace: $workspace, id: $id})
WHERE n.created_at >= datetime() - duration({hours: $hours})
RETURN n {.id, .question, .level, .steps, .created_at} AS item

// name: drop_those_that_read
MATCH (n:Trace {workspace: $workspace}) WHERE n.id IS NOT NULL AND $id IN n.read
DELETE n

// name: sweep
MATCH (n:Trace) WHERE n.created_at < datetime() - duration({hours: $hours})
WITH n LIMIT $limit
DELETE n
RETURN count(*) AS removed
