// MERGE is safe under concurrency only where one of these constraints covers it.
CREATE CONSTRAINT migration_number IF NOT EXISTS FOR (n:Migration) REQUIRE n.number IS UNIQUE;
CREATE CONSTRAINT workspace_name IF NOT EXISTS FOR (n:Workspace) REQUIRE (n.organization, n.id) IS UNIQUE;
CREATE CONSTRAINT workspace_uid IF NOT EXISTS FOR (n:Workspace) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT peer_id IF NOT EXISTS FOR (n:Peer) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT session_id IF NOT EXISTS FOR (n:Session) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT message_id IF NOT EXISTS FOR (n:Message) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT message_seq IF NOT EXISTS FOR (n:Message) REQUIRE (n.workspace, n.session, n.seq) IS UNIQUE;
CREATE CONSTRAINT observation_id IF NOT EXISTS FOR (n:Observation) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT receipt_key IF NOT EXISTS FOR (n:Receipt) REQUIRE (n.workspace, n.key) IS UNIQUE;
CREATE CONSTRAINT job_id IF NOT EXISTS FOR (n:Job) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT vector_cache_name IF NOT EXISTS FOR (n:VectorCache) REQUIRE n.name IS UNIQUE;

CREATE INDEX belief_id IF NOT EXISTS FOR ()-[r:OBSERVES]-() ON (r.id);
CREATE INDEX job_due IF NOT EXISTS FOR (n:Job) ON (n.kind, n.due);
CREATE INDEX job_state IF NOT EXISTS FOR (n:Job) ON (n.workspace, n.state);
CREATE INDEX job_finished IF NOT EXISTS FOR (n:Job) ON (n.finished_at);
CREATE INDEX receipt_age IF NOT EXISTS FOR (n:Receipt) ON (n.created_at);
CREATE INDEX observation_handed IF NOT EXISTS FOR (n:Observation) ON (n.workspace, n.handed_at);
CREATE INDEX message_handed IF NOT EXISTS FOR (n:Message) ON (n.workspace, n.handed_at);

// A full-text index has no filter, so the workspace is indexed as a word and required in queries.
CREATE FULLTEXT INDEX message_words IF NOT EXISTS FOR (n:Message) ON EACH [n.workspace, n.content]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
CREATE FULLTEXT INDEX observation_words IF NOT EXISTS FOR (n:Observation) ON EACH [n.workspace, n.content]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

// No fixed number of dimensions: vectors of two models can coexist while one replaces the other.
CREATE VECTOR INDEX message_vectors IF NOT EXISTS FOR (n:Message) ON n.embedding
WITH [n.workspace, n.embedding_model, n.session, n.peer]
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}};
CREATE VECTOR INDEX observation_vectors IF NOT EXISTS FOR (n:Observation) ON n.embedding
WITH [n.workspace, n.embedding_model, n.about]
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}};
