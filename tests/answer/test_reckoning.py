from datetime import date

import pytest

from graphmem.answer.reckoning import length


@pytest.mark.parametrize(
    ("end", "question", "expected"),
    [
        (date(2024, 1, 2), "", "1 day"),
        (date(2024, 1, 22), "", "3 weeks"),
        (date(2024, 3, 1), "How many days passed?", "60 days"),
        (date(2024, 5, 3), "", "about 4 months"),
        (date(2027, 1, 1), "", "about 3 years"),
    ],
)
def test_a_length_of_time(end, question, expected):
    assert length(date(2024, 1, 1), end, question) == expected
