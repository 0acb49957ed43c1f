"""Each of these runs on SQLite and on PostgreSQL."""

from cuelag import Document
from cuelag.exports.excerpts import first_hit
from cuelag.readers import Source
from cuelag.services.corpora import corpora
from cuelag.services.corpora.corpora import Filter
from cuelag.services.lexicons import lexicons
from cuelag.services.runs.questions import parse_groups
from support import steps

DOCUMENTS = [
    Document("a", "L’École du port,\nd’accord.", {'say "x"': "v", "sex (1=f)": "1", "a\\b": "v"}),
    Document(
        "b", "Une école à 100% [sic] a_b ^\\.", {'say "x"': "v", "sex (1=f)": "0", "$.a": "x=y"}
    ),
    Document("ÇA", "УКРАЇНА і ΟΔΟΣ. Ecole.", {'say "x"': "w", "année": "2020"}),
]
SEARCHES = {
    "école": "a b",
    "E\u0301COLE": "a b",
    "ecole": "ÇA",
    "україна": "ÇA",
    "οδος": "ÇA",
    "ça": "ÇA",
    "port, d'accord": "a",
    "0% [SIC] a_b ^\\": "b",
    "%": "b",
    "_": "b",
    "p.rt": "",
    "(": "",
}
FILTERS = {
    'say "x"=v': "a b",
    "sex (1=f)=1": "a",
    "Sex (1=F)=": "ÇA",
    "a\\b=v": "a",
    "$.a=x=y": "b",
    "année=2020": "ÇA",
    'say "x"=V': "",
}


def chosen(site, **wanted):
    return " ".join(d.id for d in corpora.list_documents(site, "talks", Filter(**wanted)).items)


def test_searches_and_filters_choose_the_same_documents_on_each_database(site):
    steps.import_documents(site, "talks", DOCUMENTS)
    assert {words: chosen(site, search=words) for words in SEARCHES} == SEARCHES
    assert {pair: chosen(site, where=(pair,)) for pair in FILTERS} == FILTERS
    assert corpora.count_documents(site, "talks", Filter("école", ("sex (1=f)=0",))) == 1


def test_an_excerpt_shows_what_the_search_found():
    hit = first_hit(DOCUMENTS[0].text, "l'école")
    assert hit.text[slice(*hit.cues[0])] == "L’École"


def test_cues_are_searched_in_any_case(site):
    listed = Source.of("words.csv", "term,ideology\nécole libre,right\nbien commun,left\n")
    lexicons.import_lexicon(site, "words", listed, language="fr")
    assert [cue.phrase for cue in lexicons.list_cues(site, "words", "ÉCOLE").items] == [
        "école libre"
    ]


def test_groups_can_be_chosen_by_a_column_with_an_equals_sign():
    assert parse_groups("sex (1=f, 2=m)=1|2, speaker=Doe, Jr. (R), note=a=b") == {
        "sex (1=f, 2=m)": ("1", "2"),
        "speaker": ("Doe, Jr. (R)",),
        "note": ("a=b",),
    }
