// With the default quantisation Neo4j 2026.08 rescores its hits, and that step throws once a vector
// has been deleted from an index's newest segment. Finer vectors need no rescoring.
DROP INDEX message_vectors IF EXISTS;
CREATE VECTOR INDEX message_vectors IF NOT EXISTS FOR (n:Message) ON n.embedding
WITH [n.workspace, n.embedding_model, n.session, n.peer]
OPTIONS {indexConfig: {
  `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'scalar',
  `vector.default_search_expansion_factor`: 1.0
}};
DROP INDEX observation_vectors IF EXISTS;
CREATE VECTOR INDEX observation_vectors IF NOT EXISTS FOR (n:Observation) ON n.embedding
WITH [n.workspace, n.embedding_model, n.about]
OPTIONS {indexConfig: {
  `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'scalar',
  `vector.default_search_expansion_factor`: 1.0
}};
DROP INDEX passage_vectors IF EXISTS;
CREATE VECTOR INDEX passage_vectors IF NOT EXISTS FOR (n:Passage) ON n.embedding
WITH [n.workspace, n.embedding_model, n.session]
OPTIONS {indexConfig: {
  `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'scalar',
  `vector.default_search_expansion_factor`: 1.0
}};
DROP INDEX summary_vectors IF EXISTS;
CREATE VECTOR INDEX summary_vectors IF NOT EXISTS FOR (n:Summary) ON n.embedding
WITH [n.workspace, n.embedding_model, n.session]
OPTIONS {indexConfig: {
  `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'scalar',
  `vector.default_search_expansion_factor`: 1.0
}};
