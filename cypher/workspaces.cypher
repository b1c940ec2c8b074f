// name: get
MATCH (n:Workspace {organization: $organization, id: $id})
RETURN n {{records.workspace}} AS item

// name: ensure
MERGE (n:Workspace {organization: $organization, id: $id})
ON CREATE SET n += $properties, n.uid = $uid, n.created_at = datetime()
RETURN n {{records.workspace}} AS item, n.uid = $uid AS created

// name: update
// Setting nothing still takes the lock, which makes a read of the configuration safe to merge.
MATCH (n:Workspace {uid: $uid})
SET n.lock = true, n += $properties REMOVE n.lock
RETURN n {{records.workspace}} AS item

// name: matching
MATCH (n:Workspace {organization: $organization}) WHERE n.id IS NOT NULL AND {{filter}}

// name: page
WITH n ORDER BY n.created_at {{order}}, n.id {{order}} SKIP $skip LIMIT $limit
RETURN n {{records.workspace}} AS item

// name: hold
// Keeps it from being deleted until the transaction ends. No row if it already is.
MATCH (n:Workspace {uid: $uid})
SET n.lock = true REMOVE n.lock
WITH n WHERE n.id IS NOT NULL
RETURN n.id

// name: by_uid
MATCH (n:Workspace {uid: $uid}) WHERE n.id IS NOT NULL
RETURN n {{records.workspace}} AS item
