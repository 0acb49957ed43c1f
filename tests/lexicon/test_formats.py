import csv
import gzip
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.lexicon.formats import read_lexicon, write_lexicon
from cuelag.lexicon.matching import find_matches
from cuelag.lexicon.model import LISTED_WEIGHT, Cue, Lexicon
from cuelag.lexicon.report import Calibration, Grade, Pole, ReportCard
from cuelag.readers import Source
from cuelag.settings import LearnSettings, TextSettings
from cuelag.spreadsheet import plain_cell, safe_cell
from cuelag.text.tokens import tokenise
from cuelag.tree import Tree

TREE = Tree.from_nested({"left": ["far-left", "green"], "right": None})
LEARNED = Lexicon(
    TREE,
    (
        Cue("tax_cut", '=tax "cuts", now', {"right": 0.1 + 0.2, "left": -1e-07}, 1 / 3),
        Cue("agre_<number>", "agreed 5", {"far-left": 2.0}, 12.0),
        Cue("santé_publiqu", "-santé publique", {"left": 1.5}),
    ),
    TextSettings("fr", ("le", "é")),
    {"green": "left"},
    LearnSettings(exclude=("a, b",), penalty=3.5),
    ReportCard(
        "authors",
        3.5,
        ((1.0, 0.7),),
        (Grade("left", 1, 2, 3, 4, None, 0.1, 0.5, True),),
        None,
        ("A  note.",),
    ),
    Calibration(
        1e6, 0.1, False, (Pole(-0.5, 0.1), Pole(1 / 3, 0.2)), earlier={"e": [1 / 7] * 7200}
    ),
)


def load(name, content, tree=None, text=None):
    return read_lexicon(Source.of(name, content), tree, text)


def exported(lexicon):
    return list(csv.reader(io.StringIO("".join(write_lexicon(lexicon)), newline="")))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def listing(lexicon):
    return {cue.term: list(cue.weights) for cue in lexicon.cues}


def found(lexicon, text):
    terms = [cue.term for cue in lexicon.cues]
    return [
        terms[cue] for cue in find_matches(tokenise([Document("", text)], lexicon.text), terms).cue
    ]


def test_our_csv_loses_nothing():
    text = "".join(write_lexicon(LEARNED))
    assert text.startswith("term,ideology,weight,")
    assert load("l.csv", text) == (LEARNED, [])
    assert load("l.csv.gz", gzip.compress(text.encode())) == (LEARNED, [])


def test_an_ideology_without_cues_survives_the_round_trip():
    unfolded = replace(LEARNED, folded={})
    assert load("l.csv", "".join(write_lexicon(unfolded))) == (unfolded, [])


def test_our_csv_survives_a_spreadsheet():
    header, *rows = exported(LEARNED)
    assert max(len(cell) for row in rows for cell in row) < 32_767
    assert [row[3] for row in rows if row[0]] == ['\'=tax "cuts", now'] * 2 + [
        "agreed 5",
        "'-santé publique",
    ]
    rows = [[row[0], row[1], row[2].replace(".", ","), *row[3:]] for row in reversed(rows)]
    lexicon, _ = load("l.csv", saved([header, *rows], delimiter=";").encode("utf-16"))
    assert lexicon == replace(LEARNED, cues=LEARNED.cues[::-1])


def test_our_csv_can_be_edited():
    rows = exported(replace(LEARNED, text=TextSettings()))
    rows[3][:5] = [""] * 5
    lexicon, notes = load("l.csv", saved([*rows, ["death taxes", "Right"]]))
    assert lexicon.cues[-1] == Cue("[death_taxes]", "death taxes", {"right": LISTED_WEIGHT})
    assert lexicon.folded == {"green": "left", "far-left": "left"}
    assert lexicon.calibration == LEARNED.calibration
    assert "far-left has no cues" in notes[0]
    with pytest.raises(InputError, match="part of the settings column is missing"):
        load("l.csv", saved(rows[:2] + rows[3:]))


def test_our_csv_under_another_tree():
    flat = Tree.flat(["left", "far-left", "right"])
    lexicon, notes = load("l.csv", "".join(write_lexicon(LEARNED)), flat)
    assert (lexicon.tree, lexicon.cues, lexicon.calibration) == (flat, LEARNED.cues, None)
    assert "not the file's own" in notes[0]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("'=+-@\t 1.ea", max_size=6))
def test_cells_are_safe_and_come_back(value):
    cell = safe_cell(value)
    assert plain_cell(cell) == value
    assert not cell.lstrip().startswith(("=", "+", "-", "@")) or float(cell) <= 0


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("ronald_reagan", "Ronald Reagan's"),
        ("presid_reagan", "President Reagan"),
        ("econom_crisi", "economic crisis"),
        ("tax_cuts", "tax cut"),
        ("nation_defens", "national defense"),
        ("national_defense", "national defenses"),
        ("environment_polici", "environmental policy"),
        ("protect_the_environment", "protect the environment"),
        ("tax_increas", "tax increases"),
        ("white_hous", "White House"),
        ("suprem_court_decis", "Supreme Court decision"),
        ("illegal_immigrants", "illegal immigration"),
        ("Tax Increases", "tax increases"),
        ("war on terror", "War on Terror"),
        ("middle-class", "middle class"),
        ("U.S. troops", "the U.S. troops"),
        ("freedom", "Freedom"),
        ("immigra*", "immigrants"),
        ("*phobi* law", "homophobic law"),
        ("<number>_percent", "99 percent"),
        ("99 percent", "99 percent"),
        ("section_230", "Sections 230"),
        ("[9/11]_attack", "9/11 attacks"),
    ],
)
def test_a_term_matches_its_text(term, text):
    lexicon, notes = load("l.csv", f"term,ideology\n{term},right\nother words,left")
    assert found(lexicon, text) == [lexicon.cues[0].term]
    stemmed = "_" in term
    assert notes == [f"Matched by their stems, and so in other forms too: {term}."] * stemmed


def test_a_table_of_stems_decides_for_a_word_that_is_a_stem_too():
    lexicon, _ = load("l.csv", "term,ideology\nenvironment_law,left\npresid_reagan,right")
    assert found(lexicon, "environmental laws") == ["environment_law"]


def test_single_stems_in_a_table_of_stems():
    lexicon, _ = load("l.csv", "term,ideology\ndefens,right\neconom_crisi,left")
    assert found(lexicon, "defense") == ["defens"]


@pytest.mark.parametrize("label", ["Far Left", "far_left", "FAR-LEFT", "Far left."])
def test_a_plain_table(label):
    table = (
        f"My cues\n\nPhrase;Ideology;Weight\nworkers;{label};1,5\ntax cuts;right;\nTax Cuts;left;-1"
    )
    lexicon, notes = load("l.csv", table, Tree.preset("us-2013"))
    assert lexicon.cues == (
        Cue("[workers]", "workers", {"far-left": 1.5}),
        Cue("[tax_cuts]", "tax cuts", {"right": LISTED_WEIGHT, "left": -1.0}),
    )
    assert lexicon.states.names == ("background", "left", "far-left", "right")
    assert (lexicon.folded["libertarian"], "center" in lexicon.tree.names) == ("right", False)
    assert notes[-1] == "Taken out of the tree, for want of cues: center."


def test_cues_that_can_never_match_are_noted():
    lexicon, (note,) = load("l.csv", "term,ideology\n§ 218,left\n!!,left\nhope,left\ntax,right")
    assert listing(lexicon) == {"[hope]": ["left"], "[tax]": ["right"]}
    assert note.endswith("can never match: '§ 218', '!!'.")


def test_terms_are_stemmed_in_their_language():
    lexicon, _ = load(
        "l.csv", "term,ideology\nl’impôt,a\nservices_publics,b", text=TextSettings("fr")
    )
    assert len(found(lexicon, "L'impôt et le service public")) == 2


def test_quanteda_s_nesting_becomes_the_tree():
    text = """
ideologies:
  Left:
    - solidarity
    - economy: [living wage, no]
  Right:
    economy:
      - tax cut*
      - *preneur
    values: family
"""
    lexicon, _ = load("d.yml", text)
    assert lexicon.tree == Tree.from_nested(
        {"left": ["left-economy"], "right": ["right-economy", "values"]}
    )
    assert listing(lexicon) == {
        "[solidarity]": ["left"],
        "[living_wage]": ["left-economy"],
        "[no]": ["left-economy"],
        "[tax_cut*]": ["right-economy"],
        "[*preneur]": ["right-economy"],
        "[family]": ["values"],
    }


def test_liwc():
    text = "%\n1\tleft (The Left)\n\t2\tgreen\n03\tright\n%\n"
    text += "climat*\t1\t2\nliving wage\t01\nfree 1 3\nlike\t(1 2)3/1\n"
    lexicon, (note, shared) = load("d.dic", text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert lexicon.tree == Tree.from_nested({"left": ["green"], "right": None})
    assert listing(lexicon) == {
        "[climat*]": ["green"],
        "[living_wage]": ["left"],
        "[free]": ["left", "right"],
    }
    assert note.endswith("other words: like.")
    assert shared.endswith("count for each: free (left and right).")


def test_ark_sage():
    text = "LEFT\thealth_care:1.5 nation_defens:-2.5E-1\nfar_left\tagre:2\n"
    text += "right\tnation_defens:0.75\ntopic7\toil:3\n"
    lexicon, notes = load("effects.txt", text)
    assert [(cue.term, cue.weights) for cue in lexicon.cues] == [
        ("health_care", {"left": 1.5}),
        ("nation_defens", {"left": -0.25, "right": 0.75}),
        ("agre", {"far-left": 2.0}),
    ]
    assert lexicon.states.names == ("background", "left", "far-left", "right")
    assert notes[0].endswith("not read: topic7.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("l.csv", "", "empty"),
        ("l.csv", "term,ideology\n", "no cues"),
        ("l.csv", "a,b\n1,2", "needs the columns term and ideology"),
        ("l.csv", "term,ideology\ntax,right\nhope,blue", "Row 3: 'blue' is not in the tree"),
        ("l.csv", "term,ideology\ntax,right\nhope,", "Row 3 has no ideology"),
        ("l.csv", "term,ideology,weight\ntax,right,-1", "No ideology"),
        ("l.csv", "term,ideology,weight\ntax,right,nan", "Row 2: 'nan' is not a number"),
        ("l.csv", 'term,ideology\n"tax,right\nhope,left', "line 2 has an unclosed quote"),
        ("l.pdf", "term,ideology", r"Save it as .*\.csv.*\.yml.*\.dic.*\.cat.*\.lc3.*\.ykd"),
        ("d.yml", "left: [a\nright: b", "not valid YAML"),
        ("d.yml", "left: a\nleft: b", "'left' is there twice"),
        ("d.yml", "- a\n- b: c", "under no key"),
        ("d.dic", "tax 1", "between two lines"),
        ("d.dic", "%\n1 left\n%\ntax 2", "Line 4 uses the category 2"),
        ("e.sage", "left\ttax:1 hope", "Line 1: 'hope' is not written as term:weight"),
    ],
)
def test_files_that_are_refused(name, content, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        load(name, content, TREE)
