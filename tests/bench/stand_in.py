"""`graphmem`, with scripted models that start at once. It generates at GRAPHMEM_LLM_URL.

python -m tests.bench.stand_in up|worker ...
"""

import subprocess
import sys
from dataclasses import replace

from graphmem.inference.routers import routers
from graphmem.ops import cli
from graphmem.ops.server import runtime
from graphmem.ops.system.ports import free_port, local_url
from tests.support.models import scripted_models
from tests.support.processes import environment


class Process:
    """This program, in a process of its own."""

    def __init__(self, command, home, variables, logs):
        self.port = free_port() if command == "up" else None
        self.url = self.port and local_url(self.port)
        self._command = [sys.executable, "-m", "tests.bench.stand_in", command, "--home", home]
        self._command += ["--port", str(self.port), "--no-open"] if self.port else []
        self._variables, self._log = environment(variables), logs / f"{home.name}.log"
        self.start()

    def start(self):
        with self._log.open("ab") as log:
            self.child = subprocess.Popen(
                self._command, env=self._variables, stdout=log, stderr=log
            )

    def stop(self):
        self.child.terminate()
        self.child.wait()


def load_models(settings, lane):
    routes = routers(settings, None)
    generators = {"deriver": routes["derive"], "answerer": routes["chat"]}
    return replace(scripted_models(), routes=routes, **generators)


if __name__ == "__main__":
    runtime.load_models = load_models
    cli.main()
