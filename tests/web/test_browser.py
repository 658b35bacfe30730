"""An archivist's path through the pages, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.archive import who
from tests.families import two_aaltjes

expect.set_options(timeout=30_000)


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        page, problems = playwright.chromium.launch(executable_path=chromium).new_page(locale="en"), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" not in request.url and problems.append(request.url))
        yield page
        assert not problems


def await_run(page, number):
    while not page.get_by_role("link", name=f"Run {number},").count():
        page.wait_for_timeout(100)
        page.reload()


def test_search_a_life_and_split_a_member_off_on_a_phone(family, server, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(server(family).address)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("aeltje cuiper 1900\n")
    expect(page.get_by_role("status")).to_have_text("1 person")
    page.get_by_role("link", name="Aaltje Kuijper").click()
    expect(page.locator(".timeline li")).to_have_count(3)
    expect(page.locator(".tree")).to_contain_text("Teunis Overeem")
    expect(page.locator(".waterfall").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_label("Split off mention 3").click()
    page.get_by_role("button", name="This is someone else").click()
    expect(page.get_by_role("status")).to_contain_text("Verdict 1 is recorded: different")
    await_run(page, family.link().number)
    expect(page.locator(".timeline li")).to_have_count(2)
    page.get_by_role("link", name="Nederlands").click()
    expect(page.get_by_role("heading", name="Wat de bronnen zeggen")).to_be_visible()


def test_one_key_answers_and_the_next_run_follows(archive, link, project, server, page):
    two_aaltjes(archive)
    a, b = (archive.listing(year, who("Jan de Jong", occupation="bakker")) for year in (1860, 1870))
    assert link(archive).are_apart(a, b)
    page.goto(f"{server(project).address}/review")
    page.get_by_role("link", name="Grey zone").click()
    expect(page.locator(".sides tr.for").first).to_contain_text("Jan de Jong")
    page.keyboard.press("d")
    expect(page.get_by_text("No questions are left here")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("z")
    expect(page.get_by_text("Are these one person?")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.type("nsure: same shop\ns")
    expect(page.get_by_role("status")).to_contain_text("Verdict 3 is recorded: same")
    await_run(page, project.link(yes=True).number)
    page.get_by_role("link", name="Verdicts").click()
    expect(page.locator("tr.honoured")).to_contain_text("sure: same shop")
    page.locator("tr.honoured").get_by_role("link").first.click()
    expect(page.locator(".timeline li")).to_have_count(2)
    expect(page.locator(".lead")).to_contain_text("confirmed")
