"""The explorer in Chromium: impatient clicks, long lists, and a server that changes under it."""

import asyncio
import socket
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from graphmem.inference import downloads
from graphmem.inference.endpoint import EndpointGenerator
from graphmem.store.beliefs import corrections
from tests.support.jobs import cypher
from tests.support.story import working_on
from tests.support.talk import day


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def allow_failed_requests(page):
    page.faults[:] = [it for it in page.faults if "Failed to load resource" not in it]


async def second_click(page, box):
    """As the browser counts it, when the first has had its effect."""
    await page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await page.wait_for_timeout(300)


async def sign_in(page, headers):
    await page.get_by_label("Key").fill(headers["Authorization"].removeprefix("Bearer "))
    await button(page, "Sign in").click()


async def state(house, *texts, observer="ana"):
    stated = [{"content": it, "observer_id": observer, "observed_id": "ana"} for it in texts]
    return await house.call("POST", "/conclusions", {"conclusions": stated})


async def test_a_double_click_decides_one_row_and_the_trail_names_it(page, visit, house, mint):
    name = house.workspace.id
    own = await mint(kind="workspace", workspace=name)
    house.http.headers = await mint(kind="workspace", workspace=name, untrusted=True)
    await cypher(house.engine.graph, "MATCH (k:Key {untrusted: true}) SET k.name = 'scraper'")
    for text in ("I keep bees.", "I keep hens."):
        await house.say("quiet", text)
    await page.set_extra_http_headers(own)
    await visit("rules")
    lane, trail = region(page, "Review lane"), region(page, "Audit trail")
    await expect(lane).to_contain_text("The key scraper")
    box = await button(lane, "Approve").first.bounding_box()
    await button(lane, "Approve").first.click()
    await expect(lane.get_by_role("listitem")).to_have_count(1)
    await second_click(page, box)
    await expect(lane).to_contain_text("I keep hens.")
    await expect(trail.get_by_role("listitem")).to_contain_text(["I keep bees."])
    await expect(trail).to_contain_text("The key ")

    await visit("peers?observer=ana")
    await button(page, "Forget ana").click()
    await expect(page.get_by_role("dialog")).to_contain_text("1 write in the review lane")


async def test_any_belief_can_be_pinned_and_a_double_click_leaves_it_so(page, visit, talk):
    await talk.say("ana", "I keep bees.")
    await visit("govern")
    box = await button(page, "Pin").bounding_box()
    await button(page, "Pin").click()
    await expect(button(page, "Unpin")).to_be_enabled()
    await second_click(page, box)
    assert [it.pinned for it in await talk.beliefs()] == [True]


async def test_a_verdict_leaves_no_conflict_unseen(page, visit, talk, graph):
    await talk.say("ana", "I was born in Oslo.", at=day(0))
    await talk.say("ana", "I was born in Porto.", at=day(1))
    oslo, _ = await talk.beliefs("ana", level="explicit")
    await corrections.confirm(graph, talk.workspace, oslo.id)
    await visit("govern?ended=true&level=explicit")
    await button(page.locator(".belief.over"), "Confirm").click()
    await button(page.get_by_role("dialog"), "Confirm").click()
    await expect(page.locator(".belief:not(.over) .content")).to_have_text("Ana was born in Porto.")


async def test_compare_shows_conflicts_between_stated_beliefs(page, visit, house):
    await state(house, "Ana lives in Oslo.", "Ana keeps bees.", observer="ben")
    await state(house, "Ana lives in Porto.", observer="bot")
    await visit("peers?observer=ben&target=ana&compare=bot")
    sides = region(page, "Where they disagree").get_by_role("link")
    await expect(sides).to_have_text(["Ana lives in Oslo.", "Ana lives in Porto."])


async def test_what_lacks_consent_is_hidden_and_a_bad_lifetime_explained(page, visit, talk):
    await talk.say("ana", "I keep bees.")
    await visit("rules")
    await page.get_by_label("Role", exact=True).fill("0")
    await page.get_by_label("Remember only peers who opt in").check()
    await button(page, "Save").click()
    await expect(page.get_by_role("alert")).to_contain_text(
        "“role”: a lifetime is a number of days"
    )
    await page.get_by_label("Role", exact=True).fill("")
    await button(page, "Save").click()
    await expect(region(page, "Audit trail")).to_contain_text("require_opt_in")
    await visit("sessions/room")
    await expect(page.locator(".outcome")).to_contain_text("Hidden")
    allow_failed_requests(page)


async def test_forgetting_a_peer_shows_what_stays_and_cannot_be_cancelled(page, visit, talk):
    await talk.join("ana", "ben")
    await talk.say("ana", "I keep bees.")
    await talk.say("ben", "Does Ana sell honey?")
    await visit("govern")
    await page.get_by_label("A peer").select_option("ana")
    await button(region(page, "Forget"), "Forget").click()
    dialog, released = page.get_by_role("dialog"), asyncio.Event()
    await expect(dialog.get_by_label("Messages that stay")).to_contain_text("Does Ana sell honey?")
    await dialog.get_by_label("listed here too").check()

    async def held(route):
        await released.wait()
        await route.continue_()

    await page.route("**/peers/ana", held)
    await button(dialog, "Forget for good").click()
    await expect(button(dialog, "Cancel")).to_be_disabled()
    await page.keyboard.press("Escape")
    await page.keyboard.press("Escape")
    assert await dialog.is_visible()
    released.set()
    await expect(dialog).to_have_count(0)
    assert "honey" not in await talk.stored_text()


@pytest.mark.parametrize("ending", ["revoked_at", "expires_at"])
async def test_a_lost_key_clears_the_page(page, visit, talk, mint, graph, ending):
    await talk.say("ana", "I keep bees.")
    headers = await mint(kind="workspace", workspace=talk.workspace.id)
    await visit("govern")
    await sign_in(page, headers)
    await expect(page.get_by_text("Ana keeps bees.")).to_be_visible()
    await cypher(graph, f"MATCH (k:Key) SET k.{ending} = $now", now=datetime.now(UTC))
    await expect(page.get_by_label("Key")).to_be_visible()
    await expect(page.get_by_text("bees").or_(page.get_by_text("Govern"))).to_have_count(0)
    allow_failed_requests(page)


async def test_a_peer_key_is_told_of_a_session_that_it_left(page, visit, talk, mint):
    await talk.say("ana", "I keep bees.")
    await talk.leave("ana")
    headers = await mint(kind="peer", workspace=talk.workspace.id, peer="ana")
    await visit("sessions")
    await sign_in(page, headers)
    await expect(page.get_by_text("You are not in this session now")).to_be_visible()
    await expect(page.get_by_role("alert")).to_have_count(0)
    allow_failed_requests(page)


async def test_a_long_session_is_searched_and_jumped_through(page, visit, house):
    said = [
        {"peer_id": "ana", "content": f"Line {n}.", "created_at": str(day(n))} for n in range(160)
    ]
    said[70]["content"] = "The zebra escaped."
    for some in (said[:100], said[100:]):
        await house.call("POST", "/sessions/quiet/messages", {"messages": some})
    await visit("sessions/quiet")
    finder, sought = region(page, "Find a message"), page.locator(".turn.sought")
    await finder.get_by_label("Search this session").fill("zebra")
    await button(finder, "Show").first.click()
    await expect(sought).to_contain_text("The zebra escaped.")
    await finder.get_by_label("From").fill(f"{day(120):%Y-%m-%d}T00:00")
    await button(finder, "Go").click()
    await expect(sought).to_contain_text("Line 12")
    await button(finder, "To the end").click()
    await expect(sought).to_contain_text("Line 159.")
    await expect(sought).to_be_in_viewport()


async def test_beliefs_are_found_by_loose_words_and_keep_their_place(page, visit, house):
    await state(house, "Ana works in Zürich (a+).", *(f"Ana has stamp {n}." for n in range(60)))
    await visit("govern")
    beliefs = region(page, "Beliefs")
    await button(beliefs, "Next").click()
    await expect(beliefs).to_contain_text("26–50 of 61")
    await expect(beliefs.get_by_role("link").first).to_be_in_viewport()
    late = beliefs.get_by_role("link").nth(20)
    await late.click()
    await expect(page.locator(".card")).to_be_visible()
    await page.go_back()
    await expect(late).to_be_in_viewport()
    await beliefs.get_by_label("Search").fill("zurich (a+) WORKS")
    await expect(beliefs.get_by_role("link")).to_have_text(["Ana works in Zürich (a+)."])


async def test_a_citation_marks_its_sentence_and_a_failed_question_is_kept(page, visit, house):
    house.engine.models.deriver.replies["read"] = {"sort": "news", "notes in": "", "notes": []}
    text = "😀 " + "Nothing much. " * 40 + "The zebra escaped yesterday. " + "No more. " * 20
    await house.say("quiet", text, created_at=str(day(0)))
    await page.route("**/chat", lambda route: route.abort(), times=1)
    await visit("ask?observer=ana&level=minimal")
    await page.get_by_label("Question").fill("When did the zebra escape?")
    await button(page, "Ask").click()
    await button(page, "Try again").click()
    quoted = '"The zebra escaped yesterday." (that is, on 7 May 2023)'
    await expect(page.locator(".answer .statement").first).to_contain_text(quoted)
    await page.get_by_role("list", name="Citations").get_by_role("link").first.click()
    await expect(page.locator(".card mark")).to_have_text("The zebra escaped yesterday.")
    allow_failed_requests(page)


async def test_a_past_view_shows_beliefs_as_they_stood(page, visit, talk):
    await talk.say("ana", "I live in Oslo.", at=day(0))
    await talk.say("ana", "I moved to Porto.", at=day(10))
    await visit("peers?observer=ana&ended=true")
    await expect(page.locator(".belief.over")).to_have_count(1)
    await page.get_by_label("Date").fill(f"{day(5):%Y-%m-%d}T12:00")
    await expect(page.locator(".belief .content")).to_have_text(["Ana lives in Oslo."])
    await expect(page.locator(".belief.over")).to_have_count(0)


async def test_the_slider_has_every_moment(page, visit, house):
    fact = {"type": "fact", "place": "x", "peer": "ana"}
    rows = [
        fact | {"key": f"k{n}", "content": f"Has stamp {n}", "created_at": str(day(n))}
        for n in range(210)
    ]
    for at in range(0, 210, 100):
        body = {"source": "s", "format": "csv", "rows": rows[at : at + 100]}
        await house.call("POST", "/imports/i/rows", body)
    await visit("peers?observer=ana")
    await expect(page.get_by_role("slider")).to_have_attribute("max", "210")


async def test_the_grid_follows_the_venue(page, visit, house):
    for channel, text in (("deploy", "Keep answers short."), ("design", "I prefer diagrams.")):
        await house.open(channel, channel=channel)
        await house.say(channel, text)
    await visit("peers?observer=bot&target=ana")
    await expect(button(page, "bot holds 2 beliefs about ana")).to_be_visible()
    await page.get_by_label("Venue").select_option(label="channel deploy")
    await expect(button(page, "bot holds 1 belief about ana")).to_be_visible()


async def test_views_follow_the_queue_and_outlast_an_outage(page, visit, talk, drain):
    await talk.post("ana", "I keep bees.")
    await visit("peers")
    await expect(region(page, "Beliefs")).to_contain_text("0 beliefs")
    await drain(talk.workspace)
    await expect(region(page, "Beliefs")).to_contain_text("Ana keeps bees.")

    await page.route("**/v3/**", lambda route: route.abort())
    await page.get_by_role("link", name="Health").click()
    await expect(region(page, "Queue")).to_contain_text("The server does not answer.")
    await page.unroute_all()
    await expect(region(page, "Queue")).to_contain_text("No work is waiting.")
    await expect(page.get_by_role("alert")).to_have_count(0)
    allow_failed_requests(page)


async def test_a_first_message_that_gives_nothing_leaves_another_try(
    page, visit, engine, workspace
):
    await visit("peers")
    async with working_on(engine, workspace.id):
        for text, shown in (("Hello!", "Nothing to learn."), ("I keep bees.", "Ana keeps bees.")):
            await page.get_by_label("Message").fill(text)
            await button(page, "Send").click()
            await expect(page.locator(".outcome").last).to_contain_text(shown)
            await expect(page.get_by_text("from honcho import Honcho")).to_be_visible()


async def test_first_use_while_the_models_download_and_then_fail(page, visit, engine, monkeypatch):
    engine.models = None
    monkeypatch.setattr(
        downloads, "under_way", lambda _: [downloads.Download("big", 10**9, 2 * 10**9)]
    )
    await visit("peers")
    await expect(page.get_by_text("Downloading big: 1.00 of 2.00 GB")).to_be_visible()
    await button(page, "Send").click()
    await expect(page.get_by_text("Waiting to be read…")).to_be_visible()
    engine.do_without_models("The disk is full.")
    await expect(page.get_by_text("The disk is full.")).to_be_visible()
    allow_failed_requests(page)


async def test_a_failing_endpoint_is_named_in_ask_and_in_the_transcript(page, visit, talk, engine):
    await talk.say("ana", "I keep bees.")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        broken = EndpointGenerator(url, "model", None)
        engine.models = replace(engine.models, deriver=broken, answerer=broken)
        await talk.say("ana", "I keep hens.")
        await visit("sessions/room")
        await expect(page.locator(".outcome.failed")).to_contain_text(url)
        await visit("ask?observer=ana")
        await page.get_by_label("Question").fill("What do I keep?")
        await button(page, "Ask").click()
        await expect(page.get_by_role("alert")).to_contain_text(url)
    allow_failed_requests(page)


async def test_a_peers_world_is_drawn_and_a_relation_leads_to_its_chain(page, visit, house, engine):
    home = {"from": "Ana", "link": "lives in", "to": "Leeds"}
    engine.models.deriver.links = {"Ana lives in Leeds.": home}
    await house.say("quiet", "I live in Leeds.")
    await house.dream()
    await visit("peers?observer=bot&target=ana")
    world = region(page, "World")
    await expect(world.locator("g.place text")).to_have_text("Leeds")
    await world.locator("a text").click()
    await expect(page.get_by_text("I live in Leeds.").first).to_be_visible()
    assert "/chain" in page.url
