// Who captures a session, and the tool calls in it. The writer holds the session's lock.

// name: claim
MATCH (s:Session {workspace: $workspace, id: $session})
WHERE s.claimed_until > datetime.realtime()
RETURN s.capture_path AS capture_path, s.claimed_until AS expires_at

// name: set_claim
MATCH (s:Session {workspace: $workspace, id: $session})
SET s.capture_path = $path, s.claimed_until = datetime.realtime() + duration({seconds: $seconds})

// name: release
MATCH (s:Session {workspace: $workspace, id: $session})
REMOVE s.capture_path, s.claimed_until

// name: unseen
// A receipt also covers what was dropped as noise, or has been forgotten since.
UNWIND $ids AS id
MERGE (r:Receipt {workspace: $workspace, key: id})
ON CREATE SET r.request = $request, r.ids = [], r.created_at = datetime()
WITH id, r WHERE r.request = $request
  AND NOT EXISTS { (:Message {workspace: $workspace, id: id}) }
  AND NOT EXISTS { (:Event {workspace: $workspace, id: id}) }
RETURN id

// name: add_events
// `seq` is that of the message before it, and `prompt` that of the latest prompt.
MATCH (s:Session {workspace: $workspace, id: $session})
MATCH (p:Peer {workspace: $workspace, id: $peer})
WITH s, p, coalesce(s.last_event, 0) AS last, s.last_prompt AS prompt
SET s.last_event = last + size($events), s.captured_at = datetime.realtime()
WITH s, p, last, prompt
UNWIND range(0, size($events) - 1) AS index
CREATE (p)-[:DID]->(e:Event)-[:IN_SESSION]->(s)
SET e = $events[index], e.workspace = $workspace, e.session = $session, e.peer = $peer,
  e.number = last + index + 1, e.prompt = coalesce(e.prompt, prompt), e.received_at = datetime.realtime()

// name: note_prompt
MATCH (s:Session {workspace: $workspace, id: $session})
SET s.last_prompt = $seq

// name: event
{.id, .session, .peer, .created_at, .name, .kind, .command, .files, .ok, .output, .project}

// name: matching
MATCH (m:Event {workspace: $workspace, session: $session}) WHERE m.number > 0 AND {{lens.event}}
WITH m AS n WHERE {{filter}}

// name: page
WITH n ORDER BY n.number {{order}} SKIP $skip LIMIT $limit
RETURN n {{capture.event}} AS item

// name: of_peer
MATCH (:Peer {workspace: $workspace, id: $peer})-[:DID]->(e:Event)
RETURN e.id AS id
UNION
// What an assistant did at its bidding tells as much about it.
MATCH (:Peer {workspace: $workspace, id: $peer})-[:MEMBER_OF]->(s:Session) WHERE s.last_event > 0
MATCH (e:Event {workspace: $workspace, session: s.id}) WHERE e.number > 0 AND e.asked_by = $peer
RETURN e.id AS id

// name: of_session
MATCH (e:Event {workspace: $workspace, session: $session}) WHERE e.number > 0
RETURN e.id AS id

// name: get_all
UNWIND $ids AS id
MATCH (m:Event {workspace: $workspace, id: id}) WHERE {{lens.event}}
RETURN m {{capture.event}} AS item ORDER BY m.created_at, m.number

// name: drop_events
// With each skill that then rests on nothing. Returns the entities that they mentioned.
UNWIND $ids AS id
MATCH (e:Event {workspace: $workspace, id: id})
WITH e, [(e)-[:MENTIONS]->(file) | file.id] AS entities,
  [(skill:Skill)-[:DERIVED_FROM]->(e) | skill] AS skills, e.session AS session
DETACH DELETE e
WITH collect(entities) AS mentioned, collect([session, skills]) AS shaken
CALL (shaken) {
  UNWIND shaken AS pair
  UNWIND pair[1] AS skill
  WITH DISTINCT pair[0] AS session, skill
  // A procedure with a step missing is not that procedure.
  MATCH (skill)-[source:DERIVED_FROM]->(n) WHERE coalesce(n.session, n.id) = session
  DELETE source
  WITH DISTINCT skill
  WHERE COUNT { (skill)-[:DERIVED_FROM]->(:Session) } < CASE skill.state WHEN 'draft' THEN $fewest ELSE 1 END
  DETACH DELETE skill
}
UNWIND mentioned AS entities
UNWIND entities AS id
RETURN DISTINCT id
