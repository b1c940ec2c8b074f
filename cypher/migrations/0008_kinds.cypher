// A job gives kinds to what each workspace already holds.
MATCH (w:Workspace) WHERE w.id IS NOT NULL
MERGE (j:Job {id: 'sort-' + w.uid})
ON CREATE SET j.kind = 'sort', j.workspace = w.uid, j.messages = [], j.state = 'pending', j.attempts = 0,
  j.due = timestamp();
