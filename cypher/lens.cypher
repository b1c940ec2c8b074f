// What a reader may see. Every read of messages, or of what rests on them, includes one of these.
// The parameters are the fields of `Lens` in graphmem/domain/lens.py, and what graphmem/db/graph.py adds.
// Each condition tests its parameters before it reads a property, which is what takes the time.

// name: stays
// For $shared_stays, which graphmem/db/shared_stays.py adds. As a subquery in each condition below,
// they took Neo4j seconds to plan.
UNWIND $peers AS peer
MATCH (:Peer {workspace: $workspace, id: peer})-[stay:MEMBER_OF]->(s:Session)
RETURN peer, s.id AS session, stay.from_seq AS first, stay.to_seq AS last

// name: in_sessions
// Whether the message `m` is in a session of the lens, and not another's secret.
// The planner does not look into a CASE. Given the bare conditions, it weighs each for a second.
CASE
  WHEN m.workspace <> $workspace OR m.session IN $hidden OR NOT m.session IN coalesce($sessions, [m.session])
    THEN false
  WHEN $shared_stays IS NOT NULL
    AND none(run IN coalesce($shared_stays[m.session], []) WHERE run[0] <= m.seq <= run[1]) THEN false
  WHEN m.private THEN ($private = 'all' OR coalesce($private = 'own' AND m.peer = $reader, false))
    AND ($shared_stays IS NULL OR $shared_with = [m.peer])
  ELSE true
END

// name: within_reach
CASE WHEN m.created_at > $as_of OR m.project <> $project THEN false ELSE {{lens.in_sessions}} END

// name: in_place
// As a message that bears on the belief `b` in `o`, which may carry across projects.
CASE WHEN m.project <> $project AND NOT {{policy.carries}} THEN false ELSE {{lens.in_sessions}} END

// name: message
// Whether `m` was also sent while the reader was in its session.
(
  {{lens.within_reach}}
  AND ($reader IS NULL OR EXISTS {
    MATCH (m)-[:IN_SESSION]->(:Session)<-[stay:MEMBER_OF]-(:Peer {workspace: $workspace, id: $reader})
    WHERE stay.from_seq <= m.seq AND (stay.to_seq IS NULL OR m.seq <= stay.to_seq)
  })
)

// name: event
// The same for a tool call `m`, which has no number among the messages.
(
  {{lens.within_reach}}
  AND ($reader IS NULL OR EXISTS {
    MATCH (m)-[:IN_SESSION]->(:Session)<-[stay:MEMBER_OF]-(:Peer {workspace: $workspace, id: $reader})
    WHERE stay.joined_at <= m.received_at AND (stay.left_at IS NULL OR m.received_at <= stay.left_at)
  })
)

// name: stated_elsewhere
// What a client stated has no message behind it, and goes by its session and project.
WHEN NOT $unbounded AND any(session IN CASE WHEN b.rests_on IS NULL AND o.attribution = 'stated'
  THEN [coalesce(b.session, '')] ELSE b.stated_in END
  WHERE session IN $hidden OR NOT session IN coalesce($sessions, [session])
    OR any(witness IN $shared_with WHERE witness <> observer.id)
) THEN false
WHEN $project IS NOT NULL AND any(project IN coalesce(b.stated_for, [o.project]) WHERE project <> $project)
  AND NOT {{policy.carries}} THEN false

// name: standing
// Whether the belief (observer)-[b:OBSERVES]->(o) is the reader's own, had begun, has not been
// closed, passes policy.cypher and, unless it rests on something else, has a source within reach.
CASE
  WHEN o.workspace <> $workspace OR observer.id <> $reader OR ($as_of IS NOT NULL AND b.since > $as_of)
    THEN false
  // Nothing below can apply to this, which is most beliefs in most reads.
  WHEN $plain AND coalesce(b.closed_at, b.lapses, b.clocks, o.placed, o.consent) IS NULL
    AND NOT o.clock IN $ageing THEN true
  WHEN NOT $with_ended AND b.closed_at <= coalesce($as_of, b.closed_at) THEN false
  {{lens.stated_elsewhere}}
  {{policy.withheld}}
  WHEN NOT $with_ended AND (($overruled <> [] AND b.id IN $overruled) OR {{policy.has_expired}}) THEN false
  ELSE true
END
AND (CASE WHEN $unbounded THEN true ELSE b.rests_on IS NOT NULL OR o.attribution = 'stated' END OR EXISTS {
  MATCH (o)-[source:DERIVED_FROM]->(m:Message)
  WHERE NOT source.context AND {{lens.source}}
    AND CASE WHEN m.created_at > $as_of THEN false ELSE {{lens.in_place}} END
})

// name: undone
// After a list of the messages that end a belief. One does so only for a lens that reaches it, which
// is all there is to `as_of` and `shared_with`. A conclusion is also out of sight unless every
// message that it `rests_on` is in place. One subquery serves both, since each is slow to plan.
+ [key IN coalesce(b.rests_on, []) | [key, false]] AS bearing
MATCH (m:Message {workspace: $workspace, id: bearing[0]})
WHERE CASE WHEN bearing[1] AND ($with_ended OR m.created_at > $as_of) THEN false
  ELSE {{lens.in_place}} = bearing[1] END

// name: belief
// Whether it is also still held.
(
  {{lens.standing}}
  AND (coalesce(b.ended_in, b.rests_on) IS NULL OR NOT EXISTS {
    UNWIND [key IN coalesce(b.ended_in, []) | [key, true]] {{lens.undone}}
  })
)

// name: in_turn
// As a clause that the planner cannot move before a sort.
CALL (observer, b, o) { FILTER {{lens.belief}} RETURN true AS is_held }

// name: pooled_belief
// With no reader, a belief is also over if its observer missed the news.
(
  {{lens.standing}}
  AND CASE WHEN $reader IS NULL AND NOT $with_ended AND o.id IN $overruled THEN false ELSE true END
  AND (coalesce(b.ended_in, b.rests_on, o.ended_in) IS NULL OR NOT EXISTS {
    UNWIND [key IN coalesce(b.ended_in, CASE WHEN $reader IS NULL THEN o.ended_in END, []) | [key, true]]
    {{lens.undone}}
  })
)

// name: holder
// The `observer` and belief `b` by which `o` is seen, and no row if it is not. With no reader, any one
// observer's belief stands for the observation; that of its own source comes first.
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o)
  WHERE {{lens.pooled_belief}} AND ($about IS NULL OR o.about IN $about)
  RETURN observer, b ORDER BY observer.id <> o.stated_by, observer.id LIMIT 1
}

// name: endings
// The later messages `m` in sight that end the assertion (o)-[source]->(), unless the reader rejected them.
UNWIND source.ended_in AS ending
MATCH (m:Message {workspace: $workspace, id: ending})
WHERE {{lens.message}} AND NOT EXISTS {
  (o)<-[:CONFLICTS_WITH]-(:Observation)<-[rejected:OBSERVES]-(rejecter:Peer)
  WHERE rejecter.id = $reader AND rejected.revoked_as = 'rejected' AND m.id IN rejected.heard_in
}

// name: source
// Whether the belief `b` was learned from the edge `source` to `m`. Others heard it elsewhere.
CASE
  WHEN NOT observer.id IN source.observers THEN false
  WHEN source.context THEN coalesce(source.said IN b.heard_in, true)
  ELSE coalesce(m.id IN b.heard_in, true)
END
