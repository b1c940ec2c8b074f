"""A Pydantic AI agent that remembers. Run it twice:

    python pydantic_ai_example.py "I am allergic to peanuts."
    python pydantic_ai_example.py "Suggest a snack."

It needs a graphmem server, and OPENAI_API_KEY.
For a local model, also set OPENAI_BASE_URL and MODEL.
"""

import os
import sys

from pydantic_ai import Agent

from graphmem.adapters import Conversation
from graphmem.adapters.pydantic_ai import GraphMemory
from graphmem.client import Client

client = Client(os.getenv("GRAPHMEM_URL", "http://127.0.0.1:8000"), os.getenv("GRAPHMEM_API_KEY"))
memory = client.memory(os.getenv("GRAPHMEM_WORKSPACE", "default"))
conversation = Conversation(memory, user="ana")
model, prompt = os.getenv("MODEL", "gpt-5-mini"), sys.argv[1]

agent = Agent(f"openai-chat:{model}", capabilities=[GraphMemory(conversation)])
print(agent.run_sync(prompt).output)
