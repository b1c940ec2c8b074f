"""llama.cpp in a process of its own, so that a crash or a hang in it fails only one task."""

import logging
import multiprocessing
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graphmem.errors import ModelError
from graphmem.inference.batching import Outcome
from graphmem.inference.footprint import bound_libraries
from graphmem.inference.hardware import Hardware
from graphmem.inference.interfaces import Task
from graphmem.inference.prompts import Prompt

log = logging.getLogger(__name__)

# A step takes about a second. Loading reads gigabytes from a disk that may be slow.
STEP_SECONDS, LOAD_SECONDS = 120.0, 900.0


class _Process:
    def __init__(self, name: str) -> None:
        self._name = name
        bound_libraries()
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            # -P: a folder named graphmem in the working directory must not be imported.
            command = [sys.executable, "-P", "-m", "graphmem.inference.llama_process"]
            self.child = subprocess.Popen(
                [*command, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                # Out of reach of the terminal's Ctrl-C. It ends when its pipe closes.
                start_new_session=True,
            )

    @property
    def is_alive(self) -> bool:
        return self.child.poll() is None

    def call(self, request: tuple[object, ...], patience: float) -> Any:
        self._send(request)
        while True:
            kind, told = self._receive(patience)
            if kind == "done":
                return told
            if kind == "failed":
                raise told
            log.log(told[0], "%s", told[1])

    def end(self) -> None:
        self.child.kill()
        self.child.wait()
        self._pipe.close()

    def _send(self, message: tuple[object, ...]) -> None:
        try:
            self._pipe.send(message)
        except OSError:
            raise self._lost() from None

    def _receive(self, patience: float) -> Any:
        try:
            if self._pipe.poll(patience):
                return self._pipe.recv()
        except (EOFError, OSError):
            raise self._lost() from None
        self.end()
        raise ModelError(f"{self._name} hung for {patience:g} seconds, and was stopped.")

    def _lost(self) -> ModelError:
        self.end()
        return ModelError(f"{self._name} crashed (exit status {self.child.returncode}).")


class IsolatedLlama:
    """After a crash, the next step loads the model again, and its tasks start anew."""

    def __init__(
        self, name: str, path: Path, hardware: Hardware, cache: Path, context: int
    ) -> None:
        self._name, self.step_seconds = name, STEP_SECONDS
        self._loading = ("load", name, path, hardware, cache, context)
        self._process = self._started()

    @property
    def pid(self) -> int:
        return self._process.child.pid

    def open(self, prompt: Prompt) -> bool:
        return bool(self._call("open", prompt))

    def step(self, tasks: Mapping[int, Task]) -> dict[int, Outcome]:
        return dict(self._call("step", tasks))

    def stop(self, key: int) -> Outcome:
        outcome: Outcome = self._call("stop", key) if self._process.is_alive else Outcome()
        return outcome

    def close(self) -> None:
        self._process.end()

    def _call(self, *request: object) -> Any:
        if not self._process.is_alive:
            log.warning("Loading %s again.", self._name)
            self._process.end()
            self._process = self._started()
        return self._process.call(request, self.step_seconds)

    def _started(self) -> _Process:
        process = _Process(self._name)
        try:
            process.call(self._loading, LOAD_SECONDS)
        except BaseException:
            process.end()
            raise
        return process
