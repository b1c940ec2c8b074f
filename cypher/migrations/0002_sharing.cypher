CREATE CONSTRAINT key_id IF NOT EXISTS FOR (n:Key) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT key_digest IF NOT EXISTS FOR (n:Key) REQUIRE n.digest IS UNIQUE;
CREATE CONSTRAINT scope_id IF NOT EXISTS FOR (n:Scope) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT card_id IF NOT EXISTS FOR (n:Card) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT summary_id IF NOT EXISTS FOR (n:Summary) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT webhook_id IF NOT EXISTS FOR (n:Webhook) REQUIRE (n.workspace, n.id) IS UNIQUE;

CREATE INDEX summary_order IF NOT EXISTS FOR (n:Summary) ON (n.workspace, n.session, n.last_seq);
CREATE INDEX observation_session IF NOT EXISTS FOR (n:Observation) ON (n.workspace, n.session);
CREATE INDEX job_strand IF NOT EXISTS FOR (n:Job) ON (n.workspace, n.session, n.kind, n.due);
