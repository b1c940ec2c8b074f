import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphmem.inference.decoder import Decoder

WIDTH, END = 8, 0
TOKENS = st.lists(st.integers(1, WIDTH - 1), max_size=30)


def decoder(grammar, source=(), avoid=()):
    return Decoder(grammar, WIDTH, lambda token: token == END, [*source], [*avoid], limit=100)


def run(wanted, source, avoid=(), margin=100.0):
    """Decode with a model that wants to write `wanted`, and is `margin` sure of each token."""
    reply, passes = decoder(lambda so_far, logits: logits, source, avoid), 0
    while not reply.is_over:
        draft = reply.draft()
        rows = np.zeros((len(draft) + 1, WIDTH), dtype=np.float32)
        for written, row in enumerate(rows, len(reply.tokens)):
            row[wanted[written] if written < len(wanted) else END] = margin
            row[WIDTH - 1] += margin / 2
        reply.extend([*rows], draft)
        passes += 1
    return reply.tokens, passes


@given(TOKENS, TOKENS)
def test_drafting_never_changes_what_a_sure_model_writes(wanted, source):
    assert run(wanted, source)[0] == wanted


def test_copying_takes_fewer_passes_than_tokens():
    text = [1, 2, 3, 4, 5, 6, 2, 4, 6, 1, 3, 5]
    assert run(text, text)[1] <= 4 < run(text, [])[1]


def test_a_wavering_model_is_steered_to_the_source_and_away_from_avoided_words():
    assert run([1, 2, 3], [1, 2, 4], margin=1.0)[0] == [1, 2, 4]
    assert run([1, 2, 3], [], avoid=[2], margin=5.0)[0] == [1, WIDTH - 1, 3]


def test_a_reply_has_the_probability_of_its_choices_among_those_allowed():
    allowed = np.full(WIDTH, -np.inf, dtype=np.float32)
    allowed[[1, 2]] = 0
    reply = decoder(lambda so_far, logits: allowed)
    logits = np.zeros(WIDTH, dtype=np.float32)
    logits[[1, 3]] = np.log(3), 9
    reply.extend([logits, logits], [1])
    assert reply.tokens == [1, 1]
    assert round(reply.probability, 4) == 0.5625
