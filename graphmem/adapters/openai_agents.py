"""The OpenAI Agents SDK: options for a run, which add memory and record the exchange."""

import asyncio
from dataclasses import replace
from typing import Any

from agents import RunConfig, RunHooks
from agents.run import CallModelData, ModelInputData

from graphmem.adapters.conversation import Conversation
from graphmem.domain.chat_messages import last_prompt


class _Recorder(RunHooks[Any]):
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    async def on_agent_end(self, context: Any, agent: Any, output: Any) -> None:
        prompt = last_prompt(context.turn_input)
        await asyncio.to_thread(self._conversation.record, prompt, str(output))


def remembering(conversation: Conversation, config: RunConfig | None = None) -> dict[str, Any]:
    """For `Runner.run(agent, prompt, **remembering(...))`. It holds across handoffs."""
    if config and config.call_model_input_filter:
        raise ValueError("Memory is added by call_model_input_filter, which this config has set.")

    async def with_memory(call: CallModelData[Any]) -> ModelInputData:
        given = call.model_data
        memory = await asyncio.to_thread(conversation.context, last_prompt(given.input))
        return replace(given, instructions="\n\n".join(filter(None, [given.instructions, memory])))

    config = replace(config or RunConfig(), call_model_input_filter=with_memory)
    return {"hooks": _Recorder(conversation), "run_config": config}
