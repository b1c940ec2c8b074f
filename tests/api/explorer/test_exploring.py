"""The explorer in Chromium: reading what is believed, and why."""

from itertools import combinations

from playwright.async_api import expect

MADRID, LISBON = "Ana lives in Madrid.", "Ana has moved to Lisbon."
BOXES = "all => all.map(it => ({...it.getBoundingClientRect().toJSON(), kind: it.classList[1]}))"


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


async def test_a_citation_of_an_answer_opens_its_chain_by_keyboard_alone(page, visit_demo):
    await visit_demo("ask?target=Ana&level=minimal")
    await page.get_by_label("Whose memory").select_option("Cy")
    await page.get_by_label("Question").focus()
    await page.keyboard.type("Where does Ana live?\n")
    await expect(page.locator(".answer .statement")).to_have_text(MADRID)
    await expect(page.get_by_role("list", name="Citations")).to_be_visible()
    await page.keyboard.press("Tab")
    await page.keyboard.press("Enter")

    await expect(page.get_by_role("heading", level=1)).to_have_text("Why Cy believes this")
    await expect(page.locator(".card.explicit")).to_contain_text(MADRID)
    await expect(page.locator(".card.message mark")).to_have_text("I live in Madrid.")
    await expect(page.locator(".card.message")).to_contain_text("I adopted a greyhound")
    await page.go_back()
    await expect(page.locator(".answer .statement")).to_have_text(MADRID)


async def test_a_chain_is_layered_grows_either_way_and_exports(page, visit_demo):
    await visit_demo("peers?observer=Ben&target=Ben&q=bakery&level=explicit")
    await region(page, "Beliefs").get_by_role("link", name="Leila runs a bakery").click()
    await expect(page.locator(".card")).to_have_count(3)
    await page.get_by_role("button", name="Show 1 more that it rests on").click()
    await expect(page.locator(".card")).to_have_count(5)

    cards = await page.locator(".card").evaluate_all(BOXES)
    order = ["deductive", "explicit", "message"]
    for a, b in combinations(sorted(cards, key=lambda it: (it["top"] // 60, it["left"])), 2):
        if a["kind"] == b["kind"]:
            assert a["right"] < b["left"] or b["right"] < a["left"]
        else:
            assert order.index(a["kind"]) < order.index(b["kind"])
            assert a["bottom"] < b["top"]

    await page.get_by_role("button", name="What rests on it").click()
    await expect(page.get_by_text("Nothing more rests on it.")).to_be_visible()
    async with page.expect_download() as saving:
        await page.get_by_role("button", name="Mermaid").click()
    assert (await (await saving.value).path()).read_text("utf-8").startswith("flowchart TB")
    await page.reload()
    await expect(page.locator(".card")).to_have_count(3)


async def test_two_perspectives_differ_and_the_slider_goes_back_in_time(page, visit_demo):
    await visit_demo("peers")
    await page.get_by_role("button", name="Ben holds 2 beliefs about Ana").click()
    await expect(region(page, "Beliefs")).to_contain_text(LISBON)
    await page.get_by_label("Compare with").select_option("Cy")
    await expect(region(page, "Only Ben").get_by_role("link")).to_have_text([LISBON])
    await expect(region(page, "Only Cy").get_by_role("link")).to_have_text([MADRID])
    await expect(region(page, "Where they disagree").get_by_role("link")).to_have_count(2)

    await expect(page.get_by_role("slider")).to_be_enabled()
    await page.get_by_role("slider").press("Home")
    await expect(region(page, "Both")).to_contain_text(MADRID)
    await expect(region(page, "Where they disagree")).to_have_count(0)

    await visit_demo("peers?observer=Ben&target=Ana&ended=true")
    await page.get_by_role("link", name=MADRID).click()
    await expect(page.locator(".card.over")).to_contain_text("Superseded")
    await expect(page.get_by_role("link", name=LISBON)).to_be_visible()


async def test_every_view_fits_a_narrow_screen_in_the_dark(page, visit_demo):
    await page.set_viewport_size({"width": 360, "height": 700})
    await visit_demo("sessions")
    await page.get_by_role("button", name="Use the dark theme").click()
    await expect(page.locator(".turn").nth(1)).to_contain_text("It holds only a question.")
    await page.get_by_role("link", name=MADRID).first.click()
    await expect(page.locator(".card.message")).to_be_visible()
    await page.reload()
    for view in ("Chain", "Peers", "Ask", "Sessions", "Govern", "Rules", "Health"):
        await page.get_by_role("link", name=view, exact=True).click()
        await expect(page.get_by_role("heading", level=1)).to_be_visible()
        await expect(page.locator(".loading")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360, view
    await expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 24)")


async def test_a_failure_is_named_and_can_be_tried_again(page, visit_demo):
    await page.route("**/conclusions/list*", lambda route: route.abort())
    await visit_demo("peers?observer=Ben&target=Ana")
    await expect(page.get_by_role("alert")).to_contain_text("The server does not answer.")
    await page.unroute_all()
    await page.get_by_role("button", name="Try again").click()
    await expect(region(page, "Beliefs")).to_contain_text(LISBON)
    await visit_demo("chain/gone")
    await expect(page.get_by_role("alert")).to_contain_text("There is no conclusion")
    page.faults[:] = [it for it in page.faults if "Failed to load resource" not in it]
