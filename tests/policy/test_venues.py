from graphmem.context.representation import NOTICE
from tests.support.house import ago

DEPLOY = {"server": "acme", "channel": "deploy"}
DESIGN = {"server": "acme", "channel": "design"}
LOUNGE = {"server": "acme", "channel": "lounge"}
SHORT, LONG = "Give me one-liners.", "I want long explanations."


def wishes_in(text):
    return [word for word in ("one-liners", "long explanations") if word in text]


async def test_each_venue_gets_its_own_wish_and_a_third_neither(house):
    await house.open("d", **DEPLOY)
    await house.open("a", **DESIGN)
    await house.say("d", f"{SHORT} I live in Oslo.")
    await house.say("a", LONG)
    question = "How does Ana want her answers?"
    for venue, wanted in ((DEPLOY, ["one-liners"]), (DESIGN, ["long explanations"]), (LOUNGE, [])):
        reads = await house.every_read(question, venue=venue)
        for route in ("representation", "context", "card", "session", "chat", "overview", "list"):
            assert wishes_in(reads[route]) == wanted, route
        assert {word for text in reads.values() for word in wishes_in(text)} == set(wanted)
        assert "Oslo" in reads["card"]
        assert (NOTICE in reads["session"]) == bool(wanted)

    asked = {"query": question, "target": "ana", "session_id": "a", "reasoning_level": "minimal"}
    chat = await house.call("POST", "/peers/bot/chat", asked)
    of_ana = {"peer_target": "ana", "peer_perspective": "bot"}
    context = await house.call("GET", "/sessions/a/context", **of_ana)
    assert wishes_in(chat["content"] + context["peer_representation"]) == ["long explanations"]
    assert "one-liners.” (only in server acme, channel deploy)" in await house.known()


async def test_a_client_that_names_no_venue_sees_no_change(house):
    await house.say("quiet", "I prefer tabs.", created_at=ago(2000))
    await house.say("quiet", "The billing service runs on Node 24.", created_at=ago(2000))
    text = await house.known()
    assert [line.partition("] ")[2] for line in text.splitlines()[2:]] == [
        "Ana prefers tabs.",
        "According to Ana, the billing service runs on Node 24.",
    ]
    assert "tabs" in await house.known(venue=DEPLOY)


async def test_the_narrowest_wins_and_only_a_wish_in_the_same_venue_ends_one(house):
    await house.open("d", **DEPLOY)
    await house.say("d", SHORT, created_at=ago(3))
    await house.say("d", "In this Discord, I want long explanations.", created_at=ago(2))
    assert wishes_in(await house.known(venue=DEPLOY)) == ["one-liners"]
    assert wishes_in(await house.known(venue=LOUNGE)) == ["long explanations"]
    assert wishes_in(await house.known(venue={"server": "other"})) == []
    pooled = await house.call("POST", "/recall", {"query": "long explanations", "venue": DEPLOY})
    assert "long explanations" not in str(pooled)

    await house.say("d", "Be thorough with me.", created_at=ago(1))
    assert (await house.belief("one-liners"))["ended_because"] == "superseded"
    assert wishes_in(await house.known(venue=DEPLOY)) == ["long explanations"]


async def test_a_sessions_instruction_stays_in_it_and_ends_with_it(house):
    for session in ("one", "two", "three"):
        await house.open(session, **DEPLOY)
    for session in ("one", "two"):
        await house.say(session, f"For this thread, draft but don't publish {session}.")
    assert (await house.belief("publish one"))["layer"] == "session"
    assert "publish" not in await house.known(venue=DEPLOY)
    assert "publish one" in await house.known(venue={"session": "one"})
    assert "publish" not in str(
        await house.call("GET", "/sessions/three/context", peer_target="ana")
    )

    await house.call("POST", "/sessions/one/close")
    await house.call("PUT", "/sessions/two", {"metadata": {"closed": True}})
    assert await house.beliefs() == []
    assert (await house.belief("publish one"))["ended_because"] == "expired"
    await house.say("one", "For this thread, draft but don't publish one.")
    assert len(await house.beliefs()) == 1


async def test_who_a_person_is_carries_across_projects_unless_it_is_private(house):
    await house.open("a", repo="hive")
    await house.say("a", "I live in Oslo.", created_at=ago(2))
    await house.say("a", "I moved to Porto.", created_at=ago(1))
    await house.say("a", "My sister is Leila.", private=True)
    pen = {"venue": {"repo": "pen"}}
    own = await house.call("POST", "/peers/ana/representation", pen)
    assert [it in own["representation"] for it in ("Porto", "Oslo", "Leila")] == [
        True,
        False,
        False,
    ]
    asked = {"query": "Where has Ana moved?", "reasoning_level": "minimal", **pen}
    assert "Porto" in (await house.call("POST", "/peers/ana/chat", asked))["content"]
    assert "Leila" in str(await house.call("POST", "/peers/ana/representation"))


async def test_widening_is_a_recorded_act_that_a_dream_may_only_suggest(house):
    await house.open("d", **DEPLOY)
    await house.open("a", **DESIGN)
    await house.say("d", LONG, created_at=ago(3))
    await house.say("d", SHORT, created_at=ago(2))
    await house.say("a", "Keep answers short.", created_at=ago(1))
    await house.dream()
    [suggested] = await house.beliefs(suggested=True)
    assert suggested["suggested_venue"] == {"server": "acme"}
    assert await house.known(venue=LOUNGE) == ""

    path = f"/conclusions/{(await house.belief('one-liners'))['id']}/widen"
    assert (await house.http.post(path, json={"venue": LOUNGE})).status_code == 422
    assert (await house.call("POST", path, {"venue": {"server": "acme"}}))["venue"] == {
        "server": "acme"
    }
    for venue in (LOUNGE, DEPLOY):
        assert wishes_in(await house.known(venue=venue)) == ["one-liners"]
    await house.call("DELETE", f"/conclusions/{suggested['id']}/suggestion")
    assert await house.beliefs(suggested=True) == []
    assert [(it["action"], it["details"]) for it in await house.acts()] == [
        ("widened", {"lifted": ["channel"]}),
        ("rejected", {"suggestion": True}),
    ]


async def test_a_conclusion_is_no_wider_than_its_premises_and_lasts_no_longer(house, engine):
    engine.models.deriver.dreams["description"]["Leila"] = "Ana's sister"
    await house.open("d", **DEPLOY)
    await house.say("d", "My sister is Leila.")
    await house.say("d", "Leila owns the deploy pipeline.", created_at=ago(300))
    await house.dream()
    [made] = await house.beliefs(level="deductive")
    role = await house.belief("Leila owns")
    assert (made["venue"], made["expires_at"]) == (DEPLOY, role["expires_at"])
    assert "pipeline" not in await house.known(venue=LOUNGE)
    widen = {"venue": {}}
    assert (
        await house.http.post(f"/conclusions/{made['id']}/widen", json=widen)
    ).status_code == 409

    await house.call("POST", f"/conclusions/{role['id']}/widen", widen)
    assert "sister owns" in await house.known(venue=LOUNGE)
    await house.rule(lifetimes={"role": 100})
    assert "pipeline" not in await house.known()


async def test_a_project_rule_is_kept_out_of_representations_and_exported(house):
    await house.open("a", repo="hive", task="T-1")
    await house.open("b", repo="pen")
    await house.say("a", "For this repo, never edit <generated> files.")
    await house.say("a", "This repo uses Node 24.")
    await house.say("b", "This repo uses Node 18.")
    await house.say("b", "This repo hides the keys under the mat.", private=True)
    assert await house.known() == await house.known(venue={"repo": "hive"}, profile="coding") == ""
    listed = (await house.call("POST", "/canon/list", {"venue": {"repo": "hive"}}))["items"]
    assert [(it["layer"], it["venue"]) for it in listed] == [
        ("canon_candidate", {"repo": "hive"})
    ] * 2

    async def exported(**query):
        return (await house.http.get("/canon/export", params=query)).text

    hive = "- Never edit \\<generated> files.\n- This repo uses Node 24.\n"
    assert await exported(repo="hive") == hive
    assert await exported() == f"## hive\n\n{hive}\n## pen\n\n- This repo uses Node 18.\n"
    await house.call("POST", f"/conclusions/{listed[1]['id']}/approve")
    assert await exported(approved=True) == "- This repo uses Node 24.\n"


async def test_a_stated_conclusion_takes_its_sessions_venue_or_its_own(house):
    await house.open("d", **DEPLOY)
    pair = {"observer_id": "bot", "observed_id": "ana"}
    stated = [
        pair | {"content": "Prefers short answers", "session_id": "d"},
        pair | {"content": "Release captain", "venue": {"channel": 42}},
    ]
    made = await house.call("POST", "/conclusions", {"conclusions": stated})
    assert [(it["kind"], it["venue"]) for it in made] == [
        ("preference", DEPLOY),
        ("attribute", {"channel": "42"}),
    ]
    edited = await house.call("POST", f"/conclusions/{made[0]['id']}/edit", {"content": "Is terse"})
    assert (edited["kind"], edited["venue"]) == ("preference", DEPLOY)
    assert len((await house.call("GET", "/venues"))["venues"]) == 2


async def test_news_that_a_role_is_over_ends_it_where_it_is_told(house):
    await house.open("d", **DEPLOY)
    await house.open("a", **DESIGN)
    await house.say("d", "I lead the release team.", created_at=ago(3))
    await house.say("a", "I no longer lead the release team.", created_at=ago(2))
    assert "Ana leads" in await house.known(venue=DEPLOY)
    await house.say("d", "I no longer lead the release team.", created_at=ago(1))
    assert "Ana leads" not in await house.known(venue=DEPLOY)


async def test_a_sentence_that_is_not_derived_yet_keeps_to_its_thread_and_its_closing(house):
    await house.open("one", **DEPLOY)
    said = {"peer_id": "ana", "content": "For this thread, never publish drafts."}
    await house.call("POST", "/sessions/one/messages", {"messages": [said]})
    for venue, found in (({"session": "one"}, 1), (DEPLOY, 0), (DEPLOY | {"session": "two"}, 0)):
        recalled = await house.call("POST", "/recall", {"query": "publish drafts", "venue": venue})
        assert len(recalled["items"]) == found
    await house.call("POST", "/sessions/one/close")
    await house.say("quiet", "Hello.")
    assert (await house.belief("publish"))["ended_because"] == "expired"
