"""The model names amounts and dates. Code checks them against their sources, and works them out."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

from graphmem.answer import arithmetic, chat
from graphmem.language.dates import spelled
from graphmem.records import Question
from tests.support.talk import day

RUNS = [(1, "You ran 5 km.", 5), (2, "You ran 8 km.", 8), (3, "You ran 12 km.", 12)]
ORDERED = {"source": 1, "fact": "You ordered a kayak.", "when": "7 May 2023"}
LAUNCHED = {"source": 2, "fact": "You launched the kayak.", "when": "28 May 2023"}


@pytest.mark.parametrize(
    ("operation", "numbers", "expected"),
    [
        ("sum", [0.1, 0.2, 12_000], ("12,000.3", "0.1 + 0.2 + 12,000")),
        ("sum", [1, 1, 1], ("3", "")),
        ("difference", [35, 120], ("85", "120 − 35")),
        ("product", [3, 2.5], ("7.5", "3 × 2.5")),
        ("ratio", [60, 5], ("12", "60 ÷ 5")),
        ("percent", [200, 50], ("25", "50 ÷ 200")),
        ("mean", [10, 30], ("20", "(10 + 30) ÷ 2")),
        ("sum", [], None),
        ("difference", [4], None),
        ("ratio", [4, 0], None),
        ("product", [1e308, 10], None),
        ("sum", [1e308, 1e308], None),
    ],
)
def test_an_operation(operation, numbers, expected):
    found = arithmetic.worked_out(operation, numbers)
    assert (found and (arithmetic.figure(found[0]), found[1])) == expected


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("7 May 2023", date(2023, 5, 7)),
        ("3 weeks before 7 May 2023", date(2023, 4, 16)),
        ("1 month before 31 March 2023", date(2023, 2, 28)),
        ("February 2023", date(2023, 2, 20)),
        ("2019", date(2019, 6, 20)),
        ("31 February 2023", None),
        ("999 years before 0001", None),
        ("soon", None),
    ],
)
def test_a_time_as_the_model_writes_it(when, expected):
    assert arithmetic.day_of(when, said_on=date(2023, 6, 20)) == expected


def test_any_day_is_read_back_and_any_interval_is_exact_in_days():
    seeded = random.Random(0)
    for _ in range(300):
        first, days = date(1990, 1, 1) + timedelta(seeded.randrange(20_000)), seeded.randrange(900)
        second = arithmetic.day_of(f"{days} days before {spelled(first)}", first)
        assert arithmetic.time_between(first, second, "days") == (days, "days")
        assert arithmetic.time_between(second, first, "years")[0] > 0 or not days


@pytest.fixture
async def worked_out(talk, model):
    for number, distance in enumerate((5, 8, 12)):
        await talk.say("ana", f"I ran {distance} km.", session=f"s{number}", at=day(number))
    model.replies["plan"] = {"kind": "number"}

    async def ask(amounts, operation, unit="# km", **options):
        found = [dict(zip(("source", "fact", "number"), it, strict=True)) for it in amounts]
        model.replies["amounts"] = {"amounts": found, "operation": operation, "unit": unit}
        return await talk.ask("ana", "How far have I run?", **options)

    return ask


async def test_a_sum_cites_every_part_once(worked_out):
    answer = await worked_out([*RUNS, RUNS[0]], "sum")
    assert answer.content == "25 km (5 + 8 + 12). You ran 5 km. You ran 8 km. You ran 12 km."
    assert (answer.status, len(answer.citations)) == ("answered", 6)


async def test_of_a_count_that_changed_the_latest_holds(worked_out):
    assert (await worked_out(RUNS[::-1], "latest", brief=True)).content == "12 km"
    assert (await worked_out(RUNS, "earliest")).content == "You ran 5 km."


async def test_no_number_that_the_model_made_up_goes_out(worked_out):
    invented, misread = (3, "You ran 40 km.", 40), (3, "You ran 12 km.", 40)
    for wrong in (invented, misread):
        answer = await worked_out([*RUNS[:2], wrong], "sum", brief=True)
        assert (answer.content, answer.status) == ("13 km", "likely")
        assert not (await worked_out([RUNS[0], wrong], "difference")).citations
    assert (await worked_out(RUNS, "sum", "# or 99 km", brief=True)).content == "25"


@pytest.fixture
async def timed(talk, model):
    await talk.say("ana", "I ordered a kayak yesterday.")
    await talk.say("ana", "I launched the kayak.", at=day(20))
    model.replies["plan"] = {"kind": "interval"}

    async def ask(events, wanted, unit="", needs="two", **options):
        model.replies["events"] = {"needs": needs, "events": events, "wanted": wanted, "unit": unit}
        lens = replace(talk.workspace.lens("ana"), as_of=day(27))
        return await chat.ask(talk.engine, Question("When was my kayak launched?", lens, **options))

    return ask


async def test_the_time_between_two_events_or_since_one(timed):
    answer = await timed([LAUNCHED, ORDERED], "weeks", "# weeks")
    assert answer.content == (
        "3 weeks. You ordered a kayak (7 May 2023). You launched the kayak (28 May 2023)."
    )
    assert (answer.status, len(answer.citations)) == ("answered", 4)
    assert (await timed([LAUNCHED], "weeks", "# weeks ago", brief=True)).content == "1 week ago"
    assert (await timed([LAUNCHED], "years", "# years ago", brief=True)).content == "1 week"


async def test_of_more_events_than_are_needed_those_closest_to_the_question_count(timed):
    assert (await timed([ORDERED, LAUNCHED], "days", needs="one", brief=True)).content == "7 days"


async def test_events_are_put_in_order_by_their_dates(timed):
    assert "ordered" in (await timed([LAUNCHED, ORDERED], "first", brief=True)).content
    assert "launched" in (await timed([LAUNCHED, ORDERED], "last", brief=True)).content


async def test_an_event_or_a_date_that_no_source_has_is_not_given_as_fact(timed):
    assert not (await timed([ORDERED, LAUNCHED | {"fact": "You sank it."}], "days")).citations
    assert (await timed([ORDERED, LAUNCHED | {"when": "1 June 2023"}], "days")).status == "likely"


async def test_a_length_of_time_that_was_stated_is_not_counted_from_the_day_it_was_said(
    talk, model
):
    await talk.say("ana", "I have rowed for five years.")
    event = {"source": 1, "fact": "You have rowed for five years.", "when": "8 May 2023"}
    model.replies["plan"] = {"kind": "interval"}
    model.replies["events"] = {"needs": "one", "events": [event], "wanted": "years", "unit": "#"}
    assert (await talk.ask("ana", "How long have I rowed?")).content == event["fact"]
