// A job is pending, running, done or failed. `due` is when a worker may take it, in milliseconds by
// the database's clock: for a running job that is the end of its lease. Finished jobs have none.
// The backlog, such as an import's jobs, is due in decades, and is taken when nothing else is due.

// name: in_backlog
j.due > timestamp() + 1e12

// name: add
// The fraction keeps jobs that are queued together in order.
UNWIND range(0, size($jobs) - 1) AS index
CREATE (j:Job)
SET j = $jobs[index], j.state = 'pending', j.attempts = 0, j.queued_at = datetime(),
  j.due = timestamp() - 1 + index / 1000.0 + $delay

// name: is_waiting
MATCH (j:Job {kind: $kind}) USING INDEX SEEK j:Job(kind, workspace, due)
WHERE j.due IS NOT NULL AND j.workspace = $workspace AND j.state = 'pending' AND j.details = $details
SET j.lock = true REMOVE j.lock
WITH j WHERE j.state = 'pending'
RETURN j.id LIMIT 1

// name: follow_derivation
// Each job then waits until the derivation of the messages up to its `seq` ends, or for $patience.
UNWIND $ids AS id
MATCH (j:Job {id: id})
CALL (j) {
  MATCH (first:Job {workspace: j.workspace, session: j.session, kind: 'derive'})
  USING INDEX SEEK first:Job(workspace, session, kind, due)
  WHERE first.due IS NOT NULL AND first.seq <= j.seq
  RETURN first ORDER BY first.seq DESC LIMIT 1
}
{{jobs.wait_for_first}}

// name: wait_for_first
SET first.lock = true REMOVE first.lock
WITH j, first WHERE first.due IS NOT NULL
CREATE (j)-[:AFTER]->(first)
SET j.due = timestamp() + $patience

// name: follow_backlog
// The job then waits until all that its workspace has queued so far is derived, or for $patience.
MATCH (j:Job {id: $id})
CALL (j) {
  MATCH (first:Job {workspace: j.workspace}) WHERE first.state IN ['pending', 'running'] AND first.kind = 'derive'
  RETURN first ORDER BY first.state = 'running', first.due DESC LIMIT 1
}
{{jobs.wait_for_first}}

// name: wake_followers
CALL (j) {
  MATCH (next:Job {state: 'pending'})-[after:AFTER]->(j)
  SET next.lock = true REMOVE next.lock
  DELETE after
  WITH next WHERE next.state = 'pending'
  SET next.due = timestamp()
}

// name: due_kinds
UNWIND $kinds AS kind
FILTER EXISTS { MATCH (j:Job {kind: kind}) WHERE j.due <= timestamp() }
  OR EXISTS { MATCH (j:Job {kind: kind}) WHERE {{jobs.in_backlog}} }
RETURN kind

// name: claim
// Workspaces take turns in the order of their uids, starting $after the one that was served last.
// The $skipped ones get no turn, and a session that is not $busy goes first.
// Reads take no lock, so the job is locked and then checked again.
UNWIND [$after, ''] AS after
CALL (after) {
  WHEN EXISTS { MATCH (live:Job {kind: $kind}) WHERE live.due <= timestamp() } THEN {
    MATCH (j:Job {kind: $kind}) USING INDEX SEEK j:Job(kind, workspace, due)
    WHERE j.workspace > after AND j.due <= timestamp() AND NOT j.workspace IN $skipped
    RETURN j ORDER BY j.kind, j.workspace, j.due LIMIT $looked_at
  } ELSE {
    MATCH (j:Job {kind: $kind}) USING INDEX SEEK j:Job(kind, workspace, due)
    WHERE j.workspace > after AND {{jobs.in_backlog}} AND NOT j.workspace IN $skipped
    RETURN j ORDER BY j.kind, j.workspace, j.due LIMIT $looked_at
  }
}
WITH j LIMIT $looked_at
WITH collect(j) AS due
UNWIND ([it IN due WHERE NOT [it.workspace, it.session] IN $busy] + due)[..1] AS j
SET j.lock = true REMOVE j.lock
WITH j, coalesce(j.due <= timestamp() OR {{jobs.in_backlog}}, false) AS free
CALL (j, free) {
  FILTER free
  SET j.state = 'running', j.token = $token, j.due = timestamp() + $lease, j.attempts = j.attempts + 1
}
RETURN free, j {.id, .kind, .workspace, .session, .messages, .attempts, .token, .details, .sender} AS job

// name: held
// Goes on only while the worker with $token still has the job, which then stays locked.
MATCH (j:Job {id: $id})
SET j.lock = true REMOVE j.lock
WITH j WHERE j.token = $token

// name: still_held
{{jobs.held}}
RETURN j.id

// name: renew
{{jobs.held}}
SET j.due = timestamp() + $lease
RETURN j.id

// name: postpone
{{jobs.held}}
SET j.state = 'pending', j.token = null, j.due = timestamp() + $delay, j.error = $error
RETURN j.id

// name: release
{{jobs.held}}
SET j.state = 'pending', j.token = null, j.due = 0.0, j.attempts = j.attempts - 1

// name: finish
{{jobs.held}}
SET j.state = 'done', j.token = null, j.due = null, j.error = null, j.finished_at = datetime()
WITH j
{{jobs.wake_followers}}
RETURN j.id

// name: fail
{{jobs.held}}
SET j.state = 'failed', j.token = null, j.due = null, j.error = $error, j.failed_at = datetime()
WITH j
{{jobs.wake_followers}}
CALL (j) {
  MATCH (m:Message {workspace: j.workspace, id: j.messages[0]}) WHERE j.kind = 'derive'
  SET m.outcome = 'failed', m.outcome_reason = $error
}
RETURN j.id

// name: withdraw
MATCH (j:Job {id: $id})
DETACH DELETE j

// name: retry_failed
MATCH (j:Job {workspace: $workspace, state: 'failed'})
SET j.lock = true REMOVE j.lock
WITH j WHERE j.state = 'failed'
SET j.state = 'pending', j.attempts = 0, j.due = timestamp(), j.failed_at = null
CALL (j) {
  MATCH (m:Message {workspace: j.workspace, id: j.messages[0]}) WHERE j.kind = 'derive'
  SET m.outcome = 'pending', m.outcome_reason = null
}
RETURN count(j) AS retried

// name: is_unasked
// A dream that started by itself keeps no client waiting.
(j.kind = 'dream' AND j.details CONTAINS '"unasked": true')

// name: counts
// A job whose worker died is pending again once its lease has run out.
MATCH (j:Job {workspace: $workspace}) WHERE j.state IS NOT NULL
  AND (j.state = 'failed' OR NOT {{jobs.is_unasked}})
  AND ($session IS NULL OR j.session = $session)
  AND (($sender IS NULL AND $observer IS NULL) OR j.sender = $sender OR $observer IN j.observers)
RETURN j.kind AS kind, j.session AS session, count(*) AS jobs,
  CASE WHEN j.state = 'running' AND j.due < timestamp() THEN 'pending' ELSE j.state END AS state

// name: unfinished
MATCH (j:Job {workspace: $workspace}) WHERE j.state IN ['pending', 'running'] AND j.kind <> 'deliver'
  AND NOT {{jobs.is_unasked}}
RETURN j.id LIMIT 1

// name: failures
MATCH (j:Job {workspace: $workspace, state: 'failed'})
WITH j ORDER BY j.failed_at DESC LIMIT $limit
RETURN j {
  .id, .kind, .session, .attempts, .error, .failed_at,
  message: CASE WHEN size(j.messages) = 1 THEN j.messages[0] END
} AS item

// name: sweep
MATCH (j:Job) WHERE j.finished_at < datetime() - duration({hours: $hours})
WITH j LIMIT $limit
DETACH DELETE j
RETURN count(*) AS removed

// name: same_dream
// The lock makes two requests for one dream take turns.
MATCH (w:Workspace {uid: $workspace})
SET w.lock = true REMOVE w.lock
WITH w
MATCH (j:Job {kind: 'dream'})
WHERE j.due IS NOT NULL AND j.workspace = $workspace AND j.details = $details
RETURN j.id LIMIT 1

// name: totals
MATCH (j:Job) RETURN j.kind AS kind, j.state AS state, count(*) AS jobs ORDER BY kind, state

// name: work
// In short messages. Each 60 tokens of a long one take a model about as long as one of those.
sum(1 + coalesce(j.tokens, 0) / 60)

// name: left
MATCH (j:Job) WHERE j.state IN ['pending', 'running']
RETURN j.kind AS kind, count(*) AS jobs, {{jobs.work}} AS work ORDER BY kind

// name: pace
// Of the jobs that ended in the last minutes, by kind: how much, and over how many seconds.
MATCH (j:Job) WHERE j.finished_at > datetime() - duration({minutes: $minutes})
RETURN j.kind AS kind, count(*) AS jobs, {{jobs.work}} AS work,
  duration.inSeconds(min(j.finished_at), datetime()).milliseconds / 1000.0 AS seconds
