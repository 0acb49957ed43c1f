"""From a share to its cues and passages, by the API and the pages."""

import html
import re
from dataclasses import replace

import numpy as np
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from sqlalchemy import event

from cuelag.exports.excerpts import excerpt
from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import groups
from cuelag.services.site import Site
from cuelag.web import api, pages
from cuelag.web.access.audience import Audience
from cuelag.web.app import create_app
from support import steps, texts

RUN = "/api/v1/runs/first"
BLUE, RED_PRIMARY, RED_GENERAL = range(3)
TALKS = [
    replace(d, metadata=d.metadata | {"title": f"Secret title {at}", "aide": "Secret aide"})
    for at, d in enumerate(texts.campaign())
]


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    site = Site(Config(home=tmp_path_factory.mktemp("shown")))
    steps.import_documents(site, "talks", TALKS)
    lexicons.save_lexicon(site, "words", texts.word_list(), provenance="Invented.")
    steps.make_run(site)
    yield site
    site.database.engine.dispose()


@pytest.fixture(scope="module")
def owner(shown):
    return TestClient(create_app(shown), "http://localhost:8000")


def client_for(site, audience):
    app = FastAPI()
    app.state.site = site
    app.include_router(api.router)
    app.include_router(pages.router)

    @app.middleware("http")
    async def admit(request, call_next):
        request.state.audience = audience
        return await call_next(request)

    return TestClient(app)


def crawl(client, start):
    """Every page that links lead to, by its address."""
    found, waiting = {}, [start]
    while waiting:
        if (address := waiting.pop()) not in found:
            answer = client.get(address)
            assert answer.status_code == 200, address
            found[address] = answer.text
            waiting += map(html.unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', answer.text))
    return found


def test_a_groups_leading_cues_and_passages_are_its_own(client, stocked):
    steps.make_run(stocked)
    spoken = [d.text for d in texts.campaign() if d.id.startswith("Blue")]
    left = client.get(f"{RUN}/groups/{BLUE}").json()["reasons"][0]
    assert {cue["phrase"]: cue["uses"] for cue in left["cues"]} == {
        phrase: sum(text.count(phrase) for text in spoken) for phrase in texts.PHRASES["left"]
    }
    assert 0.8 < sum(cue["share"] for cue in left["cues"]) <= left["share"]["mean"] + 1e-5
    assert left["passages"]
    for passage in left["passages"]:
        marked = [passage["text"][start:end] for start, end in passage["cues"]]
        path = client.get(f"{RUN}/documents/{passage['title']}/path").json()["items"]
        assert marked == [step["phrase"] for step in path[passage["cue"] :][: len(marked)]]
        assert passage["text"].strip("…") in spoken[passage["position"]]

    listed = client.get(f"{RUN}/documents", params={"order": "right"}).json()["items"]
    on_the_right = [item["shares"]["right"] + item["shares"]["far-right"] for item in listed]
    assert on_the_right == sorted(on_the_right, reverse=True)
    listed = client.get(f"{RUN}/documents", params={"order": "position"}).json()["items"]
    places = [item["ideological_position"]["mean"] for item in listed]
    assert places == sorted(places, reverse=True)
    assert client.get(f"{RUN}/documents", params={"order": "up"}).status_code == 422


def test_an_excerpt_keeps_to_sentences_or_else_to_words():
    text = "It rained. Mr. Lincoln wants tax relief now. It stopped."
    cue = (text.index("tax"), text.index(" now"))
    assert excerpt(text, [cue]).text == "Mr. Lincoln wants tax relief now."
    short = excerpt(text, [cue], left_out=[(0, text.index(" tax"))], context=8)
    assert short.text == "…wants tax relief now."
    assert [short.text[a:b] for a, b in short.cues + short.left_out] == ["tax relief", "wants"]


def test_a_shift_agrees_with_the_contrast_and_names_its_cues(owner):
    sides = {"before": RED_PRIMARY, "after": RED_GENERAL}
    left = owner.get(f"{RUN}/compare", params=sides).json()["items"][0]
    first, second = (
        {"share": "left", "groups": {"speaker": "Red", "epoch": epoch}}
        for epoch in ("general", "primary")
    )
    asked = owner.post(f"{RUN}/contrasts", json={"first": first, "second": second})
    assert left["contrast"] | {"cautions": []} == asked.json()
    assert left["contrast"]["lower"] > 0
    assert {cue["phrase"] for cue in left["rose"]} == set(texts.PHRASES["left"])
    assert "draws on the" in owner.get("/runs/first/compare", params=sides).text
    assert "two different" in owner.get(f"{RUN}/compare?before=1&after=1").json()["detail"]
    assert "no group 9" in owner.get(f"{RUN}/compare?before=1&after=9").json()["detail"]


def test_scoring_reads_a_new_text_and_changes_nothing(owner):
    before = owner.get(f"{RUN}/proportions").json()
    text = texts.speech(np.random.default_rng(5), {"left": 1.0})
    score = owner.post(f"{RUN}/score", json={"text": text}).json()
    left = next(s for s in score["shares"] if (s["ideology"], s["scope"]) == ("left", "subtree"))
    assert left["mean"] > 0.8
    assert 0.5 < left["lower"] < left["upper"]
    assert all(text[s["start"] : s["end"]] == s["phrase"] for s in score["path"]["items"])
    assert len(score["path"]["items"]) == sum(map(text.count, texts.PHRASES["left"]))
    assert owner.get(f"{RUN}/proportions").json() == before
    assert owner.get("/api/v1/corpora/talks").json()["document_count"] == len(TALKS)
    for text, cause in (
        (" ", "Paste"),
        ("Nothing at all.", "cues occurs"),
        ("a " * 100_001, "limit"),
    ):
        assert cause in owner.post(f"{RUN}/score", json={"text": text}).json()["detail"]


@pytest.mark.slow
def test_paper_emissions_show_a_cue_that_the_speeches_moved(shown, owner):
    words = texts.word_list()
    wrong = [
        replace(c, weights={"right": 2.0}) if c.phrase == "civil rights" else c for c in words.cues
    ]
    lexicons.save_lexicon(shown, "wrong", replace(words, cues=tuple(wrong)), provenance="Invented.")
    steps.make_run(shown, "paper", lexicon="wrong", emissions="paper", max_sweeps=400, chains=2)
    blue = owner.get("/api/v1/runs/paper/moved-cues").json()["items"][BLUE]
    moves = {cue["phrase"]: (cue["listed"], cue["moved_to"]) for cue in blue["cues"]}
    assert moves["civil rights"] == ("right", "left")
    assert "minimum wage" not in moves
    assert "anchored" in owner.get(f"{RUN}/moved-cues").json()["detail"]

    # Two chains are too few to converge, and no page may hide that.
    reader = client_for(shown, Audience(False, "paper", True))
    for address, page in crawl(reader, "/runs/paper").items():
        assert "Not converged" in page or address == "/runs/paper/compare", address


def test_a_shared_run_gives_away_no_text_no_metadata_and_no_way_out(shown):
    reader = client_for(shown, Audience(False, "first", False))
    found = crawl(reader, "/runs/first")
    assert len(TALKS) < len(found) < len(TALKS) + 60
    assert all(address.startswith("/runs/first") for address in found)
    routes = ["", "/documents", "/documents/Speech 1/path", *(f"/groups/{at}" for at in range(3))]
    answers = [reader.get(RUN + route) for route in routes]
    assert {answer.status_code for answer in answers} == {200}
    everything = " ".join([*found.values(), *(answer.text for answer in answers)])
    for secret in ("Secret", "2008-0", "Blue/primary", 'method="post"'):
        assert secret not in everything
    visible = re.sub(r"</?mark[^>]*>", "", everything)
    stretches = [
        " ".join(words[at : at + 10])
        for words in (document.text.split() for document in TALKS)
        for at in range(len(words) - 10)
    ]
    assert 0 < sum(stretch in visible for stretch in stretches) < 0.05 * len(stretches)


def test_a_viewer_is_offered_no_change(shown):
    reader = client_for(shown, Audience(False, None, True, "reader"))
    for address in [
        *("/", "/runs", "/runs/first", "/lexicons", "/lexicons/words", "/lexicons/words/charts"),
        *("/corpora", "/corpora/talks", "/corpora/talks/documents/0", "/hypotheses", "/jobs"),
    ]:
        main = reader.get(address).text.partition("<main")[2]
        assert main
        assert not re.search(r'method="post"|"/(upload|learn|infer|import-)|/edit"', main), address


def test_ten_times_the_speeches_take_no_more_queries(shown, owner):
    steps.import_documents(shown, "many", texts.campaign(speeches=60))
    steps.make_run(shown, "large", corpus="many", max_sweeps=400)
    queries = []

    def note(*call):
        queries.append(call[2])

    def cost(address):
        owner.get(address)  # A page may be kept after its first view.
        queries.clear()
        assert owner.get(address).status_code == 200
        return len(queries)

    event.listen(shown.database.engine, "before_cursor_execute", note)
    for view in ("", "/groups/1", "/speeches", "/speeches/0", "/compare?before=1&after=2"):
        assert 0 < cost(f"/runs/large{view}") <= cost(f"/runs/first{view}"), view
    event.remove(shown.database.engine, "before_cursor_execute", note)


def test_traces_are_the_draws_of_each_chain(shown):
    left = groups.get_traces(shown, "first", RED_GENERAL).items[0]
    assert len({tuple(chain) for chain in left.chains}) == 4
    assert np.mean(left.chains) == pytest.approx(left.share.mean, abs=0.01)
