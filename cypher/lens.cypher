// What a reader may see. Every read of messages, or of what rests on them, includes one of these.
// The parameters are the fields of `Lens` in graphmem/records.py.

// name: within_reach
// Whether the message `m` is in a session and a project of the lens, and not another's secret.
(
  m.workspace = $workspace
  AND NOT m.session IN $hidden
  AND ($sessions IS NULL OR m.session IN $sessions)
  AND ($project IS NULL OR m.project IS NULL OR m.project = $project)
  AND (
    NOT coalesce(m.private, false) OR $private = 'all'
    OR ($private = 'own' AND coalesce(m.peer = $reader, false))
  )
)

// name: message
// Whether `m` was also sent while the reader was in its session.
(
  {{lens.within_reach}}
  AND ($reader IS NULL OR EXISTS {
    MATCH (m)-[:IN_SESSION]->(:Session)<-[stay:MEMBER_OF]-(:Peer {workspace: $workspace, id: $reader})
    WHERE stay.from_seq <= m.seq AND (stay.to_seq IS NULL OR m.seq <= stay.to_seq)
  })
)

// name: grounded
// Whether the belief (observer)-[b:OBSERVES]->(o) has a source within reach. One that a client
// stated has no message behind it, and goes by its own session and project.
CASE WHEN o.attribution = 'stated' THEN
  NOT coalesce(b.session IN $hidden, false)
  AND ($sessions IS NULL OR coalesce(b.session IN $sessions, false))
  AND ($project IS NULL OR o.project IS NULL OR o.project = $project)
ELSE EXISTS {
  MATCH (o)-[source:DERIVED_FROM]->(m:Message)
  WHERE NOT source.context AND {{lens.source}} AND {{lens.within_reach}}
} OR EXISTS { (o)-[:DERIVED_FROM]->(:Observation) WHERE $sessions IS NULL }
END

// name: belief
// Whether that belief is also the reader's own, and still held.
(
  o.workspace = $workspace
  AND b.until IS NULL
  AND ($reader IS NULL OR observer.id = $reader)
  AND {{lens.grounded}}
)

// name: source
// Whether the observer of `o` learned it from the edge `source`. Others may have heard it elsewhere.
observer.id IN source.observers
