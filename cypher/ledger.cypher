// Each workspace has one Ledger. Whatever changes beliefs locks it first, so changes take turns.

// name: lock
MATCH (w:Workspace {uid: $workspace}) WHERE w.id IS NOT NULL
MERGE (n:Ledger {workspace: $workspace, id: 'beliefs'})
ON CREATE SET n.lessons = 0, n.deletions = 0
SET n.lock = true REMOVE n.lock
RETURN n.lessons AS lessons, n.deletions AS deletions

// name: read
MATCH (n:Ledger {workspace: $workspace, id: 'beliefs'})
RETURN n.lessons AS lessons, n.deletions AS deletions

// name: note_lesson
MATCH (n:Ledger {workspace: $workspace, id: 'beliefs'})
SET n.lessons = n.lessons + 1
{{ledger.await_dream}}

// name: note_premises
MATCH (n:Ledger {workspace: $workspace, id: 'beliefs'})
{{ledger.await_dream}}

// name: await_dream
SET n.learned_at = datetime(), n.undreamed_since = coalesce(n.undreamed_since, datetime())

// name: note_deletion
MATCH (n:Ledger {workspace: $workspace, id: 'beliefs'})
SET n.deletions = n.deletions + 1, n.forgot_at = datetime.realtime()
