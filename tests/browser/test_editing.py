"""Editing a corpus, as its user would."""

import pytest
from playwright.sync_api import expect

from cuelag import Document
from cuelag.services.config import Config
from cuelag.services.site import Site
from support import steps, texts


@pytest.fixture
def corpus(home, request):
    """A corpus of its own for each test, and a way to read a column of it."""
    site, name = Site(Config(home=home), foreground=True), request.node.name[5:30]
    shouted = Document("loud", "Tax relief.", {"speaker": "RED", "held": "03/06/2008"})
    steps.import_documents(site, name, [*texts.campaign(speeches=2), shouted])
    return name, lambda column: steps.column(site, column, name)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_a_typed_filter_limits_an_edit_which_is_confirmed_and_can_be_undone(page, corpus):
    name, column = corpus
    before = column("epoch")
    page.goto(f"/corpora/{name}")
    page.get_by_label("Is", exact=True).fill("Blue")
    press(page, "Edit all that match")
    page.get_by_role("combobox", name="Column").fill("epoch")
    page.get_by_label("New value").fill("late")
    press(page, "See what would change")
    expect(page.get_by_role("heading", level=1)).to_have_text("Change 2 of 7 documents?")
    expect(page.get_by_text("replaces or erases a value in 2 documents")).to_be_visible()
    assert column("epoch") == before
    press(page, "Go back")
    expect(page.get_by_label("New value")).to_have_value("late")
    press(page, "See what would change")
    press(page, "Make the change")
    expect(page.get_by_role("status")).to_contain_text("2 documents changed")
    assert column("epoch") == ["late", "late", *before[2:]]
    press(page, "Undo")
    press(page, "Make the change")
    expect(page.get_by_role("status")).to_contain_text("Undo edit")
    assert column("epoch") == before


def test_spellings_are_merged_and_a_column_is_made_the_date(page, corpus):
    name, column = corpus
    page.goto(f"/corpora/{name}")
    page.get_by_role("link", name="Merge them").click()
    press(page, "Merge them")
    press(page, "Make the change")
    page.get_by_role("link", name="Columns").click()
    page.get_by_label("Dates are in").select_option("held")
    press(page, "Use these dates")
    expect(page.get_by_role("alert")).to_contain_text("day or the month")
    page.get_by_label("Date order").select_option("month-first")
    press(page, "Use these dates")
    press(page, "Make the change")
    expect(page.get_by_role("status")).to_contain_text("1 document changed")
    assert (column("speaker")[-1], column("date")[-1]) == ("Red", "2008-03-06")


def test_a_stale_tab_is_told_of_a_clash_and_reverts_nothing(page, corpus):
    name, column = corpus
    newer = page.context.new_page()
    for tab, speaker in ((page, "Teal"), (newer, "Green")):
        tab.goto(f"/corpora/{name}/documents/0")
        tab.get_by_text("Edit the metadata").click()
        tab.get_by_role("textbox", name="speaker").fill(speaker)
    newer.get_by_role("textbox", name="epoch").fill("late")
    press(newer, "Save")
    expect(newer.get_by_role("status")).to_be_visible()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("speaker has become “Green”")
    press(page, "Save")
    expect(page.get_by_role("status")).to_be_visible()
    assert (column("speaker")[0], column("epoch")[0]) == ("Teal", "late")


def test_the_jobs_list_and_the_history_fit_a_phone(page, corpus, home):
    site = Site(Config(home=home), foreground=True)
    steps.finish(
        site, steps.start_import(site, "a-corpus-with-a-very-long-name" * 3, {"a.txt": ""})
    )
    page.set_viewport_size({"width": 320, "height": 640})
    for address in ("/jobs", f"/corpora/{corpus[0]}/history"):
        page.goto(address)
        edges = [b.bounding_box() for b in page.get_by_role("main").get_by_role("button").all()]
        assert edges
        assert all(box["x"] + box["width"] <= 320 for box in edges)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
