"""The corpora of the validity tests, and the speakers that are made from them."""

import gzip
import json
import zlib
from dataclasses import dataclass

import numpy as np

from cuelag.documents import Document
from cuelag.tree import Tree

TREE = Tree.preset("us-2013")


def load(folder, name):
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [
        Document(
            row.pop("id"), row.pop("text"), {k: str(v) for k, v in row.items() if v is not None}
        )
        for row in rows
    ]


def branch(document):
    return TREE.names[TREE.path(TREE.index(document.metadata["ideology"]))[0]]


def development_split(documents, fold, folds=4):
    """Hold out some of the authors, for choosing methods without touching the test file."""
    # By name alone, so that an author is held out of every file.
    held = {d.metadata["author"] for d in documents}
    held = {author for author in held if zlib.crc32(author.encode()) % folds == fold}
    return (
        [d for d in documents if d.metadata["author"] not in held],
        [d for d in documents if d.metadata["author"] in held],
    )


def by_author(documents, min_words=5000):
    authors = {}
    for document in documents:
        authors.setdefault(document.metadata["author"], []).append(document)
    return {
        author: texts
        for author, texts in sorted(authors.items())
        if sum(len(d.text.split()) for d in texts) >= min_words
    }


@dataclass(frozen=True)
class Passage:
    author: str
    left: bool
    text: str
    words: int


def passages(documents):
    """The first 400 words of each text of 200 words or more, by an author of the left or right."""
    return [
        Passage(d.metadata["author"], branch(d) == "left", " ".join(words[:400]), len(words[:400]))
        for d in documents
        if branch(d) != "center"
        for words in map(str.split, d.text.split("\n\n"))
        if len(words) >= 200
    ]


def mixed_speakers(pool, rates, rng, speeches=8, two_authors=False):
    """Speakers who take each passage from the left at a given rate, and the left's true share."""
    sides = [[p for p in pool if p.left == left] for left in (False, True)]
    counts = dict(zip(*np.unique([p.author for p in pool], return_counts=True), strict=True))
    authors = [sorted({p.author for p in side if counts[p.author] >= 20}) for side in sides]
    documents, truth = [], []
    for number, rate in enumerate(rates):
        sources = sides
        if two_authors:
            chosen = [rng.choice(names) for names in authors]
            sources = [[p for p in s if p.author == a] for s, a in zip(sides, chosen, strict=True)]
        drawn = [sources[int(left)] for left in rng.random(9 * speeches) < rate]
        drawn = [source[rng.integers(len(source))] for source in drawn]
        truth.append(np.average([p.left for p in drawn], weights=[p.words for p in drawn]))
        for speech in range(speeches):
            text = " ".join(p.text for p in drawn[9 * speech : 9 * speech + 9])
            documents.append(Document(f"{number}/{speech}", text, {"voice": f"{number:04}"}))
    return documents, np.array(truth)
