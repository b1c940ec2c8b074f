// The audit trail and the keys tell what a restore must not bring back.
MATCH (act:Act) WHERE act.action IN ['forgot', 'set_consent']
MERGE (n:Tombstone {id: act.id})
ON CREATE SET n.subject = CASE act.action WHEN 'forgot' THEN act.subject ELSE 'consent' END,
  n.subject_id = act.subject_id, n.inside = act.workspace, n.details = act.details, n.at = act.created_at.epochMillis;

MATCH (key:Key) WHERE key.revoked_at IS NOT NULL
MERGE (n:Tombstone {id: key.id})
ON CREATE SET n.subject = 'key', n.subject_id = key.digest, n.inside = key.organization, n.details = '{}',
  n.at = key.revoked_at.epochMillis;

MATCH (n:Tombstone) WITH n LIMIT 1
CREATE (:Remains {id: randomUUID(), at: timestamp()});
