CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE CONSTRAINT trace_id IF NOT EXISTS FOR (n:Trace) REQUIRE (n.workspace, n.id) IS UNIQUE;

CREATE INDEX passage_session IF NOT EXISTS FOR (n:Passage) ON (n.workspace, n.session);
CREATE INDEX trace_order IF NOT EXISTS FOR (n:Trace) ON (n.workspace, n.created_at);
CREATE INDEX trace_age IF NOT EXISTS FOR (n:Trace) ON (n.created_at);

CREATE FULLTEXT INDEX summary_words IF NOT EXISTS FOR (n:Summary) ON EACH [n.workspace, n.lines]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

CREATE VECTOR INDEX passage_vectors IF NOT EXISTS FOR (n:Passage) ON n.embedding
WITH [n.workspace, n.embedding_model, n.session]
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}};
CREATE VECTOR INDEX summary_vectors IF NOT EXISTS FOR (n:Summary) ON n.embedding
WITH [n.workspace, n.embedding_model, n.session]
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}};
