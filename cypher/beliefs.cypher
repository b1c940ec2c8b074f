// What one observer believes about one peer, in the orders that a representation or card needs.
// These read all of it. Where it can, graphmem/store/beliefs/held.py takes those of belief_index.cypher instead.

// name: all_of_reader
// In one MATCH, the planner expects a fraction of a peer, and may then think a scan of `o` cheaper.
LET observer = head(COLLECT { MATCH (it:Peer {workspace: $workspace, id: $reader}) RETURN it })
MATCH (observer)-[b:OBSERVES]->(o)

// name: of_reader
{{beliefs.all_of_reader}}
WHERE o.about = $about AND {{lens.belief}} AND {{filter}}

// name: of_anyone
// Any one observer's belief stands for the observation; that of its own source comes first.
MATCH (:Peer {workspace: $workspace, id: $about})<-[:ABOUT]-(o:Observation)
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o) WHERE {{lens.pooled_belief}} AND {{filter}}
  RETURN observer, b ORDER BY observer.id <> o.stated_by, observer.id LIMIT 1
}

// name: by_age
b.since DESC, b.recorded_at DESC, b.position DESC, b.id

// name: newest
{{held}}
WITH observer, b, o ORDER BY {{beliefs.by_age}} LIMIT $limit
RETURN {{records.conclusion}} AS item

// name: most_frequent
{{held}}
WITH observer, b, o ORDER BY {{records.times_derived}} DESC, {{beliefs.by_age}} LIMIT $limit
RETURN {{records.conclusion}} AS item

// name: binding
// What is pinned, and then standing instructions.
CALL () {
  MATCH (o:Observation {workspace: $workspace, about: $about, pinned: true})
  USING INDEX SEEK o:Observation(workspace, about, pinned) RETURN o
  UNION
  MATCH (o:Observation {workspace: $workspace, about: $about, kind: 'instruction'})
  USING INDEX SEEK o:Observation(workspace, about, kind) RETURN o
}
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o) WHERE {{lens.pooled_belief}}
  RETURN observer, b ORDER BY observer.id <> o.stated_by, observer.id LIMIT 1
}
WITH observer, b, o ORDER BY coalesce(o.pinned, false) DESC, {{beliefs.by_age}} LIMIT $limit
RETURN {{records.conclusion}} AS item

// name: upcoming
// What lay ahead when it was said, is not over by $today, and begins by $latest. The soonest is first.
MATCH (o:Observation {workspace: $workspace, about: $about})
USING INDEX SEEK o:Observation(workspace, about, last_day)
WHERE o.last_day >= $today AND o.first_day <= $latest AND o.last_day < date('9999')
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o) WHERE {{records.lay_ahead}} AND {{lens.pooled_belief}}
  RETURN observer, b ORDER BY observer.id <> o.stated_by, observer.id LIMIT 1
}
WITH observer, b, o ORDER BY o.first_day, b.id LIMIT $limit
RETURN {{records.conclusion}} AS item, o.first_day AS first_day, o.last_day AS last_day

// name: with_subjects
// The newest, each with its days and with what it mentions, other than peers.
{{held}}
WITH observer, b, o WHERE {{beliefs.tells}}
WITH observer, b, o ORDER BY {{beliefs.by_age}} LIMIT $limit
RETURN {{records.conclusion}} AS item, o.first_day AS first_day, o.last_day AS last_day, COLLECT {
  MATCH (o)-[:MENTIONS]->(e:Entity) WHERE NOT e.id STARTS WITH '@' AND NOT e.id CONTAINS '//'
  RETURN e {.id, .name}
} AS subjects

// name: nearest
// Exact, because an index cannot tell whose belief an observation is.
{{held}}
WITH observer, b, o, o AS n WHERE o.embedding_model = $model
WITH observer, b, o, {{recall.cosine}} AS cosine ORDER BY cosine DESC, b.id LIMIT $limit
RETURN {{records.conclusion}} AS item, cosine

// name: not_embedded
{{held}}
WITH observer, b, o WHERE coalesce(o.embedding_model <> $model, true)
WITH observer, b, o ORDER BY {{beliefs.by_age}} LIMIT $limit
RETURN {{records.conclusion}} AS item

// name: tells
o.attribution <> 'world' AND o.level <> 'contradiction'

// name: most_telling
{{held}}
WITH observer, b, o WHERE {{beliefs.tells}}
WITH observer, b, o
ORDER BY coalesce(o.card_rank, $unranked), {{records.times_derived}} DESC, {{beliefs.by_age}} LIMIT $limit
RETURN {{records.conclusion}} AS item

// name: fits_a_card
b.off_card IS NULL AND (o.attribution <> 'world' OR $profile = 'orchestrator')

// name: for_card
{{held}}
WITH observer, b, o WHERE {{beliefs.fits_a_card}}
WITH observer, b, o
ORDER BY coalesce(o.card_rank, $unranked), {{records.times_derived}} DESC, {{beliefs.by_age}} LIMIT $limit
WITH {id: b.id, {{records.wording}}, label: o.card_label} AS row
{{records.bundled}}
