// A Tombstone says what was deleted or revoked, by its id alone. It outlives its workspace.

// name: add
MERGE (n:Tombstone {id: $fields.id})
ON CREATE SET n = $fields, n.is_new = true

// name: record
n {.id, .subject, .subject_id, .inside, .details, .at} AS item

// name: all
MATCH (n:Tombstone) RETURN {{tombstones.record}} ORDER BY n.at

// name: new
MATCH (n:Tombstone {is_new: true}) RETURN {{tombstones.record}} ORDER BY n.at

// name: mark_copied
UNWIND $ids AS id
MATCH (n:Tombstone {id: id})
REMOVE n.is_new

// name: sessions
// The one with that uid, or all.
MATCH (n:Session {workspace: $workspace})
WHERE n.id IS NOT NULL AND n.is_active AND coalesce(n.uid = $uid, true)
RETURN n.id AS id

// name: peer
MATCH (n:Peer {workspace: $workspace}) WHERE n.id IS NOT NULL AND n.uid = $uid
RETURN n.id AS id
