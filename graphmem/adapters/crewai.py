"""CrewAI: run a crew with memory, or give its agents tools."""

from typing import Any

from crewai import Crew
from crewai.tools import BaseTool, tool

from graphmem.adapters.conversation import Conversation


def kickoff(crew: Crew, conversation: Conversation, prompt: str, **inputs: Any) -> Any:
    """The crew's tasks get `{prompt}` and `{memory}`, beside the other `inputs`."""
    output = crew.kickoff(inputs | {"prompt": prompt, "memory": conversation.context(prompt)})
    conversation.record(prompt, output.raw)
    return output


def tools(conversation: Conversation) -> list[BaseTool]:
    return [tool(function) for function in conversation.tools()]
