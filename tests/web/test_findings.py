"""Positions, the background and "cannot tell", as the API, the exports and the pages give them."""

import csv
import io
import json
from dataclasses import replace

import lxml.html
import numpy as np
import pytest
from fastapi.testclient import TestClient

import cuelag
from cuelag.cli import main
from cuelag.exports.prose import methods
from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.site import Site
from cuelag.web.app import create_app
from support import steps, texts

RUN = "/api/v1/runs/first"
BLUE, RED_PRIMARY, RED_GENERAL, TALE = range(4)
STORY = "Once upon a time there was a rabbit. " * 150
LONG = "the long campaign for the presidency, part "


def talk(seed, side, phrases=40):
    return texts.speech(np.random.default_rng(seed), {side: 1}, phrases)


TURN = f"{talk(1, 'left')} tax relief {talk(2, 'left')} {STORY}{talk(3, 'right')}"
TALKS = [
    *texts.campaign(),
    cuelag.Document("turn", TURN, {"speaker": "Red", "epoch": "general"}),
    cuelag.Document("tale", f"{STORY} free market {STORY}", {"speaker": "Tale", "epoch": "none"}),
]
TURN_PAGE = f"/runs/first/speeches/{len(TALKS) - 2}"
EPOCHS = {"groups": "speaker=Red, epoch=general", "rival_groups": "epoch=primary"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("findings")


@pytest.fixture(scope="module")
def site(home):
    site = Site(Config(home=home))
    steps.import_documents(site, "talks", TALKS)
    lexicons.save_lexicon(site, "words", texts.word_list(), provenance="It is model-written.")
    steps.make_run(site, cue_rate=20)
    yield site
    site.database.engine.dispose()


@pytest.fixture(scope="module")
def client(site):
    return TestClient(create_app(site), "http://localhost:8000")


@pytest.fixture
def command(site, home, monkeypatch, capsys):
    monkeypatch.setenv("CUELAG_HOME", str(home))

    def run(*words):
        main(list(words))
        return capsys.readouterr()

    return run


def page(client, address):
    return lxml.html.fromstring(client.get(address).raise_for_status().text)


def words(element):
    return " ".join(element.text_content().split())


def lede(client, address):
    return words(page(client, address).find_class("lede")[0])


def chart(client, address, name):
    return json.loads(page(client, address).get_element_by_id(name).find("script").text)


def table(client, file):
    content = client.get(f"{RUN}/exports/{file}").raise_for_status().content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_position_is_the_same_in_the_route_the_command_the_export_and_a_contrast(client, command):
    items = client.get(f"{RUN}/positions").json()["items"]
    assert json.loads(command("positions", "first", "--json").out) == {
        "converged": True,
        "items": items,
    }
    assert items[BLUE]["upper"] < 0 < items[RED_PRIMARY]["lower"]
    for item, row in zip(items, table(client, "positions.csv"), strict=True):
        asked = {"first": {"share": "position", "groups": item["group"]}}
        found = client.post(f"{RUN}/contrasts", json=asked).json()
        expected = pytest.approx([item["mean"], item["lower"], item["upper"]], abs=1e-5)
        assert [found["first"], found["lower"], found["upper"]] == expected
        assert [float(row[name]) for name in ("mean", "lower", "upper")] == expected


def test_the_comparison_leads_with_the_contrast_of_positions(client, command):
    options = ["--groups", EPOCHS["groups"], "--versus", "epoch=primary", "--json"]
    asked = json.loads(command("contrast", "first", "position", *options).out)
    query = f"compare?before={RED_PRIMARY}&after={RED_GENERAL}"
    compared = client.get(f"{RUN}/{query}").json()
    assert compared["ideological_position"] | {"cautions": compared["cautions"]} == asked
    said = lede(client, f"/runs/first/{query}")
    assert said.startswith("The position moves towards the middle")
    assert f"−{-asked['difference']:.2f}" in said
    assert "%" not in said
    assert "points" not in said


def test_remaining_shares_leave_out_the_background_everywhere(client, command):
    def own(time):
        items = client.get(f"{RUN}/proportions?time={time}").json()["items"]
        red = (i for i in items if i["group"] == {"speaker": "Red", "epoch": "general"})
        return {i["ideology"]: i for i in red if i["scope"] == "own"}

    whole, rest = own("all"), own("remaining")["left"]
    assert whole["background"]["mean"] > 0.1
    assert rest["mean"] == pytest.approx(
        whole["left"]["mean"] / (1 - whole["background"]["mean"]), 1e-4
    )
    options = ["--groups", EPOCHS["groups"], "--time", "remaining", "--json"]
    asked = json.loads(command("contrast", "first", "left", *options).out)
    assert (asked["lower"], asked["upper"]) == pytest.approx(
        (rest["lower"], rest["upper"]), abs=1e-5
    )
    for address, row in [("", 2), ("/groups/2", 0), ("/compare?before=1&after=2&", 1)]:
        address = f"/runs/first{address}{'' if '?' in address else '?'}"
        bars = {t["name"]: t["x"][row] for t in chart(client, address, "bars")["figure"]["data"]}
        assert bars["background"] == whole["background"]["mean"]
        left, *others = chart(client, f"{address}time=remaining", "bars")["figure"]["data"]
        assert left["x"][row] == rest["mean"]
        assert "background" not in [trace["name"] for trace in others]


def test_a_story_gets_no_side(client, command):
    scored = client.post(f"{RUN}/score", json={"text": TALKS[-1].text}).json()
    speech = client.get(f"{RUN}/documents").json()["items"][-1]
    for found in (scored, speech, client.get(f"{RUN}/groups/{TALE}").json()):
        assert (found["cannot_tell"], found["leading"]) == (True, None)
    assert client.get(f"{RUN}/groups/{BLUE}").json()["leading"] == "left"
    for address in (
        f"groups/{TALE}",
        f"speeches/{len(TALKS) - 1}",
        f"compare?before=0&after={TALE}",
    ):
        said = lede(client, f"/runs/first/{address}")
        assert said.startswith("Cannot tell")
        assert "position" not in said
    assert "cannot tell" in command("positions", "first").out.splitlines()[-1]
    bars = chart(client, "/runs/first?time=remaining", "bars")["figure"]["data"]
    assert {trace["x"][TALE] for trace in bars} == {None}
    assert not page(client, f"/runs/first/groups/{TALE}").xpath("//blockquote | //section")


def test_speeches_have_intervals_and_sort_by_position_and_background(client):
    def listed(order):
        return client.get(f"{RUN}/documents?order={order}").json()["items"]

    places = [speech["ideological_position"]["mean"] for speech in listed("position")]
    assert places == sorted(places, reverse=True)
    tale, turn, *_ = listed("background")
    assert (tale["id"], turn["id"]) == ("tale", "turn")
    row = next(row for row in table(client, "documents.csv") if row["id"] == "turn")
    lower, upper = turn["intervals"]["subtree"]["left"]
    assert lower < turn["shares"]["left"] < upper
    assert (float(row["subtree_lower"]), float(row["subtree_upper"])) == (lower, upper)
    assert float(row["background_mean"]) == turn["shares"]["background"]
    assert f"{100 * lower:.0f}–{upper:.0%}" in words(
        page(client, TURN_PAGE).get_element_by_id("shares")
    )
    for cue in table(client, "cues.csv"):
        assert sum(float(v) for k, v in cue.items() if k[:2] == "p_") == pytest.approx(1, abs=1e-3)


def test_a_speech_shows_its_stretches_and_each_cue_its_own_evidence(client):
    stretches = client.get(f"{RUN}/documents/turn/path").json()["stretches"]
    first, last = stretches[0], stretches[-1]
    assert (first["ideology"], last["ideology"]) == ("left", "right")
    assert first["end"] < TURN.index(STORY) < last["start"]
    shown = page(client, TURN_PAGE)
    assert shown.get_element_by_id("text").text_content() == TURN
    marked = shown.find_class("stretch")
    assert [(each.get("data-label"), each.text_content()) for each in marked] == [
        (s["ideology"], TURN[s["start"] : s["end"]])
        for s in stretches
        if s["ideology"] != "background"
    ]
    (stray,) = marked[0].xpath("mark[.='tax relief']")
    assert stray.get("style").startswith(marked[-1].get("style"))
    assert marked[0].get("style") != marked[-1].get("style")
    for quote in shown.get_element_by_id("passages").findall("blockquote"):
        assert quote.find(".//mark").text in texts.PHRASES[quote.find(".//strong").text]


def test_a_faint_speech_has_no_dot_but_still_pulls_its_groups_line(site, client):
    alike = [*[talk(seed, "right") for seed in range(6)], *[TALKS[-1].text] * 6]
    steps.import_documents(site, "faint", [cuelag.Document(str(n), t) for n, t in enumerate(alike)])
    steps.make_run(site, "faint", corpus="faint", by=(), cue_rate=20, max_sweeps=400, chains=1)
    dots, line = chart(client, "/runs/faint/speeches?position=true", "over-time")["figure"]["data"]
    assert dots["x"] == [1, 2, 3, 4, 5, 6]
    assert line["y"][5] < 0.5 * min(dots["y"])


def test_a_downloaded_timeline_names_its_speech(client):
    found = chart(client, TURN_PAGE, "timeline")
    assert "turn" in found["title"]
    assert "turn" in found["file"]
    assert {row["id"] for row in csv.DictReader(io.StringIO(found["csv"]))} == {"turn"}


def test_long_labels_stay_apart(site, client):
    renamed = [
        replace(d, metadata=d.metadata | {"epoch": LONG + d.metadata["epoch"]}) for d in TALKS[6:18]
    ]
    steps.import_documents(site, "long", renamed)
    steps.make_run(site, "long", corpus="long", max_sweeps=400, chains=1)
    for name in ("bars", "positions"):
        labels = chart(client, "/runs/long", name)["figure"]["layout"]["yaxis"]["ticktext"]
        assert [label.replace("<br>", " ") for label in labels] == [
            f"{LONG}{epoch} (not converged)" for epoch in ("primary", "general")
        ]


def test_one_concept_has_estimates_without_cues_and_no_position(site, client):
    cues = tuple(cue for cue in texts.word_list().cues if cue.ideology == "left")
    concept = cuelag.Lexicon(cuelag.Tree.flat(["left"]), cues)
    lexicons.save_lexicon(site, "concept", concept, provenance="Invented.")
    steps.make_run(site, "concept", lexicon="concept", cue_rate=10, max_sweeps=400)
    tale = client.get(f"/api/v1/runs/concept/groups/{TALE}").json()
    assert (tale["cue_count"], tale["cannot_tell"], tale["ideological_position"]) == (
        0,
        False,
        None,
    )
    assert "one concept" in client.get("/api/v1/runs/concept/positions").json()["detail"]
    assert lede(client, f"/runs/concept/groups/{TALE}").startswith("Draws ")
    views = [
        "",
        "/speeches",
        f"/speeches/{len(TALKS) - 1}",
        "/speeches/0",
        f"/groups/{TALE}/traces",
    ]
    for view in (*views, f"/groups/{TALE}", f"/compare?before=0&after={TALE}"):
        shown = page(client, f"/runs/concept{view}").find(".//main")
        lxml.html.etree.strip_elements(shown, "script")
        assert not any(
            w in words(shown).lower() for w in ("position", "cannot tell", "outside the")
        )


def register(client, name, **fields):
    typed = {"name": name, "strength": "moderate", "share": "left", "relation": "above"} | fields
    return client.post("/hypotheses", data=typed, headers={"Origin": "http://localhost:8000"})


def test_the_form_takes_a_margin_over_other_groups_and_several_statements(client):
    rows = {name: [value] * 3 for name, value in (EPOCHS | {"relation": "above"}).items()}
    rows |= {"share": ["right", "left", "position"], "rival_share": ["5%", "90%", ""]}
    register(client, "margins", **rows).raise_for_status()
    right, left, position = client.get(f"{RUN}/hypotheses/margins").json()["items"]
    # The right's share is far above 5%, but it fell.
    assert (right["verdict"], right["margin"]) == ("contradicted", 0.05)
    assert "by more than 5 points" in right["statement"]
    assert left["contrast"]["difference"] > 0
    assert left["verdict"] == "contradicted"
    assert position["unit"] == "position"
    said = page(client, "/hypotheses/margins").xpath(
        "//ul[@class='notes']/li[contains(., 'position')]"
    )
    assert said
    assert not any("points" in words(each) for each in said)


def test_the_form_offers_a_runs_choices_and_keeps_what_was_typed(client):
    shown = lxml.html.fromstring(register(client, "draft", then="add", run="first", **EPOCHS).text)
    assert shown.xpath("//input[@name='groups']/@value") == [EPOCHS["groups"], ""]
    offered = set(shown.xpath("//datalist/option/@value"))
    assert {"far-right", "position", "speaker=Red, epoch=general", "epoch=primary"} <= offered
    assert client.get("/api/v1/hypotheses/draft").status_code == 404


def test_a_percentage_is_read_and_a_misspelt_ideology_is_refused(client):
    def add(name, statement, more=""):
        source = f"{more}\nhypotheses: [{{id: H, statements: [{{{statement}}}]}}]"
        return client.post("/api/v1/hypotheses", json={"name": name, "source": source})

    add("half", "share: left, groups: {speaker: Blue}, above: 50%").raise_for_status()
    (item,) = client.get(f"{RUN}/hypotheses/half").json()["items"]
    assert (item["verdict"], item["contrast"]["second"]) == ("supported", 0.5)
    assert (
        "Did you mean 'right'" in add("slip", "share: left, above: {share: rihgt}").json()["detail"]
    )
    assert "Did you mean" in register(client, "slip", share="left - rigth", rival_share="0").text
    assert client.get("/api/v1/hypotheses/slip").status_code == 404
    add("planned", "share: centre + labour, above: 0", "ideologies: [centre]").raise_for_status()


def test_the_methods_name_the_lexicon_and_claim_only_what_was_measured(client, learned):
    text = client.get(f"{RUN}/exports/methods.txt").text
    assert all(part in text for part in ("“words”", "model-written", "background", "as given"))
    assert "as measured" not in text
    run = cuelag.infer(TALKS[:2], learned, cuelag.RunSettings(max_sweeps=400, chains=1))
    assert "scale, as measured on held-out authors" in methods(run, learned, "")
    few = replace(learned, report=replace(learned.report, held_out="passages"))
    assert "scale, which was assumed" in methods(run, few, "")
    unmeasured = replace(learned, calibration=replace(learned.calibration, cue_errors=()))
    assert "jackknife" in methods(run, learned, "")
    assert "jackknife" not in methods(run, unmeasured, "")
