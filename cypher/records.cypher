// The fields of each record in graphmem/records.py, as map projections.

// name: workspace
{.id, .uid, .organization, .metadata, .configuration, .created_at}

// name: peer
{.id, .uid, .metadata, .configuration, .created_at}

// name: session
{.id, .uid, .metadata, .configuration, .created_at, .is_active, .last_seq}

// name: message
{.id, .session, .peer, .seq, .content, .metadata, .created_at, .token_count}

// name: conclusion
// Of the pattern (observer)-[b:OBSERVES]->(o).
{
  id: b.id, content: o.content, observer: observer.id, observed: o.about, session: b.session,
  level: o.level, since: b.since, until: b.until, times_derived: b.times_derived,
  source_ids: {{records.source_ids}},
  attribution: o.attribution, stated_by: o.stated_by, confidence: o.confidence
}

// name: source_ids
[(o)-[:DERIVED_FROM]->(:Observation)<-[premise:OBSERVES]-(observer) | premise.id]
