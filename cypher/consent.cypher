// An observation has the consent of the peer that it is about, so that a lens needs no second node.

// name: set
// With more consent than before, dreams read its beliefs again.
MATCH (p:Peer {workspace: $workspace, id: $peer})
WITH p, p.consent AS former
SET p.consent = $consent
WITH p, former
CALL (p, former) {
  MATCH (p)<-[:ABOUT]-(o:Observation)
  SET o.consent = $consent
  WITH o WHERE $consent = 'inferred' AND coalesce(former <> 'inferred', $is_opt_in)
  MATCH ()-[b:OBSERVES]->(o)
  REMOVE b.dreamed
}
RETURN p {{records.peer}} AS item

// name: uncovered
// A contradiction goes with its sides.
MATCH (p:Peer {workspace: $workspace, id: $peer})<-[:ABOUT]-(o:Observation)
WHERE p.uid = $uid AND (o.level <> 'contradiction' OR o.imported)
  AND (p.consent = 'none' OR (p.consent = 'stated' AND (o.attribution = 'inferred' OR o.imported)))
RETURN o.id AS id LIMIT $limit

// name: drop_the_rest
MATCH (p:Peer {workspace: $workspace, id: $peer}) WHERE p.uid = $uid AND p.consent <> 'inferred'
CALL (p) { MATCH (p)<-[:ABOUT]-(card:Card) WHERE p.consent = 'none' DETACH DELETE card }
MATCH (d:Dream {workspace: $workspace}) WHERE d.id IS NOT NULL AND d.observed = $peer
OPTIONAL MATCH (d)<-[:PART_OF]-(attempt:Attempt)
DETACH DELETE attempt, d

// name: unwilling
UNWIND $peers AS id
OPTIONAL MATCH (p:Peer {workspace: $workspace, id: id})
FILTER coalesce(p.consent, $consent) = 'none'
RETURN id

// name: messages
MATCH (:Peer {workspace: $workspace, id: $peer})-[:SENT]->(m:Message) WHERE {{lens.message}}
RETURN m {{records.message}} AS item ORDER BY m.created_at, m.seq

// name: cards
MATCH (keeper:Peer)-[:KEEPS]->(card:Card)-[:ABOUT]->(:Peer {workspace: $workspace, id: $peer})
RETURN keeper.id AS observer_id, card.lines AS lines ORDER BY observer_id
