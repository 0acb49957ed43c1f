"""What links, static sites and archives reveal of a run's documents."""

import io
import re
import zipfile
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from fastapi.testclient import TestClient

from cuelag import Document
from cuelag.errors import InputError
from cuelag.readers import Source
from cuelag.services.accounts import accounts, links
from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import archives, speeches
from cuelag.services.site import Site
from cuelag.web.app import create_app
from cuelag.web.publishing import publish
from support import steps

WORDS = [f"{stem}{a}{b}" for stem in ("lek", "rim") for a in "bdfgk" for b in "aou"]


def dense(words, seed=0):
    return " ".join(np.random.default_rng(seed).choice(WORDS, words))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Under `broad`, every word of `dense` is a cue, and so is one passage of `buried`."""
    site = Site(Config(home=tmp_path_factory.mktemp("disclosure")))
    listed = "".join(f"{word},{'left' if word < 'm' else 'right'}\n" for word in WORDS)
    lexicons.import_lexicon(site, "broad", Source.of("a.csv", f"term,ideology\n{listed}"))
    filler = " and so on" * 300
    buried = Document("Secret talks in Bern", f"{filler} {dense(90, 1)} {filler}")
    whole = Document("Leaked memo", dense(300))
    for name, documents in {"dense": [whole], "buried": [buried], "both": [whole, buried]}.items():
        steps.import_documents(site, name, documents)
        steps.make_run(site, name, corpus=name, lexicon="broad", by=("id",), max_sweeps=400)
    steps.stock(site)
    accounts.add_account(site, "desk", "a long password")
    return site


def holder_of_link(site, run):
    _, secret = links.create_link(site, run, links.ShareRequest(), None)
    headers = {"Authorization": f"Bearer {secret}"}
    return TestClient(create_app(site), "http://team.test", headers=headers)


def longest_run(flags):
    return max(len(list(same)) for flag, same in groupby(flags) if flag)


@pytest.mark.parametrize(("run", "cues"), [("dense", 300), ("buried", 90)])
def test_a_links_cues_spell_out_neither_a_speech_nor_a_passage(site, run, cues):
    link = holder_of_link(site, run)
    steps_shown = link.get(f"/api/v1/runs/{run}/documents/Speech 1/path").json()["items"]
    whole = speeches.get_speech(site, run, 0)[1].items
    named = [bool(step["term"]) for step in steps_shown]
    assert len(named) == cues
    assert cues / 4 < sum(named) <= min(cues / 3 + 10, 100)
    assert longest_run(named) <= 15
    for shown, real in zip(steps_shown, whole, strict=True):
        assert (shown["state"], shown["lag"]) == (real.state, real.lag)
        kept = (real.phrase, real.end - real.start) if shown["term"] else ("[…]", 0)
        assert (shown["phrase"], shown["end"] - shown["start"]) == kept
    page = link.get(f"/runs/{run}/speeches/0").text
    assert len(re.findall(rf"<mark[^>]*>({'|'.join(WORDS)})<", page)) == sum(named)


def test_the_cues_of_an_ordinary_lexicon_are_all_named(site):
    steps.make_run(site)
    for position in range(18):
        shown, real = (
            speeches.get_speech(view, "first", position)[1] for view in (site.withholding, site)
        )
        assert shown.items == real.items


def test_a_run_by_id_shows_no_real_id_and_answers_to_none(site, tmp_path):
    link, api = holder_of_link(site, "both"), "/api/v1/runs/both"
    routes = ["", "/proportions", "/documents", "/groups", "/groups/1", "/groups/1/traces"]
    routes += ["/compare?before=0&after=1", "/documents/Speech 2/path"]
    answers = [link.get(api + route).raise_for_status().text for route in routes]
    publish(site, "both", tmp_path)
    everything = "".join([*answers, *(page.read_text() for page in tmp_path.glob("*.html"))])
    assert "Speech 2" in everything
    assert not re.search("Secret|Leaked", everything)
    listed = link.get(f"{api}/documents").json()["items"]
    groups = link.get(f"{api}/groups").json()["items"]
    assert [(d["id"], d["group"]["id"]) for d in listed] == [("Speech 1",) * 2, ("Speech 2",) * 2]
    assert [groups[d["group_position"]] for d in listed] == [d["group"] for d in listed]

    def contrast(id):
        body = {"first": {"share": "left", "groups": {"id": id}}, "second": 0}
        return link.post(f"{api}/contrasts", json=body).status_code

    assert [contrast(id) for id in ("Speech 1", "Leak*", "Nothing*")] == [200, 422, 422]
    assert link.get(f"{api}/documents/Leaked memo/path").status_code == 404


def test_an_archive_whose_cues_amount_to_a_text_is_refused(site):
    for run, cause in {"dense": "100% of the documents' words", "both": "of 'Leaked memo'"}.items():
        with pytest.raises(InputError, match=cause):
            archives.archive_run(site, run)
        assert b"".join(archives.archive_run(site, run, texts=True))
    assert b"".join(archives.archive_run(site, "buried"))


def test_only_an_archive_with_texts_names_the_lexicons_authors(site, learned):
    settings = replace(learned.learned_with, mask_names=("Wilma Unnamed",))
    lexicons.save_lexicon(site, "learned", replace(learned, learned_with=settings), provenance="")
    steps.make_run(site, "learned", lexicon="learned", by=(), max_sweeps=400)
    for with_texts in (True, False):
        packed = b"".join(archives.archive_run(site, "learned", with_texts))
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            assert (b"Wilma" in b"".join(map(archive.read, archive.namelist()))) is with_texts


def test_a_static_site_does_not_spell_out_a_speech(site, tmp_path):
    publish(site, "dense", tmp_path)
    pages = [page.read_text() for page in tmp_path.rglob("*.html")]
    (speech,) = [page for page in pages if 'id="text"' in page]
    marks = re.findall(r"<mark[^>]*data-cue[^>]*>([^<]*)", speech)
    assert len(marks) == 300
    assert 0 < sum(mark in WORDS for mark in marks) <= 100
