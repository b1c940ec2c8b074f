CREATE CONSTRAINT event_id IF NOT EXISTS FOR (n:Event) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT skill_id IF NOT EXISTS FOR (n:Skill) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT repo_id IF NOT EXISTS FOR (n:Repo) REQUIRE (n.workspace, n.id) IS UNIQUE;

CREATE INDEX event_order IF NOT EXISTS FOR (n:Event) ON (n.workspace, n.session, n.number);
CREATE INDEX entity_handle IF NOT EXISTS FOR (n:Entity) ON (n.workspace, n.handle);
