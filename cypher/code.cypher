// A repository's files, symbols and outside modules are entities. Their ids start with "/". One that
// is `indexed` stays; any other stays only while something mentions or imports it.

// name: lock
// Everything that changes a repository's graph takes this lock first.
MERGE (r:Repo {workspace: $workspace, id: $repo})
SET r.indexed_at = datetime()

// name: digests
MATCH (e:Entity {workspace: $workspace}) WHERE e.id STARTS WITH $prefix AND e.digest IS NOT NULL
RETURN e.name AS path, e.digest AS digest

// name: clear
// Returns all that may now be loose.
UNWIND $ids AS id
MATCH (file:Entity {workspace: $workspace, id: id})
REMOVE file.indexed, file.digest
WITH file
OPTIONAL MATCH (file)-[link:DEFINES|IMPORTS]->(e:Entity)
CALL (link, e) { FILTER type(link) = 'DEFINES' REMOVE e.indexed, e.line, e.end_line }
CALL (link) { FILTER type(link) = 'IMPORTS' DELETE link }
UNWIND [file.id, e.id] AS loose
FILTER loose IS NOT NULL
RETURN DISTINCT loose AS id

// name: inherit_mentions
// So that a removed file stays for as long as the remarks on its symbols do, and no longer.
UNWIND $ids AS id
MATCH (file:Entity {workspace: $workspace, id: id})-[:DEFINES]->()<-[:MENTIONS]-(n)
WITH DISTINCT file, n
MERGE (n)-[:MENTIONS]->(file)

// name: put
// Returns how many can be named that could not be before.
UNWIND $entities AS entity
MERGE (e:Entity {workspace: $workspace, id: entity.id})
WITH e, entity, e.uid IS NULL OR (entity.indexed AND e.linked IS NULL) AS is_new
SET e += entity, e.created_at = coalesce(e.created_at, datetime()), e.linked = coalesce(e.linked, entity.indexed)
RETURN count(CASE WHEN is_new THEN 1 END) AS added

// name: join
UNWIND $links AS link
MATCH (file:Entity {workspace: $workspace, id: link[0]})
MATCH (e:Entity {workspace: $workspace, id: link[1]})
MERGE (file)-[:{{type}}]->(e)

// name: drop_repo_if_empty
MATCH (r:Repo {workspace: $workspace, id: $repo})
WHERE NOT EXISTS { MATCH (e:Entity {workspace: $workspace}) WHERE e.id STARTS WITH $prefix AND e.indexed }
DELETE r

// name: candidates
// For each reference, the few entities whose names end in it, or in which its absolute path ends.
UNWIND range(0, size($references) - 1) AS at
WITH at, $references[at] AS it
CALL (it) {
  MATCH (e:Entity {workspace: $workspace, handle: it.handle})
  WHERE coalesce(e.repo = it.repo, true) AND (e.name = it.text OR CASE e.kind
    WHEN 'file' THEN e.name ENDS WITH '/' + it.text OR (it.absolute AND it.text ENDS WITH '/' + e.name)
    ELSE e.name ENDS WITH '.' + it.text END)
  RETURN e ORDER BY e.name = it.text DESC, size(e.name) DESC LIMIT 10
}
RETURN at, e.id AS id, e.name AS name, e.kind AS kind, e.path AS path

// name: with_symbols
// Each, and those of its symbols that anything mentions.
UNWIND $ids AS id
MATCH (:Entity {workspace: $workspace, id: id})-[:DEFINES]->{0,1}(e:Entity)
WHERE e.id = id OR EXISTS { ()-[:MENTIONS]->(e) }
RETURN DISTINCT e.id AS id LIMIT $limit

// name: link
UNWIND $mentions AS mention
MATCH (n:{{label}} {workspace: $workspace, id: mention[0]})
MATCH (e:Entity {workspace: $workspace, id: mention[1]})
MERGE (n)-[:MENTIONS]->(e)

// name: texts
MATCH (n:{{label}} {workspace: $workspace}) WHERE n.id > $after
WITH n ORDER BY n.workspace, n.id LIMIT $limit
WITH n, coalesce(n.project, head([(n)-[:DERIVED_FROM]->(m:Message) WHERE m.project IS NOT NULL | m.project])) AS repo
RETURN n.id AS id, repo, CASE WHEN coalesce(repo = $repo, true) THEN n.content END AS content
ORDER BY id

// name: outlines
UNWIND $ids AS id
MATCH (file:Entity {workspace: $workspace, id: id})
RETURN id, file.uid AS uid, file.repo AS repo, file.name AS path, file.language AS language,
  coalesce(file.indexed, false) AS indexed,
  COLLECT {
    MATCH (file)-[:DEFINES]->(e:Entity) WHERE e.indexed
    RETURN {name: e.symbol, kind: e.defined_as, line: e.line, end_line: e.end_line} ORDER BY e.line, e.name
  } AS symbols,
  COLLECT { MATCH (file)-[:IMPORTS]->(e:Entity {kind: 'file'}) RETURN e.name ORDER BY e.name } AS imports,
  COLLECT { MATCH (file)-[:IMPORTS]->(e:Entity {kind: 'module'}) RETURN e.name ORDER BY e.name } AS modules,
  COLLECT { MATCH (file)<-[:IMPORTS]-(e:Entity) RETURN e.name ORDER BY e.name } AS imported_by

// name: naming
// What mentions each file, its symbols or what a user merged with them. The lens comes afterwards.
UNWIND $ids AS id
MATCH (:Entity {workspace: $workspace, id: id})-[:DEFINES]->{0,1}()-[:SAME_AS]-{0,2}()<-[:MENTIONS]-(n)
WITH DISTINCT id, n ORDER BY n.created_at DESC, n.number DESC
WITH id, CASE WHEN n:Event THEN 'events' WHEN n:Message THEN 'messages' ELSE 'observations' END AS kind,
  collect(n.id)[..$limit] AS nodes
RETURN id, kind, nodes

// name: visible_messages
UNWIND $ids AS id
MATCH (m:Message {workspace: $workspace, id: id}) WHERE {{lens.message}}
RETURN m {{records.message}} AS item

// name: visible_beliefs
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
{{lens.holder}}
RETURN id, {{records.conclusion}} AS item
