CREATE CONSTRAINT batch_id IF NOT EXISTS FOR (n:Batch) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT origin_id IF NOT EXISTS FOR (n:Origin) REQUIRE (n.workspace, n.id) IS UNIQUE;

CREATE INDEX origin_batch IF NOT EXISTS FOR (n:Origin) ON (n.workspace, n.batch);
CREATE INDEX origin_subject IF NOT EXISTS FOR (n:Origin) ON (n.workspace, n.subject);
