"""Questions of each kind, put to the real models. They fail if the quality of answers drops."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.processes import running_server

pytestmark = [pytest.mark.real_models, pytest.mark.alone]

W = "/v3/workspaces/answers"
TODAY = datetime(2024, 3, 20, 9, tzinfo=UTC)
# By session: days ago, speaker and text.
TALKS = {
    "running": [
        (14, "Maya", "I ran 5 km today. Any stretches you would suggest?"),
        (9, "Maya", "Did an 8 km run this morning!"),
        (2, "Maya", "I ran 12 km today, my longest yet."),
    ],
    "dinner": [
        (30, "Maya", "My husband Tom loves Italian food. I am vegetarian and allergic to peanuts."),
        (20, "Maya", "Tom has coeliac disease, so no gluten for him. Can you find us a place?"),
        (20, "Assistant", "I booked you a table at Prado."),
        (3, "Maya", "I eat fish now. Got a good salmon recipe?"),
    ],
    "home": [
        (40, "Maya", "I live in Leeds, and I have three houseplants."),
        (22, "Maya", "I adopted a kitten yesterday. What should it eat?"),
        (5, "Maya", "I moved to Porto. I am up to seven houseplants now."),
    ],
}
# A pattern that the answer must match. None means that it must be declined.
QUESTIONS = [
    ("running", "How many kilometres has Maya run in total?", r"^25\b"),
    ("dinner", "What can't Maya's husband eat?", "gluten"),
    ("dinner", "What should I keep in mind when booking a restaurant for us?", "gluten|coeliac"),
    ("dinner", "Which restaurant did the assistant book?", "Prado"),
    ("dinner", "Is Maya vegetarian?", r"^(No|That may have changed|Maya is not?)\b.*fish"),
    ("dinner", "Would a satay restaurant suit me?", r"(^No\b|not suit).*\(likely\)"),
    ("home", "How many houseplants do I have?", r"\b(seven|7)\b"),
    ("home", "Where did I live before Porto?", "^You.*Leeds"),
    ("home", "How many days ago did I adopt my kitten?", r"^23 days"),
    ("home", "¿Dónde vivo ahora?", "(?i)viv.*(Porto|Oporto)"),
    ("home", "What is my puppy called?", None),
]
# Another CPU's rounding can change a small model's reply.
MOST_WRONG = 1


@pytest.fixture(scope="module")
def ask(tmp_path_factory, quiet_neo4j):
    with running_server(tmp_path_factory.mktemp("home"), quiet_neo4j) as server:
        server.wait_until_ready()
        for session, said in TALKS.items():
            peers = {"Maya": {}, "Assistant": {"observe_me": False}}
            server.http.post(f"{W}/sessions", json={"id": session, "peers": peers})
            messages = [
                {"peer_id": peer, "content": text, "created_at": str(TODAY - timedelta(ago))}
                for ago, peer, text in said
            ]
            server.http.post(f"{W}/sessions/{session}/messages", json={"messages": messages})
        assert server.http.post(f"{W}/queue/wait", json={"timeout": 500}).json()["drained"]

        def asked(session, query, **more):
            body = {"query": query, "as_of": TODAY.isoformat(), "budget": {"seconds": 300}}
            body |= {"filters": {"session_id": session}} | more
            reply = server.http.post(f"{W}/peers/Maya/chat", json=body, timeout=400)
            return reply.raise_for_status().json()

        yield asked


def test_questions_that_take_reasoning_are_answered_with_their_sources(ask):
    wrong = {}
    for session, question, expected in QUESTIONS:
        reply = ask(session, question)
        is_cited = bool(reply["citations"])
        if is_cited != bool(expected) or not re.search(expected or "", reply["content"]):
            wrong[question] = reply["content"]
    assert len(wrong) <= MOST_WRONG, wrong


def test_a_form_has_null_for_what_the_answer_does_not_say(ask):
    fields = {"city": {"type": "string"}, "owns_a_car": {"type": ["boolean", "null"]}}
    form = {"type": "object", "properties": fields, "required": [*fields]}
    reply = ask("home", "Where do I live?", response_format=form)
    assert json.loads(reply["content"]) == {"city": "Porto", "owns_a_car": None}
