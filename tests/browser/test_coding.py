"""Blind coding in a browser, by keyboard and by touch."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuelag.services.coding import codings
from cuelag.services.config import Config
from cuelag.services.site import Site
from support import coding, servers

NAME = "50% é; coded?"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    coding.stock(site := Site(Config(home=tmp_path_factory.mktemp("coding")), foreground=True))
    return site


@pytest.fixture(scope="module")
def address(site):
    with servers.web_server({"CUELAG_HOME": str(site.config.home)}) as (address, _):
        yield address


def check_page(page):
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_sample_is_drawn_coded_and_read(page, chromium, site):
    page.goto("/runs/first")
    page.get_by_role("link", name="Blind coding").click()
    page.locator("[name=name]").fill(NAME)
    page.get_by_label("Size").fill("10")
    page.get_by_role("button", name="Draw the sample").click()
    page.get_by_role("link", name="Add a coder").click()
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("The link of coder 1").input_value()
    check_page(page)
    page.reload()
    expect(page.get_by_label("The link of coder 1")).to_have_count(0)
    results = page.url.removesuffix("/coders")

    page.goto(link)
    check_page(page)
    first = page.locator(".passage").inner_text()
    press(page, "2")
    press(page, "Backspace")
    expect(page.locator(".passage")).to_have_text(first)
    for key in ("1", "A", "0", "?"):
        press(page, key)
    # A second key, before the next passage shows, does not replace the first.
    with page.expect_navigation():
        page.evaluate(
            "for (const key of '21') document.dispatchEvent(new KeyboardEvent('keydown', {key}))"
        )
    expect(page.get_by_role("heading", name="Passage 6 of 10")).to_be_visible()

    small = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
    with chromium.new_context(**small, java_script_enabled=False) as context:
        (phone := context.new_page()).goto(link)
        for _ in range(5):
            with phone.expect_navigation():
                phone.locator("[value=left]").tap()
        expect(phone.get_by_role("heading", name="All 10 passages")).to_be_visible()
    given = list(codings.load_coding(site, NAME)[1][0].labels.values())
    assert given == ["left", "far-right", "background", "cannot tell", "right", *["left"] * 5]

    page.set_viewport_size(small["viewport"])
    page.goto(results)
    page.get_by_role("link", name="Fine ideologies").click()
    expect(page.get_by_text("1 person agrees with cuelag on the fine ideology")).to_be_visible()
    check_page(page)
    page.get_by_role("link", name="Where they differ").click()
    expect(page.locator(".coded").first).to_contain_text("coder 1")
    check_page(page)
