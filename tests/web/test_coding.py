"""Blind coding through the pages, the API and the commands."""

import csv
import io
import json
import re
import zipfile

import pytest
from fastapi.testclient import TestClient

from cuelag.cli import main
from cuelag.services.accounts import accounts, credentials
from cuelag.services.coding import coders, codings
from cuelag.services.config import Config
from cuelag.services.jobs.execution import execute
from cuelag.services.runs.archives import archive_run
from cuelag.services.site import Site
from cuelag.web.app import create_app
from cuelag.web.publishing import publish
from support import coding


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    coding.stock(site := Site(Config(home=tmp_path_factory.mktemp("coding"))))
    accounts.add_account(site, "desk", "a long password")
    return site


@pytest.fixture(scope="module")
def coder(site):
    return TestClient(create_app(site), "http://team.test")


@pytest.fixture(scope="module")
def editor(site, coder):
    token = credentials.issue_token(site, "desk", "").token
    return TestClient(coder.app, "http://team.test", headers={"Authorization": f"Bearer {token}"})


def shown(page):
    return re.search(r'name="item" value="(.*?)"', page.text)[1]


def test_from_a_runs_tab_to_the_results(site, editor, coder):
    assert "Draw the sample" in editor.get("/runs/first/coding").text
    form = {"name": "<b>one", "size": "40", "words": "40", "descriptions": "Left: <i>Ours."}
    assert "equal to 10" in editor.post("/runs/first/coding", data=form | {"size": "2"}).text
    execute(site, int(editor.post("/runs/first/coding", data=form).url.path.split("/")[-1]))
    assert "Nothing is labelled yet" in editor.get("/codings/<b>one").text
    answers = coding.answers(codings.load_coding(site, "<b>one")[0])
    for name, kind in (("<i>1", "person"), ("coder 2", "person"), ("tool", "model")):
        made = editor.post("/codings/<b>one/coders", data={"name": name, "kind": kind})
        link = re.search(r"http://team.test/code/[\w-]+", made.text)[0]
        assert "/code/" not in editor.get(made.url).text
        page = coder.get(link)
        assert "&lt;i&gt;Ours." in page.text
        for _ in answers:
            label = "left" if name == "coder 2" else answers[shown(page)]
            page = coder.post(link, data={"item": shown(page), "label": label})
        assert "All 40 passages are labelled" in page.text
    views = [
        "",
        "?level=fine&weighted=false&table=4",
        "?table=99",
        "/items?differ=sides",
        "/coders",
    ]
    for view in views:
        page = editor.get(f"/codings/<b>one{view}")
        assert page.status_code == 200
        assert "tool (model-labelled)" in page.text
        assert not re.search(r"<[bi]>|tool(?! \(model|/)", page.text)
    differ = editor.get("/api/v1/codings/<b>one/items?differ=sides").json()["items"]
    assert {item["id"] for item in differ} == {id for id, x in answers.items() if x != "left"}
    found = editor.get("/api/v1/codings/<b>one/results?weighted=false").json()
    among = found["agreement"][0]["comparisons"][1]
    assert (among["first"], among["agreement"]["value"]) == ("2 people", 1 - len(differ) / 40)
    assert editor.post("/codings/<b>one/delete").status_code == 409
    assert "&lt;b&gt;one" not in editor.post("/codings/<b>one/delete?with_labels=true").text


def test_a_coders_page_differs_only_by_its_passage(site, editor, coder):
    sample = coding.draw(site, "telling-name")
    secret, rest = coding.add(site, "telling-name", "coder 1"), set()
    coding.add(site, "telling-name", "other coder", labels=coding.answers(sample))
    assert len({item.answer for item in sample.items}) == 4
    for item in sample.items:
        for client in (coder, editor):
            page, work = (
                client.get(f"{at}/code/{secret}?item={item.id}") for at in ("", "/api/v1")
            )
            assert work.json()["item"] == {"id": item.id, "text": item.text, "label": None}
            assert "set-cookie" not in page.headers
            seen = page.text + work.text
            telling = r"Quillon|Vantreck|Zeph|Orla|Blue|Red\b|2008|primary|telling-name|other coder"
            assert not re.search(rf"{telling}|<mark|/runs|talks", seen)
            without = re.sub(r'<p class="passage".*?</p>|"item":{.*?}', "", seen)
            rest.add(without.replace(item.id, ""))
    assert len(rest) == 1


def test_undo_resuming_and_closing_a_link(site, editor, coder):
    coding.draw(site, "two")
    made = editor.post("/api/v1/codings/two/coders", json={"name": "coder 1"}).json()
    link, seen = made["url"], []
    for label in ("left", "cannot tell", "none"):
        seen.append(shown(coder.get(link)))
        page = coder.post(link, data={"item": seen[-1], "label": label})
    assert "Passage 4 of 12" in page.text
    assert "Undo “none”" in page.text
    for _ in range(2):  # The same form, sent twice.
        page = coder.post(link, data={"undo": seen[2]})
    assert (shown(page), shown(coder.get(link))) == (seen[2], seen[2])
    assert "Undo “cannot tell”" in page.text
    assert coder.post(link, data={"item": seen[2], "label": "green"}).status_code == 422
    assert coder.post(link, data={"item": "p-0", "label": "left"}).status_code == 404
    other = coding.add(site, "two", "coder 2")
    assert coder.get(f"/api/v1/code/{other}").json()["done"] == 0
    new = editor.post("/api/v1/codings/two/coders/coder 1/link").json()["url"]
    assert (coder.get(link).status_code, shown(coder.get(new))) == (404, seen[2])
    api = new.replace("/code/", "/api/v1/code/")
    assert coder.put(f"{api}/labels/{seen[2]}", json={"label": "Far Right"}).json()["done"] == 3
    assert coder.delete(f"{api}/labels/{seen[0]}").status_code == 204
    assert editor.post("/codings/two/coders/coder 1/revoke").status_code == 200
    assert coder.post(new, data={"item": seen[0], "label": "left"}).status_code == 404
    assert coder.delete(f"{api}/labels/{seen[1]}").status_code == 404
    kept = codings.load_coding(site, "two")[1][0].labels
    assert kept == {seen[1]: "cannot tell", seen[2]: "far-right"}
    assert editor.post("/codings/two/coders", data={"name": "CODER 1"}).status_code == 409


def test_a_blind_sheet_is_blind_and_comes_back(site, editor):
    sample = coding.draw(site, "offline")
    book = editor.get("/api/v1/codings/offline/sheets/blind.xlsx")
    with zipfile.ZipFile(io.BytesIO(book.content)) as parts:
        inside = "".join(parts.read(name).decode() for name in parts.namelist())
    assert sample.items[0].id in inside
    assert "left,right,far-right,none,cannot tell" in inside
    assert not re.search("Quillon|Vantreck|offline|primary", inside + str(book.headers))
    text = editor.get("/api/v1/codings/offline/sheets/blind.csv").content.decode("utf-8-sig")
    rows = [["id", "label", "text"], *([item.id, "", item.text] for item in sample.items)]
    assert list(csv.reader(io.StringIO(text))) == rows
    files = {"file": ("blind.csv", text.replace(",,", ",Right,"))}
    refused = editor.post("/codings/offline/labels", files=files, data={"coder": "tool"})
    assert "whether a person or a model" in refused.text
    page = editor.post(
        "/codings/offline/labels", files=files, data={"coder": "tool", "by": "model"}
    )
    assert "tool (model-labelled): 12 labels added" in page.text
    again = editor.post("/api/v1/codings/offline/labels", files=files, data={"coder": "tool"})
    assert again.json()["items"][0]["unchanged"] == 12
    job = editor.post("/codings/offline/references", data={"corpus": "new", "from": "model"})
    assert job.url.path.startswith("/jobs/")


def test_judges_match_lists_through_the_same_kind_of_link(site, editor, coder):
    editor.post("/lexicons/words/matching", data={"name": "lists"})
    assert "/codings/lists" in editor.get("/lexicons/words/matching").text
    link = f"/code/{coding.add(site, 'lists', 'judge 1')}"
    for each in coder.get(f"/api/v1{link}").json()["lists"]:
        first = each["text"].splitlines()[0]
        label = {"civil rights": "left", "border security": "right"}.get(first, "left")
        assert "All the lists" in coder.post(link, data={"item": each["id"], "label": label}).text
    page = editor.get("/codings/lists").text
    assert "matched 67% of the lists to the right ideology, where chance gives 33%" in page
    assert "gold standard" in editor.get("/codings/lists/items?differ=fine").text


def test_a_static_site_and_an_archive_hold_no_passage_and_no_coder(site, tmp_path):
    sample = coding.draw(site, "four")
    secret = coding.add(site, "four", "a private name", labels=coding.answers(sample))
    publish(site, "first", tmp_path)
    with zipfile.ZipFile(io.BytesIO(b"".join(archive_run(site, "first")))) as archive:
        files = [archive.read(name) for name in archive.namelist()]
    seen = b"".join([*files, *(path.read_bytes() for path in tmp_path.glob("*.html"))])
    assert b"Zeph Quillon" in seen
    assert "Blind coding of passages: four" in (tmp_path / "appendix.html").read_text()
    hidden = [secret, "a private name", "[name]", *(item.origin.words for item in sample.items)]
    assert [text for text in hidden if text.encode() in seen] == []


def test_the_commands(site, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("CUELAG_HOME", str(site.config.home))
    monkeypatch.chdir(tmp_path)

    def run(words, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(words.split()) == status
        return "".join(capsys.readouterr())

    (tmp_path / "meanings.txt").write_text("right: Theirs,\n  and more.\n")
    run("coding sample five --run first --size 10 --hide ask --descriptions meanings.txt")
    assert run("coding add five one").startswith("/code/")
    said = run("coding label five one", "1\nundo\n2\nFar right\n0\n")
    assert "Theirs, and more." in said
    assert "[name] [name]" in said
    assert "not a label" in run("coding label five one", "oops\n1\n", status=1)
    labels = codings.load_coding(site, "five")[1][0].labels
    assert list(labels.values()) == ["right", "far-right", "background"]
    run("coding export five labels.xlsx")
    run("coding revoke five one")
    assert not coders.list_coders(site, "five")[0].has_link
    assert "has 3 labels" in run("coding remove five one", status=1)
    run("coding remove five one --with-labels")
    run("coding import five labels.xlsx")
    assert codings.load_coding(site, "five")[1][0].labels == labels
    assert "1 person with cuelag" in run("coding results five")
    assert json.loads(run("coding results five --unweighted --json"))["agreement"][0]["comparisons"]
    assert "one: far-right" in run("coding items five")
    run("coding references five mine")
    run("coding lists six --lexicon words --cues 3")
    assert "six" in run("list codings")
    run("delete coding five", status=1)
    run("delete coding five --with-labels")
