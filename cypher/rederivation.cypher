// Deriving messages again. `unlearned` on a message has the start and the end of each span that gave
// a belief which was deleted. `echoed` has the spans that only echoed memory.

// name: listed
MATCH (m:Message {workspace: $workspace})
WHERE m.id IS NOT NULL AND m.outcome IN ['derived', 'nothing_to_learn']
  AND coalesce(m.session = $session, true) AND coalesce(m.peer = $peer, true) AND NOT m.session IN $hidden
RETURN m.id AS id ORDER BY m.created_at, m.session, m.seq

// name: reopen
UNWIND $ids AS id
MATCH (m:Message {workspace: $workspace, id: id})-[:IN_SESSION]->(s:Session)
SET m.lock = true REMOVE m.lock
WITH m, s WHERE m.outcome IN ['derived', 'nothing_to_learn']
SET m.outcome = 'pending', m.outcome_reason = null, m.rederived = true
RETURN m {.id, .session, .seq, .observers, .peer, .token_count} AS item, s.configuration AS configuration

// name: note
UNWIND $spans AS span
MATCH (m:Message {workspace: $workspace, id: span.message})
UNWIND [m] + COLLECT { {{clones.copies}} RETURN copy } AS said
SET said.unlearned = coalesce(said.unlearned, []) + [span.start, span.end]

// name: note_echoes
UNWIND $spans AS span
MATCH (m:Message {workspace: $workspace, id: span.message})
SET m.echoed = coalesce(m.echoed, []) + [span.start, span.end]

// name: sayings
// What a message gave. One is `judged` if a user has had a say on it, or on what rests on it.
MATCH (m:Message {workspace: $workspace, id: $id})
RETURN m.unlearned + coalesce(m.echoed, []) AS unlearned, COLLECT {
  MATCH (o:Observation)-[source:DERIVED_FROM {context: false}]->(m)
  RETURN {
    node: o.id, about: o.about, start: source.start, end: source.end,
    is_worded_here: coalesce(source.wording = o.content, true),
    judged: EXISTS { (o)-[c:CONFLICTS_WITH]-() WHERE c.dismissed IS NOT NULL } OR EXISTS {
      MATCH (o)<-[:DERIVED_FROM]-*(above:Observation)<-[b:OBSERVES]-()
      WHERE coalesce(b.revoked_at, b.confirmed_at, above.said_in, above.amends) IS NOT NULL
        OR above.pinned OR above.approved
    }
  }
} AS sayings
