// The fields of each record in graphmem/domain/, as map projections.

// name: bundled
// Ends a query whose rows are the maps `row`. graphmem/db/graph.py gives them as if returned apart.
RETURN collect(row) AS bundled_rows

// name: workspace
{.id, .uid, .organization, .metadata, .configuration, .created_at, erasing: coalesce(n.erasing, [])}

// name: peer
{.id, .uid, .metadata, .configuration, .created_at, .consent}

// name: session
{.id, .uid, .metadata, .configuration, .created_at, .is_active, .last_seq}

// name: message
{.id, .session, .peer, .seq, .content, .metadata, .created_at, .token_count, .private, .utc_offset}

// name: message_m
// The same of `m`, but quicker to read. graphmem/db/values.py explains `as_time`.
m {.id, .session, .peer, .seq, .content, .metadata, .token_count, .private, .utc_offset,
  created_at: {as_time: toString(m.created_at)}}

// name: wording
// graphmem/db/names.py finds these, and puts in the names that the reader knows.
content: o.content, observed: o.about, stated_by: o.stated_by, attribution: o.attribution,
retold: CASE WHEN COUNT { (o)-[:DERIVED_FROM]->() } > CASE WHEN NOT $unbounded THEN 1
  WHEN $reader IS NOT NULL THEN b.times_derived END AND b.rests_on IS NULL THEN b.id END

// name: retold
// Marks a belief whose words may be from a source that the lens does not reach. See graphmem/db/as_heard.py.
retold: CASE WHEN COUNT { (o)-[:DERIVED_FROM]->() } > CASE WHEN NOT $unbounded THEN 1
  WHEN $reader IS NOT NULL THEN b.times_derived END AND b.rests_on IS NULL THEN b.id END

// name: conclusion
// Of the pattern (observer)-[b:OBSERVES]->(o). A lens that takes it for held, as in the past,
// is not told its end.
head([expiry IN [{{policy.expiry}}] | {
  id: b.id, {{records.wording}}, observer: observer.id, session: b.session,
  level: o.level, since: {as_time: toString(b.since)}, times_derived: {{records.times_derived}},
  source_ids: {{records.source_ids}}, category: o.category, stated_with: o.stated_with,
  confirmed_at: CASE WHEN $as_of IS NULL OR b.confirmed_at <= $as_of THEN b.confirmed_at END,
  confidence: CASE WHEN b.confirmed_at <= coalesce($as_of, b.confirmed_at) THEN 1.0
    ELSE coalesce(b.confidence, o.confidence) END,
  kind: {{records.kind}}, venue: {{policy.venue}}, expires_at: expiry,
  pinned: coalesce(o.pinned, false), approved: coalesce(o.approved, false), suggested: o.suggested,
  until: CASE WHEN NOT $with_ended THEN null WHEN {{records.expired_first}} THEN expiry
    WHEN b.until > $as_of THEN null ELSE b.until END,
  ended_because: CASE WHEN NOT $with_ended THEN null WHEN {{records.expired_first}} THEN 'expired'
    WHEN b.until > $as_of THEN null ELSE b.ended_because END,
  ended_by: CASE WHEN NOT $with_ended OR b.until > $as_of THEN null
    ELSE coalesce(CASE b.revoked_as WHEN 'edited' THEN b.edited_into END, b.replaced_by) END
}])

// name: expired_first
expiry <= coalesce($as_of, datetime()) AND (b.until IS NULL OR expiry < b.until)

// name: ended_because
head([expiry IN [{{policy.expiry}}] |
  CASE WHEN {{records.expired_first}} THEN 'expired' WHEN b.until > $as_of THEN null
    ELSE b.ended_because END])

// name: kind
coalesce(o.kind, 'attribute')

// name: lay_ahead
coalesce(o.first_day > date(b.since), false)

// name: layer
CASE WHEN o.kind = 'project_fact' THEN 'canon_candidate'
  WHEN any(part IN {{policy.venue}} WHERE part STARTS WITH 'session=') THEN 'session'
  ELSE 'relationship' END

// name: times_derived
coalesce(CASE WHEN $as_of IS NOT NULL THEN size([at IN b.heard_at WHERE at <= $as_of]) END, b.times_derived)

// name: source_ids
coalesce(b.premises, [])

// name: scope
{id: n.name, .metadata, .created_at}

// name: key
{
  .id, .name, .kind, .organization, .workspace, .peer, .session, .read_only, .created_at,
  .expires_at, .revoked_at, untrusted: coalesce(n.untrusted, false)
}

// name: webhook
{.id, .url, .secret, .created_at, events: coalesce(n.events, ['queue.empty'])}
