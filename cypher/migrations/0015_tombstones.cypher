CREATE CONSTRAINT tombstone_id IF NOT EXISTS FOR (n:Tombstone) REQUIRE n.id IS UNIQUE;
CREATE INDEX tombstone_new IF NOT EXISTS FOR (n:Tombstone) ON (n.is_new);
