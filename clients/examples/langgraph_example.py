"""A LangGraph agent that remembers. Run it twice:

    python langgraph_example.py "I am allergic to peanuts."
    python langgraph_example.py "Suggest a snack."

It needs a graphmem server, and OPENAI_API_KEY.
For a local model, also set OPENAI_BASE_URL and MODEL.
"""

import os
import sys

from langchain.agents import create_agent

from graphmem.adapters import Conversation
from graphmem.adapters.langgraph import GraphmemStore, tools
from graphmem.client import Client

client = Client(os.getenv("GRAPHMEM_URL", "http://127.0.0.1:8000"), os.getenv("GRAPHMEM_API_KEY"))
memory = client.memory(os.getenv("GRAPHMEM_WORKSPACE", "default"))
conversation = Conversation(memory, user="ana")
model, prompt = os.getenv("MODEL", "gpt-5-mini"), sys.argv[1]

agent = create_agent(
    f"openai:{model}",
    tools(conversation),
    system_prompt=f"Be brief.\n{conversation.context(prompt)}",
    store=GraphmemStore(memory),
)
reply = agent.invoke({"messages": [("user", prompt)]})["messages"][-1].text
conversation.record(prompt, reply)
print(reply)
