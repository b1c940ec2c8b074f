// A summary's text is its `lines`. Each DERIVED_FROM edge names a line and the span it rests on.

// name: latest
// With only the lines whose every source the reader may see, and that have not ended for it.
UNWIND $kinds AS kind
CALL (kind) {
  MATCH (s:Summary {workspace: $workspace, session: $session})
  WHERE s.last_seq <= $last AND s.kind = kind
    AND ($as_of IS NULL OR coalesce(s.said_at, s.created_at) <= $as_of)
  RETURN s ORDER BY s.workspace DESC, s.session DESC, s.last_seq DESC LIMIT 1
}
RETURN s {.id, .kind, .message, .last_seq, .created_at} AS item, s.covered_tokens AS covered_tokens,
COLLECT {
  MATCH (s)-[source:DERIVED_FROM]->(m:Message)
  WITH source, m, {{lens.message}} AS visible ORDER BY source.context
  WITH source.line AS line, collect(visible) AS seen,
    collect({message: m.id, start: source.start, end: source.end, context: source.context}) AS spans
  WHERE NOT false IN seen
  WITH line, spans, s.lines[line] AS text
  WHERE $with_ended OR NOT EXISTS {
    MATCH (o:Observation)-[source:DERIVED_FROM]->(said:Message {workspace: $workspace, id: spans[0].message})
    WHERE NOT source.context AND source.start = spans[0].start
      AND (coalesce(source.wording, o.content) = text OR text CONTAINS ' said: “' OR text ENDS WITH '…')
      AND ({{history.revoked}} OR EXISTS { {{lens.endings}} RETURN m })
  }
  RETURN {text: text, sources: spans} ORDER BY line
} AS lines

// name: material
// The shared messages of a stretch, newest first, each with the observations drawn from it.
MATCH (author:Peer)-[:SENT]->(m:Message {workspace: $workspace, session: $session})
WHERE $first <= m.seq <= $last AND m.private IS NULL
WITH author, m ORDER BY m.seq DESC LIMIT $limit
RETURN m {{records.message}} AS item, author.name AS name, COLLECT {
  MATCH (o:Observation)-[source:DERIVED_FROM]->(m) WHERE NOT source.context
  RETURN {content: coalesce(source.wording, o.content), start: source.start, end: source.end, leans_on: COLLECT {
    MATCH (o)-[other:DERIVED_FROM]->(before:Message)
    WHERE other.context AND before <> m AND coalesce(other.said = m.id, EXISTS { (before)-[:NEXT]->(m) })
    RETURN {message: before.id, start: other.start, end: other.end, context: true}
  }}
} AS observations

// name: add
MATCH (last:Message {workspace: $workspace, session: $session}) WHERE last.seq <= $last
WITH last ORDER BY last.workspace DESC, last.session DESC, last.seq DESC LIMIT 1
MATCH (last)-[:IN_SESSION]->(session)
CREATE (s:Summary)-[:SUMMARISES]->(session)
SET s = $fields, s.workspace = $workspace, s.session = $session, s.last_seq = $last,
  s.message = last.id, s.said_at = last.created_at, s.created_at = datetime()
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

// name: doomed
// Each entry of $doomed names a message, and the text of its line unless all its lines are meant.
UNWIND $doomed AS entry
MATCH (s:Summary)-[source:DERIVED_FROM]->(:Message {workspace: $workspace, id: entry.message})
WHERE entry.text IS NULL OR s.lines[source.line] = entry.text
WITH s, collect(DISTINCT source.line) AS lines

// name: count_lines
{{summaries.doomed}}
RETURN sum(size(lines)) AS lines

// name: drop_lines
// A line is blanked, since edges name the others by their place. The vector had its words too.
{{summaries.doomed}}
SET s.lines = [at IN range(0, size(s.lines) - 1) | CASE WHEN at IN lines THEN '' ELSE s.lines[at] END],
  s.embedding = null, s.embedding_model = null
WITH s, lines
CALL (s, lines) { MATCH (s)-[source:DERIVED_FROM]->() WHERE source.line IN lines DELETE source }
RETURN s.id AS id
