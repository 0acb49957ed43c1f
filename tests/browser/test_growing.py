import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.site import Site
from support import steps, texts


@pytest.fixture(scope="module", autouse=True)
def _stored(home, learned):
    site = Site(Config(home=home), foreground=True)
    steps.import_documents(site, "themed", texts.themed())
    lexicons.save_lexicon(site, "graded", learned, provenance="Invented.")
    site.database.engine.dispose()


def test_growing_loses_nothing_on_the_way(page):
    page.goto("/grow")
    page.get_by_label("Name", exact=True).fill("grown")
    page.get_by_label("Corpus").select_option("themed")
    page.get_by_role("textbox", name="Ideologies").fill("populist\ngreen")
    expect(page.locator("#tree .annotation")).to_have_text(["background", "populist", "green"])
    page.get_by_role("button", name="Show a box for each").click()
    for name, (seeds, _) in texts.THEMES.items():
        page.get_by_role("textbox", name=f"Seeds of {name}").fill("\n".join(seeds))
    page.get_by_role("button", name="Try these seeds").click()
    page.get_by_role("link", name="wind farms").click()
    expect(page.locator(".passages mark").first).to_have_text("wind farms")
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []

    page.get_by_label("Accept warm homes").check()
    page.get_by_label("Reject warm homes").check()
    green = page.get_by_role("textbox", name="Seeds of green")
    green.fill(typed := green.input_value() + "\ntidal power")
    page.get_by_role("link", name="Corpora").click()
    page.go_back()
    page.reload()
    expect(green).to_have_value(typed)
    expect(page.get_by_label("Reject warm homes")).to_be_checked()
    expect(page.get_by_label("Accept warm homes")).not_to_be_checked()

    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("row", name="tidal power 0 0")).to_be_visible()
    page.get_by_role("button", name="Save the lexicon").click()
    expect(page.get_by_role("list", name="Seeds")).to_contain_text("Rejected: warm homes")


def test_the_learn_form_goes_to_the_tree_editor_and_back(page):
    page.goto("/learn")
    page.get_by_label("Name", exact=True).fill("kept")
    page.get_by_label("Label column").fill("party")
    page.get_by_label("Ideology tree").select_option("own")
    page.get_by_label("Your tree").fill("up\ndown")
    page.get_by_role("link", name="write it beside its drawing").click()
    expect(page.get_by_label("The tree, as YAML")).to_have_value("up\ndown")
    page.go_back()
    expect(page.get_by_label("Name", exact=True)).to_have_value("kept")
    page.go_forward()
    page.get_by_label("The tree, as YAML").fill("up\n  high\ndown")
    expect(page.locator("#tree .annotation")).to_have_count(4)
    page.get_by_role("button", name="Learn a lexicon on it").click()
    for label, value in {"Label column": "party", "Your tree": "up\n  high\ndown"}.items():
        expect(page.get_by_label(label)).to_have_value(value)


def test_ticked_cues_outlast_searches_and_links(page):
    page.goto("/lexicons/graded?search=relief")
    page.get_by_label("Tick tax relief").check()
    page.get_by_label("Search").fill("minimum wage")
    page.keyboard.press("Enter")
    page.get_by_label("Tick minimum wage").check()
    page.get_by_role("link", name="center", exact=True).click()
    page.get_by_role("button", name="Review the edit").click()
    removed = page.get_by_label("Cues to remove")
    expect(removed).to_have_value(re.compile("tax_relief"))
    expect(removed).to_have_value(re.compile("minimum_wage"))


def test_the_report_card_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/lexicons/graded")
    card = page.get_by_role("region", name="Report card")
    assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
    expect(card).to_contain_text("Supported")
