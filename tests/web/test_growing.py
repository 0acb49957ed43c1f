import json

import pytest
from lxml import html

from cuelag.services.jobs.execution import execute
from cuelag.services.lexicons import lexicons
from support import steps, texts

SEEDS = {name: seeds for name, (seeds, _) in texts.THEMES.items()}
TYPED = {"name": "mine", "corpus": "plain", "tree_yaml": "populist\ngreen", "exclude": "a b, c"} | {
    f"seeds:{name}": "\r\n".join(seeds) for name, seeds in SEEDS.items()
}


@pytest.fixture(autouse=True)
def _corpus(site):
    steps.import_documents(site, "plain", texts.themed())


def fields(response):
    """What a browser would send for the page's main form."""
    found = {}
    for name, value in html.fromstring(response.text).find(".//main//form").form_values():
        found[name] = f"{found[name]}\n{value}" if name in found else value
    return {name: value.replace("\r", "") for name, value in found.items() if value}


def done(client, site, response):
    """The page of the job that a form started, once that has ended."""
    assert response.status_code == 200, response.text
    execute(site, int(response.url.path.rpartition("/")[2]))
    return client.get(response.url)


def test_a_lexicon_is_grown_on_the_page(client, site):
    page = done(client, site, client.post("/grow", data=TYPED))
    assert 'aria-label="Reject warm homes"' in page.text
    assert "mine</a>" in client.get("/lexicons").text
    decided = {"reject:green": "warm homes", "accept:green": ["warm homes", "town hall"]}
    page = done(client, site, client.post("/grow", data=fields(page) | decided))
    assert [fields(page)[key] for key in decided] == ["warm homes", "town hall"]
    done(client, site, client.post("/grow", data=fields(page) | {"do": "save"}))
    grown = lexicons.get_lexicon(site, "mine")
    assert grown.seeds.rejected == {"green": ("warm homes",)}
    assert grown.tree.names[1:] == ("populist", "green")
    assert grown.learned_with.exclude == ("a b", "c")
    shown = client.get("/lexicons/mine").text
    assert "<em>Rejected: </em>warm homes" in shown
    assert "a kind of language, not a membership" in shown
    assert "not yet saved" not in client.get("/lexicons").text

    again = fields(client.get("/grow", params={"lexicon": "mine"}))
    assert again.pop("start") == "the lexicon “mine”"
    assert again | {"name": "mine"} == fields(page)
    download = client.get("/api/v1/lexicons/mine/seeds").text
    job = client.post("/api/v1/lexicons", json={"name": "b", "corpus": "plain", "seeds": download})
    execute(site, job.json()["id"])
    assert lexicons.get_lexicon(site, "b").seeds == grown.seeds


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tree_yaml": "populist: [\ngreen"}, "not valid YAML"),
        ({"tree_yaml": "populist"}, "is not in the tree"),
        ({"seeds:green": "wind farms\n§"}, "can never match"),
        ({"name": "a/b"}, "cannot be a name"),
        ({"penalty": "much"}, "penalty"),
    ],
)
def test_a_refusal_keeps_all_that_was_typed(client, change, cause):
    typed = TYPED | {"reject:green": "warm homes"} | change
    page = client.post("/grow?after=99", data=typed)
    assert page.status_code == 422
    assert cause in html.fromstring(page.text).find(".//*[@role='alert']").text
    assert fields(page).items() >= {k: v.replace("\r", "") for k, v in typed.items()}.items()


def back_from_the_job(client, site, response):
    job = response.url.path.rpartition("/")[2]
    done(client, site, response)
    page = html.fromstring(client.get(f"/jobs/{job}").text)
    (address,) = page.xpath("//a[.='Change the settings']/@href")
    return client.get(address)


@pytest.mark.parametrize("action", ["try", "save"])
def test_seeds_that_fail_come_back_with_the_cause(client, site, action):
    typed = TYPED | {"seeds:green": "tidal power", "seeds:populist": "the swamp"}
    page = back_from_the_job(client, site, client.post("/grow", data=typed | {"do": action}))
    assert "None of the 2 seeds occurs" in page.text
    tree = "background:\n  populist:\n  green:\n"
    assert fields(page).items() >= (typed | {"tree_yaml": tree}).items()


def test_a_failed_learn_leads_back_to_its_form(client, site):
    typed = {"name": "mine", "corpus": "plain", "label_column": "author", "tree": "own"}
    typed |= {"tree_yaml": "background:\n  up:\n  down:\n", "fold": "false", "stop_words": "none"}
    page = back_from_the_job(client, site, client.post("/learn", data=typed))
    assert "which is not in the tree" in page.text
    assert fields(page).items() >= typed.items()


def test_a_file_of_seeds_in_the_form_and_the_api(client, site):
    file = ("seeds.yml", texts.SEEDS_YAML)
    typed = {"name": "a", "corpus": "plain", "seeds": "file"}
    done(client, site, client.post("/learn", data=typed, files={"file": file}))
    given = {"corpus": "plain", "settings": json.dumps({"fold": False})}
    job = client.post("/api/v1/lexicons/b/learn", data=given, files={"seeds": file}).json()
    execute(site, job["id"])
    one, other = (client.get(f"/api/v1/lexicons/{name}").json() for name in "ab")
    assert one["seeds"]["phrases"] == other["seeds"]["phrases"] == SEEDS
    assert (one["learned_with"]["fold"], other["learned_with"]["fold"]) == (True, False)
    assert client.post("/api/v1/lexicons/a/comparison").status_code == 422


def test_the_shipped_seeds_start_a_form(client):
    form = fields(client.get("/grow", params={"seeds": "us-congress"}))
    assert "model-written" in form["start"]
    assert "#2a69ac" in form["tree_yaml"]
    assert len(form["seeds:libertarian"].splitlines()) > 5


@pytest.mark.slow
@pytest.mark.parametrize("odd", ["a\0b", "a\ud800b", "<b>x</b>"])
def test_odd_text_among_the_seeds_is_refused_or_kept_as_text(client, site, odd):
    green = SEEDS["green"]
    for given in (
        {"seeds": {odd: green}},
        {"seeds": {"green": [*green, odd]}},
        {"seeds": {"green": green}, "accepted": {"green": [odd]}},
        {"seeds": {"green": green}, "rejected": {odd: green}},
    ):
        body = json.dumps({"name": "mine", "corpus": "plain"} | given)
        as_json = {"Content-Type": "application/json"}
        answer = client.post("/api/v1/tries", content=body, headers=as_json)
        assert answer.status_code in (202, 422), given
        if answer.status_code == 202:
            execute(site, job := answer.json()["id"])
            page = client.get(f"/grow/{job}")
            assert page.status_code == 200
            assert "A fault in cuelag" not in page.text, given
            assert "<b>" not in page.text
