"""Invented speeches on three issues. Both sides speak of poverty largely in the left's words."""

import numpy as np

from cuelag import Document
from cuelag.lexicon.formats.issues import read_issues
from cuelag.readers import Source
from support.texts import FILLER, NEUTRAL, PHRASES

MARKERS = {"poverty": "hunger", "army": "soldiers", "farms": "harvest"}
ISSUES_YAML = "".join(f"{issue}: [{word}]\n" for issue, word in MARKERS.items())
LEFT_RATE = {"poverty": (1, 0.55), "army": (0.45, 0), "farms": (0.8, 0.2)}
"""On each issue, the part of a left and of a right author's phrases that are the left's."""


def issues():
    return read_issues(Source.of("issues.yml", ISSUES_YAML), "en")[0]


def passage(rng, issue, right):
    """A paragraph by someone who is so far, from 0 to 1, towards the right."""
    rate, sentences = np.interp(right, [0, 1], LEFT_RATE[issue]), []
    for _ in range(3):
        sided = [rng.choice(PHRASES["left" if rng.random() < rate else "right"]) for _ in range(2)]
        phrases = rng.permutation([MARKERS[issue], rng.choice(NEUTRAL), *sided])
        sentences.append(" ".join(f"{' '.join(rng.choice(FILLER, 5))} {p}" for p in phrases))
    return ". ".join(sentences) + "."


def speeches(rng, metadata, right, mix=(1, 1, 1), count=12, passages=4):
    """`right` is one number, or one for each issue. `mix` has the odds of each issue."""
    sides = dict(zip(MARKERS, np.broadcast_to(right, 3), strict=True))
    chosen = rng.choice(list(MARKERS), (count, passages), p=np.divide(mix, sum(mix)))
    return [
        Document(
            "-".join([*metadata.values(), str(number)]),
            "\n\n".join(passage(rng, issue, sides[issue]) for issue in row),
            metadata,
        )
        for number, row in enumerate(chosen)
    ]


def references(seed=0):
    rng = np.random.default_rng(seed)
    return [
        document
        for right, side in enumerate(("left", "right"))
        for author in range(16)
        for document in speeches(
            rng, {"ideology": side, "author": f"{side}{author}", "year": "1990"}, right, passages=2
        )
    ]


def campaign(seed=1):
    """Red turns to poverty and keeps its views. Blue keeps its subjects, and moves on the army."""
    rng = np.random.default_rng(seed)
    plan = [
        ("Blue", "early", 0, (1, 1, 1)),
        ("Blue", "late", (0, 1, 0), (1, 1, 1)),
        ("Red", "early", 1, (1, 4, 1)),
        ("Red", "late", 1, (4, 1, 1)),
    ]
    return [
        document
        for speaker, epoch, right, mix in plan
        for document in speeches(rng, {"speaker": speaker, "epoch": epoch}, right, mix, 30)
    ]
