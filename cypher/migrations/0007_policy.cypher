CREATE CONSTRAINT act_id IF NOT EXISTS FOR (n:Act) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT held_id IF NOT EXISTS FOR (n:Held) REQUIRE (n.workspace, n.id) IS UNIQUE;

CREATE INDEX observation_spot IF NOT EXISTS FOR (n:Observation) ON (n.workspace, n.spot);
CREATE INDEX observation_kind IF NOT EXISTS FOR (n:Observation) ON (n.workspace, n.kind);
CREATE INDEX held_settled IF NOT EXISTS FOR (n:Held) ON (n.settled_at);
