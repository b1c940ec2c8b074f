// A deleted session or workspace is hidden at once. A job then erases it, one batch at a time.

// name: retire_session
MATCH (w:Workspace {uid: $workspace})
SET w.erasing = coalesce(w.erasing, []) + $session
WITH w
MATCH (s:Session {workspace: $workspace, id: $session})
SET s.is_active = false
WITH s
MATCH (j:Job {workspace: $workspace}) WHERE j.state IS NOT NULL AND j.session = $session
DETACH DELETE j

// name: lock_learned
// The observations that the first $limit messages gave, locked against a new source.
MATCH (m:Message {workspace: $workspace, session: $session}) WHERE m.seq > 0
WITH m ORDER BY m.workspace, m.session, m.seq LIMIT $limit
WITH collect(m) AS batch
CALL (batch) {
  UNWIND batch AS m
  MATCH (o:Observation)-[:DERIVED_FROM]->(m)
  WITH DISTINCT o ORDER BY o.id
  SET o.lock = true REMOVE o.lock
  RETURN collect(o.id) AS observations
}
RETURN [m IN batch | m.id] AS messages, observations

// name: messages
UNWIND $ids AS id
MATCH (m:Message {workspace: $workspace, id: id})
OPTIONAL MATCH (passage:Passage)-[:PART_OF]->(m)
DETACH DELETE m, passage

// name: reconsider
// Each belief stands as its remaining sources would have made it, or goes if it has none.
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o)
  WITH b, COLLECT {
    MATCH (o)-[source:DERIVED_FROM]->(m:Message) WHERE NOT source.context AND {{lens.source}}
    RETURN m ORDER BY m.created_at, m.seq
  } AS heard
  CALL (b, heard) {
    WHEN heard = [] THEN DELETE b
    ELSE SET b.times_derived = size(heard), b.since = heard[0].created_at,
      b.session = heard[0].session,
      b.off_card = CASE WHEN all(m IN heard WHERE m.off_card IS NOT NULL) THEN true END
  }
}
WITH o WHERE NOT EXISTS { ()-[:OBSERVES]->(o) }
DETACH DELETE o

// name: of_session
MATCH (n:{{label}} {workspace: $workspace, session: $session}) WHERE n.{{key}} IS NOT NULL
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS removed

// name: session
MATCH (w:Workspace {uid: $workspace})
SET w.erasing = [name IN w.erasing WHERE name <> $session]
WITH w
MATCH (s:Session {workspace: $workspace, id: $session}) WHERE NOT s.is_active
DETACH DELETE s

// name: retire_workspace
// Its name is free again at once: all inside it is found by its uid.
MATCH (w:Workspace {uid: $workspace})
SET w.lock = true REMOVE w.lock
WITH w, COUNT {
  MATCH (s:Session {workspace: $workspace}) WHERE s.id IS NOT NULL AND s.is_active
} AS active
CALL (w, active) {
  FILTER active = 0
  REMOVE w.id
}
RETURN active

// name: of_workspace
MATCH (n:{{label}} {workspace: $workspace}) WHERE n.{{key}} IS NOT NULL AND coalesce(n.id <> $job, true)
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS removed

// name: workspace
MATCH (w:Workspace {uid: $workspace})
DETACH DELETE w
