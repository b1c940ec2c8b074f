// Past work in one repository, as far as a lens reaches. Nothing is stored for these reads.

// name: recent
MATCH (m:Event {workspace: $workspace, project: $repo}) USING INDEX SEEK m:Event(workspace, project, created_at)
WHERE m.created_at IS NOT NULL
WITH m ORDER BY m.workspace DESC, m.project DESC, m.created_at DESC LIMIT $searched

// name: failures
{{work.recent}}
WITH m WHERE m.ok = false AND m.kind = 'command' AND m.output IS NOT NULL AND {{lens.event}} AND {{policy.asker_consents}}
RETURN m.session AS session, m.number AS number, m.output AS output
ORDER BY m.created_at DESC, m.number DESC LIMIT $limit

// name: calls
MATCH (m:Event {workspace: $workspace, session: $session}) WHERE $first <= m.number <= $last
  AND m.project = $repo AND NOT m.kind IN ['read', 'search'] AND {{lens.event}} AND {{policy.asker_consents}}
RETURN m {{capture.event}} AS item ORDER BY m.number

// name: last_session
{{work.recent}}
WITH m WHERE 'session=' + m.session <> coalesce($thread, '') AND {{lens.event}} AND {{policy.asker_consents}}
WITH m ORDER BY m.created_at DESC, m.number DESC LIMIT 1
MATCH (m)-[:IN_SESSION]->(s:Session)
RETURN s.uid AS id, s.id AS session, m.number AS number, m.seq AS seq, m.prompt AS prompt

// name: turn
// A prompt, and the messages up to the next one.
MATCH (m:Message {workspace: $workspace, session: $session}) WHERE $first <= m.seq <= $last
  AND m.private IS NULL AND {{lens.message}}
RETURN m {{records.message}} AS item ORDER BY m.seq
