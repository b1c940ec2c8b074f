CREATE CONSTRAINT ledger_id IF NOT EXISTS FOR (n:Ledger) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT dream_id IF NOT EXISTS FOR (n:Dream) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT attempt_id IF NOT EXISTS FOR (n:Attempt) REQUIRE (n.workspace, n.id) IS UNIQUE;

CREATE INDEX ledger_undreamed IF NOT EXISTS FOR (n:Ledger) ON (n.undreamed_since);
CREATE INDEX attempt_premises IF NOT EXISTS FOR (n:Attempt) ON (n.workspace, n.key);
CREATE INDEX observation_slot IF NOT EXISTS FOR (n:Observation) ON (n.workspace, n.slot);
CREATE INDEX entity_uid IF NOT EXISTS FOR (n:Entity) ON (n.workspace, n.uid);
