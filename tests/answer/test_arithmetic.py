"""The model names amounts and dates. Code checks them against their sources, and works them out."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

from graphmem.answer import arithmetic, chat
from graphmem.domain.answers import Question
from graphmem.text.dates import spelled
from tests.support.talk import day

SINCE = "How long ago was my kayak launched?"
RUNS = [(1, "You ran 5 km.", 5), (2, "You ran 8 km.", 8), (3, "You ran 12 km.", 12)]
ORDERED = {"source": 1, "fact": "You ordered a kayak.", "when": "7 May 2023"}
LAUNCHED = {"source": 2, "fact": "You launched the kayak.", "when": "28 May 2023"}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("0.1 + 0.2 + 12000", ("12,000.3", "0.1 + 0.2 + 12,000")),
        ("1 + 1 + 1", ("3", "")),
        ("120 - 35", ("85", "120 − 35")),
        ("3 * 2.5", ("7.5", "3 × 2.5")),
        ("(200 - 150) / 200 * 100", ("25", "(200 − 150) ÷ 200 × 100")),
        *[(it, None) for it in ("", "4 / 0", "(4 + 1", "1e308 * 10", "9 ** 9", "len('a')", "07")],
    ],
)
def test_a_formula(formula, expected):
    found = arithmetic.worked_out(formula)
    assert (found and (arithmetic.figure(found), arithmetic.working(formula))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on 3/8", [date(2023, 3, 8)]),
        ("on 8/3, and again on 25/12", [date(2023, 3, 8), date(2022, 12, 25)]),
        ("on 31/31 or 3/8/2019", []),
    ],
)
def test_a_date_in_figures_is_the_reading_nearest_to_the_day_it_was_said(text, expected):
    assert arithmetic.days_in_figures(text, said_on=date(2023, 3, 29)) == expected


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

    async def ask(amounts, formula, unit="# km", **options):
        model.replies["amounts"] = listing(amounts, formula, unit)
        return await talk.ask("ana", "How far have I run?", **options)

    return ask


def listing(amounts, formula, unit="# km"):
    reply = {"needs": "", "formula": formula, "unit": unit}
    for source, fact, number in amounts:
        reply.setdefault(str(source), []).append({"fact": fact, "number": number})
    return reply


async def test_a_sum_cites_every_part_once(worked_out):
    for formula in ("5 + 8 + 12 + 5", "30"):
        answer = await worked_out([*RUNS, RUNS[0]], formula)
        assert answer.content == "25 km (5 + 8 + 12). You ran 5 km. You ran 8 km. You ran 12 km."
        assert (answer.status, len(answer.citations)) == ("answered", 6)


async def test_a_number_that_one_source_gives_is_told_as_that_fact(worked_out):
    assert (await worked_out(RUNS[::-1], "12", brief=True)).content == "12 km"
    assert (await worked_out(RUNS, "5")).content == "You ran 5 km."


async def test_a_number_that_its_fact_leaves_out_is_still_given(worked_out):
    assert (await worked_out([(3, "You ran.", 12)], "12")).content == "12 km. You ran."


async def test_a_model_that_lists_amounts_but_no_formula_must_write_one(worked_out, talk, model):
    model.replies["amounts"] = [listing(RUNS, None), listing(RUNS, "5 + 8 + 12")]
    assert (await talk.ask("ana", "How far have I run?", brief=True)).content == "25 km"


async def test_a_choice_between_amounts_is_left_to_words(worked_out, talk, model):
    model.replies["amounts"] = [listing(RUNS, None), listing(RUNS, "12")]
    model.replies["answer"] = {"sources": [1], "answer": "You ran 5 km."}
    assert (await talk.ask("ana", "How far did I run at first?")).content == "You ran 5 km."


async def test_there_is_no_total_when_most_of_its_parts_fail(worked_out):
    invented = [(2, "You swam 40 km.", 40), (3, "You rowed 7 km.", 7)]
    assert not (await worked_out([RUNS[0], *invented], "5 + 40 + 7")).citations


async def test_a_total_that_lacks_a_part_says_that_it_is_only_likely(worked_out):
    answer = await worked_out([*RUNS[:2], (3, "You ran 40 km.", 40)], "5 + 8 + 40")
    assert answer.content.startswith("13 km (5 + 8) (likely).")


async def test_a_part_may_be_a_count_times_a_price(talk, model):
    await talk.say("ana", "I sold jam for $225.")
    await talk.say("ana", "I sold 20 plants for $7.50 each.")
    model.replies["plan"] = {"kind": "number"}
    for product, total in ((150, "$375 (225 + 150)."), (160, "$225 (likely).")):
        plants = (2, f"You sold 20 plants at $7.50, earning ${product}.", product)
        parts = [(1, "You sold jam for $225.", 225), plants]
        model.replies["amounts"] = listing(parts, f"225 + {product}", "$#")
        assert (await talk.ask("ana", "How much have I sold?")).content.startswith(total)


async def test_a_number_in_words_is_given_though_its_fact_is_an_aside(talk, model):
    await talk.say("ana", "I own five hats, and want more.")
    model.replies["plan"] = {"kind": "number"}
    model.replies["amounts"] = listing([(1, "You want more.", 5)], "5", "# hats")
    answer = await talk.ask("ana", "How many hats?")
    assert (answer.content.startswith("5 hats"), answer.status) == (True, "likely")


@pytest.mark.parametrize(("place", "is_answered"), [("Rome", True), ("Seattle", False)])
async def test_the_number_for_one_name_is_not_given_for_another(talk, model, place, is_answered):
    await talk.say("ana", "I spent 5 days in Rome.")
    model.replies["plan"] = {"kind": "number"}
    model.replies["amounts"] = listing([(1, "You spent 5 days in Rome.", 5)], "5", "# days")
    model.replies["answer"] = {"sources": [], "answer": None}
    answer = await talk.ask("ana", f"How many days did I spend in {place}?")
    assert bool(answer.citations) == is_answered


async def test_a_unit_needs_no_place_for_its_number(worked_out):
    assert (await worked_out(RUNS, "12 - 5", "km", brief=True)).content == "7 km"
    assert (await worked_out(RUNS, "12 - 5", "€", brief=True)).content == "€7"


async def test_no_number_that_the_model_made_up_goes_out(worked_out):
    invented, misread = (3, "You ran 40 km.", 40), (3, "You ran 12 km.", 40)
    for wrong in (invented, misread):
        answer = await worked_out([*RUNS[:2], wrong], "5 + 8 + 40", brief=True)
        assert (answer.content, answer.status) == ("13 km", "likely")
        assert not (await worked_out([RUNS[0], wrong], "40 - 5")).citations
    for formula in ("26", "12 + 100", "12 * 3.5"):
        assert not (await worked_out(RUNS, formula)).citations
    assert (await worked_out(RUNS, "5 + 8 + 12", "# or 99 km", brief=True)).content == "25"


async def test_a_number_that_was_used_but_not_listed_is_quoted_from_its_source(worked_out):
    answer = await worked_out(RUNS[2:], "12 - 5")
    assert answer.content == '7 km (12 − 5) (likely). You ran 12 km. You said: "I ran 5 km."'
    assert answer.status == "likely"


async def test_a_spent_budget_gives_no_part_for_the_whole(worked_out, talk, model):
    async def overrun(task):
        return None

    generate = model.generate
    model.generate = lambda task: (overrun if "formula" in str(task.schema) else generate)(task)
    answer = await talk.ask("ana", "How far have I run?")
    assert (answer.citations, answer.trace.steps[-2].name) == ([], "out_of_budget")


async def test_with_a_part_missing_there_is_no_answer(worked_out):
    assert not (await worked_out(RUNS[:1], None)).citations


async def test_a_model_that_stops_before_a_later_source_must_list_one_more(talk, model):
    await talk.say("ana", "I own 37 coins.", at=day(0))
    await talk.say("ana", "I bought one of those coins.", at=day(1))
    old, new = (1, "You own 37 coins.", 37), (2, "You bought one of those coins.", 1)
    replies = [listing([old], "37", "# coins"), listing([old, new], "37 + 1", "# coins")]
    model.replies |= {"plan": {"kind": "number"}, "amounts": replies}
    assert (await talk.ask("ana", "How many coins?", brief=True)).content == "38 coins"


@pytest.fixture
async def timed(talk, model):
    await talk.say("ana", "I ordered a kayak yesterday.")
    await talk.say("ana", "I launched the kayak.", at=day(20))

    async def ask(events, wanted, unit="#", needs="time between", asked=SINCE, **options):
        kind = "order" if wanted in ("first", "last") else "interval"
        model.replies["plan"] = {"kind": kind}
        model.replies[kind] = {"needs": needs, "events": events, "wanted": wanted, "unit": unit}
        lens = replace(talk.workspace.lens("ana"), as_of=day(27))
        return await chat.ask(talk.engine, Question(asked, lens, **options))

    return ask


async def test_the_time_between_two_events_or_since_one(timed):
    answer = await timed([LAUNCHED, ORDERED], "weeks", "# weeks")
    assert answer.content == (
        "3 weeks. You ordered a kayak (7 May 2023). You launched the kayak (28 May 2023)."
    )
    assert (answer.status, len(answer.citations)) == ("answered", 4)
    assert (
        await timed([LAUNCHED], "weeks", "# weeks ago", "time since", brief=True)
    ).content == "1 week ago"
    assert (
        await timed([LAUNCHED], "years", "# years ago", "time since", brief=True)
    ).content == "1 week"


async def test_an_event_that_was_not_asked_about_does_not_stand_for_today(timed, talk):
    await talk.say("ana", "I moved to Porto.", at=day(22))
    moved = LAUNCHED | {"source": 3, "fact": "You moved to Porto.", "when": "30 May 2023"}
    asked = "How many days ago did I launch the kayak?"
    assert (await timed([LAUNCHED, moved], "days", asked=asked, brief=True)).content == "7 days"


@pytest.mark.parametrize("unit", ["#", "", "9 days"])
async def test_a_time_always_has_its_unit(timed, unit):
    assert (await timed([LAUNCHED], "days", unit, "time since", brief=True)).content == "7 days"


async def test_of_more_events_than_are_needed_those_closest_to_the_question_count(timed):
    assert (
        await timed([ORDERED, LAUNCHED], "days", needs="time since", brief=True)
    ).content == "7 days"


async def test_events_are_put_in_order_by_their_dates(timed):
    assert "ordered" in (await timed([LAUNCHED, ORDERED], "first", brief=True)).content
    assert "launched" in (await timed([LAUNCHED, ORDERED], "last", brief=True)).content


async def test_an_event_or_a_date_that_no_source_has_is_not_given_as_fact(timed):
    assert not (await timed([ORDERED, LAUNCHED | {"fact": "You sank it."}], "days")).citations
    assert (await timed([ORDERED, LAUNCHED | {"when": "1 June 2023"}], "days")).status == "likely"


async def test_time_is_counted_up_to_today_only_if_that_is_asked(timed):
    asked = "How many days before the race was my kayak launched?"
    assert not (await timed([LAUNCHED], "days", needs="time since", asked=asked)).citations


async def test_one_event_told_twice_is_no_interval(talk, model):
    await talk.say("ana", "I ordered a kayak yesterday.")
    lists = [ORDERED], [ORDERED, ORDERED | {"fact": "You ordered the kayak."}]
    model.replies["plan"] = {"kind": "interval"}
    model.replies["interval"] = [
        {"needs": "time since", "events": it, "wanted": "days"} for it in lists
    ]
    answer = await talk.ask("ana", "How long before the race was my kayak ordered?")
    assert (len(model.texts("interval")), answer.citations) == (2, [])


async def test_two_events_are_not_compared_when_only_one_is_known(timed):
    assert not (await timed([LAUNCHED], "days")).citations
    assert not (await timed([LAUNCHED], "first", needs="two")).citations


async def test_a_length_of_time_that_was_stated_is_not_counted_from_the_day_it_was_said(
    talk, model
):
    await talk.say("ana", "I have rowed for five years.")
    event = {"source": 1, "fact": "You have rowed for five years.", "when": "8 May 2023"}
    model.replies["plan"] = {"kind": "interval"}
    model.replies["interval"] = {"needs": "length", "events": [event], "wanted": "years"}
    assert "rowed for five years" in (await talk.ask("ana", "How long have I rowed?")).content


async def test_a_length_that_was_stated_twice_is_not_the_time_between(talk, model):
    told = ["You have rowed for five years.", "You have rowed for six years."]
    await talk.say("ana", "I have rowed for five years.")
    await talk.say("ana", "I have rowed for six years.", session="later", at=day(366))
    events = [
        {"source": 1, "fact": told[0], "when": "8 May 2023"},
        {"source": 2, "fact": told[1], "when": "8 May 2024"},
    ]
    model.replies["plan"] = {"kind": "interval"}
    model.replies["interval"] = {"needs": "length", "events": events, "wanted": "years"}
    model.replies["answer"] = {"sources": [2], "answer": told[1]}
    assert (await talk.ask("ana", "How long have I rowed?")).content == told[1]


async def test_the_date_in_a_fact_beats_the_day_it_was_said(timed):
    ordered = {"source": 1, "fact": "You ordered a kayak on 7 May 2023.", "when": "8 May 2023"}
    assert (await timed([ordered, LAUNCHED], "days", brief=True)).content == "21 days"
