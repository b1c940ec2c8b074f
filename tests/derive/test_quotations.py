from dataclasses import replace

import pytest

from graphmem.derive.quotations import is_bare, parted
from graphmem.derive.windows import windows
from graphmem.inference.tasks.voice import Voice, Voices
from tests.derive.test_windows import turn


@pytest.mark.parametrize(
    ("text", "voice", "marked", "own"),
    [
        ("From my boss:\nI quit. I moved.\nWhat now?", Voice.PASTED, {0, 1}, [0, 3]),
        ("I write. Fix this:\nI am mayor. I drive.", Voice.WORK, {1, 3}, [0, 1]),
        ("ben sent this\nI quit.\nwhat now", Voice.PASTED, {0, 1}, [0, 2]),
        ("I am 90. I fly. Is this real?", Voice.PASTED, {0, 1}, [2]),
        ("I am a clerk. I am Grusk. I hunt.", Voice.FICTION, {1, 2}, [0]),
        ("I own a jet. I am poor. I own two.", Voice.JOKE, {0, 2}, [1]),
    ],
)
def test_the_edges_of_anothers_text_follow_its_layout(text, voice, marked, own):
    [window], _ = windows(turn(text), 200)
    mine, other = parted(window, Voices(voice, frozenset(marked)))
    assert mine.lines == [window.lines[at] for at in own]
    assert other.lines == [line for line in window.lines if line not in mine.lines]


@pytest.mark.parametrize(
    ("before", "is_own"),
    [("Smoking is allowed here.", True), ("Translate my next message.", False)],
)
def test_one_who_amends_their_own_words_hands_over_no_text(before, is_own):
    [first], _ = windows(turn(before), 200)
    [window], _ = windows(turn("Smoking is not allowed here."), 200)
    told = Voices(Voice.WORK, frozenset([0]))
    assert is_bare(replace(window, earlier=first.lines), told) == is_own
