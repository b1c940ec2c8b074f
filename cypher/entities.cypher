// An entity lives for as long as something mentions it.

// name: link
// In the order of their ids, so that two writers lock them in one order.
UNWIND $mentions AS mention
MATCH (n:{{label}} {workspace: $workspace, id: mention.source})
MERGE (e:Entity {workspace: $workspace, id: mention.id})
ON CREATE SET e.name = mention.name
MERGE (n)-[:MENTIONS]->(e)

// name: drop_if_unmentioned
SET e.lock = true REMOVE e.lock
WITH e WHERE NOT EXISTS { ()-[:MENTIONS]->(e) }
DELETE e

// name: drop_unmentioned
MATCH (e:Entity {workspace: $workspace})
WHERE e.id IS NOT NULL AND NOT EXISTS { ()-[:MENTIONS]->(e) }
WITH e LIMIT $limit
CALL (e) { {{entities.drop_if_unmentioned}} }
RETURN count(*) AS removed
