"""Edits make new versions, of a lexicon or of a document."""

from dataclasses import replace

import lxml.html
import pytest

from cuelag import Tree
from cuelag.errors import InputError
from cuelag.lexicon.editing import Edit, apply_edit
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.services.runs import questions, runs
from support import steps, texts

WORDS = "/api/v1/lexicons/words"


def test_an_edit_makes_a_new_lexicon_and_leaves_the_old(client, stocked):
    before = client.get(f"{WORDS}/export").text
    edit = {
        "remove": ["Tax Relief"],
        "add": {"town halls": "left"},
        "relabel": {"civil rights": "right"},
    }
    assert client.post(f"{WORDS}/versions", json=edit | {"name": "new"}).json()["parent"] == "words"
    changes = client.get("/api/v1/lexicons/new/changes").json()["items"]
    assert {(c["change"], c["phrase"], c["before"], c["after"]) for c in changes} == {
        ("removed", "tax relief", "right", None),
        ("added", "town halls", None, "left"),
        ("relabelled", "civil rights", "left", "right"),
    }
    found = client.post("/api/v1/lexicons/new/matches", json={"text": "Town halls on tax relief"})
    assert [cue["term"] for cue in found.json()["items"]] == ["[town_halls]"]
    assert client.get(f"{WORDS}/export").text == before

    uses = client.get(f"{WORDS}/contexts", params={"term": "tax_relief"}).json()["items"]
    assert {use["text"][slice(*use["cues"][0])] for use in uses} == {"tax relief"}


def test_a_cue_is_named_for_where_it_is_likeliest_and_not_for_its_greatest_weight():
    tree = Tree.preset("us-2013")
    weights = {"left": -0.9, "center-left": 0.6, "right": 0.5, "populist": 0.1}
    assert Leanings(tree, {}).of(weights) == ("populist", pytest.approx(0.6))
    assert Leanings(tree, {"populist": "right"}).of(weights) == ("right", 0.5)
    assert Leanings(tree, {"populist": "right"}).of({"populist": 0.1}).ideology == "populist"
    lexicon = Lexicon(tree, (Cue("tax_relief", "tax relief", weights),))
    assert lexicon.cues[0].ideology == "populist"
    assert replace(lexicon, folded={"populist": "right"}).cues[0].ideology == "right"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit(), "changes nothing"),
        (Edit(remove=("no such cue",)), "has no cue"),
        (Edit(add={"tax relief": "left"}), "already a cue of right"),
        (Edit(add={"§ 218": "left"}), "never match"),
        (Edit(add={"new plan": "background"}), "root"),
        (Edit(relabel={"tax relief": "up"}), "not in the tree"),
    ],
)
def test_a_bad_edit_names_its_cause(edit, cause):
    with pytest.raises(InputError, match=cause):
        apply_edit(texts.word_list(), edit)


def test_a_corrected_text_is_a_new_revision_that_old_runs_do_not_see(client, stocked):
    steps.make_run(stocked)
    address, original = "/api/v1/corpora/talks/documents/Blue/primary/0", texts.campaign()[0].text
    assert client.patch(address, json={"text": "Thank you. (APPLAUSE)"}).json()["changed"] == 1
    document = client.get(address).json()
    assert (document["text"], document["revision"]) == ("Thank you. (APPLAUSE)", 2)
    assert "APPLAUSE" in document["text"][slice(*document["left_out"][0])]
    page = client.get("/runs/first/speeches/0").text
    assert " ".join(original.split()[:2]) in page
    assert "APPLAUSE" not in page
    assert "empty" in client.patch(address, json={"text": " "}).json()["detail"]


def test_a_confirmation_holds_only_for_the_changes_that_were_shown(client, stocked):
    form = {"where": "speaker=Blue", "column": "epoch", "value": ""}
    page = lxml.html.fromstring(client.post("/corpora/talks/edit", data=form).text)
    form["confirmed"] = page.xpath("//button[@name='confirmed']/@value")[0]
    more = {"values": {"speaker": "Blue"}, "where": ["epoch=general"]}
    assert client.patch("/api/v1/corpora/talks/documents", json=more).json()["changed"] == 6
    assert "has changed since" in client.post("/corpora/talks/edit", data=form).text
    assert all(steps.column(stocked, "epoch"))


@pytest.mark.parametrize("page", ["/corpora/talks", "/lexicons/words"])
def test_what_a_run_uses_offers_no_deletion_but_names_the_run(client, stocked, page):
    assert f'action="{page}/delete"' in client.get(page).text
    steps.make_run(stocked)
    shown = client.get(page).text
    assert f'action="{page}/delete"' not in shown
    assert 'delete the runs that use it: <a href="/runs/first">' in shown
    refused = client.post(f"{page}/delete", headers={"Referer": f"http://localhost:8000{page}"})
    assert f'<a href="{page}">Go back</a>' in refused.text


def test_groups_that_differ_only_in_case_can_each_be_chosen_and_are_pointed_out(client, stocked):
    client.patch(
        "/api/v1/corpora/talks/documents",
        json={"values": {"speaker": "RED"}, "where": ["epoch=general"]},
    )
    steps.make_run(stocked, by=("speaker",))
    keys = runs.group_keys(stocked, "first").items
    for typed, found in {"Red": "Red", "RED": "RED", "blue": "Blue"}.items():
        assert keys[questions.find_group(stocked, "first", {"speaker": (typed,)})] == {
            "speaker": found
        }
    assert '<a href="/corpora/talks/columns">Merge them</a>' in client.get("/runs/first").text


def test_a_form_with_no_date_order_does_not_ask_for_one(client, stocked):
    typed = {"column": "date", "value": "03/06/2008"}
    shown = client.post("/corpora/talks/edit", data=typed).text
    assert "Write dates like 2008-06-03" in shown
    assert "date order" not in shown


def test_the_methods_of_the_shipped_lexicon_give_its_name_sources_and_labels(client, stocked):
    steps.make_run(stocked, lexicon="us-congress", by=(), max_sweeps=400, chains=1)
    text = client.get("/api/v1/runs/first/exports/methods.txt").text
    assert all(words in text for words in ("“us-congress”", "Voteview", "model-labelled"))
