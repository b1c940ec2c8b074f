// Entry points in the indexes, and steps from them. An index cannot follow an edge, so each search
// takes $breadth hits and then applies the lens; `hits` tells the caller whether to widen.

// name: sessions_of_reader
MATCH (:Peer {workspace: $workspace, id: $reader})-[:MEMBER_OF]->(s:Session)
WHERE $sessions IS NULL OR s.id IN $sessions
RETURN DISTINCT s.id AS id

// name: in_sessions
AND m.session IN $sessions

// name: about_peers
AND o.about IN $about

// name: cosine
CASE WHEN n.embedding_model = $model THEN 2 * vector.similarity.cosine(n.embedding, $vector) - 1 END

// name: message_fits
// A message is about a peer who sent it, or whom a belief drawn from it is about.
{{lens.message}}
AND all(n IN [m] WHERE {{filter}})
AND ($about IS NULL OR m.peer IN $about OR EXISTS {
  MATCH (m)<-[:DERIVED_FROM]-(o:Observation) WHERE o.about IN $about
})

// name: belief_of
// With no reader, any one observer's belief stands for the observation; its own source comes first.
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o)
  WHERE {{lens.belief}} AND ($about IS NULL OR o.about IN $about)
  RETURN observer, b ORDER BY observer.id <> o.stated_by, observer.id LIMIT 1
}

// name: visible_messages
RETURN size(hits) AS hits, COLLECT {
  UNWIND hits AS m
  WITH m WHERE {{recall.message_fits}}
  RETURN m.id LIMIT $limit
} AS ids

// name: visible_observations
RETURN size(hits) AS hits, COLLECT {
  UNWIND hits AS o
  {{recall.belief_of}}
  RETURN o.id LIMIT $limit
} AS ids

// name: messages_by_meaning
MATCH (m:Message)
SEARCH m IN (
  VECTOR INDEX message_vectors FOR $vector
  WHERE m.workspace = $workspace AND m.embedding_model = $model {{narrowing}} LIMIT $breadth
) SCORE AS score
WITH m ORDER BY score DESC
WITH collect(m) AS hits
{{recall.visible_messages}}

// name: observations_by_meaning
MATCH (o:Observation)
SEARCH o IN (
  VECTOR INDEX observation_vectors FOR $vector
  WHERE o.workspace = $workspace AND o.embedding_model = $model {{narrowing}} LIMIT $breadth
) SCORE AS score
WITH o ORDER BY score DESC
WITH collect(o) AS hits
{{recall.visible_observations}}

// name: messages_by_words
CALL db.index.fulltext.queryNodes('message_words', $words, {limit: $breadth}) YIELD node
WITH collect(node) AS hits
{{recall.visible_messages}}

// name: observations_by_words
CALL db.index.fulltext.queryNodes('observation_words', $words, {limit: $breadth}) YIELD node
WITH collect(node) AS hits
{{recall.visible_observations}}

// name: messages_awaiting_vectors
// What was said a moment ago, which the vector index does not have yet.
MATCH (j:Job {kind: 'embed'}) WHERE j.due IS NOT NULL AND j.workspace = $workspace
WITH j ORDER BY j.due DESC LIMIT $limit
UNWIND reverse(j.messages) AS id
RETURN id LIMIT $limit

// name: messages_by_date
MATCH (m:Message {workspace: $workspace}) WHERE $start <= m.created_at <= $end AND {{recall.message_fits}}
WITH m AS n LIMIT $breadth
RETURN n.id AS id ORDER BY coalesce({{recall.cosine}}, 0) DESC, n.created_at LIMIT $limit

// name: messages
// With the turns on either side, and the observations drawn from each.
UNWIND $ids AS id
MATCH (m:Message {workspace: $workspace, id: id}) WHERE {{lens.message}}
WITH m, m AS n
RETURN m {{records.message}} AS item, {{recall.cosine}} AS cosine,
  EXISTS { FILTER {{recall.message_fits}} RETURN 1 } AS fits,
  head([(before:Message)-[:NEXT]->(m) | before.id]) AS before,
  head([(m)-[:NEXT]->(after:Message) | after.id]) AS after,
  [(o:Observation)-[source:DERIVED_FROM]->(m) WHERE NOT source.context | o.id] AS observations

// name: observations
// With the messages that their observer learned them from.
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
{{recall.belief_of}}
WITH observer, b, o, o AS n
RETURN o.id AS id, {{records.conclusion}} AS item, {{recall.cosine}} AS cosine, COLLECT {
  MATCH (o)-[source:DERIVED_FROM]->(m:Message)
  WHERE NOT source.context AND {{lens.source}}
  RETURN m.id ORDER BY m.created_at DESC LIMIT 5
} AS messages
