import unicodedata

import pytest
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.settings import TextSettings
from cuelag.text.languages import LANGUAGES, STEMMERS, STOP_WORDS
from cuelag.text.tokens import tokenise
from cuelag.text.words import PLACEHOLDERS, Words

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def read(text, language="en", left_out=(), **options):
    """Each token as (word, start, end, is a stop word)."""
    tokens = tokenise([Document("", text, {}, left_out)], TextSettings(language, **options))
    known = tokens.vocabulary
    places = zip(tokens.word, tokens.start, tokens.end, strict=True)
    return [(known.words[w], start, end, known.stop[w]) for w, start, end in places]


def content(text, language="en", **options):
    return [word for word, _, _, stop in read(text, language, **options) if not stop]


def test_every_snowball_language_has_a_code():
    assert set(Stemmer.algorithms()) - set(STEMMERS.values()) == {"english", "dutch_porter"}
    assert all(Words(TextSettings(code)).stem("taxes") for code in LANGUAGES)
    with pytest.raises(InputError, match="no stemmer for 'xx'"):
        Words(TextSettings("xx"))


@pytest.mark.parametrize(
    ("language", "word", "stem"),
    [("en", "attorney", "attornei"), ("de", "steuern", "steu"), ("fr", "nationales", "national")],
)
def test_stems(language, word, stem):
    assert Words(TextSettings(language)).stem(word) == stem


@pytest.mark.parametrize("language", STOP_WORDS)
def test_every_stop_word_is_one_token_that_stops(language):
    listed = [
        word + " x" * (word[-1] != "'") + "x" * (word[-1] == "'")
        for word in STOP_WORDS[language].split()
    ]
    assert content(" ".join(listed), language) == ["x"] * len(listed)


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("fr", "L’État qu'il défend aujourd'hui", ["état", "défend", "aujourd'hui"]),
        ("it", "Dell'Unione e l’economia", ["unione", "economia"]),
        ("en", "O'Neill didn’t", ["o'neill"]),
    ],
)
def test_elision(language, text, kept):
    assert content(text, language) == kept


def test_the_user_s_own_stop_list():
    assert content("The Senator spoke", stop_words=("SENATOR",)) == ["the", "spoke"]


@pytest.mark.parametrize(
    "change", [str.upper, lambda t: unicodedata.normalize("NFD", t), lambda t: t.replace("'", "’")]
)
@pytest.mark.parametrize("language", ["en", "fr", "de"])
def test_spelling_does_not_change_the_words(change, language):
    text = "The U.S. can't tax l'été's Straße, ﬁrst $5 at www.example.org in the workers' 1990s."
    assert content(change(text), language) == content(text, language)


texts = st.lists(
    st.sampled_from(
        ["tax", "l'", "’s", "e\u0301", "$5", "U.S.", "-", " ", "\n", "😀", "\u00ad", "ﬁ"]
    )
    | st.text(max_size=3),
    max_size=25,
).map("".join)


@quick
@given(texts, st.sampled_from(["en", "fr", "tr"]))
def test_offsets_point_at_each_word_in_order(text, language):
    rules, before = Words(TextSettings(language)), 0
    for word, start, end, _ in read(text, language):
        assert before <= start < end <= len(text)
        assert word in PLACEHOLDERS or word == rules.fold(text[start:end])
        assert not any(map(str.isalpha, text[before:start].replace("ʼ", "")))
        before = end


@quick
@given(texts, texts, texts)
def test_a_span_that_is_left_out_reads_as_a_gap(before, inside, after):
    span = (len(before), len(before) + len(inside) + 1)
    gap = before + " " * (len(inside) + 1) + after
    assert read(f"{before}({inside}{after}", left_out=(span,)) == read(gap)
