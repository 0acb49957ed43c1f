import json
import os
import re
import subprocess
import sys

import pytest

from cuelag.cli import main
from support import steps, team, texts


@pytest.fixture
def cuelag(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CUELAG_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talks.jsonl").write_text(texts.as_jsonl(texts.campaign()))
    (tmp_path / "words.csv").write_text(texts.WORD_LIST_CSV)

    def call(line, *more, status=0):
        found = main([*line.split(), *more])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return json.loads(printed.out) if "--json" in line else printed.out + printed.err

    return call


def test_a_study_from_the_command_line(cuelag, tmp_path):
    assert "18 imported" in cuelag("import talks talks.jsonl")
    first = cuelag("documents talks --json")["items"][0]
    assert (first["id"], first["metadata"]["date"]) == ("Blue/primary/0", "2008-02-10")
    cuelag("lexicon import words words.csv")
    (tmp_path / "one.txt").write_text("We need a minimum wage now.")
    found = cuelag("cues one.txt --lexicon words --json")
    assert ([(i["lag"], i["start"], i["end"]) for i in found["items"]], found["final_lag"]) == (
        [(3, 10, 22)],
        1,
    )

    cuelag("hypotheses add table-3")
    assert "Blue     primary  left" in cuelag(
        "infer first --corpus talks --lexicon words --by speaker,epoch"
    )
    assert (
        cuelag("contrast first left --groups speaker=Blue --versus speaker=Red --json")[
            "probability"
        ]
        > 0.99
    )
    assert (
        cuelag("contrast first left --groups speaker=Red --versus-share 90% --json")["second"]
        == 0.9
    )
    assert "untestable" in cuelag("hypotheses judge table-3 first")
    assert "minimum_wage" in cuelag("path first Blue/primary/0")

    assert "used by the run 'first'" in cuelag("delete lexicon words", status=1)
    cuelag("delete run first")
    assert cuelag("list runs --json") == {"items": []}


def test_learning_and_inspecting_a_lexicon(cuelag, tmp_path):
    (tmp_path / "books.jsonl").write_text(texts.as_jsonl(texts.references(3)))
    (tmp_path / "tree.yaml").write_text("left:\nright:\n")
    cuelag("import books books.jsonl")
    assert "label 'center', which is not in the tree" in cuelag(
        "learn bad --corpus books --tree tree.yaml", status=1
    )
    assert (
        cuelag("learn good --corpus books --tree flat --penalty 2 --json")["report"]["penalty"] == 2
    )
    assert [item["name"] for item in cuelag("list lexicons --json")["items"]] == ["good"]
    assert "minimum wage" in cuelag("lexicon cues good --ideology left")
    assert len(cuelag("lexicon similarity good --json")["cosines"]) == 5
    assert "wapmi" in cuelag("lexicon compare good")
    cuelag("lexicon export good good.csv")
    assert (
        cuelag("lexicon import copy good.csv --json")["report"]
        == cuelag("lexicon report good --json")["report"]
    )


def test_an_import_exits_with_one_if_anything_was_refused(cuelag, tmp_path):
    (tmp_path / "empty.txt").touch()
    assert "empty.txt" in cuelag("import talks talks.jsonl empty.txt", status=1)
    assert "18 duplicate" in cuelag("import talks talks.jsonl")
    assert "no file or folder" in cuelag("import talks missing.txt", status=1)


def test_the_server_refuses_to_listen_publicly_with_no_accounts(cuelag):
    assert "account" in cuelag("serve --host 0.0.0.0", status=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "also"),
    [
        ("--help", {"sqlalchemy", "pydantic", "numpy"}),
        ("documents talks", set()),
        ("proportions first", set()),
        ("positions first", set()),
        ("export first groups.csv -", set()),
    ],
)
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_small_command_imports_nothing_heavy(stocked, line, also):
    """Each of these costs a tenth of a second or more. Import it in the function that uses it."""
    heavy = {"scipy", "numba", "llvmlite", "alembic", "celery", "fastapi", "jinja2", "plotly"}
    heavy |= {"pandas", "dateparser", "chardet", "psycopg", "xlsxwriter", "argon2"}
    steps.make_run(stocked)
    command = [sys.executable, "-X", "importtime", "-m", "cuelag", *line.split()]
    environment = os.environ | team.environment_of(stocked)
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
    loaded = set(re.findall(r"\| +([a-z]\w*)", done.stderr))
    assert "cuelag" in loaded
    assert sorted(loaded & (heavy | also)) == []


def test_the_library_loads_no_server():
    code = (
        "import sys, cuelag; [getattr(cuelag, name) for name in dir(cuelag)]; print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "cuelag.inference" in loaded
    assert not {"fastapi", "celery", "sqlalchemy"} & set(loaded)


def test_a_lexicon_is_grown_from_seeds_with_no_labels(cuelag, tmp_path):
    (tmp_path / "plain.jsonl").write_text(texts.as_jsonl(texts.themed()))
    (tmp_path / "seeds.yml").write_text(texts.SEEDS_YAML)
    cuelag("import plain plain.jsonl")
    grown = cuelag("learn grown --corpus plain --seeds seeds.yml --json")
    assert grown["provenance"] == (
        "Grown from 8 seeds in 180 documents of the corpus “plain”, with no labels. "
        "The seeds are from seeds.yml."
    )
    for name, (seeds, others) in texts.THEMES.items():
        cues = cuelag(f"lexicon cues grown --ideology {name} --json")["items"]
        assert {*seeds, *others} <= {cue["phrase"] for cue in cues}
    cuelag("lexicon export grown grown.csv")
    cuelag("lexicon seeds grown grown.yml")
    for file in ("grown.csv", "grown.yml"):
        again = cuelag(f"learn {file} --corpus plain --seeds {file} --json")
        assert [again[key] for key in ("seeds", "report")] == [grown["seeds"], grown["report"]]
    refused = "learn other --corpus plain --seeds seeds.yml"
    assert "'green' is not in the tree" in cuelag(f"{refused} --tree us-2013", status=1)
    assert "no column 'party'" in cuelag(f"{refused} --label-column party", status=1)
    shipped = cuelag("learn us --corpus plain --seeds us-congress --no-fold --json")
    assert "model-written" in shipped["provenance"]
    assert dict(shipped["tree"]["colours"])["left"] == "#2a69ac"


def test_one_concept_from_seeds_or_a_word_list(cuelag, tmp_path):
    (tmp_path / "plain.jsonl").write_text(texts.as_jsonl(texts.themed()))
    (tmp_path / "populism.txt").write_text("\n".join(texts.THEMES["populist"][0]))
    cuelag("import plain plain.jsonl")
    cuelag("learn grown --corpus plain --seeds populism.txt")
    cuelag("lexicon import listed populism.txt")
    cuelag("lexicon edit listed edited --add", "secret bankers=populism")
    loud, quiet = texts.themed(1)[0].text, texts.themed(1)[-1].text
    (tmp_path / "two.csv").write_text(f"id,text\nloud,{loud}\nquiet,{quiet}\n")
    cuelag("import two two.csv")
    for name in ("grown", "listed", "edited"):
        cuelag(f"infer {name} --corpus two --lexicon {name} --by id")
        items = cuelag(f"proportions {name} --json")["items"]
        share = {i["group"]["id"]: i["mean"] for i in items if i["ideology"] == "populism"}
        assert share["loud"] > share["quiet"]


def test_groups_are_chosen_as_they_are_spelt_and_by_every_option_given(cuelag, tmp_path):
    cuelag("import talks talks.jsonl")
    cuelag("edit talks speaker=RED --where speaker=Blue")
    cuelag("lexicon import words words.csv")
    cuelag("infer first --corpus talks --lexicon words --by speaker,epoch")
    items = cuelag("proportions first --json")["items"]
    left = {
        tuple(x["group"].values()): x["mean"]
        for x in items
        if (x["ideology"], x["scope"]) == ("left", "subtree")
    }
    assert left["RED", "primary"] > left["Red", "primary"] + 0.1

    def chosen(*groups):
        return cuelag("contrast first left --json", *(f"--groups={x}" for x in groups))["first"]

    for name in ("Red", "RED"):
        assert chosen(f"speaker={name}", "epoch=Primary") == pytest.approx(left[name, "primary"])
    both = chosen("speaker=Red", "speaker=RED", "epoch=primary")
    assert (
        left["Red", "primary"]
        < both
        == chosen("speaker=r*, epoch=primary")
        < left["RED", "primary"]
    )
    assert "could be 'RED' or 'Red'" in cuelag("contrast first left --groups speaker=red", status=1)

    statement = "{share: left, groups: {speaker: [Red, RED], epoch: primary}, each: true, above: 0}"
    (tmp_path / "h.yml").write_text(
        f"hypotheses:\n- id: h\n  claim: c\n  statements: [{statement}]"
    )
    cuelag("hypotheses add mine h.yml")
    judged = cuelag("hypotheses judge mine first --json")["items"]
    assert sorted(x["contrast"]["first"] for x in judged) == pytest.approx(
        [left["Red", "primary"], left["RED", "primary"]]
    )


def test_a_second_sheet_does_not_replace_the_first(cuelag, capsys):
    with pytest.raises(SystemExit):
        cuelag("import talks talks.jsonl --metadata a.csv --metadata b.csv")
    assert "--metadata can be given only once" in capsys.readouterr().err


def test_a_command_leaves_the_whole_database_in_its_one_file(cuelag, tmp_path):
    command = [sys.executable, "-m", "cuelag", "import", "talks", "talks.jsonl"]
    subprocess.run(command, capture_output=True, check=True)
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["cuelag.sqlite"]
