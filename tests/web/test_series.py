"""Lines over time and the ranking, through the pages, the API and the command."""

import csv
import io
import json
from dataclasses import replace

import lxml.html
import pytest
from python_calamine import CalamineWorkbook

import cuelag
from cuelag.cli import main
from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import series
from cuelag.services.site import Site
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.measures import ranking
from cuelag.web.pages import series as pages
from cuelag.web.publishing import publish
from support import steps, texts

HOSTILE = "=<a href=x>Owners</a>"
PARTIES = [
    replace(d, metadata=d.metadata | {"party": d.metadata["party"].replace("Owners", HOSTILE)})
    for d in texts.manifestos()
]
QUICK = {"max_sweeps": 400, "cue_rate": 20}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(Config(home=tmp_path_factory.mktemp("series")))
    steps.stock(site)
    steps.import_documents(site, "parties", PARTIES)
    steps.make_run(site, "parties", corpus="parties", by=("party", "year"), **QUICK)
    steps.make_run(site, "talks", **QUICK)
    return site


def page(client, address):
    return lxml.html.fromstring(client.get(address).raise_for_status().text)


def chart(client, address, name):
    figure = page(client, address).get_element_by_id(name)
    links = [link.get("href") for link in figure.iterfind("div/a")]
    return json.loads(figure.find("script").text) | {"links": links}


def test_every_interface_gives_the_librarys_points(site, client, monkeypatch, capsys, tmp_path):
    run = cuelag.infer(
        PARTIES, texts.word_list(), cuelag.RunSettings(by=("party", "year"), **QUICK)
    )
    settings = cuelag.OverTimeSettings(share="left", where=("year>=1983",))
    right = [
        (p.period, p.mean, p.lower, p.upper)
        for p in cuelag.over_time(run, PARTIES, settings).points
    ]
    assert len(right) == 8

    def figures(rows):
        return [
            (row["period"], *(float(row[k]) for k in ("mean", "lower", "upper"))) for row in rows
        ]

    api, query = "/api/v1/runs/parties/over-time", "?share=left&where=year>=1983"
    first = client.get(f"{api}{query}&limit=5").json()
    assert figures(first["items"] + client.get(first["next_url"]).json()["items"]) == right
    rows = list(
        csv.DictReader(io.StringIO(client.get(f"{api}.csv{query}").content.decode("utf-8-sig")))
    )
    assert (figures(rows), rows[0]["party"]) == (right, f"'{HOSTILE}")
    drawn = chart(client, f"/runs/parties/over-time{query}", "lines")
    assert sorted(figures(csv.DictReader(io.StringIO(drawn["csv"])))) == sorted(right)
    monkeypatch.setenv("CUELAG_HOME", str(site.config.home))
    words = ["over-time", "parties", "--share", "left", "--where", "year>=1983"]
    assert not main([*words, "--json"])
    assert figures(json.loads(capsys.readouterr().out)["items"]) == right
    assert not main([*words, "--output", str(tmp_path / "a.xlsx")])
    header, *body = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()
    )
    assert figures(dict(zip(header, row, strict=True)) for row in body) == right


def test_each_line_is_named_on_one_axis_and_each_point_opens_its_document(client):
    drawn = chart(client, "/runs/parties/over-time?colour:Workers=%23ff0000", "lines")
    assert [key for key in drawn["figure"]["layout"] if "axis" in key] == ["xaxis", "yaxis"]
    labels = {"".join(label["text"]): label["colour"] for label in drawn["labels"]}
    assert labels["Workers"] == "#ff0000"
    assert "<a" not in json.dumps([drawn["figure"], drawn["labels"]])
    (workers,) = (trace for trace in drawn["figure"]["data"] if trace.get("name") == "Workers")
    opened = page(client, drawn["links"][workers["meta"][workers["x"].index("1997-01-01")]])
    assert opened.find(".//h1").text == "Workers 1997"
    alone = chart(client, "/runs/parties/over-time?line=Workers&colour:Workers=red;", "lines")
    usual = chart(client, "/runs/parties/over-time", "lines")
    assert len(alone["labels"]) == 1
    assert alone["labels"][0] in usual["labels"]


def test_a_point_with_too_little_signal_is_named_and_drawn_only_on_request(site, client):
    story = "Once upon a time there was a rabbit. " * 300 + "free market"
    steps.import_documents(site, "thin", [*PARTIES[-3:-1], replace(PARTIES[-1], text=story)])
    steps.make_run(site, "thin", corpus="thin", by=("party", "year"), **QUICK)
    plain, asked = (chart(client, f"/runs/thin/over-time{q}", "lines") for q in ("", "?faint=true"))
    assert "too little signal to tell a side: Workers in 1997." in plain["note"]
    assert plain["figure"]["data"][-1]["x"] == ["1987-01-01", "1992-01-01"]
    assert asked["figure"]["data"][-1]["marker"]["symbol"] == ["circle", "circle", "circle-open"]
    assert "hollow" in asked["note"]


def test_epochs_are_marked_and_stacked_panels_share_their_axes(client):
    layout = chart(client, "/runs/talks/over-time", "lines")["figure"]["layout"]
    assert [(note["text"], note["x"][:7]) for note in layout["annotations"]] == [
        ("primary", "2008-02"),
        ("general", "2008-09"),
    ]
    layout = chart(client, "/runs/parties/speeches", "over-time")["figure"]["layout"]
    assert layout["xaxis"]["range"] == layout["xaxis2"]["range"]
    assert layout["xaxis"]["range"][0] < "1951" < "1997" < layout["xaxis"]["range"][1]
    assert (layout["xaxis2"]["matches"], layout["yaxis2"]["matches"]) == ("x", "y")


def test_withheld_dates_reach_neither_lines_nor_conditions(site, tmp_path):
    found = series.over_time(site.withholding, "talks", cuelag.OverTimeSettings())
    assert (found.periods, found.dots, found.epochs) == (["primary", "general"], [], [])
    for asked in ({"along": "date"}, {"where": ("date<2009",)}, {"lines": ("date",)}):
        with pytest.raises(cuelag.errors.InputError, match="no column 'date'"):
            series.over_time(site.withholding, "talks", cuelag.OverTimeSettings(**asked))
    publish(site, "talks", tmp_path)
    assert 'id="lines"' in (tmp_path / "over-time.html").read_text()
    assert not any("2008-0" in file.read_text() for file in tmp_path.glob("*.html"))


def test_a_run_with_no_dates_says_what_to_do_and_a_bad_address_why(site, client):
    bare = [replace(d, metadata={}) for d in texts.campaign()[:3]]
    steps.import_documents(site, "bare", bare)
    steps.make_run(site, "bare", corpus="bare", by=("id",), **QUICK)
    shown = page(client, "/runs/bare/over-time")
    assert "column called date or year" in shown.find_class("lede")[0].text
    for link in shown.find(".//main").iterfind("p/a"):
        assert client.get(link.get("href")).status_code == 200
    refused = client.get("/runs/parties/over-time?where=party=Workres")
    assert (refused.status_code, "Did you mean" in refused.text) == (422, True)
    assert "party=Workres</textarea>" in refused.text


def test_the_ranking_names_every_group_in_order_on_one_scale(client, monkeypatch):
    items = client.get("/api/v1/runs/parties/positions").json()["items"]
    right = sorted(item["mean"] for item in items)
    for module in (pages, ranking):
        monkeypatch.setattr(module, "MOST_NAMED", 10)
    found = [chart(client, f"/runs/parties/ranking?offset={at}", "named") for at in (0, 10, 20)]
    rows = [row for each in found for row in csv.DictReader(io.StringIO(each["csv"]))]
    assert [float(row["mean"]) for row in rows] == right
    assert [len(each["figure"]["layout"]["yaxis"]["ticktext"]) for each in found] == [10, 10, 4]
    assert len({tuple(each["figure"]["layout"]["xaxis"]["range"]) for each in found}) == 1
    assert len(chart(client, "/runs/parties/ranking", "overview")["links"]) == 24
    searched = chart(client, "/runs/parties/ranking?search=1997+WORK&share=left", "named")
    (label,) = searched["figure"]["layout"]["yaxis"]["ticktext"]
    assert label.removesuffix(" *") == "Workers, 1997"


def test_left_center_and_right_keep_their_order_and_colours_however_they_are_stored(site, client):
    assert cuelag.Tree.flat(["right", "center", "left"]).names[1:] == ("left", "center", "right")
    assert cuelag.Tree.flat(["far-right", "center", "far-left"]).poles == (1, 3)
    assert cuelag.Tree.flat(["green", "center", "blue"]).names[1:] == ("blue", "center", "green")
    tree = cuelag.Tree.from_nested(["center", "left", "right"])
    cues = [cue for cue in texts.word_list().cues if cue.ideology != "far-right"]
    cues[0] = replace(cues[0], weights={"center": 2.0})
    lexicons.save_lexicon(site, "three", cuelag.Lexicon(tree, tuple(cues)), provenance="")
    steps.make_run(site, "three", lexicon="three", **QUICK)
    order, colours = ["left", "center", "right"], colours_of(tree)
    assert colours_of(cuelag.Tree.flat(["left", "right"])).items() < colours.items()
    views = {"": "bars", "/groups/0": "bars", "/speeches": "over-time", "/speeches/0": "timeline"}
    for view, name in views.items():
        traces = chart(client, f"/runs/three{view}", name)["figure"]["data"]
        named = {
            t["name"]: t.get("fillcolor") or t["marker"]["color"]
            for t in traces
            if t.get("name") in order
        }
        assert list(named.items()) == [(name, colours[name]) for name in order]
    compared = chart(client, "/runs/three/compare?before=1&after=2", "shift")
    assert [row["ideology"] for row in csv.DictReader(io.StringIO(compared["csv"]))][:3] == order
    assert client.get("/api/v1/lexicons/three/similarity").json()["ideologies"] == order
    reasons = client.get("/api/v1/runs/three/groups/0").json()["reasons"]
    assert [each["share"]["ideology"] for each in reasons] == order
