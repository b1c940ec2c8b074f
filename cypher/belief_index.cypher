// `shelf` is the key of what one observer believes about one peer. Indexes keep each in three orders, so that a
// card or a representation reads only the beliefs that it shows.

// name: label
o.workspace + '/' + observer.id + '/' + o.about

// name: card_place
// Higher comes first. 5 is UNRANKED in graphmem/policy/card_labels.py.
-coalesce(o.card_rank, 5)

// name: put
// Follows every write that makes a belief, or changes an observation's `about` or `card_rank`.
SET b.shelf = o.workspace + '/' + observer.id + '/' + o.about, b.card_place = -coalesce(o.card_rank, 5),
  b.times_derived = coalesce(b.times_derived, 1)

// name: put_all
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o)
  SET b.shelf = o.workspace + '/' + observer.id + '/' + o.about, b.card_place = -coalesce(o.card_rank, 5),
    b.times_derived = coalesce(b.times_derived, 1)
}

// name: put_named
UNWIND $ids AS id
MATCH (o:Observation {workspace: $workspace, id: id})
{{belief_index.put_all}}

// name: newest
MATCH (observer)-[b:OBSERVES]->(o) USING INDEX b:OBSERVES(shelf, since)
WHERE b.shelf = $shelf AND b.since IS NOT NULL
WITH observer, b, o ORDER BY b.shelf DESC, {{beliefs.by_age}}
// The lens then tests only as many as it takes.
WITH observer, b, o WHERE o.about = $about AND {{filter}}
{{lens.in_turn}}
WITH observer, b, o LIMIT $limit
WITH {item: {{records.conclusion}}} AS row
{{records.bundled}}

// name: most_frequent
MATCH (observer)-[b:OBSERVES]->(o) USING INDEX b:OBSERVES(shelf, times_derived, since)
WHERE b.shelf = $shelf AND b.times_derived IS NOT NULL AND b.since IS NOT NULL
WITH observer, b, o ORDER BY b.shelf DESC, b.times_derived DESC, {{beliefs.by_age}}
WITH observer, b, o WHERE o.about = $about AND {{filter}}
{{lens.in_turn}}
WITH observer, b, o LIMIT $limit
WITH {item: {{records.conclusion}}} AS row
{{records.bundled}}

// name: by_card_place
MATCH (observer)-[b:OBSERVES]->(o) USING INDEX b:OBSERVES(shelf, card_place, times_derived, since)
WHERE b.shelf = $shelf AND b.card_place IS NOT NULL AND b.times_derived IS NOT NULL AND b.since IS NOT NULL
WITH observer, b, o ORDER BY b.shelf DESC, b.card_place DESC, b.times_derived DESC, b.since DESC,
  b.recorded_at DESC, b.position DESC, b.id

// name: most_telling
{{belief_index.by_card_place}}
FILTER {{beliefs.tells}}
WITH observer, b, o WHERE o.about = $about AND {{filter}}
{{lens.in_turn}}
WITH observer, b, o LIMIT $limit
WITH {item: {{records.conclusion}}} AS row
{{records.bundled}}

// name: for_card
{{belief_index.by_card_place}}
FILTER {{beliefs.fits_a_card}}
WITH observer, b, o WHERE o.about = $about AND {{filter}}
{{lens.in_turn}}
WITH observer, b, o LIMIT $limit
WITH {id: b.id, {{records.wording}}, label: o.card_label} AS row
{{records.bundled}}

// name: size
// Up to $limit.
MATCH ()-[b:OBSERVES]->() USING INDEX b:OBSERVES(shelf, since)
WHERE b.shelf = $shelf AND b.since IS NOT NULL
WITH b LIMIT $limit
RETURN count(b) AS size

// name: newest_not_embedded
MATCH (observer)-[b:OBSERVES]->(o) USING INDEX b:OBSERVES(shelf, since)
WHERE b.shelf = $shelf AND b.since IS NOT NULL
WITH observer, b, o ORDER BY b.shelf DESC, b.since DESC LIMIT $breadth
FILTER coalesce(o.embedding_model <> $model, true)
WITH observer, b, o WHERE o.about = $about AND {{filter}}
{{lens.in_turn}}
WITH observer, b, o LIMIT $limit
WITH {item: {{records.conclusion}}} AS row
{{records.bundled}}

// name: nearest_by_index
// The index cannot tell whose belief an observation is, so this may give too few.
MATCH (o:Observation)
SEARCH o IN (
  VECTOR INDEX observation_vectors FOR $vector
  WHERE o.workspace = $workspace AND o.embedding_model = $model AND o.about = $about LIMIT $breadth
)
WITH o, o AS n
CALL (o) { MATCH (observer:Peer)-[b:OBSERVES]->(o) WHERE b.shelf = $shelf RETURN observer, b }
WITH observer, b, o, {{recall.cosine}} AS cosine ORDER BY cosine DESC, b.id
WITH observer, b, o WHERE o.about = $about AND {{filter}}
{{lens.in_turn}}
WITH observer, b, o LIMIT $limit
WITH observer, b, o, o AS n
RETURN {{records.conclusion}} AS item, {{recall.cosine}} AS cosine
