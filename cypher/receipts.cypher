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

// name: park
// It belongs to no workspace, and its key starts with the request's fingerprint.
MERGE (r:Receipt {workspace: '', key: $key})
SET r.created_at = datetime(), r.busy_in = $busy_in

// name: parked
// An SDK waits half a second before it tries again.
MATCH (r:Receipt {workspace: ''})
WHERE r.key STARTS WITH $start AND r.created_at > datetime() - duration({seconds: $seconds})
  AND (r.busy_in IS NULL OR (r.busy_in <> $process AND r.created_at < datetime() - duration({milliseconds: 400})))
RETURN r.key AS key ORDER BY r.created_at

// name: unpark
// Of two that try at once, one gets a row.
MERGE (r:Receipt {workspace: '', key: $key})
SET r.lock = true REMOVE r.lock
WITH r, r.created_at IS NOT NULL AS was_parked
DELETE r
RETURN was_parked

// name: sweep_parked
MATCH (r:Receipt {workspace: ''})
WHERE r.key IS NOT NULL AND r.created_at < datetime() - duration({seconds: $seconds})
DELETE r
