// name: version
CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version

// name: applied_migrations
MATCH (m:Migration) RETURN m.number AS number

// name: record_migration
MERGE (m:Migration {number: $number}) ON CREATE SET m.applied_at = datetime()

// name: await_indexes
CALL db.awaitIndexes(3600)

// name: ping
RETURN true AS up

// name: touch
// A real write, which reaches the transaction log.
MATCH (n:Migration {number: 1})
SET n.touched_at = datetime.realtime()

// name: size
MATCH (n) RETURN count(n) AS nodes

// name: logs_parameters
// Only Enterprise and Aura write a query log.
CALL dbms.components() YIELD name, edition WHERE name = 'Neo4j Kernel'
RETURN edition <> 'community' AS may_log

// name: log_settings
SHOW SETTINGS 'db.logs.query.enabled', 'db.logs.query.parameter_logging_enabled' YIELD value

// name: stop_logging_parameters
CALL dbms.setConfigValue('db.logs.query.parameter_logging_enabled', 'false')
