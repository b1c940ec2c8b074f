import csv
import json
from dataclasses import replace
from datetime import UTC, datetime


def test_mem0(samples, rows):
    lives, peer, trial, edge = rows(samples / "mem0.json")
    assert (lives.type, lives.peer, lives.about, lives.session) == ("fact", "bot", "ana", "trip")
    assert lives.created_at == datetime(2026, 3, 4, 9, 30, tzinfo=UTC)
    assert (lives.source_id, lives.metadata) == ("m1", {"from": "chat", "categories": ["places"]})
    assert trial.peer == trial.about == peer.peer
    assert (trial.lane, trial.reason) == ("stale", "It expired at 2025-02-01 00:00 UTC.")
    assert (edge.lane, edge.content) == ("raw", "ana lives in zürich")


def test_mem0_as_a_list_as_pages_in_camel_case_or_from_pandas(samples, saved, rows):
    memory = json.loads((samples / "mem0.json").read_bytes())["results"][0]
    camel = {key.replace("_id", "Id").replace("_at", "At"): it for key, it in memory.items()}
    table = saved("")
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([memory, memory.values()])
    shapes = [memory], [{"count": 1, "next": None, "results": [memory]}], [camel]
    expected = replace(rows(samples / "mem0.json")[0], place="")
    for path in [table, *(saved(it, f"{n}.json") for n, it in enumerate(shapes))]:
        assert [replace(it, place="") for it in rows(path)] == [expected]


def test_mem0_lanes(saved, rows):
    marks = [{"event": "DELETE"}, {"replaced_by": "m9"}, {"expiration_date": "2999-01-01"}]
    found = rows(saved([{"memory": "A", "user_id": "ana"} | it for it in marks], "m.json"))
    assert [it.lane for it in found] == ["superseded", "superseded", "approved"]


def test_openbrain(samples, rows):
    may, june, slip = rows(samples / "thoughts.csv")
    assert (may.lane, may.reason) == ("superseded", "It was replaced by line 3.")
    assert may.metadata["topics"] == ["launch"]
    assert "embedding" not in may.metadata
    assert (may.type, may.peer, may.about) == ("fact", "me", "me")
    assert (june.type, june.peer, june.private) == ("message", "me", True)
    assert (slip.level, slip.premises, slip.private) == ("inductive", ("t2",), False)


def test_openbrain_as_json_and_as_messages(saved, rows):
    thought = {"id": "t1", "content": "I slept badly.", "content_fingerprint": "ab"}
    [row] = rows(saved([thought], "thoughts.json"), type="message")
    assert (row.type, row.session, row.derived) == ("message", "openbrain", True)


def test_a_misspelt_tier_is_private(saved, rows):
    thought = {"content": "A", "content_fingerprint": "ab"}
    tiers = [thought | {"metadata": {"sensitivity_tier": it}} for it in ("restriced", "Standard.")]
    assert [it.private for it in rows(saved(tiers, "thoughts.json"))] == [True, False]
