import io
import json

import pytest
import xlsxwriter

from cuelag import Document, find_cues
from cuelag.errors import InputError, LimitError
from cuelag.lexicon.formats import read_dictionary, read_lexicon, write_lexicon
from cuelag.lexicon.model import LISTED_WEIGHT
from cuelag.readers import Source
from cuelag.settings import TextSettings
from cuelag.tree import Tree

TWO = Tree.flat(["city", "farm"])
TERMS = {"city": ["[night_bus]", "[tram*]"], "farm": ["[barn]"]}
XML = """<?xml version="1.0" encoding="UTF-8"?><dictionary><cnode name="Places">
<cnode name="City"><pnode name="night bus"/><pnode name="tram*"/></cnode>
<cnode name="Farm"><pnode name="barn"/></cnode></cnode></dictionary>"""
WORDSTAT = "CITY\n\tNIGHT_BUS (1)\n\tTRAM* (1)\nFARM\n\tBARN (1)\n"
LEXICODER = "+City\nnight bus\ntram*\n\n# A comment\n+Farm\nbarn\n"


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return data.getvalue()


def read(name, content, tree=None, text=None):
    return read_dictionary(Source.of(name, content), tree, text)


def terms(dictionary):
    return {name: [p.term for p in found] for name, found in dictionary.by_ideology().items()}


def table(*rows):
    return read_lexicon(Source.of("l.csv", "\n".join(["term,ideology", *rows])))


def phrases_in(lexicon, text):
    (found,) = find_cues([Document("", text)], lexicon)
    return [text[start:end] for start, end in zip(found.start, found.end, strict=True)]


LAYOUTS = {
    "wide.csv": "City,Farm\nnight bus,barn\ntram*,\n",
    "wide-from-r.csv": '"","city","farm"\n"1","night bus","barn"\n"2","tram*",NA\n',
    "wide.txt": "city\tfarm\nnight bus\tbarn\ntram*\n",
    "wide.xlsx": workbook(one=[["city", "farm"], ["night bus", "barn"], ["tram*"]]),
    "sheets.xlsx": workbook(City=[["term"], ["night bus"], ["tram*"]], Farm=[["term"], ["barn"]]),
    "lists.csv": 'issue,keywords\ncity,"night bus, tram*"\nfarm,barn\n',
    "ticks.csv": "word,city,farm\nnight bus,1,0\ntram*,1,0\nbarn,0,1\n",
    "liwc22.dicx": "DicTerm,city,farm\nnight bus,X,\ntram*,X,\nbarn,,X\n",
    "keys.json": '{"city": ["night bus", "tram*"], "farm": "barn\\u0000"}',
    "even.json": '{"title": {"city": ["night bus", "tram*"], "farm": ["barn", "Barn"]}}',
    "flow.yml": "city: [night_bus, tram*]\nfarm: [barn]",
    "keys.txt": "city: [night bus, tram*]\nfarm: [barn]",
    "d.cat": WORDSTAT,
    "unweighted.cat": WORDSTAT.replace(" (1)", ""),
    "wordstat.txt": WORDSTAT,
    "d.lc3": LEXICODER,
    "lexicoder.txt": LEXICODER,
    "d.ykd": XML,
    "d.lcd": XML.replace("UTF-8", "UTF-16").encode("utf-16"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_dictionary(name):
    dictionary = read(name, LAYOUTS[name])
    assert (dictionary.tree, terms(dictionary)) == (TWO, TERMS)
    assert {phrase.weight for phrase in dictionary.phrases} == {None}


@pytest.mark.parametrize(
    ("name", "content", "weights"),
    [
        ("d.csv", "term,city,farm\ntram,1.5,-1\nbarn,0,2", [1.5, -1, 2]),
        ("d.csv", "term,ideology,weight\ntram,city,NA\nbarn,farm,2", [None, 2]),
        ("d.json", '{"city": {"tram": 1.5}, "farm": {"barn": 2}}', [1.5, 2]),
        ("d.cat", "CITY\n\tTRAM (2)\nFARM\n\tBARN (1)", [2 * LISTED_WEIGHT, None]),
    ],
)
def test_weights(name, content, weights):
    assert [phrase.weight for phrase in read(name, content).phrases] == weights


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("city.txt", "# Transport\nnight bus\n\ntram*\n"),
        ("city.txt", "night bus, tram*"),
        ("city.csv", "term\nnight bus\ntram*"),
        ("city.csv", "night bus\ntram*"),
        ("city.csv", '"","x"\n"1","night bus"\n"2","tram*"'),
        ("city.json", '["night bus", "tram*"]'),
        ("city.yml", "- night bus\n- tram*"),
        ("d.yml", "city: [night bus, tram*]"),
        ("d.csv", "term,ideology\nnight bus,city\ntram*,city"),
        ("d.dic", "%\n1\tcity\n%\nnight bus\t1\ntram*\t1"),
    ],
)
def test_a_single_list(name, content):
    assert terms(read(name, content, TWO)) == {"city": TERMS["city"]}


def test_an_exported_lexicon_is_a_dictionary_too():
    lexicon, _ = read_lexicon(Source.of("d.cat", WORDSTAT))
    assert terms(read("saved.csv", "".join(write_lexicon(lexicon)))) == TERMS


def test_wordstat_nests_and_leaves_out_its_rules():
    text = "CITY\n\tRAIL\n\t\tTRAM (1)\n\tSTREET (1)\n\t@LATE [BUS NEAR LATE /A /S 5] (1)\n"
    dictionary = read("d.cat", text + "FARM\n\tBARN (1)")
    assert dictionary.tree == Tree.from_nested({"city": ["rail"], "farm": None})
    assert terms(dictionary) == {"rail": ["[tram]"], "city": ["[street]"], "farm": ["[barn]"]}
    assert dictionary.notes == ("Left out, since they depend on other words: @LATE.",)


def test_yaml_keeps_wildcards_and_signs_that_have_no_quotes():
    text = "city: [?ram, bu?, *way, #night] # A comment\nfarm:\n  - #barn\n  - @farm\n  - h?y"
    assert terms(read("d.yml", text)) == {
        "city": ["[?ram]", "[bu?]", "[*way]", "[#night]"],
        "farm": ["[#barn]", "[@farm]", "[h?y]"],
    }


def test_a_dictionary_is_decoded_for_its_language():
    text = "+город\nтрамвай\n+село\nамбар".encode("cp1251")
    found = terms(read("d.lc3", text, text=TextSettings("ru")))
    assert found == {"город": ["[трамвай]"], "село": ["[амбар]"]}


def test_a_tree_picks_from_a_dictionary_with_too_many_categories():
    categories = "".join(f"{at}\tc{at}\n" for at in range(1, 81))
    text = f"%\n{categories}%\n" + "".join(f"word{at}\t{at}\n" for at in range(1, 81))
    with pytest.raises(LimitError, match="Give a tree that names the categories to read, from c1,"):
        read("d.dic", text)
    dictionary = read("d.dic", text, Tree.flat(["c2", "c80"]))
    assert terms(dictionary) == {"c2": ["[word2]"], "c80": ["[word80]"]}
    assert dictionary.notes[0].endswith("and 68 more.")


def test_numbers_in_a_dictionary_are_those_numbers():
    lexicon, notes = table("24/7,city", "the 5%,city", "barn,farm")
    assert (phrases_in(lexicon, "30 cows in the 5 fields, 24/7"), notes) == (["24/7"], [])
    liwc = read("d.dic", "%\n1 city\n2 farm\n%\n24/7 1\nroute 66\t1\nbarn 2")
    assert terms(liwc) == {"city": ["[24/7]", "[route_66]"], "farm": ["[barn]"]}


def test_words_with_one_stem_stay_apart():
    lexicon, notes = table("general,city", "generous,farm")
    assert phrases_in(lexicon, "A generous general generates") == ["generous", "general"]
    assert ([list(cue.weights) for cue in lexicon.cues], notes) == ([["city"], ["farm"]], [])


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        (["market,city", "market,farm"], "count for each: market (city and farm)."),
        (["Fair-Day,city", "fair day,farm"], "count for each: Fair-Day (city) = fair day (farm)."),
        (["general_store,city", "generous_stores,farm"], "(city) = generous_stores (farm)."),
        (["car*,city", "cart,farm", "cars,city"], "go to the first: cart (farm) and car* (city)."),
        (["car*,city", "cart*,farm"], "go to the first: cart* (farm) and car* (city)."),
        (["bus_stops,city", "bus stop,farm"], "first: bus stop (farm) and bus_stops (city)."),
        (["immigr,city", "cow,farm"], "Add * to match longer words: immigr."),
        (["tram|bus,city", "barn,farm"], "and not as a list: 'tram|bus'."),
    ],
)
def test_conflicts_and_likely_mistakes_are_noted(rows, note):
    assert table(*rows)[1][-1].endswith(note)


def test_a_list_of_stems_is_still_read_as_stems():
    lexicon, notes = table("immigr,city", "agricultur,farm")
    assert phrases_in(lexicon, "immigrants, agriculture") == ["immigrants", "agriculture"]
    assert notes == ["Matched by their stems, and so in other forms too: immigr, agricultur."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("l.csv", "term,ideology\ntram,city\nNA,farm", "Row 3 has no term: NA stands for"),
        ("l.csv", "term,ideology\ntram,city\nbarn,NA", "Row 3 has no ideology"),
        (
            "l.csv",
            "wort,lager\ntram,city\nbus,city\nbarn,farm\nhay,farm",
            "columns are wort, lager",
        ),
        ("l.csv", "tram,city\nbus,city\nbarn,farm", "needs the columns term and ideology"),
        ("l.csv", "term,count\ntram,3\nbarn,8", "needs the columns term and ideology"),
        ("l.csv", "term,city,farm\ntram,1.5,0\nbarn,high,2", "Row 3: 'high' is not a number"),
        ("l.json", json.dumps({"tram": "city", "bus": "city"}), "keys seem to be terms"),
        ("l.json", '{"city": ["tram"], "city": ["bus"]}', "'city' is there twice"),
        ("l.json", '{"city": ["tram"', "not valid on line 1"),
        ("d.cat", "TRAM (1)", "Line 1 is under no category"),
        ("d.lc3", "tram\n+Farm\nbarn", "Line 1 is under no category"),
        ("d.ykd", XML[:-5], "not valid XML"),
        ("d.ykd", XML.replace("<dictionary", '<dictionary patternengine="regexp"'), "regular"),
        ("d.xml", "<debate/>", "no cnode"),
    ],
)
def test_refusals(name, content, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(name, content)


@pytest.mark.parametrize(
    "table",
    [
        "term,city,farm\nnight bus,1,0\ntram*,1,0\nbarn,0,1\nTotal,2,1\n",
        "term,city,farm\nnight bus,x,\ntram*,x,\nbarn,,x\nGrand Total,2,1\n",
        "term;city;farm\nSUM:;0,8;2\nnight bus;0,33;\ntram*;0,44;\nbarn;;2\n",
        "term,city,farm,total\nnight bus,1,0,1\ntram*,1,0,1\nbarn,0,1,1\nTotal,2,1,3\n",
        "term,ideology,weight\nnight bus,city,1\ntram*,city,1\nbarn,farm,2\nTotal,,4\n",
    ],
    ids=["ones", "ticks", "rounded, on top", "a column too", "a row for each cue"],
)
def test_totals_are_neither_terms_nor_ideologies(table):
    found = read("a.csv", table)
    assert {k: [p.term for p in v] for k, v in found.by_ideology().items()} == TERMS
    assert "holds totals" in " ".join(found.notes)


@pytest.mark.parametrize(
    "table", ["term,city,farm\ntram,1,0\nbarn,0,1\ntotal,1,0\n", "city,farm\ntram,barn\ntotal,\n"]
)
def test_total_may_be_a_term(table):
    assert [p.phrase for p in read("a.csv", table).by_ideology()["city"]] == ["tram", "total"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "term,city,farm,notes\nnight bus,1,0,check this\ntram*,1,0,\nbarn,0,1,\n"),
        ("a.csv", "city,farm,comments\nnight bus,barn,ask Bo\ntram*,,\n"),
        ("a.txt", "[City]\nnight bus\ntram*\n\n[Farm]\nbarn\n"),
    ],
)
def test_remarks_and_headings_are_not_terms(name, content):
    assert {k: [p.term for p in v] for k, v in read(name, content).by_ideology().items()} == TERMS
