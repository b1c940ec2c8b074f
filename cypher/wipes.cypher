// A Remains node says that Neo4j's files hold something which was deleted.

// name: note
CREATE (:Remains {id: randomUUID(), at: timestamp()})

// name: age
MATCH (n:Remains) RETURN (timestamp() - min(n.at)) / 1000.0 AS seconds

// name: clear
MATCH (n:Remains) DELETE n

// name: store
SHOW DATABASE neo4j YIELD store

// name: indexes
SHOW INDEXES YIELD id, name, type, indexProvider AS provider WHERE type <> 'LOOKUP'

// name: pad_log
MATCH (n:Migration {number: 1})
SET n.padding = $padding

// name: sweep
// The oldest says enough, and on a Neo4j that graphmem does not run nothing clears them.
MATCH (n:Remains) WITH n ORDER BY n.at SKIP 1 LIMIT $limit
DELETE n
