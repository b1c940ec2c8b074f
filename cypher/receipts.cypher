// name: claim
// The MERGE makes a second request with the same key wait for the first.
MERGE (r:Receipt {workspace: $workspace, key: $key})
ON CREATE SET r.request = $request, r.ids = $ids, r.created_at = datetime()
RETURN r.request AS request, r.ids AS ids

// name: sweep
MATCH (r:Receipt) WHERE r.created_at < datetime() - duration({hours: $hours})
WITH r LIMIT $limit
DELETE r
RETURN count(*) AS removed
