import pytest

from cuelag import Document
from cuelag.readers import Source
from cuelag.services.lexicons import lexicons
from support import steps

API = "/api/v1/lexicons/small"
LIST = """term,ideology
death_tax,right
tax_cuts,right
big tax cut,right
happi_famili,left
sensibl_reform,left
9/11,right
<number>_percent,left
Roe v. Wade,left
école,left
*phobi*,left
"""
TEXTS = [
    *["A big tax cut, and no death. Tax it."] * 15,
    "Death\ntaxes hurt HAPPY FAMILIES, 40 percent of them. Cut the tax-cutting.",
    "Sensibility reforms, since 9/11 and Roe v. Wade, at the ÉCOLE.",
    "The death ta\u00adx is xenophobic.",
]


@pytest.fixture
def small(site):
    lexicons.import_lexicon(site, "small", Source.of("small.csv", LIST))
    return site


SEARCHES = [
    ("death taxes", {"death_tax"}),
    ("taxes", {"death_tax", "tax_cut", "[big_tax_cut]"}),
    ("eath", {"death_tax"}),
    ("9/11", {"[9/11]"}),
    ("40", set()),
    ("40 percent", {"<number>_percent"}),
    ("ÉCOLE", {"[école]"}),
    ("homophobia", {"[*phobi*]"}),
    ("roe v wade", {"[roe_v,_wade]"}),
    ("%", set()),
]


def test_search_finds_what_a_run_would(client, small):
    for search, terms in SEARCHES:
        found = client.get(f"{API}/cues", params={"search": search}).json()["items"]
        assert {cue["term"] for cue in found} == terms, search


def test_a_cue_in_context_is_shown_wherever_a_run_would_find_it(client, small):
    texts = [Document(f"d{at}", f"{text} Part {at}.") for at, text in enumerate(TEXTS)]
    steps.import_documents(small, "talks", texts)
    expected = {
        "death_tax": ["Death\ntaxes", "death ta\u00adx"],
        "tax_cut": ["tax-cutting"],
        "[big_tax_cut]": ["big tax cut"] * 12,
        "happi_famili": ["HAPPY FAMILIES"],
        "sensibl_reform": ["Sensibility reforms"],
        "[9/11]": ["9/11"],
        "<number>_percent": ["40 percent"],
        "[roe_v,_wade]": ["Roe v. Wade"],
        "[école]": ["ÉCOLE"],
        "[*phobi*]": ["xenophobic"],
    }
    for term, wordings in expected.items():
        uses = client.get(f"{API}/contexts", params={"term": term}).json()["items"]
        assert [use["text"][slice(*use["cues"][0])] for use in uses] == wordings
    assert "as written" in client.get("/lexicons/small/cue", params={"term": "[9/11]"}).text
