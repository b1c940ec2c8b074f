// Whether the belief (observer)-[b:OBSERVES]->(o) holds in a lens's venue, lifetime, profile and
// consent. One that rests on others has these properties itself, from its premises.

// name: venue
coalesce(b.venue, o.venue, [])

// name: carries
coalesce(b.carries, o.carries, false)

// name: withheld
// Clauses of a CASE. A session's instruction holds in that session, whatever else the read names.
WHEN CASE coalesce(o.consent, $consent) WHEN 'inferred' THEN false WHEN 'none' THEN true
  ELSE o.attribution = 'inferred' AND o.level <> 'contradiction' END THEN false
WHEN coalesce($profile, 'assistant') <> 'assistant'
  AND NOT $profile IN coalesce(b.profiles, o.profiles, []) THEN false
WHEN $personal AND o.kind = 'project_fact'
  AND (o.placed OR $venue IS NOT NULL OR $profile IS NOT NULL) THEN false
WHEN coalesce($venue, $thread) IS NOT NULL AND NOT coalesce($thread IN {{policy.venue}}, false)
  AND any(part IN {{policy.venue}} WHERE part STARTS WITH 'session=' OR NOT part IN $venue) THEN false

// name: asker_consents
// Of the tool call `m`.
NOT EXISTS { (asker:Peer {workspace: $workspace, id: m.asked_by}) WHERE coalesce(asker.consent, $consent) = 'none' }

// name: expiry
// Null for never. Each assertion starts the clock anew, and `lapses` has the end that its words named,
// or else its own time. A conclusion lasts no longer than the first of its premises.
CASE
  WHEN coalesce(b.lapses, b.clocks) IS NULL AND NOT coalesce(o.clock IN $ageing, false) THEN null
  WHEN o.pinned THEN null
  WHEN o.ends_at IS NOT NULL THEN o.ends_at
  WHEN b.rests_on IS NOT NULL THEN reduce(
    first = b.lapses[0], lapse IN [at IN range(0, size(coalesce(b.clocks, [])) - 1) |
      b.clocks_from[at] + $lifetimes[b.clocks[at]]]
    | CASE WHEN first IS NULL OR lapse < first THEN lapse ELSE first END)
  ELSE head([heard IN [coalesce(size([at IN b.heard_at WHERE at <= coalesce($as_of, at)]), 1) - 1] |
    CASE WHEN b.lapses[heard] > coalesce(b.heard_at[heard], b.since) THEN b.lapses[heard]
      ELSE coalesce(o.ages_from, b.heard_at[heard], b.since) + $lifetimes[o.clock] END])
END

// name: has_expired
{{policy.expiry}} <= coalesce($as_of, datetime())

// name: overruled
// For $overruled, which graphmem/db/graph.py adds: the beliefs, and their observations, that yield
// to a narrower one in this venue, or to a later one that is meant for a while.
UNWIND $spots AS spot
MATCH (o:Observation {workspace: $workspace, spot: spot})-[c:CONFLICTS_WITH]-(wider)
USING INDEX SEEK o:Observation(workspace, spot)
WHERE c.bearing <> 'corrects' AND o.kind IN $bound AND wider.kind IN $bound
  AND coalesce(wider.narrowness, 0) <= o.narrowness
MATCH (o)<-[b:OBSERVES]-(observer:Peer)-[held:OBSERVES]->(wider)
WHERE {{lens.belief}} AND (o.attribution <> 'hearsay' OR wider.attribution = 'hearsay')
  AND (coalesce(wider.narrowness, 0) < o.narrowness
    OR (b.lapses IS NOT NULL AND held.lapses IS NULL AND b.since > held.since))
UNWIND [held.id, wider.id] AS id
RETURN DISTINCT id

// name: screen
// For each message: whether it is by or of a peer who has not consented, and what its sentences gave.
UNWIND $ids AS id
MATCH (author:Peer)-[:SENT]->(m:Message {workspace: $workspace, id: id})
RETURN id, coalesce(m.venue, []) AS venue, m.session AS session, m.created_at AS at,
  coalesce(m.private, false) AS private, m.content AS content, m.unlearned AS unlearned,
  m.outcome IN ['derived', 'nothing_to_learn'] AS was_read,
  coalesce(author.consent, $consent) = 'none' OR EXISTS {
    MATCH (m)-[:MENTIONS]->()-[:SAME_AS]->{0,2}()-[:IS]->(p:Peer)
    WHERE coalesce(p.consent, $consent) = 'none'
  } AS unwilling,
  COLLECT {
    MATCH (m)<-[source:DERIVED_FROM]-(o:Observation)<-[b:OBSERVES]-(observer:Peer)
    WHERE NOT source.context AND {{lens.source}}
    RETURN DISTINCT {
      start: source.start,
      holds: CASE {{policy.withheld}}
        WHEN b.until IS NULL AND (o.id IN $overruled OR {{policy.has_expired}}) THEN false
        ELSE true END
    }
  } AS learned

// name: close
// `closed_at` is for what has been posted and not yet derived.
MATCH (s:Session {workspace: $workspace, id: $session})
SET s.closed_at = datetime()
WITH s
MATCH (own:Observation {workspace: $workspace, spot: $spot}) USING INDEX SEEK own:Observation(workspace, spot)
WHERE 'session=' + $session IN own.venue
MATCH (own)<-[:DERIVED_FROM]-*(o:Observation)<-[b:OBSERVES]-()
WHERE NOT coalesce({{policy.has_expired}}, false)
SET o.ends_at = datetime()

// name: suggest
UNWIND $nodes AS node
MATCH (o:Observation {workspace: $workspace, id: node.id})
WHERE o.stays_put IS NULL AND o.venue = node.venue
SET o.suggested = node.suggested

// name: venues
MATCH (o:Observation {workspace: $workspace}) WHERE o.spot IS NOT NULL
WITH [part IN o.venue WHERE NOT part STARTS WITH 'session='] AS venue, count(*) AS observations WHERE venue <> []
RETURN venue, observations ORDER BY observations DESC, venue LIMIT $limit
