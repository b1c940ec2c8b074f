// Reading a subgraph (graphmem/truth/subgraph.py), and writing what it became.

// name: subgraph
// A change to an observation reaches those it conflicts with, and all that rests on any of them.
UNWIND $ids AS id
MATCH (:Observation {workspace: $workspace, id: id})-[:CONFLICTS_WITH]-{0,1}(near:Observation)
WITH DISTINCT near
MATCH (near)<-[:DERIVED_FROM]-*(reached:Observation)
WITH DISTINCT reached
UNWIND [reached] + [(reached)-[:CONFLICTS_WITH]-(other) | other]
  + [(reached)-[:DERIVED_FROM]->(premise:Observation) | premise] AS o
WITH o, max(o = reached) AS in_reach
RETURN in_reach, o {
  .id, .content, .about, .stated_by, .attribution, .level, .depth, .project, .first_day, .last_day,
  .amends, .borrowed, .ended_in, .kind, .venue, .said_in, .profiles, .placed, .carries, .clock,
  .ages_from, .ends_at, .pinned, .imported, .category
} AS node,
[(observer:Peer)-[b:OBSERVES]->(o) | b {.*, observer: observer.id}] AS beliefs,
[(by:Observation)-[c:CONFLICTS_WITH]->(o) | c {kind: c.bearing, .dismissed, by: by.id}] AS conflicts,
[(o)-[s:DERIVED_FROM]->(m:Message)<-[:SENT]-(author:Peer) | s {
  .*, edge: elementId(s), quote: substring(m.content, s.start, s.end - s.start), name: author.name,
  message: m {.id, .session, .seq, .peer, .created_at, .received_at, .project, .venue, .off_card}
}] AS sources

// name: add_contradictions
UNWIND $nodes AS fields
MATCH (subject:Peer {workspace: $workspace, id: fields.about})
CREATE (o:Observation:Contradiction)-[:ABOUT]->(subject)
SET o = fields, o.workspace = $workspace, o.confidence = 1.0, o.created_at = datetime(),
  o.consent = subject.consent

// name: reword
// Its vector and entities came from the former words, and a job makes them anew.
UNWIND $nodes AS node
MATCH (o:Observation {workspace: $workspace, id: node.id})
SET o += node, o.embedding = null, o.embedding_model = null, o.layout = null, o.slot = null,
  o.connected = null
WITH o
MATCH (subject:Peer {workspace: $workspace, id: o.about})
CALL (o) { MATCH (o)-[former:ABOUT]->() DELETE former }
CREATE (o)-[:ABOUT]->(subject)
SET o.consent = subject.consent
{{belief_index.put_all}}

// name: unlink
// Returns the entities that they mentioned.
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
CALL (o) { MATCH (o)<-[:READ]-(attempt:Attempt) DETACH DELETE attempt }
MATCH (o)-[mention:MENTIONS]->(e:Entity)
DELETE mention
RETURN DISTINCT e.id AS id

// name: drop_nodes
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
DETACH DELETE o

// name: drop_beliefs
UNWIND $ids AS id
MATCH ()-[b:OBSERVES {id: id}]->(:Observation {workspace: $workspace})
DELETE b

// name: set_beliefs
UNWIND $beliefs AS belief
MATCH (o:Observation {workspace: $workspace, id: belief.node})
MATCH (observer:Peer {workspace: $workspace, id: belief.observer})
CALL (o, observer, belief) {
  FILTER belief.is_new
  CREATE (observer)-[:OBSERVES {id: belief.fields.id, recorded_at: datetime()}]->(o)
}
MATCH ()-[b:OBSERVES {id: belief.fields.id}]->(:Observation {workspace: $workspace})
SET b += belief.fields
{{belief_index.put}}

// name: set_sources
UNWIND $nodes AS node
MATCH (o:Observation {workspace: $workspace, id: node.id})
SET o.ended_in = node.ended_in
WITH o, node
MATCH (o)-[source:DERIVED_FROM]->(:Message)
WITH source, node.sources[elementId(source)] AS fields
CALL (source, fields) {
  WHEN fields IS NULL THEN DELETE source
  ELSE SET source += fields
}

// name: set_links
// These edges only mirror the beliefs, for traversals and for Neo4j Browser.
UNWIND $nodes AS node
MATCH (o:Observation {workspace: $workspace, id: node.id})
CALL (o) { MATCH (o)-[former:DERIVED_FROM]->(:Observation) DELETE former }
CALL (o) { MATCH (o)<-[former:SUPERSEDES]-() DELETE former }
UNWIND node.links AS link
MATCH (other:Observation {workspace: $workspace, id: link.id})
CALL (o, other, link) {
  WHEN link.is_premise THEN CREATE (o)-[:DERIVED_FROM {observers: link.observers}]->(other)
  ELSE CREATE (other)-[:SUPERSEDES {observers: link.observers}]->(o)
}
