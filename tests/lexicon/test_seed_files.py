from dataclasses import replace

import pytest

import cuelag
from cuelag import Seeds, Tree
from cuelag.errors import InputError
from cuelag.lexicon.formats import read_lexicon, read_seeds, write_lexicon, write_seeds
from cuelag.readers import Source
from support import texts

PAPER = Tree.preset("us-2013")


def read(name, content):
    return read_seeds(Source.of(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.yml", "Green: [wind farm*, carbon_tax]\npopulist: [elites]"),
        ("s.json", '{"green": ["wind farm*", "carbon tax"], "populist": ["elites"]}'),
        ("s.csv", "term,ideology\nwind farm*,green\ncarbon_tax,green\nelites,populist"),
        ("s.csv", "green,populist\nwind farm*,elites\ncarbon tax,"),
        ("s.lc3", "+green\nwind farm*\ncarbon tax\n+populist\nelites"),
        (
            "s.csv",
            "term,ideology,weight\nwind farm*,green,1\ncarbon tax,green,2\ncoal,green,-1\n"
            "elites,populist,1",
        ),
    ],
)
def test_any_word_list_gives_seeds(name, content):
    found = read(name, content)
    assert found.seeds == Seeds({"green": ("wind farm*", "carbon tax"), "populist": ("elites",)})
    assert found.tree is None
    assert not any("stems" in note for note in found.notes)


def test_a_nested_file_gives_its_tree_which_is_the_papers_if_it_fits():
    assert read("s.yml", "left: [a b]\nright: {populist: [c d]}").tree == PAPER
    own = read("s.yml", "left: {populist: [a b]}\nright: [c d]").tree
    assert own == Tree.from_yaml("left: [populist]\nright:")


def test_a_grown_lexicons_export_gives_its_seeds_and_decisions_and_not_its_cues():
    seeds = Seeds({"left": ("a b",)}, {"left": ("c d",)}, {"right": ("e f",)})
    lexicon = replace(texts.word_list(), seeds=seeds)
    found = read("l.csv", "".join(write_lexicon(lexicon)))
    assert (found.seeds, found.tree) == (seeds, lexicon.tree)


@pytest.mark.parametrize(
    "tree",
    [
        PAPER,
        Tree.from_yaml("right: [populist, colour: '#112233']\nleft:"),
        Tree.from_yaml("[right, populist]"),
        Tree.from_yaml("right: [populist]"),
    ],
)
@pytest.mark.parametrize("rejected", [{}, {"populist": ("no", "40 percent", "*ism")}])
def test_written_seeds_read_back_the_same(tree, rejected):
    phrases = {"right": ("on", "*phobi*", "god's love"), "populist": ("#drain", "1776", "élite?")}
    text = write_seeds(seeds := Seeds(phrases, {}, rejected), tree)
    found = read("s.yml", text)
    assert (found.seeds, found.tree) == (seeds, tree)


def test_a_file_of_seeds_with_decisions_is_a_word_list_too():
    text = write_seeds(Seeds({"a": ("x y",), "b": ("z",)}, {"a": ("w",)}), Tree.flat("ab"))
    assert [cue.phrase for cue in read_lexicon(Source.of("s.yml", text))[0].cues] == ["x y", "z"]
    with pytest.raises(InputError, match="acepted"):
        read("s.yml", text.replace("accepted:", "acepted:"))


def test_load_seeds(tmp_path):
    (tmp_path / "s.yml").write_text("populism: [elites]")
    assert cuelag.load_seeds(tmp_path / "s.yml") == Seeds({"populism": ("elites",)})
    assert {"libertarian", "progressive"} <= set(cuelag.load_seeds("us-congress").phrases)
    with pytest.raises(InputError, match="no seeds file"):
        cuelag.load_seeds(tmp_path / "absent.yml")


def test_the_shipped_lexicons_seeds_download_whole():
    shipped = cuelag.load_lexicon("us-congress")
    found = read_seeds(Source.of("s.yml", write_seeds(shipped.seeds, shipped.tree)))
    assert (found.seeds, found.tree) == (shipped.seeds, shipped.tree)
