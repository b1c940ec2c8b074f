"""The process that runs llama.cpp for `isolation.py`, which has the other side of its pipe."""

import contextlib
import logging
import os
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from graphmem.errors import GraphmemError, ModelError
from graphmem.inference.lane import NICENESS


class _Service(logging.Handler):
    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        self._pipe.send(("log", (record.levelno, record.getMessage())))

    def serve(self) -> None:
        while True:
            request = self._pipe.recv()
            try:
                outcome = "done", self._perform(*request)
            except GraphmemError as error:
                outcome = "failed", error
            except Exception as error:  # Not every library's errors can be pickled.
                outcome = "failed", ModelError(f"{type(error).__name__}: {error}")
            self._pipe.send(outcome)

    def _perform(self, method: str, *given: Any) -> object:
        if method == "load":
            from graphmem.inference.llama import Llama

            self._model = Llama(*given)
            return None
        return getattr(self._model, method)(*given)


def _let_requests_go_first() -> None:
    os.nice(NICENESS)
    with contextlib.suppress(OSError):  # Linux may weigh whole sessions, and this is one.
        Path("/proc/self/autogroup").write_text(str(NICENESS))


def main() -> None:
    _let_requests_go_first()
    service = _Service(Connection(int(sys.argv[1])))
    logging.getLogger("graphmem").addHandler(service)
    logging.getLogger("graphmem").setLevel(logging.INFO)
    try:
        service.serve()
    except (EOFError, ConnectionError):
        os._exit(0)  # Freeing the model in good order would only take time.


if __name__ == "__main__":
    main()
