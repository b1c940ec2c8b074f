// Entry points in the indexes, and steps from them. An index cannot follow an edge, so each search
// takes $breadth hits and then applies the lens; `hits` tells the caller whether to widen.

// name: sessions_of_reader
MATCH (:Peer {workspace: $workspace, id: $reader})-[:MEMBER_OF]->(s:Session)
WHERE $sessions IS NULL OR s.id IN $sessions
RETURN collect(DISTINCT s.id) AS ids

// name: in_sessions
AND m.session IN $sessions

// name: about_peers
AND o.about IN $about

// name: cosine
CASE WHEN n.embedding_model = $model THEN 2 * vector.similarity.cosine(n.embedding, $vector) - 1 END

// name: message_suits
// A message is about a peer who sent it, or whom a belief drawn from it is about.
all(n IN [m] WHERE {{filter}})
AND ($about IS NULL OR m.peer IN $about OR EXISTS {
  MATCH (m)<-[:DERIVED_FROM]-(o:Observation) WHERE o.about IN $about
})

// name: messages_by_meaning
MATCH (m:Message)
SEARCH m IN (
  VECTOR INDEX message_vectors FOR $vector
  WHERE m.workspace = $workspace AND m.embedding_model = $model {{narrowing}} LIMIT $breadth
) SCORE AS score
WITH m ORDER BY score DESC
WITH collect(m) AS hits
// The index's scores are rounded, in a way that depends on the other tenants' vectors.
RETURN size(hits) AS hits, COLLECT { UNWIND hits AS m
WITH m WHERE {{lens.message}} AND {{recall.message_suits}}
WITH m AS n LIMIT $limit * 5 / 4 + 5
RETURN n.id ORDER BY {{recall.cosine}} DESC LIMIT $limit } AS ids

// name: observations_by_meaning
MATCH (o:Observation)
SEARCH o IN (
  VECTOR INDEX observation_vectors FOR $vector
  WHERE o.workspace = $workspace AND o.embedding_model = $model {{narrowing}} LIMIT $breadth
) SCORE AS score
WITH o ORDER BY score DESC
WITH collect(o) AS hits
RETURN size(hits) AS hits, COLLECT { UNWIND hits AS o
{{lens.holder}}
WITH o AS n LIMIT $limit * 5 / 4 + 5
RETURN n.id ORDER BY {{recall.cosine}} DESC LIMIT $limit } AS ids

// name: rescored
// Lucene weighs words by their rarity among all tenants. Under 300 hits are all that this one has,
// and are weighed by their rarity there.
WITH collect(node) AS found, collect(score) AS scores
LET texts = CASE WHEN size(found) < 300 THEN [n IN found |
  toLower(coalesce(n.content, reduce(text = '', line IN n.lines | text + line + ' ')))] END
LET rarities = [stem IN $stems | log(1000.0 / (1 + size([text IN texts WHERE text CONTAINS stem])))]
UNWIND range(0, size(found) - 1) AS at
WITH found[at] AS node, texts[at] AS text, CASE WHEN texts IS NULL THEN scores[at] ELSE reduce(
  total = 0.0, nth IN range(0, size($stems) - 1) |
  total + CASE WHEN texts[at] CONTAINS $stems[nth] THEN rarities[nth] ELSE 0 END
) / (400 + size(texts[at])) END AS score
ORDER BY score DESC, text

// name: messages_by_words
CALL db.index.fulltext.queryNodes('message_words', $words, {limit: $breadth}) YIELD node, score
{{recall.rescored}}
WITH collect(node) AS hits
RETURN size(hits) AS hits, COLLECT { UNWIND hits AS m
WITH m WHERE {{lens.message}} AND {{recall.message_suits}}
WITH m AS n RETURN n.id LIMIT $limit } AS ids

// name: observations_by_words
CALL db.index.fulltext.queryNodes('observation_words', $words, {limit: $breadth}) YIELD node, score
{{recall.rescored}}
WITH collect(node) AS hits
WITH hits, COLLECT { UNWIND hits AS o
{{lens.holder}}
WITH o AS n RETURN n LIMIT $limit } AS visible
RETURN size(hits) AS hits, [n IN visible | n.id] AS ids,
  head([at IN range(1, size(hits)) WHERE hits[at - 1] = visible[$limit - 1]]) AS depth

// name: stayed_for
MATCH (:Peer {workspace: $workspace, id: $reader})-[stay:MEMBER_OF]->(s:Session)
MATCH (m:Message {workspace: $workspace, session: s.id})
WHERE stay.from_seq <= m.seq <= coalesce(stay.to_seq, s.last_seq)

// name: of_sessions
UNWIND $sessions AS session
MATCH (m:Message {workspace: $workspace, session: session}) WHERE m.seq > 0

// name: of_workspace
MATCH (m:Message {workspace: $workspace}) WHERE m.id IS NOT NULL

// name: held_by_reader
{{beliefs.all_of_reader}}
WITH o

// name: held_by_anyone
MATCH (o:Observation {workspace: $workspace}) WHERE o.id IS NOT NULL

// name: closest
WITH DISTINCT n LIMIT $breadth
WITH collect({
  id: n.id, cosine: CASE WHEN n.embedding_model = $model
    THEN 2 * vector.similarity.cosine(n.embedding, $vector) - 1 END,
  shared: size([stem IN $stems WHERE toLower(n.content) CONTAINS stem])
}) AS seen
RETURN size(seen) AS hits,
  COLLECT {
    UNWIND seen AS n FILTER n.cosine IS NOT NULL RETURN n.id ORDER BY n.cosine DESC LIMIT $limit
  } + COLLECT {
    UNWIND seen AS n FILTER n.shared > 0 RETURN n.id ORDER BY n.shared DESC LIMIT $limit
  } AS ids

// name: messages_one_by_one
// For a reader who may see so little that the indexes pass it by.
{{source}}
WITH m WHERE {{lens.message}} AND {{recall.message_suits}}
WITH m AS n
{{recall.closest}}

// name: observations_one_by_one
{{source}}
{{lens.holder}}
WITH o AS n
{{recall.closest}}

// name: by_speaker
// The next five each give a few more messages, and run as one UNION.
MATCH (m:Message)
SEARCH m IN (
  VECTOR INDEX message_vectors FOR $vector
  WHERE m.workspace = $workspace AND m.embedding_model = $model AND m.peer IN $speakers LIMIT 100
) SCORE AS score
WITH m, score WHERE {{lens.message}} AND {{recall.message_suits}}
WITH m AS n ORDER BY score DESC LIMIT 2 * $few
RETURN n.id AS id ORDER BY {{recall.cosine}} DESC LIMIT $few

// name: by_passage
MATCH (m:Passage)
SEARCH m IN (
  VECTOR INDEX passage_vectors FOR $vector
  WHERE m.workspace = $workspace AND m.embedding_model = $model {{narrowing}} LIMIT 200
) SCORE AS score
MATCH (m)-[:PART_OF]->(whole:Message)
WITH whole AS m, max(score) AS score WHERE {{lens.message}} AND {{recall.message_suits}}
RETURN m.id AS id ORDER BY score DESC LIMIT $few

// name: by_summary_meaning
MATCH (m:Summary)
SEARCH m IN (
  VECTOR INDEX summary_vectors FOR $vector
  WHERE m.workspace = $workspace AND m.embedding_model = $model {{narrowing}} LIMIT 100
) SCORE AS score
WITH m AS summary, score
WITH summary, score ORDER BY score DESC LIMIT 2
MATCH (summary)-[:DERIVED_FROM]->(m:Message)
WITH DISTINCT m WHERE {{lens.message}} AND {{recall.message_suits}}
WITH m AS n
RETURN n.id AS id ORDER BY coalesce({{recall.cosine}}, 0) DESC, n.id LIMIT $few

// name: by_summary_words
CALL db.index.fulltext.queryNodes('summary_words', $summary_words, {limit: 300}) YIELD node, score
{{recall.rescored}}
WITH node AS summary, score WHERE $sessions IS NULL OR summary.session IN $sessions
WITH summary, score ORDER BY score DESC LIMIT 2
MATCH (summary)-[:DERIVED_FROM]->(m:Message)
WITH DISTINCT m WHERE {{lens.message}} AND {{recall.message_suits}}
WITH m AS n
RETURN n.id AS id ORDER BY coalesce({{recall.cosine}}, 0) DESC, n.id LIMIT $few

// name: by_entity
UNWIND $entities AS id
MATCH (:Entity {workspace: $workspace, id: id})-[:SAME_AS]-*(e:Entity)
CALL (e) {
  MATCH (e)<-[:MENTIONS]-(m:Message) WHERE {{lens.message}} AND {{recall.message_suits}}
  WITH m AS n LIMIT 200
  RETURN n.id AS found ORDER BY coalesce({{recall.cosine}}, 0) DESC, n.id LIMIT $few
}
RETURN found AS id

// name: observations_by_entity
UNWIND $entities AS id
MATCH (:Entity {workspace: $workspace, id: id})-[:SAME_AS]-*(e:Entity)
CALL (e) {
  MATCH (e)<-[:MENTIONS]-(o:Observation)
  {{lens.holder}}
  RETURN o.id AS found LIMIT $few
}
RETURN found AS id

// name: messages_awaiting_vectors
// What was said a moment ago, which the vector index does not have yet.
MATCH (j:Job {kind: 'embed'}) USING INDEX SEEK j:Job(kind, workspace, due)
WHERE j.due IS NOT NULL AND j.workspace = $workspace
WITH j ORDER BY j.due DESC LIMIT $limit
UNWIND reverse(j.messages) AS id
RETURN id LIMIT $limit

// name: messages_by_date
MATCH (m:Message {workspace: $workspace}) WHERE $start <= m.created_at <= $end AND {{lens.message}}
  AND {{recall.message_suits}}
WITH m AS n LIMIT $breadth
RETURN n.id AS id ORDER BY coalesce({{recall.cosine}}, 0) DESC, n.created_at LIMIT $limit

// name: messages
// With the turns on either side, and the observations drawn from each.
UNWIND $ids AS id
MATCH (m:Message {workspace: $workspace, id: id}) WHERE {{lens.message}}
WITH m, m AS n, head(COLLECT {
  MATCH (n:Passage)-[:PART_OF]->(m)
  WITH n {.start, .end, cosine: {{recall.cosine}}} AS part WHERE part.cosine IS NOT NULL
  RETURN part ORDER BY part.cosine DESC LIMIT 1
}) AS closest
WITH {
  item: {{records.message_m}}, cosine: coalesce(closest.cosine, {{recall.cosine}}),
  passage: CASE WHEN closest IS NOT NULL THEN [closest.start, closest.end] END,
  name: head([(p:Peer)-[:SENT]->(m) | p.name]),
  entities: [(m)-[:MENTIONS]->(e) WHERE {{entities.is_named}} | e.id],
  fits: coalesce({{recall.message_suits}}, false),
  before: head([(before:Message)-[:NEXT]->(m) | before.id]),
  after: head([(m)-[:NEXT]->(after:Message) | after.id]),
  observations: [(o:Observation)-[source:DERIVED_FROM]->(m) WHERE NOT source.context | o.id]
} AS row
{{records.bundled}}

// name: observations
// With the messages that their observer learned them from.
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
{{lens.holder}}
WITH observer, b, o, o AS n
WITH {
  id: o.id, item: {{records.conclusion}}, cosine: {{recall.cosine}},
  entities: [(o)-[:MENTIONS]->(e) WHERE {{entities.is_named}} | e.id],
  messages: COLLECT {
    MATCH (o)-[source:DERIVED_FROM]->(m:Message)
    WHERE NOT source.context AND {{lens.source}} AND coalesce(m.project = $project, true)
    RETURN m.id ORDER BY m.created_at DESC LIMIT 5
  }
} AS row
{{records.bundled}}
