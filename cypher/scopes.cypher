// A scope's `id` is its `name` after "scope.", as Honcho shows it among peers.

// name: get
MATCH (n:Scope {workspace: $workspace, id: 'scope.' + $name})
RETURN n {{records.scope}} AS item

// name: save
MERGE (n:Scope {workspace: $workspace, id: 'scope.' + $name})
ON CREATE SET n += $blank, n.name = $name, n.uid = $uid, n.created_at = datetime()
SET n += $properties
RETURN n {{records.scope}} AS item, n.uid = $uid AS created

// name: add_sessions
MATCH (scope:Scope {workspace: $workspace, id: 'scope.' + $name})
UNWIND range(0, size($sessions) - 1) AS position
MATCH (s:Session {workspace: $workspace, id: $sessions[position]}) WHERE s.is_active
MERGE (s)-[member:IN_SCOPE]->(scope)
ON CREATE SET member.added_at = datetime.realtime(), member.position = position,
  member.last_seq = s.last_seq
RETURN s.id AS id

// name: remove_session
MATCH (:Session {workspace: $workspace, id: $session})-[member:IN_SCOPE]->(:Scope {workspace: $workspace, id: 'scope.' + $name})
DELETE member

// name: members
UNWIND $names AS name
MATCH (scope:Scope {workspace: $workspace, id: 'scope.' + name})
RETURN name, [(s:Session)-[:IN_SCOPE]->(scope) WHERE s.is_active | s.id] AS sessions

// name: history
// For each session that had messages when it was added, the observations that those gave.
MATCH (s:Session)-[member:IN_SCOPE]->(:Scope {workspace: $workspace, id: 'scope.' + $name})
WHERE s.is_active AND member.last_seq > 0
RETURN s.id AS session, member.added_at AS added_at, COUNT {
  MATCH (o:Observation)-[:DERIVED_FROM]->(m:Message)-[:IN_SESSION]->(s)
  WHERE m.seq <= member.last_seq AND m.private IS NULL
  RETURN DISTINCT o
} AS observations

// name: matching
MATCH (n:Scope {workspace: $workspace}) WHERE n.id IS NOT NULL AND {{filter}}

// name: page
WITH n ORDER BY n.created_at {{order}}, n.id {{order}} SKIP $skip LIMIT $limit
RETURN n {{records.scope}} AS item

// name: sessions
MATCH (n:Session)-[member:IN_SCOPE]->(:Scope {workspace: $workspace, id: 'scope.' + $name})
WHERE n.is_active AND {{filter}}

// name: sessions_page
WITH n, member ORDER BY member.added_at {{order}}, member.position {{order}} SKIP $skip LIMIT $limit
RETURN n {{records.session}} AS item
