"""Every page, in a browser. The `page` fixture fails on a console error or an outside request."""

import csv
import time
from dataclasses import replace

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuelag import Document
from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import questions
from cuelag.services.site import Site
from support import steps, texts

HOSTILE = "<a href=x>=1+1</a>"
RUN = "/runs/tour"
PAGES = [
    *(
        "/",
        "/runs",
        RUN,
        f"{RUN}?fine=false&time=remaining",
        f"{RUN}/speeches?position=true",
        f"{RUN}/over-time#change",
        f"{RUN}/ranking",
        f"{RUN}/issues",
        f"{RUN}/issues/0/2?by=speaker",
        f"{RUN}/groups/0",
        f"{RUN}/groups/0/traces",
    ),
    *(f"{RUN}/speeches", f"{RUN}/speeches/0#cue-3", f"{RUN}/compare?before=1&after=0"),
    *(f"{RUN}/score", "/runs/relearned/moved-cues", "/lexicons", "/lexicons/tour"),
    *("/lexicons/tour/charts", "/lexicons/tour/cue?term=tax_relief", "/lexicons/tour/edit"),
    *("/lexicons/tour/changes?against=list", "/tree", "/corpora", "/corpora/tour?search=tax"),
    *(f"/corpora/tour/{part}" for part in ("edit", "columns", "epochs", "history")),
    *("/corpora/tour/documents/0", "/hypotheses", "/hypotheses/tour", "/jobs", "/jobs/1"),
    *(f"{RUN}/{part}" for part in ("validation", "robustness", "appendix")),
    *("/upload", "/learn", "/import-lexicon", "/infer", "/runs/missing"),
]


@pytest.fixture(scope="module", autouse=True)
def tour(address, home, learned):
    site = Site(Config(home=home), foreground=True)
    renamed = [
        replace(d, metadata=d.metadata | {"speaker": HOSTILE}) if "Blue" in d.id else d
        for d in texts.campaign()
    ]
    steps.import_documents(site, "tour", renamed)
    lexicons.save_lexicon(site, "tour", learned, provenance="Invented.")
    lexicons.save_lexicon(site, "list", texts.word_list(), provenance="Invented.")
    questions.register_hypotheses(site, "tour")
    quick = {"corpus": "tour", "max_sweeps": 400}
    steps.make_run(site, "relearned", lexicon="list", emissions="paper", **quick)
    steps.make_run(site, "tour", lexicon="tour", issues="us", **quick)
    yield site
    site.database.engine.dispose()


def test_every_page_is_accessible_and_fits_a_phone(page):
    axe, faults = Axe(), []
    page.set_viewport_size({"width": 360, "height": 740})
    for number, address in enumerate(PAGES):
        # The pages share one stylesheet, so taking the two themes in turn covers both.
        page.emulate_media(color_scheme=("light", "dark")[number % 2])
        assert page.goto(address).status == (404 if "missing" in address else 200), address
        expect(page.locator(".plot:not(:has(svg))")).to_have_count(0)
        faults += [
            (address, found["id"], found["nodes"][0]["html"][:120])
            for found in axe.run(page).response["violations"]
            if found["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth") > 360:
            faults.append((address, "wider than the screen"))
        if page.locator("[href=x], svg a").count():
            faults.append((address, "a speaker's name became a link"))
    assert faults == []


def test_a_phone_shows_the_figures_of_a_run_and_its_speeches_and_every_verdict(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for address in (RUN, f"{RUN}/groups/0"):
        page.goto(address)
        figures = page.locator("main > .scroll td.figure").all()
        assert figures
        assert all(figure.is_visible() for figure in figures)
    page.goto("/hypotheses/tour")
    verdicts = page.get_by_role("region", name="Verdicts by run")
    assert verdicts.evaluate("region => region.scrollWidth <= region.clientWidth")


def test_a_long_name_above_a_bar_fits_a_phone(page, tour):
    name = "THE HONOURABLE MEMBER FOR HULL WEST"
    named = [replace(d, metadata={"speaker": name}) for d in texts.campaign(speeches=1)]
    steps.import_documents(tour, "member", named)
    steps.make_run(tour, "member", corpus="member", lexicon="list", by=("speaker",), max_sweeps=400)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/runs/member")
    label = page.locator("#bars .annotation").first.bounding_box()
    plot = page.locator("#bars .plot").bounding_box()
    assert label["x"] + label["width"] <= plot["x"] + plot["width"]


def test_a_bar_leads_to_the_sentence_behind_it(page):
    page.goto(RUN)
    page.locator("#bars .barlayer .point").first.click(force=True)
    expect(page.locator("h1")).to_have_text(f"{HOSTILE}, primary")
    passage = page.locator(".reasons:target blockquote").first
    phrase = passage.locator("mark").first.inner_text()
    assert phrase in texts.PHRASES["left"]
    passage.get_by_role("link").click()
    expect(page.locator("mark.chosen")).to_have_text(phrase)
    expect(page.locator("mark.chosen")).to_be_in_viewport()

    before = page.url
    page.get_by_role("button", name="Next cue").press("Enter")
    assert int(page.url.rpartition("-")[2]) == int(before.rpartition("-")[2]) + 1
    page.get_by_role("button", name="Next path").click()
    expect(page.locator("#path option:checked")).to_have_text("Sampled path 1")


def test_a_tap_on_the_timeline_chooses_the_cue_under_it(chromium, address):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with chromium.new_context(base_url=address, **phone) as context:
        page = context.new_page()
        page.goto(f"{RUN}/speeches/0")
        area = page.locator("#timeline .nsewdrag").first
        area.tap(position={"x": 0.75 * area.bounding_box()["width"], "y": 10}, force=True)
        chosen = int(page.locator("mark.chosen").get_attribute("data-cue"))
        assert 0.6 < chosen / page.locator("#text mark").count() < 0.9


def test_a_timeline_downloads_under_its_speechs_name(page):
    page.goto(f"{RUN}/speeches/0")
    with page.expect_download() as download:
        page.locator("#timeline [data-download=svg]").click()
    assert "Blue" in download.value.suggested_filename
    assert b"Blue/primary/0" in download.value.path().read_bytes()


def test_the_switches_keep_each_other(page):
    page.goto(RUN)
    legend = page.locator("#bars .legend")
    expect(legend).to_contain_text("far-right")
    page.get_by_role("link", name="Outside the background").click()
    page.get_by_role("link", name="Broad ideologies").click()
    expect(legend.locator("li")).to_have_text(["left", "center", "right"])


def test_a_hypothesis_gains_a_statement_and_enter_registers_it(page):
    page.goto("/hypotheses")
    page.get_by_label("Name", exact=True).fill("two")
    for share in ("left", "position"):
        page.get_by_role("button", name="Add a statement").click()
        page.locator("[name=share]").nth(-2).fill(share)
        page.locator("[name=rival_share]").nth(-2).fill("0")
    page.locator("[name=claim]").press("Enter")
    expect(page.locator("h1")).to_have_text("two")
    expect(page.locator("td:nth-child(2) li")).to_have_count(2)


def test_a_chart_downloads_with_its_legend_and_its_data(page):
    page.goto(RUN)
    files = {}
    for kind in ("SVG", "PNG", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download Ideology shares as {kind}").click()
        files[kind] = download.value.path().read_bytes()
    assert files["PNG"].startswith(b"\x89PNG")
    assert files["SVG"].count(b'class="legendtext"') == page.locator("#bars .legend li").count() > 3
    assert b"=1+1" in files["SVG"]
    assert b"<a " not in files["SVG"]
    rows = list(csv.DictReader(files["CSV"].decode("utf-8-sig").splitlines()))
    assert sum(float(r["mean"]) for r in rows if r["speaker"] == HOSTILE) == pytest.approx(1, 1e-4)


def test_ticked_cues_become_a_new_version(page):
    page.goto("/lexicons/list")
    page.get_by_label("Tick tax relief").check()
    page.get_by_label("The ticked cues").select_option("left")
    page.get_by_role("button", name="Review the edit").click()
    page.get_by_label("Name of the new version").fill("second")
    page.get_by_role("button", name="Save the new version").click()
    expect(page.get_by_role("row", name="tax relief relabelled right left")).to_be_visible()


def test_a_tree_is_drawn_as_it_is_typed_and_goes_on_to_learning(page):
    page.goto("/tree")
    source = page.get_by_label("The tree, as YAML")
    source.fill("same\nsame")
    expect(page.get_by_role("alert")).to_contain_text("twice")
    source.fill("government: [green]\nopposition:")
    expect(page.locator("#tree .annotation")).to_have_text(
        ["background", "government", "green", "opposition"]
    )
    page.get_by_role("button", name="Learn a lexicon on it").click()
    expect(page.get_by_label("Your tree")).to_have_value("government: [green]\nopposition:")


def test_a_pasted_text_is_scored(page):
    page.goto(f"{RUN}/score")
    page.get_by_label("Text", exact=True).fill(texts.speech(np.random.default_rng(2), {"left": 1}))
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".lede")).to_contain_text("on the left")
    expect(page.locator("#bars .annotation").first).to_have_text("Your text")
    page.locator("#text mark").first.click()
    expect(page.locator("#cue")).to_contain_text("is cue 1 of")


def test_a_speech_of_50000_words_stays_smooth(page, tour):
    text = texts.speech(np.random.default_rng(3), {"left": 0.5, "right": 0.5}, 7800)
    assert len(text.split()) > 50_000
    steps.import_documents(tour, "long", [Document("long", text)])
    steps.make_run(tour, "long", corpus="long", lexicon="list", by=(), chains=1, max_sweeps=400)
    page.goto("/runs/long/speeches/0")
    assert page.locator("#timeline svg *").count() < 500
    started = time.perf_counter()
    page.evaluate(
        "for (let n = 0; n < 20; n++) document.querySelector('[data-step=\"1\"]').click()"
    )
    assert time.perf_counter() - started < 20 * 0.1
    expect(page.locator("#cue")).to_contain_text("is cue 20 of")


def test_a_disc_of_the_map_of_issues_opens_its_quotations(page):
    page.goto(f"{RUN}/issues")
    page.locator("#issues .point").first.click(force=True)
    expect(page.locator("blockquote mark").first).to_be_visible()
    expect(page.locator("h1")).to_contain_text(HOSTILE)
