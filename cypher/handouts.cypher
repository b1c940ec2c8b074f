// When memory was handed to an agent, so that its coming back in a message is not taken for news.

// name: stamp
SET n.first_handed_at = coalesce(n.first_handed_at, datetime()), n.handed_at = datetime()

// name: record
CALL () {
  UNWIND $conclusions AS id
  MATCH ()-[:OBSERVES {id: id}]->(n:Observation {workspace: $workspace})
  WITH n WHERE coalesce(n.handed_at < datetime() - duration({seconds: $rest}), true)
  WITH n ORDER BY n.id
  {{handouts.stamp}}
}
UNWIND $messages AS id
MATCH (n:Message {workspace: $workspace, id: id})
{{handouts.stamp}}

// name: window
WHERE n.handed_at >= $earliest AND n.first_handed_at <= $latest
WITH n ORDER BY n.handed_at DESC LIMIT $limit

// name: observations
// Not the private ones, or calling a guess an echo would tell its author that it was right.
MATCH (n:Observation {workspace: $workspace}) {{handouts.window}}
FILTER n.attribution = 'stated' OR EXISTS {
  (n)-[source:DERIVED_FROM]->(m) WHERE m.private IS NULL AND NOT coalesce(source.context, false)
}
RETURN n.content AS content

// name: messages
MATCH (n:Message {workspace: $workspace}) {{handouts.window}}
FILTER n.private IS NULL
RETURN {{vectors.message_text}} AS item
