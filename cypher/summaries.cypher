// A summary's text is its `lines`. Each DERIVED_FROM edge names a line and the span it rests on.

// name: latest
// With only the lines whose every source the reader may see.
MATCH (s:Summary {workspace: $workspace, session: $session})
WHERE s.last_seq <= $last AND s.kind = $kind
WITH s ORDER BY s.workspace DESC, s.session DESC, s.last_seq DESC LIMIT 1
RETURN s {.id, .kind, .message, .last_seq, .created_at} AS item, s.covered_tokens AS covered_tokens,
COLLECT {
  MATCH (s)-[source:DERIVED_FROM]->(m:Message)
  WITH source, m, {{lens.message}} AS visible ORDER BY source.context
  WITH source.line AS line, collect(visible) AS seen,
    collect({message: m.id, start: source.start, end: source.end, context: source.context}) AS spans
  WHERE NOT false IN seen
  RETURN {text: s.lines[line], sources: spans} ORDER BY line
} AS lines

// name: material
// The shared messages of a stretch, newest first, each with the observations drawn from it.
MATCH (author:Peer)-[:SENT]->(m:Message {workspace: $workspace, session: $session})
WHERE $first <= m.seq <= $last AND m.private IS NULL
WITH author, m ORDER BY m.seq DESC LIMIT $limit
RETURN m {{records.message}} AS item, author.name AS name, COLLECT {
  MATCH (o:Observation)-[source:DERIVED_FROM]->(m) WHERE NOT source.context
  RETURN {content: o.content, start: source.start, end: source.end, leans_on: COLLECT {
    MATCH (o)-[other:DERIVED_FROM]->(before:Message)-[:NEXT]->(m) WHERE other.context
    RETURN {message: before.id, start: other.start, end: other.end, context: true}
  }}
} AS observations

// name: add
MATCH (last:Message {workspace: $workspace, session: $session, seq: $last})-[:IN_SESSION]->(session)
CREATE (s:Summary)-[:SUMMARISES]->(session)
SET s = $fields, s.workspace = $workspace, s.session = $session, s.last_seq = $last,
  s.message = last.id, s.created_at = datetime()
WITH s
CALL (s) {
  UNWIND $sources AS source
  MATCH (m:Message {workspace: $workspace, id: source.message})
  CREATE (s)-[:DERIVED_FROM {
    line: source.line, start: source.start, end: source.end, context: source.context
  }]->(m)
}
CALL (s) {
  MATCH (m:Message {workspace: $workspace, session: $session})
  WHERE $first <= m.seq <= $last AND m.private IS NULL
  CREATE (s)-[:COVERS]->(m)
}
MATCH (earlier:Summary {workspace: $workspace, id: $builds_on})
CREATE (s)-[:BUILDS_ON]->(earlier)
