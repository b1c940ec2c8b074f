// A key is stored as a hash. Its `workspace` is a name, not a uid, as in Honcho's tokens.
// Revoked keys stay, so that revoking the last one does not open the server.

// name: present
RETURN EXISTS { (:Key) } AS required,
  head(COLLECT { MATCH (n:Key {digest: $digest}) RETURN n {{records.key}} }) AS item

// name: add
// One whose maker is revoked meanwhile is born revoked.
OPTIONAL MATCH (maker:Key {id: $fields.made_by})
SET maker.lock = true REMOVE maker.lock
MERGE (n:Key {digest: $digest})
ON CREATE SET n += $fields, n.created_at = datetime(), n.revoked_at = maker.revoked_at
RETURN n {{records.key}} AS item

// name: revoked
WITH n, n.revoked_at IS NULL AS is_news
SET n.revoked_at = coalesce(n.revoked_at, datetime())
RETURN n.id AS id, n.organization AS organization, n.digest AS digest, is_news

// name: revoke_digest
MERGE (n:Key {digest: $digest})
ON CREATE SET n += {id: $id, kind: 'organization', organization: $organization, read_only: true, created_at: datetime()}
{{keys.revoked}}

// name: revoke
MATCH (n:Key {id: $id}) WHERE {{keys.managed}}
{{keys.revoked}}

// name: revoke_made_by
MATCH (n:Key) WHERE n.made_by IN $makers AND coalesce(n.id <> $spared, true)
{{keys.revoked}}

// name: revoke_inside
MATCH (n:Key {organization: $organization, workspace: $workspace})
WHERE ($session IS NULL OR n.session = $session) AND coalesce(n.id <> $spared, true)
{{keys.revoked}}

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
{{keys.revoked}}
