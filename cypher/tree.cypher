// What the folders of the file tree hold. $names are the entries wanted, or null for all.

// name: peers
MATCH (p:Peer {workspace: $workspace}) WHERE p.id IS NOT NULL AND coalesce(p.id IN $names, true)
  AND ($reader IS NULL OR p.id = $reader OR EXISTS {
    MATCH (observer:Peer {workspace: $workspace, id: $reader})-[b:OBSERVES]->(o:Observation)-[:ABOUT]->(p)
    WHERE {{lens.belief}}
  })
RETURN p.id AS name ORDER BY name LIMIT $limit

// name: sessions
MATCH (s:Session {workspace: $workspace}) WHERE s.id IS NOT NULL AND coalesce(s.id IN $names, true) AND s.is_active
  AND (EXISTS { MATCH (m:Message {workspace: $workspace, session: s.id}) WHERE m.seq > 0 AND {{lens.message}} }
    OR EXISTS { MATCH (m:Event {workspace: $workspace, session: s.id}) WHERE m.number > 0 AND {{lens.event}} })
RETURN s.id AS name ORDER BY name LIMIT $limit

// name: entities
// Each with the observations that mention it or an alias. The lens comes afterwards.
MATCH (e:Entity {workspace: $workspace})
WHERE e.uid IS NOT NULL AND e.repo IS NULL AND coalesce(replace(e.name, '/', ':') IN $names, true)
  AND NOT EXISTS { (e)-[:SAME_AS]->() } AND all(n IN [e] WHERE {{entities.stands_alone}})
WITH e, COLLECT {
  MATCH (e)<-[:SAME_AS]-*()<-[:MENTIONS]-(o:Observation)
  WITH DISTINCT o RETURN o.id ORDER BY o.created_at DESC LIMIT $each
} AS observations WHERE observations <> []
RETURN replace(e.name, '/', ':') AS name, e.kind AS kind, observations
ORDER BY name, e.id LIMIT $limit

// name: visible
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
{{lens.holder}}
RETURN id

// name: repos
CALL () {
  MATCH (r:Repo {workspace: $workspace}) WHERE r.id IS NOT NULL RETURN r.id AS repo
  UNION
  MATCH (s:Session {workspace: $workspace}) WHERE s.id IS NOT NULL AND s.is_active
  CALL (s) {
    MATCH (m:Message {workspace: $workspace, session: s.id}) WHERE m.seq > 0
    RETURN m ORDER BY m.workspace DESC, m.session DESC, m.seq DESC LIMIT 1
  }
  FILTER m.project IS NOT NULL AND {{lens.message}}
  RETURN m.project AS repo
  UNION
  MATCH (o:Observation {workspace: $workspace, kind: 'project_fact'}) WHERE $reader IS NULL
  UNWIND [part IN o.venue WHERE part STARTS WITH 'repo='] AS part
  RETURN substring(part, 5) AS repo
}
FILTER coalesce(repo = $project, true)
RETURN repo ORDER BY repo LIMIT $limit

// name: files
MATCH (e:Entity {workspace: $workspace}) WHERE e.id STARTS WITH $prefix AND e.kind = 'file'
  AND (e.indexed OR EXISTS { MATCH (e)<-[:MENTIONS]-(m:Event) WHERE {{lens.event}} })
RETURN e.name AS path ORDER BY path LIMIT $limit
