// name: matching
// Each candidate once, whoever holds it.
MATCH (o:Observation {workspace: $workspace, kind: 'project_fact'}) WHERE o.level = 'explicit'
CALL (o) {
  MATCH (observer:Peer)-[b:OBSERVES]->(o) WHERE {{lens.pooled_belief}} AND {{filter}}
  RETURN observer, b ORDER BY observer.id <> o.stated_by, observer.id LIMIT 1
}

// name: page
{{conclusions.page}}
