"""An agent of the OpenAI Agents SDK that remembers. Run it twice:

    python openai_agents_example.py "I am allergic to peanuts."
    python openai_agents_example.py "Suggest a snack."

It needs a graphmem server, and OPENAI_API_KEY.
For a local model, also set OPENAI_BASE_URL and MODEL.
"""

import os
import sys

from agents import Agent, Runner, set_default_openai_api, set_tracing_disabled

from graphmem.adapters import Conversation
from graphmem.adapters.openai_agents import remembering
from graphmem.client import Client

client = Client(os.getenv("GRAPHMEM_URL", "http://127.0.0.1:8000"), os.getenv("GRAPHMEM_API_KEY"))
memory = client.memory(os.getenv("GRAPHMEM_WORKSPACE", "default"))
conversation = Conversation(memory, user="ana")
model, prompt = os.getenv("MODEL", "gpt-5-mini"), sys.argv[1]

set_default_openai_api("chat_completions")  # Local servers have this one.
set_tracing_disabled(True)  # Traces would carry the memory to OpenAI.
agent = Agent(name="Helper", instructions="Be brief.", model=model)
print(Runner.run_sync(agent, prompt, **remembering(conversation)).final_output)
