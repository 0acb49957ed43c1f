"""Choosing documents by conditions, in the library and through each interface."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from fastapi.testclient import TestClient

from cuelag import Document, LearnSettings, RunSettings, infer, learn, subset
from cuelag.archive import read_archive
from cuelag.archive.reproduce import reproduce
from cuelag.cli import main
from cuelag.errors import InputError
from cuelag.lexicon.formats import read_lexicon
from cuelag.readers import Source
from cuelag.services.lexicons import learning, lexicons
from cuelag.services.requests import LearnRequest
from cuelag.services.runs import archives, exports, runs, scoring, speeches
from cuelag.services.site import Site
from cuelag.store import documents, named
from cuelag.store.tables import LexiconRow
from cuelag.subsets import choose
from cuelag.web.app import create_app
from cuelag.web.publishing import publish
from support import steps, texts

COLUMNS = ("party", "date", "score", "year", "a<b")
ROWS = {
    "a": ("Lab", "1979-12-31", "9", "1979", "x=1"),
    "b": ("LAB", "1980-01-01", "10.0", "1980", ""),
    "c": ("Con", "2016-06-30", "-2", "2016", ""),
    "d": ("Smith, Éva", "2016-07-01", "NA", "2016.0", ""),
    "e": ("", "2016", "", "unknown", ""),
    "E": ("Con", "", "1e2", "", ""),
}
DOCUMENTS = [Document(id, "", dict(zip(COLUMNS, row, strict=True))) for id, row in ROWS.items()]


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ([" Party = lab "], "ab"),
        (["party==Lab", "party=con"], "abcE"),
        (["party!=Lab", "party≠Con"], "de"),
        (["party=smith,  E\u0301VA"], "d"),
        (["party="], "e"),
        (["party=(missing)", "party=Lab"], "abe"),
        (["score!="], "abcE"),
        (["score>9"], "bE"),
        (["score=10"], "b"),
        (["score<−1.5"], "c"),
        (["date<=1979"], "a"),
        (["date>1979"], "bcde"),
        (["date<1980"], "a"),
        (["date>=2016-07"], "d"),
        (["date>=July 2016"], "d"),
        (["date<2016-07"], "abc"),
        (["date=2016"], "cde"),
        (["date!=2016-07"], "abceE"),
        (["date>=1980", "date≤2016-06", "party=Lab", "party=Con"], "bc"),
        (["year>=1980", "year!=unknown"], "bcd"),
        (["year>=1980", "party!="], "bcd"),
        (["year=2016"], "cd"),
        (["year<1980-01", "year!=unknown"], "a"),
        (["id=E"], "E"),
        (["a<b=x=1"], "a"),
        ("party=Lab", "ab"),
    ],
)
def test_conditions_choose(where, ids):
    assert "".join(document.id for document in subset(DOCUMENTS, where)) == ids


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        (["Labour"], "Write a condition like"),
        (["=Lab"], "Write a condition like"),
        (["prty=Lab"], "no column 'prty'. Their columns are id, a<b, date, party"),
        (["party=Conn"], "Did you mean 'Con'"),
        (["party!=Conn"], "Did you mean 'Con'"),
        (["party=Lab", "party=Whig"], "No document has the party 'Whig'"),
        (["party=Lab,Con"], "a condition for each"),
        (["score=>9"], "each condition on its own"),
        (["score>9, party=Lab"], "each condition on its own"),
        (["party<Lab"], "neither a number nor a date"),
        (["score<"], "neither a number nor a date"),
        (["date<2016-13"], "not a date"),
        (["date<03/04/2016"], "day or the month"),
        (["year>=1980"], "year!=unknown"),
        (["date>2020"], "None of the 6 documents has date > 2020.*1979-12-31 to 2016-07-01"),
    ],
)
def test_what_looks_mistyped_is_refused(where, cause):
    with pytest.raises(InputError, match=cause):
        subset(DOCUMENTS, where)


def test_documents_that_cannot_be_judged_are_counted():
    assert choose(DOCUMENTS, ["date>=2016-07"]).notes == [
        "Left out, with no date: 1 document.",
        "Left out, with a date too coarse to tell: 1 document.",
    ]
    assert choose(DOCUMENTS, ["date<2016-07", "party=Lab"]).notes == []


def test_a_run_is_that_of_the_chosen_documents_alone(stocked):
    where, campaign = ("speaker!=blue", "date<=2008-09-12"), texts.campaign()
    by_hand = campaign[6:15]
    expected = infer(by_hand, texts.word_list(), RunSettings(by=("epoch",)))
    library = infer(campaign, texts.word_list(), RunSettings(by=("epoch",), where=where))
    assert library.settings == replace(expected.settings, where=where)
    steps.make_run(stocked, by=("epoch",), where=where)
    stored = exports.StoredRun.open(stocked, "first")
    assert stored.run.settings == library.settings
    for groups in (library.groups, stored.groups()):
        for group, right in zip(groups, expected.groups, strict=True):
            assert np.array_equal(group.draws["reported"], right.draws["reported"])
    assert [d.text for d, _ in stored.speeches(texts=True)] == [d.text for d in by_hand]
    assert speeches.get_speech(stocked, "first", 0)[1].items
    assert scoring.score_texts(stocked, "first", [campaign[0]])[0].word_count
    methods = b"".join(exports.export(stocked, "first", "methods.txt")).decode()
    assert "those with speaker ≠ blue, and date ≤ 2008-09-12." in methods


def test_a_lexicon_is_that_of_the_chosen_documents_alone(site):
    references = texts.references(2)
    steps.import_documents(site, "books", references)
    where = ("ideology=left", "ideology=right", "author!=left 0")
    by_hand = [d for d in references if d.id.startswith(("left-1", "right"))]
    request = LearnRequest(name="some", corpus="books", tree="flat", where=where)
    assert steps.finish(site, learning.start_learning(site, request)).state == "succeeded"
    stored = lexicons.load_lexicon(site, "some")
    assert stored.cues == learn(by_hand).cues
    assert stored.cues == learn(references, settings=LearnSettings(where=where)).cues
    with site.database.reading() as session:
        query = documents.references(named.get(session, LexiconRow, "some").id)
        assert [d.id for d in documents.load(session, query)[1]] == [d.id for d in by_hand]
    client = TestClient(create_app(site), "http://localhost:8000")
    file = client.get("/api/v1/lexicons/some/export").content
    assert read_lexicon(Source.of("a.csv", file))[0].learned_with.where == where
    assert "ideology = left or right, and author ≠ left 0" in client.get("/lexicons/some").text


def test_withheld_conditions_stay_out_of_links_sites_and_archives(stocked, learned, tmp_path):
    settings = replace(learned.learned_with, where=("source=Kept quiet",))
    lexicons.save_lexicon(stocked, "own", replace(learned, learned_with=settings), provenance="")
    where = ("speaker!=Blue", "date>=2008-02-11", "epoch=primary", "id!=Red/primary/5")
    steps.make_run(stocked, lexicon="own", by=("speaker", "date"), where=where)
    shown = ("date>=2008-02-11", "(withheld)")
    assert runs.get_run(stocked.withholding, "first").settings.where == shown
    publish(stocked, "first", tmp_path / "site")
    pages = "".join(page.read_text() for page in (tmp_path / "site").glob("*.html"))
    assert "date ≥ 2008-02-11" in pages
    assert not any(word in pages for word in ("Blue", "primary", "Kept quiet"))
    for with_texts in (True, False):
        packed = b"".join(archives.archive_run(stocked, "first", with_texts))
        with zipfile.ZipFile(io.BytesIO(packed)) as opened:
            everything = b"".join(map(opened.read, opened.namelist()))
        for secret in (b"Blue", b"Kept quiet", b"primary/5", b"epoch=primary"):
            assert (secret in everything) is with_texts
        archive = read_archive(Source.of("a.zip", packed))
        assert archive.run.settings.where == (where if with_texts else shown)
        assert reproduce(archive).verdict == "exact"
    archives.import_archive(stocked, Source.of("a.zip", packed), "again")
    assert b"".join(archives.archive_run(stocked, "again"))
    assert b"withheld" in b"".join(exports.export(stocked, "again", "methods.txt"))


def test_the_api_counts_and_the_forms_keep_their_conditions(stocked):
    client = TestClient(create_app(stocked), "http://localhost:8000")
    where = ["speaker=red", "date>=2008-09"]
    found = client.get("/api/v1/corpora/talks/subset", params={"where": where}).json()
    words = sum(len(d.text.split()) for d in texts.campaign()[12:])
    assert (found["document_count"], found["word_count"]) == (6, words)
    assert found["columns"]["date"] == "2008-09-10 to 2008-09-15"
    form = {"name": "first", "corpus": "talks", "lexicon": "words"}
    for body in (form, {"name": "new", "corpus": "talks", "label_column": "speaker"}):
        route = "runs" if "lexicon" in body else "lexicons"
        refused = client.post(f"/api/v1/{route}", json=body | {"where": ["speaker=Rde\0"]})
        assert (refused.status_code, "No document has" in refused.text) == (422, True)
    for page in ("/infer", "/learn"):
        refused = client.post(page, data=form | {"where": "date<2000\r\nepoch=general"})
        assert "None of the 18" in refused.text
        assert "date&lt;2000\r\nepoch=general</textarea>" in refused.text
    sent = client.post("/infer", data=form | {"where": "speaker=red\r\n\r\ndate>=2008-09\r\n"})
    steps.execute(stocked, int(sent.url.path.split("/")[-1]))
    run = runs.get_run(stocked, "first")
    assert (run.settings.where, run.document_count) == (tuple(where), 6)


def test_the_command_takes_a_value_with_a_comma(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CUELAG_HOME", str(tmp_path))
    steps.stock(site := Site())
    campaign = texts.campaign()
    steps.import_documents(
        site, "named", [replace(campaign[0], metadata={"speaker": "Red, A."}), *campaign[1:]]
    )
    words = ["infer", "one", "--corpus", "named", "--lexicon", "words", "--by", "id", "--json"]
    assert not main([*words, "--where", "speaker=Red, A."])
    printed = capsys.readouterr()
    assert {item["group"]["id"] for item in json.loads(printed.out)["items"]} == {campaign[0].id}
    assert "Reading 1 of the 18 documents" in printed.err
