// A skill stores no text from its sources. It is worded from its events when it is read.

// name: latest_sessions
MATCH (s:Session {workspace: $workspace}) WHERE s.id IS NOT NULL AND s.last_event > 0 AND s.is_active
WITH s ORDER BY s.captured_at DESC LIMIT $limit
RETURN s.id AS session

// name: prompt
head(COLLECT {
  MATCH (author:Peer)-[:SENT]->(asked:Message {workspace: $workspace, session: m.session, seq: m.prompt})
  WHERE coalesce(author.consent, $consent) <> 'none' AND asked.private IS NULL
    AND ($reader IS NULL OR EXISTS {
      (asked)-[:IN_SESSION]->()<-[stay:MEMBER_OF]-(:Peer {workspace: $workspace, id: $reader})
      WHERE stay.from_seq <= asked.seq <= coalesce(stay.to_seq, asked.seq)
    })
  RETURN left(asked.content, 600)
})

// name: material
// The latest tool calls of a session, by the prompt that they followed.
MATCH (m:Event {workspace: $workspace, session: $session}) WHERE m.number > 0 AND NOT m.kind IN ['read', 'search']
WITH m ORDER BY m.workspace DESC, m.session DESC, m.number DESC LIMIT $limit
WITH m WHERE {{policy.asker_consents}}
WITH m ORDER BY m.number
WITH m.prompt AS seq, collect(m) AS calls
WITH calls, calls[0] AS m
RETURN {{skills.prompt}} AS prompt, [n IN calls | n {.id, .session, .peer, .created_at, .name, .kind, .command, .files, .ok, .project}] AS events
ORDER BY m.number

// name: decided
MATCH (k:Skill {workspace: $workspace}) WHERE k.id IS NOT NULL AND k.state <> 'draft'
RETURN k.project AS project, k.steps AS steps

// name: drop_drafts
// Those that are found again keep their node, and get their sources anew.
MATCH (k:Skill {workspace: $workspace}) WHERE k.id IS NOT NULL AND k.state = 'draft'
CALL (k) { MATCH (k)-[source:DERIVED_FROM]->() DELETE source }
FILTER NOT k.id IN $kept
DELETE k

// name: draft
// Only with the sessions whose events are all still there.
UNWIND $skills AS skill
WITH skill, [run IN skill.runs WHERE all(id IN run WHERE EXISTS { (:Event {workspace: $workspace, id: id}) })] AS runs
MERGE (k:Skill {workspace: $workspace, id: skill.id})
ON CREATE SET k.state = 'draft', k.project = skill.project, k.steps = skill.steps, k.created_at = datetime()
WITH k, runs WHERE k.state = 'draft'
CALL (k, runs) {
  WHEN size(runs) < $fewest THEN DETACH DELETE k
  ELSE {
    UNWIND runs AS run
    UNWIND range(0, size(run) - 1) AS step
    MATCH (e:Event {workspace: $workspace, id: run[step]})-[:IN_SESSION]->(s:Session)
    CREATE (k)-[:DERIVED_FROM {step: step}]->(e)
    MERGE (k)-[:DERIVED_FROM]->(s)
  }
}

// name: all
// Each with the steps that the lens reaches.
MATCH (k:Skill {workspace: $workspace})
WHERE k.id IS NOT NULL AND coalesce(k.id = $id, true) AND k.state IN $states
RETURN k {.id, .state, .project, .steps, .name, .description, .created_at, .approved_at} AS skill, COLLECT {
  MATCH (k)-[source:DERIVED_FROM]->(m:Event) WHERE {{lens.event}} AND {{policy.asker_consents}}
  RETURN {step: source.step, prompt: {{skills.prompt}}, event: m {{capture.event}}}
  ORDER BY m.session, source.step
} AS sources
ORDER BY k.created_at, k.id

// name: any_approved
MATCH (k:Skill {workspace: $workspace}) WHERE k.id IS NOT NULL AND k.state = 'approved'
RETURN k.id LIMIT 1

// name: decide
MATCH (k:Skill {workspace: $workspace, id: $id})
SET k += $fields, k.state = $state,
  k.approved_at = CASE WHEN $state = 'approved' THEN coalesce(k.approved_at, datetime()) END
RETURN k.id
