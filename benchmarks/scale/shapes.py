"""Corpora and lexicons of shapes that the campaign does not have."""

import re

import numpy as np

from cuelag import Document, load_lexicon


def _cut(documents, count, step, length, speaker):
    words = " ".join(d.text for d in documents).split()
    return [
        Document(str(n), " ".join(words[step * n : step * n + length]), {"speaker": speaker(n)})
        for n in range(count)
    ]


def posts(documents):
    return _cut(documents, 100_000, 16, 25, lambda n: f"S{n % 20}")


def small_groups(documents):
    return _cut(documents, 4000, 400, 400, lambda n: f"S{n // 2}")


def book(documents):
    return _cut(documents, 1, 0, 500_000, lambda _: "S")


def wide_word_list(folder):
    """The arguments of `lexicon import` for a tree of 64 nodes."""
    leaves = {f"b{branch}": [f"b{branch}-{leaf}" for leaf in range(8)] for branch in range(7)}
    (tree := folder / "tree.yaml").write_text(str(leaves))
    names, rng = (
        [*leaves, *(n for below in leaves.values() for n in below)],
        np.random.default_rng(0),
    )
    terms = [cue.term for cue in load_lexicon("us-congress").cues[::5]]
    rows = (f"{term},{rng.choice(names)}\n" for term in terms if re.fullmatch("[a-z_]+", term))
    (words := folder / "words.csv").write_text("term,ideology\n" + "".join(rows))
    return [words, "--tree", tree]
