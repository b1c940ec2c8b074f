CREATE INDEX job_turn IF NOT EXISTS FOR (n:Job) ON (n.kind, n.workspace, n.due);
