CREATE INDEX observation_subject_kind IF NOT EXISTS FOR (o:Observation) ON (o.workspace, o.about, o.kind);
CREATE INDEX observation_last_day IF NOT EXISTS FOR (o:Observation) ON (o.workspace, o.about, o.last_day);
