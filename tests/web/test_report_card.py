from dataclasses import replace
from pathlib import Path

import pytest
from lxml import html

from cuelag import LearnSettings, Lexicon, Tree
from cuelag.lexicon.editing import Edit
from cuelag.lexicon.model import Cue
from cuelag.readers import Source
from cuelag.services.lexicons import editing, lexicons
from support import texts

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0" / "lexicon.csv"


def card(client, name):
    """The page's text, and each ideology's count of cues with the address that it links to."""
    page = html.fromstring(client.get(f"/lexicons/{name}").text)
    links = page.xpath("//td[@data-label='Cues']/a")
    return " ".join(page.text_content().split()), [(int(a.text), a.get("href")) for a in links]


def listed(client, address):
    query = address.partition("?")[2].partition("#")[0]
    route = f"/api/v1{address.partition('?')[0]}/cues?{query}&limit=1000"
    return [cue["phrase"] for cue in client.get(route).json()["items"]]


@pytest.fixture
def stored(site, learned):
    lexicons.save_lexicon(site, "new", learned, provenance="Invented.")
    lexicons.import_lexicon(site, "old", Source.of("old.csv", RELEASED.read_bytes()))
    center = tuple(cue.term for cue in learned.cues if cue.weights.get("center", 0) > 0)
    editing.edit_lexicon(site, "new", "edited", Edit(remove=(*center, "tax relief")))


@pytest.mark.usefixtures("stored")
def test_each_count_of_cues_is_the_length_of_its_list(client):
    for name in ("new", "old", "edited"):
        _, counts = card(client, name)
        assert len(counts) > 5
        assert [count for count, _ in counts] == [len(listed(client, link)) for _, link in counts]


@pytest.mark.usefixtures("stored")
def test_a_card_says_how_it_was_made(client):
    new, old = card(client, "new")[0], card(client, "old")[0]
    for words in ("from the same source", "It takes 0.8 to pass", "About half is good"):
        assert words in new
        assert words not in old
    assert "made by cuelag 0.1, which compared across sources" in old
    assert "hiding some seeds" not in new


def test_a_branch_lists_the_cues_below_it_that_favour_it_too(client, site):
    cues = (
        Cue("a", "broad", {"right": 1.0}, 100),
        Cue("b", "both", {"right": 2.0, 'pop"ulist': 1.0}, 100),
        Cue("c", "barely", {"right": 0.1, 'pop"ulist': 3.0}, 100),
        Cue("d", "only fine", {'pop"ulist': 3.0}, 100),
        Cue("e", "against", {"right": -1.0, 'pop"ulist': 3.0}, 100),
        Cue("f", "other side", {"left": 3.0, "right": 0.5}, 100),
    )
    plain = Lexicon(Tree.from_nested({"left": None, "right": ['pop"ulist']}), cues)
    lexicons.save_lexicon(site, "plain", plain, provenance="")
    learned = replace(plain, learned_with=LearnSettings())
    lexicons.save_lexicon(site, "learned", learned, provenance="")
    assert listed(client, "/lexicons/learned?ideology=right") == ["both", "broad", "barely"]
    everything = {"both", "broad", "barely", "only fine"}
    assert set(listed(client, "/lexicons/plain?ideology=right")) == everything


def test_ticked_cues_outlast_a_search(client, site):
    lexicons.save_lexicon(site, "words", texts.word_list(), provenance="")
    asked = {"search": "wage", "cue": ["tax_relief", "minimum_wage"]}
    page = html.fromstring(client.get("/lexicons/words", params=asked).text)
    (form,) = page.xpath("//form[.//input[@name='search']]")
    assert sorted(value for name, value in form.form_values() if name == "cue") == sorted(
        asked["cue"]
    )
