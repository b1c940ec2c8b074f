// name: held
// The reader's beliefs that a coding agent gets, with the lens after the sort.
{{beliefs.all_of_reader}}
WHERE 'coding' IN coalesce(b.profiles, o.profiles, []) AND NOT b.id IN $exclude
  AND (o.about = $reader OR o.kind = 'project_fact')
WITH observer, b, o ORDER BY coalesce(o.pinned OR o.approved, false) DESC, {{beliefs.by_age}}
{{lens.in_turn}}
WITH b, o, o AS n LIMIT $limit
WITH {
  id: b.id, content: o.content, kind: o.kind, since: b.since, cosine: {{recall.cosine}}, {{records.retold}},
  names_the_code: $code <> [] AND EXISTS { (o)-[:MENTIONS]->(e:Entity) WHERE e.id IN $code }
} AS row
{{records.bundled}}
