"""Replies kept in a file, so that a long run can be stopped and taken up again."""

import json


class Log:
    def __init__(self, path):
        self._path = path
        lines = path.read_text("utf-8").split("\n") if path.exists() else []
        # A run that was killed may have left half a line.
        entries = (json.loads(line) for line in lines if line.endswith("}}"))
        self._known = {tuple(entry["key"]): entry["value"] for entry in entries}

    def __contains__(self, key):
        return key in self._known

    def __getitem__(self, key):
        return self._known[key]

    def __setitem__(self, key, value):
        self._known[key] = value
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps({"key": key, "value": value}))
