// What has become of the sentences of a message, for a reader who may hold no belief from them.

// name: revoked
// Whether the reader, or else the speaker, rejected or edited what it learned there.
EXISTS {
  (judge:Peer)-[judged:OBSERVES]->(o)
  WHERE judged.revoked_at IS NOT NULL AND ($as_of IS NULL OR judged.revoked_at <= $as_of)
    AND said.id IN judged.heard_in
    AND judge.id = CASE WHEN $reader IN source.observers THEN $reader ELSE said.peer END
}

// name: of_sentences
UNWIND $ids AS id
MATCH (o:Observation)-[source:DERIVED_FROM]->(said:Message {workspace: $workspace, id: id})
WHERE NOT source.context
RETURN said.id AS message, source.start AS start, coalesce(source.wording, o.content) AS content,
  {{history.revoked}} AS revoked, COLLECT {
    {{lens.endings}}
    RETURN {
      message: m.id, at: m.created_at, retracts: coalesce(m.id IN source.retracted_in, false),
      start: head([(m)<-[span:DERIVED_FROM {context: false}]-()-[:CONFLICTS_WITH]->(o) | span.start])
    }
  } AS endings

// name: contradictions
// Those that have one of the conclusions $ids as a side.
UNWIND $ids AS id
MATCH (observer:Peer)-[:OBSERVES {id: id}]->(:Observation {workspace: $workspace})
  <-[:DERIVED_FROM]-(o:Observation)<-[b:OBSERVES]-(observer)
WHERE o.level = 'contradiction' AND {{lens.belief}}
WITH DISTINCT observer, b, o
RETURN {{records.conclusion}} AS item ORDER BY b.since, b.id
