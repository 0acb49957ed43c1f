from playwright.sync_api import expect

from cuelag.services.config import Config
from cuelag.services.corpora import corpora
from cuelag.services.site import Site


def test_two_thousand_files_with_a_sheet(page, home, tmp_path):
    (folder := tmp_path / "talks").mkdir()
    for number in range(2000):
        (folder / f"{number:04}.txt").write_text(f"Speech {number}. (APPLAUSE)" * (number != 7))
    rows = [f"{number:04}.txt;Speaker {number % 9};03/06/2008" for number in range(1, 2001)]
    (sheet := tmp_path / "sheet.csv").write_text("\n".join(["File;Who;Date", *rows]), "utf-8-sig")

    page.goto("/upload")
    page.get_by_label("Corpus").fill("many")
    page.get_by_label("A folder").set_input_files(folder)
    page.get_by_label("Metadata sheet").set_input_files(sheet)
    with page.expect_request("**/files"):
        page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("progressbar", name="Uploaded")).to_be_visible()
    page.wait_for_url("**/uploads/*")

    expect(page.get_by_text("with metadata from sheet.csv")).to_be_visible()
    expect(page.locator(".notice.warning")).to_contain_text("03/06/2008")
    page.get_by_label("Date order").select_option(index=1)
    page.get_by_text("Rename columns").click()
    page.get_by_label("who", exact=True).fill("speaker")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_role("columnheader", name="speaker")).to_be_visible()
    expect(page.get_by_role("cell", name="2008-06-03").first).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()

    page.get_by_role("link", name="that had a problem").click()
    report = page.get_by_role("region", name="Import report")
    expect(report.get_by_role("row", name="talks/0007.txt").first).to_contain_text("empty")
    expect(report.get_by_role("row", name="talks/0000.txt").first).to_contain_text("unmatched")
    expect(report.get_by_role("row", name="sheet.csv, row 2001")).to_contain_text("unmatched")
    expect(page.get_by_role("link", name="1,998 imported")).to_be_visible()
    last = corpora.get_document(Site(Config(home=home)), "many", "talks/1999.txt")
    assert (last.metadata["speaker"], last.metadata["date"]) == ("Speaker 1", "2008-06-03")

    page.goto(f"/corpora/many/documents/{last.position}")
    expect(page.locator(".left-out")).to_have_text("(APPLAUSE)")


def upload(page, corpus, path):
    page.goto("/upload")
    page.get_by_label("Corpus").fill(corpus)
    page.get_by_label("Files", exact=True).set_input_files(path)
    page.get_by_role("button", name="Upload and preview").click()
    page.wait_for_url("**/uploads/*")


def test_a_debate_s_cast_is_corrected_and_split(page, home, tmp_path):
    turns = [
        "KIM: Welcome.",
        "LEE: Cut the fare.",
        "FERRIES: They run late.",
        "RAY: No.",
        "LEE: Yes.",
    ]
    (debate := tmp_path / "debate.txt").write_text("\n".join([*turns, "RAY: Never."]))
    upload(page, "debate", debate)
    page.get_by_role("link", name="Make a document for each speaker").click()
    expect(page.get_by_text("4 documents will be added")).to_be_visible()
    page.get_by_label("Correct Kim").select_option("Leave out")
    page.get_by_label("Correct Ferries").select_option("Is no speaker")
    page.get_by_label("Another name for Lee").fill("Lee, Ann")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("2 documents will be added")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("2 documents stored")).to_be_visible()
    stored = corpora.list_documents(Site(Config(home=home)), "debate").items
    assert [(d.metadata["speaker"], d.word_count) for d in stored] == [("Lee, Ann", 8), ("Ray", 2)]

    page.set_viewport_size({"width": 360, "height": 700})
    report = page.get_by_role("region", name="Import report")
    assert report.evaluate("region => region.scrollWidth <= region.clientWidth")


def test_a_failed_import_leads_back_to_its_form(page, tmp_path):
    (table := tmp_path / "t.csv").write_text("a,b\nwho,said\nLee,Cut the fare.")
    upload(page, "again", table)
    page.get_by_label("Header row").fill("2")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Change the settings").click()
    expect(page.get_by_label("Header row")).to_have_value("2")
    page.get_by_label("Text column").select_option("said")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("1 document stored")).to_be_visible()
