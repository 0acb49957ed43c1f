from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelag.documents import Document
from cuelag.lexicon.masking import phrase_terms
from cuelag.lexicon.matching import find_matches
from cuelag.lexicon.terms import typed_terms
from cuelag.settings import TextSettings
from cuelag.text.tokens import tokenise

ENGLISH = TextSettings()


def uses(terms, text, language=ENGLISH):
    """Each match, as its term and the words that it covers."""
    tokens = tokenise([Document("", text)], language)
    found = find_matches(tokens, terms)
    return [
        (terms[cue], text[tokens.start[first] : tokens.end[last - 1]])
        for cue, first, last in zip(found.cue, found.first, found.last, strict=True)
    ]


@pytest.mark.parametrize(
    ("phrase", "matching", "others"),
    [
        ("9/11", ["9/11", "(9/11)", "post-9/11"], ["40", "9", "9/12", "9 11", "$9"]),
        ("Section 230", ["section 230", "Section\n230"], ["Section 8", "sections 230"]),
        ("the 1%", ["The 1%", "the 1%."], ["the 3", "the 1 thing", "the 11%"]),
        ("$15 minimum wage", ["$15 minimum wage"], ["$7 minimum wage", "€15 minimum wage"]),
        ("covid-19", ["COVID-19", "Covid 19"], ["covid-20"]),
        ("moveon.org", ["MoveOn.org"], ["example.org"]),
        ("university", ["University", "university’s"], ["universal", "universities"]),
        ("socialism", ["SOCIALISM"], ["social", "socialist"]),
        ("single-payer", ["single-payer", "single payer"], ["single payers", "single. Payer"]),
        ("brother's keeper", ["brother’s keeper"], ["brothers keeper", "brother keeper"]),
        ("let's", ["Let's"], ["let"]),
        ("workers' rights", ["workers’ rights", "workers rights"], ["worker rights"]),
        ("#MeToo", ["#metoo"], ["metoo"]),
        ("LGBTQ+", ["LGBTQ+,"], ["LGBTQ"]),
        ("U.S. troops", ["U.S. troops"], ["us troops"]),
        ("Roe v. Wade", ["Roe v. Wade", "Roe v Wade"], ["Roe v.\n\nWade", "Roe, v. Wade"]),
        ("“yes, we can!”", ["Yes, we can", "yes we can"], ["yes, we. Can"]),
        ("401(k)", ["401(k)"], ["403(k)"]),
        ("?erry", ["ferry", "Merry"], ["erry", "sherry"]),
        ("harbo?r", ["harbour"], ["harbor"]),
        ("compassionate conservat*", ["compassionate conservatism"], ["compassion conservatism"]),
        ("tax*", ["tax", "tax's", "taxation"], ["syntax"]),
        ("19?4", ["1984"], ["1985", "194"]),
        ("war on *", ["war on drugs"], ["war on"]),
        ("<number> percent", ["99 percent"], ["99 percents", "one percent"]),
    ],
)
def test_a_typed_phrase_means_what_it_says(phrase, matching, others):
    terms = typed_terms([phrase], ENGLISH)
    assert [len(uses(terms, text)) for text in matching] == [1] * len(matching)
    assert [text for text in others if uses(terms, text)] == []


@pytest.mark.parametrize(
    ("language", "phrase", "text"),
    [("fr", "l'État", "L’état, les états"), ("tr", "ışık", "IŞIK ışıklar"), ("de", "Maß", "MASS")],
)
def test_other_languages(language, phrase, text):
    terms = typed_terms([phrase], TextSettings(language))
    assert len(uses(terms, text, TextSettings(language))) == 1


def test_a_phrase_that_cannot_be_matched_has_no_term():
    assert typed_terms(["", "*", "? *", "!!", ":D", "§ 218", "5 %"], ENGLISH) == [""] * 7


def test_a_term_that_is_typed_again_is_the_same():
    terms = typed_terms(["Roe v. Wade", "the 1%", "#MeToo", "U.S. tax*", "let's"], ENGLISH)
    assert typed_terms(terms, ENGLISH) == terms


@pytest.mark.parametrize("order", [1, -1])
def test_as_written_wins_over_stems_on_the_same_words(order):
    terms = ["univers", "[university]", "section_<number>", "[section_230]", "[tax*]", "tax_cut"]
    text = "university, universal, Section 230, Section 8, taxes, tax cuts"
    assert [term for term, _ in uses(terms[::order], text)] == [
        "[university]",
        "univers",
        "[section_230]",
        "section_<number>",
        "[tax*]",
        "tax_cut",
    ]


def test_an_excluded_phrase_covers_its_forms_but_only_its_own_number():
    found = uses(phrase_terms(["Section 230"], ENGLISH), "Sections 230, Section 8")
    assert [words for _, words in found] == ["Sections 230"]


def test_terms_without_brackets_keep_their_rules():
    text = "19 1990s $19 ferry Ferry's"
    assert uses(["19*", "?erry", "?err*", "*ry"], text) == [
        ("19*", "1990s"),
        ("*ry", "ferry"),
        ("*ry", "Ferry's"),
    ]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text("ab1", min_size=1, max_size=3), max_size=12),
    st.text("ab1*?", min_size=1, max_size=4).filter(lambda pattern: pattern.strip("*?")),
)
def test_wildcards_agree_with_the_shell_s(words, pattern):
    found = uses(typed_terms([pattern], ENGLISH), " ".join(words))
    assert [word for _, word in found] == [word for word in words if fnmatchcase(word, pattern)]
