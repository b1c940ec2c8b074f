import time
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.text.dates import mentions, resolved, spelled

MONDAY = date(2023, 5, 8)

REWRITTEN = [
    ("I ran yesterday.", "I ran on 7 May 2023."),
    ("I ran last night", "I ran on the night of 7 May 2023"),
    ("I ran this morning", "I ran on the morning of 8 May 2023"),
    ("We dine tonight", "We dine on the night of 8 May 2023"),
    ("Tomorrow I fly", "On 9 May 2023 I fly"),
    ("I ran the day before yesterday", "I ran on 6 May 2023"),
    ("I fly the day after tomorrow", "I fly on 10 May 2023"),
    ("I ran last Sat", "I ran on Saturday 6 May 2023"),
    ("I ran on last Saturday", "I ran on Saturday 6 May 2023"),
    ("I ran this past Friday", "I ran on Friday 5 May 2023"),
    ("I ran last Monday", "I ran on Monday 1 May 2023"),
    ("I fly next Tuesday", "I fly on Tuesday 9 May 2023"),
    ("I'm flying this Friday", "I'm flying on Friday 12 May 2023"),
    ("On Friday, we flew home", "On Friday 5 May 2023, we flew home"),
    ("I was ill but I'll go on Friday", "I was ill but I'll go on Friday 12 May 2023"),
    ("I ran on Tuesday last week", "I ran on Tuesday 2 May 2023"),
    ("I ran last week", "I ran in the week before 8 May 2023"),
    ("I saw her last week", "I saw her in the week before 8 May 2023"),
    ("I fly next week", "I fly in the week after 8 May 2023"),
    ("I'm busy this week", "I'm busy in the week of 8 May 2023"),
    ("I hiked this weekend", "I hiked on the weekend before 8 May 2023"),
    ("I'll hike this weekend", "I'll hike on the weekend after 8 May 2023"),
    ("I quit last month", "I quit in April 2023"),
    ("I quit last year", "I quit in 2022"),
    ("I quit last summer", "I quit in summer 2022"),
    ("I quit last winter", "I quit in winter 2022-23"),
    ("I quit last August", "I quit in August 2022"),
    ("I married in March last year", "I married in March 2022"),
    ("I married in October", "I married in October 2022"),
    ("I quit two days ago", "I quit on 6 May 2023"),
    ("I quit three weeks ago", "I quit three weeks before 8 May 2023"),
    ("I quit two months ago", "I quit in March 2023"),
    ("I quit 3 yrs back", "I quit in 2020"),
    ("I quit twenty-one years ago", "I quit in 2002"),
    ("I quit about two years ago", "I quit about two years before 8 May 2023"),
    ("A couple of years ago I quit", "A couple of years before 8 May 2023 I quit"),
    ("I ran the other day", "I ran a few days before 8 May 2023"),
    ("I'm leaving in two weeks", "I'm leaving two weeks after 8 May 2023"),
    ("I fly two days from now", "I fly on 10 May 2023"),
    ("I grew over the last year", "I grew over the year up to 8 May 2023"),
    ("I flew on March 3rd", "I flew on 3 March 2023"),
    ("I will fly on 3 March", "I will fly on 3 March 2024"),
    ("I flew on February 29", "I flew on 29 February 2020"),
    ("The exam is this Friday", "The exam is on Friday 12 May 2023"),
    ("The exam is in two weeks", "The exam is two weeks after 8 May 2023"),
    ("I quit years ago", "I quit years before 8 May 2023"),
    ("I quit a week ago yesterday", "I quit a week before 7 May 2023"),
    ("between yesterday and today", "between 7 May 2023 and 8 May 2023"),
    ("Hi Mel, Last month I quit", "Hi Mel, in April 2023 I quit"),
    ("Ill since yesterday", "Ill since 7 May 2023"),
    ("Ill since last week", "Ill since the week before 8 May 2023"),
    ("She stopped by yesterday", "She stopped by on 7 May 2023"),
    ("The town we moved to last year", "The town we moved to in 2022"),
    ("Move it to tomorrow", "Move it to 9 May 2023"),
    ("Yesterday’s meeting ran late", "The 7 May 2023 meeting ran late"),
    ("Today's a good day", "8 May 2023 is a good day"),
    ("Yesterday was hard", "7 May 2023 was hard"),
    ("Hi! Last week was hard", "Hi! The week before 8 May 2023 was hard"),
    ("The party yesterday was fun", "The party on 7 May 2023 was fun"),
]

NOT_DATES = [
    "the last week of school",
    "my last year at college",
    "in her last year at college",
    "the next day",
    "It feels like yesterday",
    "It seems like just yesterday",
    "I thought this may help, and 3 may fail",
    "when I last sat in the sun",
    "I met April and June",
    "I love the song Yesterday",
    '"Yesterday" is a song',
    "in today's world",
    "see https://example.com/today or logs/yesterday, today.txt, get_today and `last week`",
    "I swam on Fridays",
    "I swam every Friday",
    "The shop on Friday",
    "I finished it in two weeks",
    "I can finish it in two weeks",
    "I was born on March 3rd",
    "I bought tickets for June 3",
    "I left on 03/04/2023",
    "I left on 30 February",
    "two or three years ago",
    "How many days ago did I adopt my kitten?",
    "I got a day back",
    "999999999 years ago",
]

PERIODS = [
    ("2023-05-07", "2023-05-07", "2023-05-07"),
    ("on 7 May 2023", "2023-05-07", "2023-05-07"),
    ("May 7, 2023", "2023-05-07", "2023-05-07"),
    ("in 2019", "2019-01-01", "2019-12-31"),
    ("last week", "2023-05-01", "2023-05-07"),
    ("last weekend", "2023-05-06", "2023-05-07"),
    ("next weekend", "2023-05-13", "2023-05-14"),
    ("last month", "2023-04-01", "2023-04-30"),
    ("last winter", "2022-12-01", "2023-02-28"),
    ("a few days ago", "2023-05-01", "2023-05-07"),
]


@pytest.mark.parametrize(("text", "expected"), REWRITTEN)
def test_relative_expressions_are_replaced_for_good(text, expected):
    assert resolved(text, MONDAY) == expected
    assert resolved(expected, date(2031, 1, 1)) == expected


@pytest.mark.parametrize("text", NOT_DATES)
def test_what_is_not_clearly_a_date_is_left_alone(text):
    assert mentions(text, MONDAY) == []


@pytest.mark.parametrize(("text", "first", "last"), PERIODS)
def test_a_mention_has_the_same_period_once_resolved(text, first, last):
    period = (date.fromisoformat(first), date.fromisoformat(last))
    for form in (text, resolved(text, MONDAY)):
        [mention] = mentions(form, MONDAY)
        assert (mention.start, mention.end, mention.period) == (0, len(form), period)


@pytest.mark.parametrize("text", ["2023-05-07", "On 7 May 2023", "May 7, 2023", "in 2019"])
def test_absolute_dates_stay_as_written(text):
    assert [mention.wording for mention in mentions(text, MONDAY)] == [text]


def test_a_day_is_spelled_without_padding():
    assert spelled(date(2023, 5, 7)) == "7 May 2023"


@pytest.mark.parametrize("piece", ["9", " ", "a", "`", ". ", "last ", "today ", "on Friday "])
def test_long_repetitive_text_is_quick(piece):
    started = time.process_time()
    resolved(piece * (20_000 // len(piece)), MONDAY)
    assert time.process_time() - started < 5


CASES = [text for text, _ in REWRITTEN] + NOT_DATES + [text for text, _, _ in PERIODS]
WORDS = sorted({word for text in CASES for word in text.split()})
TEXTS = st.lists(st.sampled_from(CASES) | st.sampled_from(WORDS) | st.text(max_size=4)).map(
    " ".join
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(TEXTS, st.dates() | st.sampled_from([date.min, date.max, MONDAY]))
def test_invariants_hold_for_any_text_and_day(text, said_on):
    position = 0
    for mention in mentions(text, said_on):
        assert position <= mention.start < mention.end <= len(text)
        assert mention.period[0] <= mention.period[1]
        position = mention.end
    once = resolved(text, said_on)
    assert resolved(once, said_on) == once
