MATCH (observer:Peer)-[b:OBSERVES]->(o:Observation)
CALL (observer, b, o) {
  SET b.shelf = o.workspace + '/' + observer.id + '/' + o.about, b.card_place = -coalesce(o.card_rank, 5),
    b.times_derived = coalesce(b.times_derived, 1)
} IN TRANSACTIONS OF 10000 ROWS;
