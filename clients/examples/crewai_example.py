"""A CrewAI crew that remembers. Run it twice:

    python crewai_example.py "I am allergic to peanuts."
    python crewai_example.py "Suggest a snack."

It needs a graphmem server, and OPENAI_API_KEY.
For a local model, also set OPENAI_BASE_URL and MODEL.
"""

import os
import sys

from crewai import LLM, Agent, Crew, Task

from graphmem.adapters import Conversation
from graphmem.adapters.crewai import kickoff, tools
from graphmem.client import Client

client = Client(os.getenv("GRAPHMEM_URL", "http://127.0.0.1:8000"), os.getenv("GRAPHMEM_API_KEY"))
memory = client.memory(os.getenv("GRAPHMEM_WORKSPACE", "default"))
conversation = Conversation(memory, user="ana")
model, prompt = os.getenv("MODEL", "gpt-5-mini"), sys.argv[1]

helper = Agent(
    role="Helper",
    goal="Answer the user",
    backstory="You are brief.",
    llm=LLM(model=model, provider="openai"),
    tools=tools(conversation),
)
task = Task(
    description="{memory}\n\nThe user says: {prompt}", expected_output="A reply", agent=helper
)
print(kickoff(Crew(agents=[helper], tasks=[task]), conversation, prompt).raw)
