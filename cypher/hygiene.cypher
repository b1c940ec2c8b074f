// How tidy a workspace's memory is.

// name: facts
// A fact is an observation that someone still holds. Each of its copies has the same wording.
MATCH (observer:Peer {workspace: $workspace})-[b:OBSERVES]->(o)
WHERE observer.id IS NOT NULL AND {{lens.belief}}
WITH o, count(DISTINCT observer) AS observers
WITH o.about AS about, coalesce(o.venue, []) AS venue,
  [word IN split(rtrim(toLower(trim(o.content)), '.!'), [' ', '\n', '\t']) WHERE word <> ''] AS wording,
  count(*) AS copies, sum(observers) AS beliefs, max(observers) AS most
RETURN sum(copies) AS facts, sum(copies - 1) AS duplicates, sum(beliefs) AS beliefs,
  coalesce(max(most), 0) AS most_observers

// name: rejected
MATCH (observer:Peer {workspace: $workspace})-[b:OBSERVES]->(o)
WHERE observer.id IS NOT NULL AND b.revoked_as = 'rejected'
RETURN count(DISTINCT o) AS rejected

// name: oldest_job
// A job from before `queued_at` goes by its `due`, unless that only marks its place in the queue.
MATCH (j:Job {workspace: $workspace})
WHERE j.state IN ['pending', 'running'] AND j.kind <> 'deliver'
  AND (j.state = 'pending' OR j.due < timestamp())
WITH j, coalesce(j.queued_at.epochMillis, CASE WHEN 0 < j.due <= timestamp() THEN toInteger(j.due) END) AS since
WHERE since IS NOT NULL
RETURN j.kind AS kind, datetime({epochMillis: since}) AS queued_at,
  (timestamp() - since) / 1000.0 AS seconds
ORDER BY since LIMIT 1
