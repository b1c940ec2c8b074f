// name: has_plugin
SHOW PROCEDURES YIELD name WHERE name = 'gds.louvain.stream' RETURN name

// name: project_vectors
UNWIND range(0, size($vectors) - 1) AS node
RETURN gds.graph.project(
  $name, node, null, {sourceNodeProperties: {vector: $vectors[node]}, targetNodeProperties: null},
  {readConcurrency: 1}
)

// name: drop_abandoned
// Those of a process that was killed while it used them.
CALL gds.graph.list() YIELD graphName AS name, creationTime
WHERE name STARTS WITH $prefix AND creationTime < datetime() - duration({minutes: $minutes})
CALL gds.graph.drop(name, false) YIELD graphName
RETURN graphName
