"""Results that would mislead: references read as new, far-off texts, and one cue or speech."""

from dataclasses import replace

import numpy as np
import pytest

from cuelag import Document, Quantity, RunSettings, find_carriers, find_cues, infer, learn
from cuelag.archive import Archive, read_archive, write_archive
from cuelag.archive.reproduce import reproduce
from cuelag.lexicon.editing import Edit, apply_edit
from cuelag.lexicon.formats import read_lexicon, write_lexicon
from cuelag.readers import Source
from support import texts

QUICK = RunSettings(by=("id",), chains=1, max_sweeps=400)
WORDS = [f"{a}{b}{c}um" for a in "bdgk" for b in "aeiou" for c in "lmnpr"]


def noise(rng, words=1500):
    """Every text has the same chances of each word, so no label can be learned from them."""
    return " ".join(rng.choice(WORDS, words))


@pytest.fixture(scope="module")
def references():
    rng = np.random.default_rng(0)
    return [
        Document(f"{side}{at}", noise(rng), {"ideology": side, "date": f"{1950 + at}-05-01"})
        for side in ("left", "right")
        for at in range(10)
    ]


@pytest.fixture(scope="module")
def overfitted(references):
    return learn(references)


def gap(run):
    """How much further right the right's references are read than the left's, in shares."""
    leans = [d.shares[2] - d.shares[1] for d in run.documents]
    return np.mean(leans[10:]) - np.mean(leans[:10])


@pytest.mark.slow
def test_references_lose_most_of_the_edge_that_they_have_from_being_learned(references, overfitted):
    run = infer(references, overfitted, QUICK)
    as_new = infer(references, replace(overfitted, held_out=None), QUICK)
    assert gap(run) < gap(as_new) / 3
    assert run.notes[1].startswith("The text of 20 of 20 groups was, wholly or in part, among")
    assert run.groups[0].cautions["references"].startswith("All of this text")


def test_a_part_is_found_in_any_case_and_spacing_and_a_quotation_is_not(references, overfitted):
    rng, words = np.random.default_rng(1), references[3].text.split()
    copied = "\n".join(words[200:1100]).upper()
    documents = [
        Document("part", f"{noise(rng, 900)} {copied}"),
        Document("empty", ""),
        Document("quotes", f"{noise(rng)} {' '.join(words[:40])}"),
        Document("new", noise(rng)),
        references[3],
    ]
    part, empty, quotes, new, whole = find_cues(documents, overfitted)
    assert (empty.fold, quotes.fold, new.fold) == (None, None, None)
    start = documents[0].text.index(copied)
    assert not part.fold[part.start < start - 600].any()
    assert set(part.fold[part.start > start + 600]) == set(whole.fold) != {0}


def test_other_texts_get_the_same_draws_beside_a_reference(references, overfitted):
    new = Document("new", noise(np.random.default_rng(1)))
    alone, beside = (infer([new, *more], overfitted, QUICK) for more in ([], references[-1:]))
    assert np.array_equal(alone.groups[0].draws["raw"], beside.groups[0].draws["raw"])


def test_the_folds_last_through_a_file_an_edit_and_an_archive(references, overfitted):
    assert read_lexicon(Source.of("a.csv", "".join(write_lexicon(overfitted))))[0] == overfitted
    cue = overfitted.cues[0]
    side = "left" if cue.ideology == "right" else "right"
    edited = apply_edit(overfitted, Edit(relabel={cue.term: side}))[0]
    before, after = (each.scores_for(np.ones(1)) for each in (overfitted, edited))
    assert np.array_equal(before[:, 1:], after[:, 1:])
    assert len(set(after[:, 0])) == 1

    run = infer(references[:2], overfitted, QUICK)
    archive = Archive("run", run, overfitted, "", references[:2], [0, 0], True)
    opened = read_archive(Source.of("run.zip", b"".join(write_archive(archive, texts=True))))
    assert opened.run.groups[0].cautions == run.groups[0].cautions
    assert (
        reproduce(opened).verdict == reproduce(replace(opened, has_texts=False)).verdict == "exact"
    )


def test_duplicates_among_the_references_count_once(references, overfitted):
    again = [replace(d, id=f"{d.id} again", text=f" {d.text.upper()}\n") for d in references[:7]]
    doubled = learn([*references, *again])
    assert replace(doubled, report=overfitted.report) == overfitted
    assert any("counted once: 7 left out" in note for note in doubled.report.notes)


@pytest.mark.slow
def test_a_text_under_two_labels_teaches_neither(references):
    misfiled = replace(references[-1], id="misfiled", metadata={"ideology": "left"})
    disputed, without = learn([misfiled, *references]), learn(references[:-1])
    assert disputed.cues == without.cues
    assert any(note.startswith("2 references were left out") for note in disputed.report.notes)


def test_texts_from_other_years_or_in_other_words_are_pointed_out(overfitted):
    rng = np.random.default_rng(1)
    documents = [
        Document("inside", noise(rng), {"date": "1959-12-31"}),
        Document("later", noise(rng), {"year": "1960"}),
        Document("other words", noise(rng, 300) + " and so on" * 400),
    ]
    run = infer(documents, overfitted, QUICK)
    assert [list(group.cautions) for group in run.groups] == [[], ["years"], ["vocabulary"]]
    assert "1950–1959" in run.groups[1].cautions["years"]


def carriers(before, after):
    documents = [
        Document(f"{epoch}{at}", text, {"epoch": epoch})
        for epoch, speeches in (("a", before), ("b", after))
        for at, text in enumerate(speeches)
    ]
    lexicon = texts.word_list()
    run = infer(documents, lexicon, RunSettings(by=("epoch",), max_sweeps=400))
    found = find_carriers(run, *(Quantity("position", {"epoch": epoch}) for epoch in "ba"))
    return [
        lexicon.cues[each.index].phrase if each.kind == "cue" else documents[each.index].id
        for each in found
    ]


def test_the_one_speech_or_cue_that_carries_a_shift_is_named():
    rng = np.random.default_rng(0)

    def speeches(left, count=12):
        return [texts.mixed_speech(rng, left, 4) for _ in range(count)]

    assert carriers(speeches(0.9), speeches(0.1)) == []
    assert carriers(speeches(1), [*speeches(1), texts.mixed_speech(rng, 0, 80)]) == ["b12"]
    plain = [texts.speech(rng, {"center": 1}, 30) + " tax relief, civil rights" for _ in range(24)]
    slogan = [text.replace("common ground", "minimum wage") for text in plain[12:]]
    assert carriers(plain[:12], slogan) == ["minimum wage"]
