"""Reading a LoCoMo conversation, and posting it."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
UNANSWERABLE = 5


@dataclass
class Turn:
    id: str
    session: str
    speaker: str
    text: str
    said_at: datetime
    cited: bool

    @property
    def body(self):
        return {
            "peer_id": self.speaker,
            "content": self.text,
            "created_at": self.said_at.isoformat(),
            "metadata": {"turn": self.id},
        }


def read(path, sessions=None):
    """The turns of the first `sessions` sessions, and the file's questions."""
    file = json.loads(Path(path).read_text("utf-8"))
    names = sorted((key for key in file if re.fullmatch(r"session_\d+", key)), key=_number)
    turns = []
    for name in names[:sessions]:
        said_at = datetime.strptime(
            f"{file[f'{name}_date_time']} +0000", "%I:%M %p on %d %B, %Y %z"
        )
        cited = re.findall(r"D\d+:\d+", json.dumps(file[f"{name}_observation"]))
        for turn in file[name]:
            photo = f" [photo: {turn['blip_caption']}]" if "blip_caption" in turn else ""
            turn_id, text = turn["dia_id"], turn["text"] + photo
            turns.append(
                Turn(
                    turn_id, name, turn["speaker"], text, said_at.astimezone(UTC), turn_id in cited
                )
            )
    return turns, file["qa"]


def post(honcho, turns):
    """The id of each turn's message."""
    ids = {}
    for name in dict.fromkeys(turn.session for turn in turns):
        batch = [turn for turn in turns if turn.session == name]
        messages = [honcho.peer(t.speaker).message(t.text, created_at=t.said_at) for t in batch]
        posted = honcho.session(name).add_messages(messages)
        ids |= {turn.id: message.id for turn, message in zip(batch, posted, strict=True)}
    return ids


def load(http, file, derive, sessions=None):
    """Post the turns that its workspace lacks, wait for the queue, and give its questions.

    With only the first `sessions`, the questions are those whose evidence lies in them.
    """
    turns, questions = read(file, sessions)
    workspace = f"locomo-{file.stem}-{'derived' if derive else 'plain'}{sessions or ''}"
    if sessions:
        known = {turn.id for turn in turns}
        questions = [it for it in questions if it["evidence"] and {*it["evidence"]} <= known]
    configuration = {"reasoning": {"enabled": derive}}
    http.put(workspace, json={"configuration": configuration}).raise_for_status()
    for session in dict.fromkeys(turn.session for turn in turns):
        path = f"{workspace}/sessions/{session}/messages"
        posted = http.post(f"{path}/list", params={"size": 1}).json()["total"]
        missing = [turn.body for turn in turns if turn.session == session][posted:]
        for start in range(0, len(missing), 100):
            http.post(path, json={"messages": missing[start : start + 100]}).raise_for_status()
    while not http.post(f"{workspace}/queue/wait", json={"timeout": 60}).json()["drained"]:
        pass
    return workspace, questions


def _number(name):
    return int(name.rpartition("_")[2])
