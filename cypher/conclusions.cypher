// name: get_all
UNWIND $ids AS id
MATCH (observer:Peer)-[b:OBSERVES {id: id}]->(o:Observation {workspace: $workspace})
WHERE {{lens.grounded}}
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

// name: state
// A conclusion that a client wrote. It is never merged with another.
UNWIND range(0, size($stated) - 1) AS position
WITH $stated[position] AS new, position
MATCH (observer:Peer {workspace: $workspace, id: new.fields.stated_by})
MATCH (subject:Peer {workspace: $workspace, id: new.fields.about})
CREATE (observer)-[:OBSERVES {
  id: new.id, since: datetime(), session: new.fields.session, times_derived: 1,
  recorded_at: datetime(), position: position, off_card: new.off_card
}]->(o:Observation:Explicit)-[:ABOUT]->(subject)
SET o = new.fields, o.workspace = $workspace, o.level = 'explicit', o.attribution = 'stated',
  o.confidence = 1.0, o.created_at = datetime()

// name: delete
// Other observers keep their beliefs. The observation goes with the last of them.
MATCH ()-[:OBSERVES {id: $id}]->(o:Observation {workspace: $workspace})
SET o.lock = true REMOVE o.lock
WITH o
MATCH (observer:Peer)-[b:OBSERVES {id: $id}]->(o)
DELETE b
WITH o, observer
CALL (o, observer) {
  MATCH (o)-[source:DERIVED_FROM]->(:Message)
  SET source.observers = [peer IN source.observers WHERE peer <> observer.id]
  WITH source WHERE source.observers = []
  DELETE source
}
CALL (o) {
  FILTER NOT EXISTS { ()-[:OBSERVES]->(o) }
  WITH o, [(o)-[:MENTIONS]->(e) | e] AS mentioned
  DETACH DELETE o
  WITH mentioned
  UNWIND mentioned AS e
  {{entities.drop_if_unmentioned}}
}
CALL () { {{traces.drop_those_that_read}} }
RETURN true AS deleted
