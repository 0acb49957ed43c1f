import csv
import re
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect

from cuelag.services.config import Config
from cuelag.services.site import Site
from cuelag.web.publishing import publish
from support import steps, texts

HOSTILE = "<a href=x>=1+1</a>"


def upload(page, corpus, documents):
    page.goto("/upload")
    page.get_by_label("Corpus").fill(corpus)
    file = {
        "name": "texts.jsonl",
        "mimeType": "text/plain",
        "buffer": texts.as_jsonl(documents).encode(),
    }
    page.get_by_label("Files", exact=True).set_input_files(file)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("cell", name=documents[0].id)).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name=f"Open “{corpus}”").click()


def test_upload_learn_run_and_read_a_speech(page):
    upload(page, "books", texts.references())
    page.get_by_role("link", name="Learn a lexicon from them").click()
    page.get_by_label("Name", exact=True).fill("learned")
    page.get_by_role("button", name="Learn").click()
    page.wait_for_url("**/lexicons/learned")
    expect(page.get_by_role("row", name="populist").first).to_contain_text("Folded into right")

    renamed = [
        replace(
            d, metadata=d.metadata | {"speaker": d.metadata["speaker"].replace("Blue", HOSTILE)}
        )
        for d in texts.campaign()
    ]
    upload(page, "talks", renamed)
    page.get_by_role("link", name="Measure these texts").click()
    page.get_by_label("Name", exact=True).fill("journey")
    page.get_by_label("Lexicon").first.select_option("learned")
    page.get_by_role("button", name="Run").click()
    page.wait_for_url("**/runs/journey")
    expect(page.locator("#bars .barlayer .point")).to_have_count(
        3 * page.locator("#bars .legend li").count()
    )
    expect(page.locator("#bars .legend")).to_contain_text("far-right")
    expect(page.locator("#bars .annotation").first).to_contain_text(HOSTILE)
    expect(page.locator("#bars svg a")).to_have_count(0)

    page.get_by_role("link", name=f"{HOSTILE}, primary").first.click()
    page.get_by_role("link", name="Blue/primary/0").first.click()
    expect(page.locator("#text")).to_have_text(renamed[0].text)
    expect(page.locator("#timeline .legend")).to_contain_text("left")
    cue = page.locator("#text mark", has_text="minimum wage").first
    cue.click()
    expect(page.locator("#cue")).to_contain_text("“minimum wage” is cue")
    page.locator("#timeline .nsewdrag").last.click(position={"x": 400, "y": 10}, force=True)
    expect(cue).not_to_have_class("chosen")
    expect(page.locator("mark.chosen")).to_have_count(1)


def test_learn_from_early_years_and_follow_the_parties_through_later_ones(page):
    upload(page, "manifestos", texts.manifestos())
    page.get_by_role("link", name="Learn a lexicon from them").click()
    page.get_by_label("Name", exact=True).fill("early")
    conditions, count = page.get_by_label("Only the documents where"), page.get_by_role("status")
    expect(count).to_contain_text("24 documents")
    conditions.fill("party=Wrokers")
    expect(count).to_contain_text("Did you mean 'Workers'?")
    conditions.fill("year<=1979")
    expect(count).to_contain_text("16 of the 24 documents")
    page.get_by_role("button", name="Learn").click()
    page.wait_for_url("**/lexicons/early")
    expect(page.locator(".lede")).to_contain_text("Learned from 16 documents")

    page.get_by_role("link", name="Start a run with it").click()
    page.get_by_label("Name", exact=True).fill("later")
    page.locator("[name=corpus]").select_option("manifestos")
    conditions.fill("year>=1983")
    expect(count).to_contain_text("8 of the 24 documents")
    page.get_by_role("button", name="Run").click()
    page.wait_for_url("**/runs/later")
    page.get_by_role("link", name="Over time", exact=True).click()
    expect(page.locator("#lines .annotation")).to_have_count(2)
    finding = page.locator(".lede").inner_text()
    assert re.match(r"Workers moves towards .* in 1983 to .* in 1997: a change of \+", finding)

    def downloaded(control):
        with page.expect_download() as download:
            control.click()
        return Path(download.value.path()).read_text("utf-8-sig")

    rows = list(
        csv.DictReader(downloaded(page.get_by_role("link", name="over-time.csv")).splitlines())
    )
    workers = [float(row["mean"]) for row in rows if row["party"] == "Workers"]
    assert (len(rows), workers) == (8, sorted(workers))
    picture = downloaded(page.locator("#lines [data-download=svg]"))
    assert all(words in picture for words in ("Workers", "Owners", "95% interval", "“early”"))
    page.locator("#lines .scatterlayer .point").last.click(force=True)
    expect(page.locator("h1")).to_contain_text("1997")

    page.go_back()
    page.get_by_role("link", name="compare them").click()
    page.locator("[name=before]").select_option(label="Workers, 1983")
    page.locator("[name=after]").select_option(label="Workers, 1997")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".finding")).to_contain_text(finding[finding.index("a change of") :])


def test_a_refused_form_names_the_cause_and_keeps_what_was_typed(page):
    upload(page, "unlabelled", texts.campaign())
    page.get_by_role("link", name="Learn a lexicon from them").click()
    page.get_by_label("Name", exact=True).fill("doomed")
    page.get_by_role("button", name="Learn").click()
    expect(page.get_by_role("alert")).to_contain_text("no column 'ideology'")
    expect(page.get_by_label("Name", exact=True)).to_have_value("doomed")


def test_a_static_site_opens_from_disk(chromium, tmp_path):
    site = Site(Config(home=tmp_path))
    steps.stock(site)
    steps.make_run(site)
    publish(site, "first", tmp_path / "site")
    page, faults = chromium.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith("file:") or faults.append(request.url)
    )
    page.goto((tmp_path / "site" / "index.html").as_uri())
    page.locator("#bars .point").first.click(force=True)
    page.wait_for_url("**/groups-0.html*")
    page.get_by_role("link", name="Speech 1", exact=True).first.click()
    expect(page.locator("#timeline .main-svg").first).to_be_visible()
    assert faults == []
