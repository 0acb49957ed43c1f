"""Tests K and L: why a position moved, and positions on issues."""

import numpy as np

from benchmarks import corpora
from benchmarks.report import table
from benchmarks.validity.speeches import campaign_run, interval
from cuelag import Document, RunSettings, explain_move, infer, issue_map
from cuelag.analysis.issue_wording import differs
from cuelag.lexicon.subjects import find_subjects
from cuelag.text.tokens import tokenise

TRIALS = 100
FEWEST_TEXTS = 30
"""An issue is used only if each side has this many texts on it."""
# What a speaker is made of: (the texts, how many speeches, the words of each).
SHAPES = {
    "12 speeches of passages": ("passages", 12, 2500),
    "12 speeches of whole texts": ("texts", 12, 2500),
    "80 whole texts": ("texts", 80, 1),
}


def _pools(documents, lexicon):
    """For passages and for whole texts: on each issue, each side's."""
    tokens, issues = tokenise(documents, lexicon.text), len(lexicon.issues.terms)
    found = find_subjects(documents, tokens, lexicon.issues)
    owner, words = (
        np.searchsorted(tokens.bounds, found.bounds[:-1], "right") - 1,
        np.diff(found.bounds),
    )
    right = [corpora.branch(d) == "right" for d in documents]
    pools = {kind: [([], []) for _ in range(issues)] for kind in ("passages", "texts")}
    for at in np.flatnonzero((found.issue < issues) & (words > 40) & (words < 400)):
        start, end = tokens.start[found.bounds[at]], tokens.end[found.bounds[at + 1] - 1]
        text = f"{documents[owner[at]].text[start:end]}."
        pools["passages"][found.issue[at]][right[owner[at]]].append(text)
    time = np.zeros((len(documents), issues + 1))
    np.add.at(time, (owner, found.issue), words)
    for document, side, row in zip(documents, right, time, strict=True):
        if 150 < row.sum() < 1200 and row[:-1].max() > 0.4 * row.sum():
            pools["texts"][row[:-1].argmax()][side].append(document.text)
    return {k: [p for p in each if min(map(len, p)) >= FEWEST_TEXTS] for k, each in pools.items()}


def _speaker(rng, pools, mix, right, speeches, length, metadata):
    for number in range(speeches):
        parts = []
        while sum(len(part.split()) for part in parts) < length:
            pool = pools[rng.choice(len(pools), p=mix)][int(rng.random() < right)]
            parts.append(pool[rng.integers(len(pool))])
        yield Document(f"{'/'.join(metadata.values())}/{number}", "\n\n".join(parts), metadata)


def k(study, _):
    test = [d for d in study.split("recent")[1] if corpora.branch(d) != "center"]
    pools, rng = _pools(test, study.lexicon), np.random.default_rng(0)
    settings = RunSettings(by=("voice",), chains=1, max_sweeps=400, mask_names=())

    def trial(number, kind, *size):
        side, (mix, other) = number % 2, rng.dirichlet(np.full(len(pools[kind]), 0.5), 2)
        voices = {"first": (mix, side), "subjects": (other, side), "side": (mix, abs(side - 0.5))}
        documents = [
            document
            for voice, how in voices.items()
            for document in _speaker(rng, pools[kind], *how, *size, {"voice": voice})
        ]
        run = infer(documents, study.lexicon, settings)
        mixed, turned = (
            explain_move(run, {"voice": "first"}, {"voice": v}) for v in list(voices)[1:]
        )
        found = differs(turned.within) and (turned.within.mean > 0) != side
        return differs(mixed.total), differs(mixed.within), found

    rows = (
        [name, *(f"{part:.0%}" for part in np.mean([trial(n, *shape) for n in range(TRIALS)], 0))]
        for name, shape in SHAPES.items()
    )
    header = [
        "Other issues: the total differs",
        "The change within differs",
        "Half from the other side: found",
    ]
    table(f"K. Subjects and sides, in {TRIALS} trials each", ["A speaker is", *header], rows)


def issues(study, _):
    cells = issue_map(campaign_run(study, "campaign-2016"), ["speaker"])
    speakers = list(dict.fromkeys(cell.group["speaker"] for cell in cells))
    width = len(cells) // len(speakers)
    rows = (
        [row[0].issue, *(f"{c.time:.1%}, {'thin' if c.thin else interval(c)}" for c in row)]
        for row in (cells[at::width] for at in range(width))
    )
    table("L. Time and position by issue in 2016", ["Issue", *speakers], rows)
