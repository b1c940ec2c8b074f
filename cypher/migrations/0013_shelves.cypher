CREATE INDEX belief_age IF NOT EXISTS FOR ()-[r:OBSERVES]-() ON (r.shelf, r.since);
CREATE INDEX belief_count IF NOT EXISTS FOR ()-[r:OBSERVES]-() ON (r.shelf, r.times_derived, r.since);
CREATE INDEX belief_card IF NOT EXISTS FOR ()-[r:OBSERVES]-() ON (r.shelf, r.card_place, r.times_derived, r.since);
