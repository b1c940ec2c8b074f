// name: get
MATCH (observer:Peer)-[b:OBSERVES {id: $id}]->(o:Observation {workspace: $workspace})
RETURN {{records.conclusion}} AS item

// name: matching
MATCH (observer:Peer {workspace: $workspace})-[b:OBSERVES]->(o:Observation)
WHERE observer.id IS NOT NULL AND {{lens.belief}} AND {{filter}}

// name: page
WITH observer, b, o
ORDER BY b.since {{order}}, b.recorded_at {{order}}, b.position {{order}}, b.id {{order}}
SKIP $skip LIMIT $limit
RETURN {{records.conclusion}} AS item

// name: source_messages
UNWIND $ids AS id
MATCH (observer:Peer)-[b:OBSERVES {id: id}]->(o:Observation {workspace: $workspace})
MATCH (o)-[source:DERIVED_FROM]->(m:Message)
WHERE {{lens.source}} AND {{lens.message}}
RETURN b.id AS conclusion, m {{records.message}} AS message,
  source.start AS start, source.end AS end, source.context AS context
ORDER BY source.context, m.created_at, m.seq, source.start

// name: premises
UNWIND $ids AS id
MATCH (observer:Peer)-[start:OBSERVES {id: id}]->(:Observation {workspace: $workspace})
  -[:DERIVED_FROM]->(o:Observation)
MATCH (observer)-[b:OBSERVES]->(o)
RETURN start.id AS start, {{records.conclusion}} AS item

// name: consequences
UNWIND $ids AS id
MATCH (observer:Peer)-[start:OBSERVES {id: id}]->(:Observation {workspace: $workspace})
  <-[:DERIVED_FROM]-(o:Observation)
MATCH (observer)-[b:OBSERVES]->(o)
RETURN start.id AS start, {{records.conclusion}} AS item
