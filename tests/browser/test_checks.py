from dataclasses import replace

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.site import Site
from support import steps, texts

HOSTILE = "<a href=x>Blue</a>"


@pytest.fixture(scope="module", autouse=True)
def _stored(home):
    site = Site(Config(home=home), foreground=True)
    documents = [
        replace(d, metadata=d.metadata | {"party": HOSTILE, "speaker": f"<b>{d.id[:6]}"})
        if d.metadata["party"] == "Blue"
        else d
        for d in texts.rated()
    ]
    steps.import_documents(site, "rated", documents)
    lexicons.save_lexicon(site, "plain", texts.word_list(), provenance="Invented.")
    steps.make_run(site, "rated", corpus="rated", lexicon="plain", by=("speaker",))
    site.database.engine.dispose()


def is_accessible_and_fits_a_phone(page):
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size({"width": 1200, "height": 800})


def test_from_a_run_to_a_printed_appendix(page):
    page.goto("/runs/rated")
    page.get_by_role("link", name="Checks").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose the column")
    page.get_by_label("The outside score").select_option("expert")
    page.get_by_label("Also compare within").select_option("party")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".lede")).to_contain_text("r = +0.9")
    expect(page.locator("#scatter .legendtext")).to_have_text([HOSTILE, "Red"])
    expect(page.locator("#scatter .textpoint", has_text="<b>talk-3")).to_be_visible()
    is_accessible_and_fits_a_phone(page)

    page.goto("/runs/rated/compare?before=0&after=11")
    page.get_by_role("link", name="Test whether this change holds").click()
    expect(page.get_by_label("Versus the groups")).to_have_value("speaker=<b>talk-0")
    page.get_by_text("More settings").click()
    page.get_by_label("Placebos").fill("5")
    page.get_by_role("button", name="Test it").click()
    expect(page.locator(".lede")).to_contain_text("The finding holds")
    expect(page.locator("#robustness .ytick", has_text="seed 2")).to_be_visible()
    is_accessible_and_fits_a_phone(page)

    page.get_by_role("link", name="The appendix").click()
    is_accessible_and_fits_a_phone(page)
    printed = " ".join(p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(page.pdf()))
    for part in ("Convergence", "r = +0.9", "<b>talk-3", "The finding holds", "Placebo splits"):
        assert part in " ".join(printed.split())

    page.goto("/runs/rated/robustness")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete this check").click()
    expect(page.locator(".lede")).to_contain_text("Does a difference hold")
