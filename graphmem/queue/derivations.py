"""The job that derives a message. Each has its own, so that one failure holds up no other."""

from graphmem.domain import configuration
from graphmem.domain.types import Json
from graphmem.queue import jobs


def job_for(workspace: str, message: Json, *layers: Json) -> Json:
    """`message` has its node's properties. `layers` are configurations, the narrowest first."""
    instructions = configuration.instructions("reasoning", *layers)
    job = jobs.new(
        "derive", workspace, message["session"], [message["id"]], instructions=instructions
    )
    whose = {"sender": message["peer"], "observers": message["observers"], "seq": message["seq"]}
    return job | whose | {"tokens": message["token_count"]}
