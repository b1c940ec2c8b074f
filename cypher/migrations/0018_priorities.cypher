CREATE INDEX observation_pin IF NOT EXISTS FOR (o:Observation) ON (o.workspace, o.about, o.pinned);
