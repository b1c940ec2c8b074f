// A relation is kept on the edge by which its observation MENTIONS the entity that it starts from.
// So the lens, an ending, a rewording, a deletion and an export treat it as they do the observation.

// name: unread
// Those of $ids that no dream has searched for relations, with the names that they mention.
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id}) WHERE o.connected IS NULL
WITH o, COLLECT {
  MATCH (o)-[:MENTIONS]->(e:Entity) WHERE e.repo IS NULL
    // Of the common nouns, only a relative: "Ana's sister".
    AND (NOT e.id STARTS WITH '#' OR (e.kind = 'person' AND NOT e.id CONTAINS '//'))
  RETURN e {.id, .name} ORDER BY e.id
} AS names
WHERE names <> []
RETURN o.id AS id, names

// name: mark
MATCH (o:Observation {workspace: $workspace, id: $id}) WHERE o.content = $content
SET o.connected = true
RETURN o.id

// name: add
MATCH (o:Observation {workspace: $workspace, id: $id})
UNWIND $entities AS entity
MATCH (o)-[mention:MENTIONS]->(e:Entity {id: entity.id})
SET mention += entity.relations
FILTER entity.kind IS NOT NULL AND NOT e.id STARTS WITH '@'
SET e.kind = entity.kind

// name: held
// The reader's newest.
{{beliefs.all_of_reader}}
MATCH (o)-[mention:MENTIONS]->(source:Entity) WHERE mention.relations IS NOT NULL
WITH observer, b, o, mention, source ORDER BY b.since DESC, b.id
{{lens.in_turn}}
{{relations.listed}}

// name: held_from
// Those that start from the entities $sources.
UNWIND $sources AS id
MATCH (:Entity {workspace: $workspace, id: id})-[:SAME_AS]-*(source:Entity)
WITH DISTINCT source
MATCH (source)<-[mention:MENTIONS]-(o:Observation) WHERE mention.relations IS NOT NULL
CALL (o) { MATCH (observer:Peer)-[b:OBSERVES]->(o) WHERE observer.id = $reader RETURN observer, b }
WITH observer, b, o, mention, source ORDER BY b.since DESC, b.id
{{lens.in_turn}}
{{relations.listed}}

// name: listed
UNWIND range(0, size(mention.relations) - 1) AS at
MATCH (o)-[:MENTIONS]->(target:Entity {id: mention.targets[at]})
RETURN b.id AS belief, mention.relations[at] AS type, mention.roles[at] AS role,
  [end IN [source, target] | head(COLLECT {
    MATCH (end)-[:SAME_AS]->*(root:Entity) WHERE NOT EXISTS { (root)-[:SAME_AS]->() }
    RETURN {id: root.uid, name: root.name, kind: root.kind,
      peer_id: head([(root)-[:IS]->(p) | p.id]), as_written: end.name}
  })] AS ends
LIMIT $limit
