// name: turn
// A message with all that reading it needs. `before` is the turn it follows, if its author saw that,
// and `own` is its author's last, if that was only a few turns ago.
MATCH (author:Peer)-[:SENT]->(m:Message {workspace: $workspace, id: $id})-[:IN_SESSION]->(s:Session)
OPTIONAL MATCH (before:Message)-[:NEXT]->(m)
WHERE before.seq = m.seq - 1 AND (before.private IS NULL OR (m.private AND before.peer = m.peer))
OPTIONAL CALL (m) {
  MATCH (own:Message {workspace: $workspace, session: m.session})
  WHERE m.seq - 3 <= own.seq < m.seq AND own.peer = m.peer
  RETURN own ORDER BY own.seq DESC LIMIT 1
}
WITH author, m, before, CASE WHEN own.private IS NULL OR m.private THEN own END AS own,
  [(p:Peer)-[stay:MEMBER_OF]->(s) WHERE p.id IN m.observers | stay {.from_seq, .to_seq, peer: p.id}] AS stays
WITH author, m, before, own, [turn IN [before, own] | [
  stay IN stays WHERE stay.from_seq <= turn.seq <= coalesce(stay.to_seq, turn.seq) | stay.peer
]] AS saw
RETURN m {{records.message}} AS message, author.name AS name, m.observers AS observers,
  coalesce(m.venue, []) AS venue, author.consent AS consent,
  head(COLLECT { MATCH (n:Workspace {uid: $workspace}) RETURN n {.metadata, .configuration} }) AS house,
  head(COLLECT { MATCH (n:Workspace {uid: $workspace}) RETURN n.seed }) AS seed,
  m.rederived IS NOT NULL AS is_again, m.received_at AS received_at, saw[0] AS saw_before, saw[1] AS saw_own_before,
  CASE WHEN author.id IN saw[0] THEN before {{records.message}} END AS before,
  head([(sender:Peer)-[:SENT]->(before) | sender.name]) AS name_before,
  own {{records.message}} AS own_before

// name: acquaintances
// The peers whom the author of a message may mean by $words: those it has shared a session with.
MATCH (author:Peer)-[:SENT]->(m:Message {workspace: $workspace, id: $id})-[:IN_SESSION]->(s:Session)
MATCH (n:Peer {workspace: $workspace})
WHERE n.id IS NOT NULL AND n <> author
  AND any(word IN $words WHERE toLower(coalesce(n.name, n.id)) STARTS WITH word)
  AND EXISTS { (n)-[:MEMBER_OF]->(:Session)<-[:MEMBER_OF]-(author) }
OPTIONAL CALL (n, s, m) {
  MATCH (n)-[stay:MEMBER_OF]->(s)
  RETURN stay ORDER BY stay.from_seq <= m.seq DESC, stay.joined_at DESC LIMIT 1
}
RETURN n.id AS id, n.name AS name, n.configuration AS configuration, n.consent AS consent,
  stay IS NOT NULL AS in_session, stay.observe_me AS observe_me

// name: alike
MATCH (o:Observation)
SEARCH o IN (
  VECTOR INDEX observation_vectors FOR $vector
  WHERE o.workspace = $workspace AND o.embedding_model = $model AND o.about = $about LIMIT 100
) SCORE AS score
WITH o, score WHERE o.stated_by = $stated_by AND o.level = 'explicit' AND o.attribution <> 'stated'
  AND coalesce(o.said_in, o.venue, []) = $said_in
RETURN o.id AS id, o.content AS content ORDER BY score DESC LIMIT $limit

// name: add
// Its id is a hash of what it says, so the constraint merges a fact that two workers find at once.
MATCH (subject:Peer {workspace: $workspace, id: $fields.about}) WHERE coalesce(subject.consent <> 'none', true)
MERGE (n:Observation {workspace: $workspace, id: $id})
ON CREATE SET n:Explicit, n += $fields, n.level = 'explicit', n.created_at = datetime(),
  n.consent = subject.consent
SET n.gives_name = coalesce($fields.gives_name, n.gives_name), n.category = coalesce($fields.category, n.category)
MERGE (n)-[:ABOUT]->(subject)
WITH n
CALL (n) {
  WITH n, {vector: $vector} AS item WHERE n.embedding IS NULL AND n.content = $fields.content
  {{vectors.set}}
}
RETURN n.content AS content

// name: set
UNWIND $nodes AS node
MATCH (o:Observation {workspace: $workspace, id: node.id})
SET o += node

// name: support
// The sources of one saying, if none was forgotten since it was read. Settling makes the beliefs.
// One who rejected or edited what these words gave before does not learn from them again.
MATCH (said:Message {workspace: $workspace, id: $message})
WITH said, COLLECT {
  UNWIND $sources AS source
  MATCH (m:Message {workspace: $workspace, id: source.message})
  RETURN {message: m, span: source}
} AS found, COLLECT {
  MATCH (peer:Peer)-[b:OBSERVES]->(:Observation)-[source:DERIVED_FROM]->(said)
  WHERE b.revoked_at IS NOT NULL AND said.id IN b.heard_in AND NOT source.context
    AND source.start < $sources[0].end AND $sources[0].start < source.end
  RETURN peer.id
} AS unwilling
WHERE size(found) = size($sources)
MATCH (o:Observation {workspace: $workspace, id: $id})
WHERE NOT EXISTS { (o)-[:DERIVED_FROM {context: false}]->(said) }
SET o.ends_at = CASE WHEN o.clock = 'session' THEN
  head([(said)-[:IN_SESSION]->(s) WHERE said.received_at <= s.closed_at | s.closed_at]) END
WITH o, said, found, unwilling
UNWIND found AS source
WITH o, said, unwilling, source.message AS m, source.span AS span
CREATE (o)-[:DERIVED_FROM {
  start: span.start, end: span.end, context: span.context,
  observers: [peer IN $observers WHERE peer IN said.observers AND NOT peer IN unwilling],
  said: CASE WHEN span.context THEN said.id END,
  wording: CASE WHEN NOT span.context THEN $wording END,
  corrects: CASE WHEN NOT span.context THEN $corrects END,
  lapses_at: CASE WHEN NOT span.context THEN $lapses_at END
}]->(m)
