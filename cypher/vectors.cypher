// Vectors are a cache. Each is labelled with the model that made it.

// name: adopt_model
// The workspaces to embed again: all of them if the model has changed, else none.
MERGE (cache:VectorCache {name: 'embeddings'})
SET cache.lock = true REMOVE cache.lock
WITH cache, cache.model AS former
SET cache.model = $model
WITH former WHERE former <> $model
MATCH (w:Workspace)
RETURN w.uid AS workspace

// name: message_text
n {.id, .content, .created_at, .peer, name: head([(p:Peer)-[:SENT]->(n) | p.name])}

// name: messages
UNWIND $ids AS id
MATCH (n:Message {workspace: $workspace, id: id})
RETURN {{vectors.message_text}} AS item

// name: observations
UNWIND $ids AS id
MATCH (n:Observation {workspace: $workspace, id: id})
RETURN n {.id, .content} AS item

// name: stale
n.id > $after AND coalesce(n.embedding_model <> $model, true)
WITH n ORDER BY n.workspace, n.id LIMIT $limit

// name: stale_messages
MATCH (n:Message {workspace: $workspace}) WHERE {{vectors.stale}}
RETURN {{vectors.message_text}} AS item

// name: stale_observations
MATCH (n:Observation {workspace: $workspace}) WHERE {{vectors.stale}}
RETURN n {.id, .content} AS item

// name: set
SET n.embedding_model = $model
WITH n, item
CALL db.create.setNodeVectorProperty(n, 'embedding', item.vector)

// name: set_for_messages
UNWIND $items AS item
MATCH (n:Message {workspace: $workspace, id: item.id})
{{vectors.set}}

// name: set_for_observations
UNWIND $items AS item
MATCH (n:Observation {workspace: $workspace, id: item.id})
{{vectors.set}}
