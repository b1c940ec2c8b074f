// name: get
MATCH (n:Session {workspace: $workspace, id: $id}) WHERE n.is_active
RETURN n {{records.session}} AS item

// name: lock
// All that changes a session's members or messages takes this lock first.
MERGE (n:Session {workspace: $workspace, id: $id})
ON CREATE SET n += $blank, n.uid = $uid, n.created_at = datetime(), n.is_active = true, n.last_seq = 0
SET n.lock = true REMOVE n.lock
RETURN n {{records.session}} AS item, n.uid = $uid AS created

// name: update
MATCH (n:Session {workspace: $workspace, id: $id})
SET n += $properties
RETURN n {{records.session}} AS item

// name: matching
MATCH (n:Session {workspace: $workspace}) WHERE n.id IS NOT NULL AND n.is_active AND {{filter}}

// name: of_peer
MATCH (:Peer {workspace: $workspace, id: $peer})-[:MEMBER_OF]->(n:Session)
WITH DISTINCT n WHERE n.is_active AND {{filter}}

// name: page
WITH n ORDER BY n.created_at {{order}}, n.id {{order}} SKIP $skip LIMIT $limit
RETURN n {{records.session}} AS item
