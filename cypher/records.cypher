// The fields of each record in graphmem/records.py, as map projections.

// name: workspace
{.id, .uid, .organization, .metadata, .configuration, .created_at, erasing: coalesce(n.erasing, [])}

// name: peer
{.id, .uid, .metadata, .configuration, .created_at}

// name: session
{.id, .uid, .metadata, .configuration, .created_at, .is_active, .last_seq}

// name: message
{.id, .session, .peer, .seq, .content, .metadata, .created_at, .token_count, .private}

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

// name: scope
{id: n.name, .metadata, .created_at}

// name: job
{.id, .kind, .workspace, .session, .messages, .attempts, .token, .details}

// name: key
{
  .id, .name, .kind, .organization, .workspace, .peer, .session, .read_only, .created_at,
  .expires_at, .revoked_at
}

// name: webhook
{.id, .url, .secret, .created_at}
