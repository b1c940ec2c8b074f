CREATE INDEX message_date IF NOT EXISTS FOR (n:Message) ON (n.workspace, n.created_at);
