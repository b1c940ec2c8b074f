// name: members
// Stays keep their place among the messages, so each peer has witnessed in the copy what it had.
MATCH (copy:Session {workspace: $workspace, id: $copy})
SET copy.last_seq = $last
WITH copy
MATCH (p:Peer)-[stay:MEMBER_OF]->(:Session {workspace: $workspace, id: $session})
CREATE (p)-[new:MEMBER_OF]->(copy)
SET new = properties(stay),
  new.from_seq = CASE WHEN stay.from_seq > $last THEN $last + 1 ELSE stay.from_seq END,
  new.to_seq = CASE WHEN stay.to_seq > $last THEN $last ELSE stay.to_seq END

// name: sizes
MATCH (m:Message {workspace: $workspace, session: $session}) WHERE 0 < m.seq <= $last
RETURN m.seq AS seq, size(m.content) AS text, size(m.metadata) AS metadata

// name: messages
MATCH (copy:Session {workspace: $workspace, id: $copy})
MATCH (p:Peer)-[:SENT]->(m:Message {workspace: $workspace, session: $session})
WHERE 0 < m.seq <= $last
WITH copy, p, m ORDER BY m.seq
CREATE (p)-[:SENT]->(n:Message)-[:IN_SESSION]->(copy)
SET n = m {
  .*, id: $ids[m.seq - 1], session: $copy, received_at: datetime(), observers: [],
  outcome: 'skipped', outcome_reason: $reason, handed_at: null, first_handed_at: null,
  embedding: null, layout: null
}
WITH m, n
CALL (m, n) {
  FILTER m.embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(n, 'embedding', m.embedding)
}
WITH n ORDER BY n.seq
WITH collect(n) AS run
{{messages.chain}}

// name: copies
// Each `copy` that cloning made of the message `m`.
MATCH (copy:Message {workspace: $workspace, created_at: m.created_at})
WHERE copy.seq = m.seq AND copy.peer = m.peer AND copy.content = m.content
  AND copy.outcome_reason = $copied AND coalesce(m.outcome_reason, '') <> $copied

// name: copies_of
MATCH (m:Message {workspace: $workspace, id: $id})
{{clones.copies}}
RETURN copy.id AS id
