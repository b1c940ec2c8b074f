// A key is stored as a hash. Its `workspace` is a name, not a uid, as in Honcho's tokens.
// Revoked keys stay, so that revoking the last one does not open the server.

// name: present
RETURN EXISTS { (:Key) } AS required,
  head(COLLECT { MATCH (n:Key {digest: $digest}) RETURN n {{records.key}} }) AS item

// name: add
MERGE (n:Key {digest: $digest})
ON CREATE SET n += $fields, n.created_at = datetime()
RETURN n {{records.key}} AS item

// name: revoke
MATCH (n:Key {id: $id}) WHERE {{keys.managed}}
SET n.revoked_at = coalesce(n.revoked_at, datetime())
RETURN n {{records.key}} AS item

// name: revoke_inside
MATCH (n:Key {organization: $organization, workspace: $workspace})
WHERE ($session IS NULL OR n.session = $session) AND coalesce(n.id <> $spared, true)
SET n.revoked_at = coalesce(n.revoked_at, datetime())

// name: managed
// By a key of $organization, or by an admin key if that is null.
($organization IS NULL OR (n.organization = $organization AND n.kind <> 'admin'))

// name: matching
MATCH (n:Key) WHERE {{keys.managed}} AND {{filter}}

// name: page
WITH n ORDER BY n.created_at {{order}}, n.id {{order}} SKIP $skip LIMIT $limit
RETURN n {{records.key}} AS item

// name: revoke_of_peer
MATCH (n:Key {organization: $organization, workspace: $workspace, peer: $peer})
SET n.revoked_at = coalesce(n.revoked_at, datetime())
