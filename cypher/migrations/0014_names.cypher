CREATE INDEX observation_name IF NOT EXISTS FOR (o:Observation) ON (o.workspace, o.about, o.gives_name);
