// A Dream is one run for one observer and the peer it observes. Each Attempt is one set of premises.

// name: begin
// A run that was cut short has its job's id, and so goes on.
MATCH (:Peer {workspace: $workspace, id: $observer})
MATCH (subject:Peer {workspace: $workspace, id: $observed})
MERGE (d:Dream {workspace: $workspace, id: $id})
ON CREATE SET d.observer = $observer, d.observed = $observed, d.started_at = datetime()
WITH subject
MATCH (n:Workspace {uid: $workspace})
RETURN subject.name AS name, subject.consent AS consent, n {{records.workspace}} AS house

// name: premises
// What the observer holds about the peer and about the world, what is new first.
{{beliefs.all_of_reader}}
WHERE (o.about = $about OR o.attribution = 'world') AND o.level <> 'contradiction'
  AND b.until IS NULL AND {{lens.belief}} AND NOT coalesce(b.session IN $dreamless, false)
  AND coalesce(o.consent <> 'stated' OR o.about = $about, true)
  AND NOT EXISTS {
    (o)<-[:DERIVED_FROM]-(dispute:Observation)<-[open:OBSERVES]-(observer)
    WHERE dispute.level = 'contradiction' AND open.until IS NULL
  }
WITH b, o, o.about = $about AND b.dreamed IS NULL AND o.attribution <> 'inferred' AS is_new
ORDER BY is_new DESC, b.since DESC, b.id LIMIT $limit
RETURN o.id AS id, b.id AS belief, o.content AS content, o.about AS about, o.level AS level,
  o.attribution AS attribution, coalesce(o.depth, 0) AS depth, b.since AS since,
  b.session AS session, is_new, coalesce(b.premises, []) AS premises,
  {{records.kind}} AS kind, {{policy.venue}} AS venue,
  {{records.lay_ahead}} AS lay_ahead,
  CASE WHEN o.embedding_model = $model THEN o.embedding END AS vector,
  coalesce(b.rests_on, [(o)-[s:DERIVED_FROM {context: false}]->(m:Message) | m.id]) AS messages,
  COLLECT {
    MATCH (o)-[:MENTIONS]->()-[:SAME_AS]->*(e:Entity)
    WHERE e.repo IS NULL AND NOT EXISTS { (e)-[:SAME_AS]->() }
      // How many people were introduced by the name `bare`. With two, the name alone stands for neither.
      AND NOT e.id CONTAINS '//' AND all(bare IN [e.id]
        WHERE COUNT { MATCH (one:Entity {workspace: $workspace}) WHERE one.id STARTS WITH '#' + bare + '//' } < 2)
    RETURN DISTINCT e.id
  } AS entities

// name: sessions
MATCH (:Peer {workspace: $workspace, id: $observer})-[:MEMBER_OF]->(s:Session)
WHERE s.configuration CONTAINS '"dream"'
RETURN DISTINCT s.id AS id, s.configuration AS configuration

// name: tried
MATCH (a:Attempt {workspace: $workspace, key: $key})
RETURN a.id AS id

// name: intact
// Those of $premises that the observer still holds, in the words that were read.
UNWIND $premises AS premise
MATCH (:Peer {workspace: $workspace, id: $observer})-[b:OBSERVES {id: premise.belief}]->(o:Observation)
WHERE b.until IS NULL AND o.content = premise.content AND coalesce(o.consent = 'inferred', true)
RETURN count(*) AS intact

// name: add_attempt
MATCH (d:Dream {workspace: $workspace, id: $dream})
CREATE (a:Attempt)-[:PART_OF]->(d)
SET a = $fields, a.workspace = $workspace, a.created_at = datetime.realtime()
WITH a
UNWIND $read AS id
MATCH (o:Observation {workspace: $workspace, id: id})
CREATE (a)-[:READ]->(o)

// name: set_vector
MATCH (n:Observation {workspace: $workspace, id: $item.id})
WITH n, $item AS item
{{vectors.set}}

// name: finish
MATCH (d:Dream {workspace: $workspace, id: $id})
SET d.finished_at = datetime(), d.read = $read, d.new = size($new), d.method = $method
WITH d
// If it read all, then what it passed over is no premise, and must not call for another dream.
{{beliefs.all_of_reader}}
WHERE b.dreamed IS NULL AND o.about = d.observed
  AND (b.id IN $new OR ($read_all AND b.recorded_at < d.started_at))
SET b.dreamed = true

// name: record
n {
  .id, .observer, .observed, .started_at, .finished_at, .method, read: coalesce(n.read, 0),
  new: coalesce(n.new, 0),
  attempts: COLLECT {
    MATCH (a:Attempt)-[:PART_OF]->(n)
    RETURN a {.level, .premises, .conclusion, .reason, .wording} ORDER BY a.created_at
  }
}

// name: get
MATCH (n:Dream {workspace: $workspace, id: $id})
RETURN {{dreams.record}} AS item

// name: matching
MATCH (n:Dream {workspace: $workspace}) WHERE n.id IS NOT NULL AND {{filter}}

// name: page
WITH n ORDER BY n.started_at {{order}}, n.id {{order}} SKIP $skip LIMIT $limit
RETURN {{dreams.record}} AS item

// name: restless
// The workspaces with evidence that no dream has read, if nothing anywhere waits for the model.
MATCH (ledger:Ledger) USING INDEX SEEK ledger:Ledger(undreamed_since)
WHERE ledger.undreamed_since <= datetime()
  AND ledger.learned_at <= datetime() - duration({seconds: $idle})
  AND NOT EXISTS {
    MATCH (j:Job {kind: 'derive'}) USING INDEX SEEK j:Job(kind, due) WHERE j.due IS NOT NULL
  }
MATCH (n:Workspace {uid: ledger.workspace}) WHERE n.id IS NOT NULL
RETURN n {{records.workspace}} AS item, ledger.lessons AS lessons

// name: pairs
MATCH (observer:Peer {workspace: $workspace})-[b:OBSERVES]->(o)
WHERE observer.id IS NOT NULL AND b.dreamed IS NULL AND b.until IS NULL
  AND o.attribution <> 'inferred'
WITH observer.id AS observer, o.about AS observed, count(*) AS new, min(b.recorded_at) AS oldest,
  datetime() - duration({seconds: $interval}) AS cutoff
RETURN observer, observed, new, oldest <= cutoff AS overdue, EXISTS {
  MATCH (d:Dream {workspace: $workspace, observer: observer, observed: observed})
  WHERE d.id IS NOT NULL AND d.finished_at IS NULL AND d.started_at > cutoff
} AS is_stuck
ORDER BY observer, observed

// name: rest
// Unless something was learned since the pairs were read.
MATCH (ledger:Ledger {workspace: $workspace, id: 'beliefs'})
SET ledger.lock = true REMOVE ledger.lock
WITH ledger WHERE ledger.lessons = $lessons
REMOVE ledger.undreamed_since
