"""The explorer in Chromium: venues, lifetimes, consent and review."""

from playwright.async_api import expect


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


async def test_a_wish_is_seen_by_venue_then_widened_and_pinned(page, visit, house):
    for channel, text in (("deploy", "Keep answers short."), ("design", "I prefer diagrams.")):
        await house.open(channel, server="acme", channel=channel)
        await house.say(channel, text)
    await visit("peers?observer=bot&target=ana")
    dialog, beliefs = page.get_by_role("dialog"), page.get_by_role("region", name="Beliefs")
    await page.get_by_label("Venue").select_option(label="server acme, channel deploy")
    await expect(beliefs.get_by_role("link")).to_have_count(1)
    await button(beliefs, "Pin").click()
    await expect(beliefs).to_contain_text("Pinned")
    await button(beliefs, "Widen").click()
    await dialog.get_by_label("Only in channel deploy").uncheck()
    await button(dialog, "Widen").click()
    await expect(dialog).to_have_count(0)
    await page.get_by_label("Venue").select_option(label="server acme, channel design")
    await expect(beliefs.get_by_role("link")).to_have_count(2)

    await page.get_by_label("May be remembered").select_option("none")
    await button(dialog, "Change and erase").click()
    await expect(beliefs).to_contain_text("No beliefs")
    await page.get_by_role("link", name="Rules").click()
    await expect(page.get_by_label("Audit trail").get_by_role("listitem")).to_have_count(3)
    await page.get_by_label("Role", exact=True).fill("30")
    await page.get_by_label("heartbeats").check()
    await button(page, "Save").click()
    await expect(page.get_by_label("Audit trail")).to_contain_text("lifetimes, noise")


async def test_a_held_write_is_approved_and_its_rule_exported(page, visit, house, workspace, mint):
    await house.open("s", repo="hive")
    await house.say("s", "This repo uses Node 24.")
    own = await mint(kind="workspace", workspace=workspace.id)
    house.http.headers = await mint(kind="workspace", workspace=workspace.id, untrusted=True)
    await house.say("s", "<img src=x> I keep bees.")
    await page.set_extra_http_headers(own)
    await visit("rules")
    lane, canon = page.get_by_label("Review lane"), page.get_by_label("Canon candidates")
    await expect(lane).to_contain_text("<img src=x> I keep bees.")
    await button(lane, "Approve").click()
    await expect(lane).to_contain_text("Nothing waits.")
    await button(canon, "Approve").click()
    await expect(button(canon, "Undo")).to_be_visible()
    async with page.expect_download() as saving:
        await button(canon, "Approved").click()
    assert (await (await saving.value).path()).read_text() == "- This repo uses Node 24.\n"
