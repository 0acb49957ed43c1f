"""Small invented corpora whose right answers are known."""

import json

import numpy as np

from cuelag import Document, Lexicon, Tree
from cuelag.lexicon.model import LISTED_WEIGHT, Cue

PHRASES = {
    "left": [
        "minimum wage",
        "climate change",
        "civil rights",
        "public schools",
        "working families",
    ],
    "right": ["tax relief", "border security", "small government", "free market", "school choice"],
    "far-right": ["gold standard", "states sovereignty", "federal tyranny"],
    "center": ["common ground", "bipartisan deal", "practical solutions"],
}
NEUTRAL = ["next year", "great country", "good morning", "new plan", "hard work", "town hall"]
FILLER = ["and", "so", "we", "will", "be", "there", "for", "the", "of", "it", "with", "them"]


def speech(rng, mixture, phrases=60, extra=()):
    """Phrases from ideologies at the given rates, between stop words."""
    parts = []
    for name in rng.choice(list(mixture), phrases, p=list(mixture.values())):
        pool = PHRASES[name] if rng.random() < 0.6 else [*NEUTRAL, *extra]
        parts += [*rng.choice(FILLER, rng.integers(1, 9)), rng.choice(pool)]
    return " ".join(parts) + "."


def mixed_speech(rng, left, passages=4):
    """Passages that are each wholly of the left, at that rate, or of the right."""
    sides = np.where(rng.permutation(passages) + rng.random() < left * passages, "left", "right")
    return " ".join(speech(rng, {side: 1}, 20) for side in sides)


def references(authors=8, seed=0):
    """Each label has several authors. `populist` texts are just like the rest of the right's."""
    rng = np.random.default_rng(seed)
    mixtures = {
        "left": {"left": 0.97, "right": 0.03},
        "center": {"center": 0.8, "left": 0.1, "right": 0.1},
        "right": {"right": 0.97, "left": 0.03},
        "populist": {"right": 0.97, "left": 0.03},
        "far-right": {"right": 0.5, "far-right": 0.5},
    }
    return [
        Document(
            f"{label}-{author}-{number}",
            speech(rng, mixture, 25),
            {"ideology": label, "author": f"{label} {author}"},
        )
        for label, mixture in mixtures.items()
        for author in range(authors)
        for number in range(4)
    ]


def campaign(seed=1, speeches=6):
    """Blue stays on the left. Red is on the right, and moves towards the left for the general."""
    rng = np.random.default_rng(seed)
    rates = {("Blue", "primary"): 0.95, ("Red", "primary"): 0.03, ("Red", "general"): 0.3}
    return [
        Document(
            f"{speaker}/{epoch}/{number}",
            mixed_speech(rng, rate),
            {
                "speaker": speaker,
                "epoch": epoch,
                "date": f"2008-{2 + 7 * (epoch == 'general'):02}-1{number % 10}",
            },
        )
        for (speaker, epoch), rate in rates.items()
        for number in range(speeches)
    ]


def word_list():
    from cuelag import TextSettings
    from cuelag.lexicon.masking import phrase_terms

    tree = Tree.from_nested({"left": None, "right": ["far-right"]})
    cues = [
        Cue(term, phrase, {name: LISTED_WEIGHT})
        for name in tree.names[1:]
        for term, phrase in zip(
            phrase_terms(PHRASES[name], TextSettings()), PHRASES[name], strict=True
        )
    ]
    return Lexicon(tree, tuple(cues))


WORD_LIST_CSV = "term,ideology\n" + "".join(
    f"{phrase},{name}\n" for name in ("left", "right") for phrase in PHRASES[name]
)


def as_jsonl(documents):
    return "".join(json.dumps({"id": d.id, "text": d.text, **d.metadata}) + "\n" for d in documents)


THEMES = {
    "populist": (
        ["corrupt elites", "rigged system", "forgotten people", "political class"],
        ["secret bankers", "backroom deals", "ordinary folks"],
    ),
    "green": (
        ["wind farms", "clean rivers", "carbon tax", "solar panels"],
        ["wild meadows", "electric buses", "warm homes"],
    ),
}
"""For each theme, its seeds, and the phrases that only its texts use beside them."""
SEEDS_YAML = "".join(f"{name}: [{', '.join(seeds)}]\n" for name, (seeds, _) in THEMES.items())


def themed(authors=12, seed=2):
    """Unlabelled texts. Each author has three on each theme, with one seed each, and nine plain."""
    rng = np.random.default_rng(seed)

    def text(phrases):
        phrases = rng.permutation([*phrases, *rng.choice(NEUTRAL, 18)])
        return " ".join(f"{' '.join(rng.choice(FILLER, 5))} {phrase}" for phrase in phrases) + "."

    kinds = [(name, turn) for name in THEMES for turn in range(3)] + [("", 0)] * 9
    return [
        Document(
            f"{author}-{at}",
            text([THEMES[name][0][(author + turn) % 4], *THEMES[name][1]] if name else []),
            {"author": f"Author {author}"},
        )
        for author in range(authors)
        for at, (name, turn) in enumerate(kinds)
    ]


def manifestos(seed=4):
    """One text for each party and election. After 1983 the Workers move to the right."""
    rng = np.random.default_rng(seed)
    years = [*range(1951, 1980, 4), 1983, 1987, 1992, 1997]
    moved = {1987: 0.8, 1992: 0.6, 1997: 0.4}

    def text(left):
        chapters = {"left": round(400 * left), "right": round(400 * (1 - left))}
        return " ".join(speech(rng, {side: 1}, size) for side, size in chapters.items() if size)

    return [
        Document(
            f"{party} {year}",
            text(moved.get(year, 1) if side == "left" else 0),
            {"party": party, "year": str(year), "ideology": side},
        )
        for party, side in [("Owners", "right"), ("Workers", "left")]
        for year in years
    ]


def rated(speakers=12, seed=3):
    """Three speeches by each speaker. The higher their `expert` score, the further right."""
    rng = np.random.default_rng(seed)
    return [
        Document(
            f"talk-{at}-{number}",
            mixed_speech(rng, 1 - at / (speakers - 1), 6),
            {
                "speaker": f"Speaker {at}",
                "expert": f"{at + 0.5}",
                "party": "Blue" if at < speakers / 2 else "Red",
            },
        )
        for at in range(speakers)
        for number in range(3)
    ]
