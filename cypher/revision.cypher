// name: statement
o {
  .id, .content, .about, .kind, .first_day, .last_day, stated: o.attribution = 'stated',
  name: head([(o)-[:ABOUT]->(subject:Peer) | subject.name]),
  said_at: [(o)-[source:DERIVED_FROM]->(m:Message) WHERE NOT source.context | m.created_at],
  corrects: 'outright' IN [(o)-[source:DERIVED_FROM]->() | source.corrects]
}

// name: candidates
// What a new observation may conflict with, the closest in meaning first.
CALL () {
  MATCH (o:Observation)
  SEARCH o IN (
    VECTOR INDEX observation_vectors FOR $vector
    WHERE o.workspace = $workspace AND o.embedding_model = $model LIMIT 100
  ) SCORE AS score
  RETURN o, score ORDER BY score DESC LIMIT $limit
  UNION
  MATCH (o:Observation {workspace: $workspace, slot: $slot})
  RETURN o, 0.0 AS score ORDER BY o.created_at DESC LIMIT $limit
  UNION
  MATCH (o:Observation {workspace: $workspace}) WHERE o.slot STARTS WITH $about + '/'
  RETURN o, 0.0 AS score ORDER BY o.created_at DESC LIMIT $limit
}
WITH o, max(score) AS score WHERE o.level = 'explicit' AND o.id <> $id
RETURN {{revision.statement}} AS item, CASE WHEN score > 0 THEN 2 * score - 1 END AS cosine
ORDER BY score DESC, o.created_at DESC

// name: is_uncompared
o.id > $after AND o.compared IS NULL AND o.level = 'explicit' AND o.attribution <> 'stated'
  AND o.embedding_model = $model

// name: uncompared
MATCH (o:Observation {workspace: $workspace}) WHERE {{revision.is_uncompared}}
WITH o ORDER BY o.workspace, o.id LIMIT $limit
RETURN {{revision.statement}} AS item, o.embedding AS vector

// name: stored_messages
UNWIND $messages AS id
MATCH (m:Message {workspace: $workspace, id: id})
RETURN m.id AS id

// name: uncompared_of_messages
UNWIND $messages AS id
MATCH (:Message {workspace: $workspace, id: id})<-[:DERIVED_FROM]-(o:Observation)
WHERE {{revision.is_uncompared}}
WITH DISTINCT o ORDER BY o.id LIMIT $limit
RETURN {{revision.statement}} AS item, o.embedding AS vector

// name: add_conflicts
UNWIND $conflicts AS conflict
MATCH (later:Observation {workspace: $workspace, id: conflict.later})
MATCH (earlier:Observation {workspace: $workspace, id: conflict.earlier})
MERGE (later)-[c:CONFLICTS_WITH]->(earlier)
ON CREATE SET c.bearing = conflict.kind

// name: dismiss
// The observer has said that the two sides of this contradiction do not conflict.
MATCH (observer:Peer)-[:OBSERVES {id: $id}]->(o:Observation {workspace: $workspace, level: 'contradiction'})
MATCH (o)-[:DERIVED_FROM]->()-[c:CONFLICTS_WITH]->()<-[:DERIVED_FROM]-(o)
SET c.dismissed = coalesce(c.dismissed, []) + observer.id

// name: inherit
// A user's new wording stays in conflict with whatever the former was, unless it now says the same.
MATCH (old:Observation {workspace: $workspace, id: $old})-[c:CONFLICTS_WITH]-(candidate)
MATCH (new:Observation {workspace: $workspace, id: $new})
WHERE c.bearing <> 'corrects' AND NOT candidate.id IN $spared AND toLower(candidate.content) <> toLower(new.content)
MERGE (new)-[own:CONFLICTS_WITH]->(candidate)
SET own.bearing = 'clashes', own.dismissed = coalesce(c.dismissed, own.dismissed)
