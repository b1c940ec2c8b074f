// name: held
// The reader's beliefs that a coding agent gets, with the lens after the sort.
{{beliefs.all_of_reader}}
WHERE 'coding' IN coalesce(b.profiles, o.profiles, []) AND NOT b.id IN $exclude
  AND (o.about = $reader OR o.kind = 'project_fact')
WITH observer, b, o ORDER BY coalesce(o.pinned OR o.approved, false) DESC, {{beliefs.by_age}}
{{lens.in_turn}}
WITH b, o, o AS n LIMIT $limit
RETURN b.id AS id, o.content AS content, o.kind AS kind, b.since AS since, {{recall.cosine}} AS cosine,
  $code <> [] AND EXISTS { (o)-[:MENTIONS]->(e:Entity) WHERE e.id IN $code } AS names_the_code
