import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuelag import Document, Lexicon, Tree, find_cues
from cuelag.lexicon.model import Cue

FIGURE_3 = (
    "Just compare this President's record with Ronald Reagan's first term. President Reagan also "
    "faced an economic crisis. In fact, in 1982, the unemployment rate peaked at nearly 11 "
    "percent. But in the two years that followed, he delivered a true recovery economic growth "
    "and job creation were three times higher than in the Obama Economy."
)


def read(text, terms, names=()):
    """The text as [lag, term, lag, ..., final lag], and the phrases that matched."""
    lexicon = Lexicon(Tree.flat("ab"), tuple(Cue(term, term, {"a": 1.0}) for term in terms))
    # The neighbours must not leak into the text between them.
    _, found, _ = find_cues(
        [Document("", "tax"), Document("", text), Document("", "cut")], lexicon, names
    )
    steps = [
        part for lag, cue in zip(found.lag, found.cue, strict=True) for part in (lag, terms[cue])
    ]
    return [*steps, found.final_lag], [
        text[a:b] for a, b in zip(found.start, found.end, strict=True)
    ]


def test_figure_3():
    terms = [
        "ronald_reagan",
        "presid_reagan",
        "econom_crisi",
        "unemploy_rate",
        "econom_growth",
        "job_creation",
    ]
    steps, phrases = read(FIGURE_3, terms)
    assert steps[::2] == [6, 2, 3, 5, 17, 1, 9]
    assert steps[1::2] == terms
    assert phrases[:3] == ["Ronald Reagan's", "President Reagan", "economic crisis"]


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("a big tax cut now", ["tax_cut", "big_tax_cut", "big_tax"], [1, "big_tax_cut", 1]),
        ("a big tax cut now", ["tax_cut", "big_tax"], [1, "big_tax", 0, "tax_cut", 1]),
        ("tax, cut. Tax\n\ncut", ["tax_cut"], [4]),
        ("TAX\ncuts and tax-cutting", ["tax_cut"], [0, "tax_cut", 1, "tax_cut", 0]),
        ("the war on terror", ["war_on_terror"], [1, "war_on_terror", 0]),
        ("taxes taxation", ["tax*", "tax", "taxa*"], [0, "tax", 0, "taxa*", 0]),
        ("illegal immigrants", ["illeg_immigr*"], [0, "illeg_immigr*", 0]),
        ("costs $3.5 trillion", ["<money>_trillion"], [1, "<money>_trillion", 0]),
        ("", ["tax_cut"], [0]),
    ],
)
def test_overlaps_breaks_and_wildcards(text, terms, expected):
    assert read(text, terms)[0] == expected


def test_names_are_masked_as_spans_and_never_as_stems():
    text = "Senator Price, Mr. White, Ann B. Price: gas prices, White House, Senate prices"
    terms = ["senat_price", "ann", "white", "ga_price", "white_hous"]
    steps, phrases = read(text, terms, ["Ann Beth Price (GA)", "White, Lee"])
    assert phrases == ["gas prices", "White House", "Senate prices"]
    assert steps[0] == 7


WORDS = st.lists(st.sampled_from(["x", "y", "z"]), min_size=1, max_size=3)


@given(st.lists(st.sampled_from("xyz"), max_size=25), st.lists(WORDS, min_size=1, max_size=6))
def test_matches_are_the_spans_that_no_other_contains(words, phrases):
    spans = {
        (a, a + len(p)) for p in phrases for a in range(len(words)) if words[a : a + len(p)] == p
    }
    kept = sorted(
        s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)
    )
    steps, _ = read(" ".join(words), ["_".join(phrase) for phrase in phrases])
    assert steps[1::2] == ["_".join(words[a:b]) for a, b in kept]
    ends, starts = [0, *(b for _, b in kept)], [*(a for a, _ in kept), len(words)]
    assert steps[::2] == [max(start - end, 0) for start, end in zip(starts, ends, strict=True)]
