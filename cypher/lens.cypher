// What a reader may see. Every read of messages or beliefs on a peer's behalf includes one of
// these. Parameters: $workspace, $reader (null for the whole workspace), $sessions (null for all).

// name: message
// Whether the message `m` was sent while the reader was in its session.
(
  m.workspace = $workspace
  AND ($sessions IS NULL OR m.session IN $sessions)
  AND ($reader IS NULL OR EXISTS {
    MATCH (m)-[:IN_SESSION]->(:Session)<-[stay:MEMBER_OF]-(:Peer {workspace: $workspace, id: $reader})
    WHERE stay.from_seq <= m.seq AND (stay.to_seq IS NULL OR m.seq <= stay.to_seq)
  })
)

// name: belief
// Whether (observer)-[b:OBSERVES]->(o) is the reader's own, and still held.
(
  o.workspace = $workspace
  AND b.until IS NULL
  AND ($reader IS NULL OR observer.id = $reader)
  AND ($sessions IS NULL OR b.session IN $sessions OR EXISTS {
    MATCH (o)-[source:DERIVED_FROM]->(m:Message)
    WHERE m.session IN $sessions AND {{lens.source}}
  })
)

// name: source
// Whether the observer of `o` learned it from the edge `source`. Others may have heard it elsewhere.
observer.id IN source.observers
