// The saved queries of Neo4j Browser. Each has a name for the command line, a title, and a first
// clause with the values to change. As they stand, they fit the workspace of `graphmem demo`.

// name: why
// Why is this believed?
WITH 'demo' AS workspace, 'Ben' AS observer, 'bakery' AS words
MATCH (w:Workspace {id: workspace})
MATCH (:Peer {workspace: w.uid, id: observer})-[b:OBSERVES]->(o:Observation)
WHERE b.until IS NULL AND toLower(o.content) CONTAINS toLower(words)
MATCH path = (o)-[step:DERIVED_FROM WHERE observer IN step.observers]->{1,6}(:Message)
RETURN path LIMIT 50

// name: depends
// What depends on this message?
WITH 'demo' AS workspace, 'Leila' AS words
MATCH (w:Workspace {id: workspace})
MATCH (m:Message {workspace: w.uid}) WHERE toLower(m.content) CONTAINS toLower(words)
MATCH path = (m)<-[:DERIVED_FROM]-{1,6}(:Observation)
RETURN path LIMIT 50

// name: who-knows
// Who knows of this?
WITH 'demo' AS workspace, 'Lisbon' AS words
MATCH (w:Workspace {id: workspace})
MATCH (o:Observation {workspace: w.uid}) WHERE toLower(o.content) CONTAINS toLower(words)
MATCH path = (:Peer)-[b:OBSERVES WHERE b.until IS NULL]->(o)
RETURN path LIMIT 50

// name: beliefs
// What does one peer believe about another?
WITH 'demo' AS workspace, 'Ben' AS observer, 'Ana' AS about
MATCH (w:Workspace {id: workspace})
MATCH path = (:Peer {workspace: w.uid, id: observer})-[b:OBSERVES]->(o:Observation {about: about})
WHERE b.until IS NULL
RETURN path ORDER BY b.since DESC LIMIT 40

// name: changes
// How did a belief change?
WITH 'demo' AS workspace, 'Ben' AS observer, 'Ana' AS about
MATCH (w:Workspace {id: workspace})
MATCH change = (:Observation)-[s:SUPERSEDES]->(old:Observation {workspace: w.uid, about: about})
WHERE observer IN s.observers
UNWIND nodes(change) AS o
OPTIONAL MATCH said = (o)-[source:DERIVED_FROM WHERE observer IN source.observers]->(:Message)
RETURN change, said LIMIT 50

// name: contradictions
// Which contradictions are open?
WITH 'demo' AS workspace
MATCH (w:Workspace {id: workspace})
MATCH (c:Observation:Contradiction {workspace: w.uid})
WHERE EXISTS { (:Peer)-[b:OBSERVES WHERE b.until IS NULL]->(c) }
MATCH path = (c)-[:DERIVED_FROM]->{1,3}(:Message)
RETURN path LIMIT 50

// name: out-of-date
// Who missed the news?
WITH 'demo' AS workspace
MATCH (w:Workspace {id: workspace})
MATCH (peer:Peer {workspace: w.uid})-[b:OBSERVES]->(old:Observation)<-[s:SUPERSEDES]-(new)
WHERE b.until IS NULL AND NOT peer.id IN s.observers
RETURN peer.id AS peer, old.content AS `still believes`, new.content AS `did not hear` LIMIT 100

// name: difference
// What does one peer know that another does not?
WITH 'demo' AS workspace, 'Ben' AS knows, 'Cy' AS doesNot
MATCH (w:Workspace {id: workspace})
MATCH (:Peer {workspace: w.uid, id: knows})-[b:OBSERVES WHERE b.until IS NULL]->(o:Observation)
WHERE NOT EXISTS { (:Peer {id: doesNot})-[c:OBSERVES WHERE c.until IS NULL]->(o) }
RETURN o.about AS about, o.content AS belief, toString(date(b.since)) AS since
ORDER BY about, b.since DESC LIMIT 100

// name: as-of
// What was believed at a past time?
WITH 'demo' AS workspace, 'Ben' AS observer, datetime() - duration('P7D') AS moment
MATCH (w:Workspace {id: workspace})
MATCH (:Peer {workspace: w.uid, id: observer})-[b:OBSERVES]->(o:Observation)
WHERE b.since <= moment AND (b.until IS NULL OR moment < b.until)
RETURN o.about AS about, o.content AS belief, b.ended_because AS `later ended as`
ORDER BY about, b.since DESC LIMIT 100

// name: dreamt
// What did dreams conclude, and from what?
WITH 'demo' AS workspace
MATCH (w:Workspace {id: workspace})
MATCH path = (o:Observation {workspace: w.uid})-[:DERIVED_FROM]->(:Observation)
WHERE o.level IN ['deductive', 'inductive']
RETURN path ORDER BY o.created_at DESC LIMIT 40

// name: hearsay
// What is only hearsay?
WITH 'demo' AS workspace
MATCH (w:Workspace {id: workspace})
MATCH (peer:Peer {workspace: w.uid})-[b:OBSERVES]->(o:Observation {attribution: 'hearsay'})
WHERE b.until IS NULL
RETURN o.about AS about, o.content AS belief, collect(peer.id) AS `held by` ORDER BY about LIMIT 100

// name: entity
// What is known of a place or a thing?
WITH 'demo' AS workspace, 'Leila' AS name
MATCH (w:Workspace {id: workspace})
MATCH (e:Entity {workspace: w.uid}) WHERE toLower(e.name) = toLower(name)
MATCH path = (e)-[:SAME_AS]-{0,2}(:Entity)<-[:MENTIONS]-(:Observation)
RETURN path LIMIT 40

// name: world
// How are people, places and things related, as one peer sees it?
WITH 'demo' AS workspace, 'Ben' AS observer
MATCH (w:Workspace {id: workspace})
MATCH (:Peer {workspace: w.uid, id: observer})-[b:OBSERVES WHERE b.until IS NULL]->(o:Observation)
MATCH path = (:Entity)<-[link:MENTIONS]-(o)-[:MENTIONS]->(target:Entity)
WHERE target.id IN link.targets
RETURN path LIMIT 60

// name: session
// What came of each message in a session?
WITH 'demo' AS workspace, 'lunch' AS session
MATCH (w:Workspace {id: workspace})
MATCH (m:Message {workspace: w.uid, session: session})
RETURN m.peer AS peer, m.content AS said,
  COLLECT {
    MATCH (o:Observation)-[source:DERIVED_FROM WHERE NOT source.context]->(m) RETURN o.content
  } AS learned,
  m.outcome_reason AS `or why not`
ORDER BY m.seq LIMIT 100
