// name: turn
// A message with all that reading it needs. `before` is the turn it follows, if its author saw that.
MATCH (author:Peer)-[:SENT]->(m:Message {workspace: $workspace, id: $id})-[:IN_SESSION]->(s:Session)
OPTIONAL MATCH (before:Message)-[:NEXT]->(m)
WHERE before.private IS NULL OR (m.private AND before.peer = m.peer)
WITH author, m, before, COLLECT {
  MATCH (p:Peer)-[stay:MEMBER_OF]->(s)
  WHERE p.id IN m.observers AND stay.from_seq <= before.seq AND coalesce(before.seq <= stay.to_seq, true)
  RETURN p.id
} AS saw_before
RETURN m {{records.message}} AS message, author.name AS name, m.observers AS observers,
  m.received_at AS received_at, saw_before,
  CASE WHEN author.id IN saw_before THEN before {{records.message}} END AS before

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
RETURN n.id AS id, n.name AS name, n.configuration AS configuration,
  stay IS NOT NULL AS in_session, stay.observe_me AS observe_me

// name: alike
MATCH (o:Observation)
SEARCH o IN (
  VECTOR INDEX observation_vectors FOR $vector
  WHERE o.workspace = $workspace AND o.embedding_model = $model AND o.about = $about LIMIT 100
) SCORE AS score
WITH o, score WHERE o.stated_by = $stated_by AND o.level = 'explicit' AND o.attribution <> 'stated'
RETURN o.id AS id, o.content AS content ORDER BY score DESC LIMIT $limit

// name: add
// Its id is a hash of what it says, so the constraint merges a fact that two workers find at once.
MATCH (subject:Peer {workspace: $workspace, id: $fields.about})
MERGE (n:Observation {workspace: $workspace, id: $id})
ON CREATE SET n:Explicit, n += $fields, n.level = 'explicit', n.created_at = datetime()
MERGE (n)-[:ABOUT]->(subject)
WITH n, {vector: $vector} AS item WHERE n.embedding IS NULL
{{vectors.set}}

// name: support
// Whoever hears a fact again keeps one belief, dated from the earliest message that says it.
MATCH (o:Observation {workspace: $workspace, id: $id})
SET o.lock = true REMOVE o.lock
WITH o
MATCH (said:Message {workspace: $workspace, id: $message})
CALL (o) {
  UNWIND $sources AS source
  MATCH (m:Message {workspace: $workspace, id: source.message})
  CREATE (o)-[:DERIVED_FROM {
    start: source.start, end: source.end, context: source.context, observers: [b IN $beliefs | b.observer]
  }]->(m)
}
UNWIND $beliefs AS belief
MATCH (observer:Peer {workspace: $workspace, id: belief.observer})
OPTIONAL MATCH (observer)-[held:OBSERVES]->(o) WHERE held.until IS NULL
CALL (observer, o, said, belief, held) {
  WHEN held IS NULL THEN
    CREATE (observer)-[:OBSERVES {
      id: belief.id, since: said.created_at, session: said.session, times_derived: 1,
      recorded_at: datetime(), position: $position, off_card: said.off_card
    }]->(o)
  WHEN said.created_at < held.since THEN
    SET held.times_derived = held.times_derived + 1, held.since = said.created_at,
      held.session = said.session
  ELSE
    SET held.times_derived = held.times_derived + 1
}
WITH held, said WHERE said.off_card IS NULL
REMOVE held.off_card
