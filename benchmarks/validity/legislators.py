"""Tests A and B: unseen legislators, and known mixtures of their passages."""

from itertools import chain

import numpy as np

from benchmarks import corpora
from benchmarks.report import table
from benchmarks.validity import fitted
from cuelag import Quantity, RunSettings, contrast, infer

# Each variant changes one thing: (settings of learning, settings of the run).
VARIANTS = {
    "default": ({}, {}),
    "hmm": ({}, {"transitions": "hmm"}),
    "mix": ({}, {"transitions": "mix"}),
    "nores": ({}, {"transitions": "nores"}),
    "paper emissions": ({}, {"emissions": "paper"}),
    "sage-paper": ({"method": "sage-paper"}, {}),
    "pmi": ({"method": "pmi"}, {}),
    "wapmi": ({"method": "wapmi"}, {}),
}
# These tests average over hundreds of groups, so each group can have a small budget.
BUDGET = {"max_sweeps": 400, "chains": 2}
SPEAKERS = 400


def run_variant(study, variant, documents, by):
    learning, running = VARIANTS[variant]
    return infer(documents, study.congress(**learning), RunSettings(by=(by,), **running, **BUDGET))


def scores_of(run):
    """Each group's position, and the right's part of its left and right."""
    left, right = (run.states.subtrees[pole] for pole in run.states.poles)
    means = np.array([group.own_means for group in run.groups])
    ratio = means @ right / (means @ left + means @ right)
    return np.array([group.position.mean for group in run.groups]), ratio


def correlations(scores, truth, party, rivals=()):
    """Pearson's r overall and within each party.

    Beside each is a paired bootstrap's 95% interval for the gap to the best of the `rivals`.
    """
    cells = []
    for chosen in (party != "", party == "D", party == "R"):
        samples = np.random.default_rng(0).choice(np.flatnonzero(chosen), (2000, chosen.sum()))

        def r(values, index):
            return np.corrcoef(values[index], truth[index])[0, 1]

        cell = f"{r(scores, chosen):.3f}"
        if rivals:
            best = max(rivals, key=lambda values: r(values, chosen))
            low, high = np.quantile([r(scores, s) - r(best, s) for s in samples], [0.025, 0.975])
            cell += f" ({low:+.2f} to {high:+.2f})"
        cells.append(cell)
    return cells


def _legislators(title, test, runs, rivals):
    """`runs` and `rivals` are functions of the documents, and of each author's whole text."""
    authors = corpora.by_author([d for d in test if "nominate" in d.metadata])
    truth, party = (
        np.array([texts[0].metadata[key] for texts in authors.values()])
        for key in ("nominate", "party")
    )
    texts = [" ".join(d.text for d in documents) for documents in authors.values()]
    rivals = {name: score(texts) for name, score in rivals.items()}

    def rows():
        for name, measure in runs.items():
            run = measure([*chain(*authors.values())])
            order = np.argsort([group.key["author"] for group in run.groups])
            for kind, scores in zip(("position", "ratio"), scores_of(run), strict=True):
                found = correlations(scores[order], truth.astype(float), party, rivals.values())
                yield [f"{name}, {kind}", *found]
        for name, scores in rivals.items():
            yield [name, *correlations(scores, truth.astype(float), party)]

    header = ["Method", "All", "Democrats", "Republicans"]
    table(f"{title}. {len(authors)} unseen legislators", header, rows())


def a(study, given):
    training, test = study.split("congress")
    runs = {v: lambda ds, v=v: run_variant(study, v, ds, "author") for v in given.variants}
    rivals = {
        "Counting cues": lambda texts: fitted.right_part(study.congress(), texts),
        "Wordscores": lambda texts: fitted.wordscores(training).score(texts),
        "TF-IDF logistic": lambda texts: fitted.classifier(training, False).score(texts),
    }
    _legislators("A", test, runs, rivals if given.baselines else {})


def a2(study, given):
    runs = {"default": lambda ds: infer(ds, study.lexicon, RunSettings(by=("author",), **BUDGET))}
    rivals = {"TF-IDF logistic": lambda texts: study.classifier.score(texts)}
    _legislators("A2", study.split("recent")[1], runs, rivals if given.baselines else {})


def left_rates(run):
    """Shape (3, groups): (1 − position) / 2, and its interval."""
    places = [(g.position.mean, g.position.upper, g.position.lower) for g in run.groups]
    return (1 - np.transpose(places)) / 2


def mixture_scores(truth, estimate, lower=None, upper=None):
    """Mean absolute error, as it is and within 0 to 1, and the intervals' coverage and width."""
    errors = [f"{np.abs(each - truth).mean():.3f}" for each in (estimate, estimate.clip(0, 1))]
    if lower is None:
        return [*errors, "", ""]
    covered = (lower <= truth) & (truth <= upper)
    return [*errors, f"{covered.mean():.0%}", f"{(upper - lower).mean():.2f}"]


def mixtures(study, **shape):
    rng, pool = np.random.default_rng(1), corpora.passages(study.split("congress")[1])
    return corpora.mixed_speakers(pool, rng.random(SPEAKERS), rng, **shape)


def b(study, given, two_authors=False):
    documents, truth = mixtures(study, two_authors=two_authors)
    speakers = [[d.text for d in documents[at : at + 8]] for at in range(0, len(documents), 8)]

    def rows():
        for variant in ["default"] if two_authors else given.variants:
            size = SPEAKERS if variant == "default" else given.variant_speakers
            found = left_rates(run_variant(study, variant, documents[: 8 * size], "voice"))
            yield [variant, size, *mixture_scores(truth[:size], *found)]
        if not given.baselines:
            return
        counted = 1 - fitted.right_part(study.congress(), map(" ".join, speakers))
        yield ["Counting cues", SPEAKERS, *mixture_scores(truth, counted)]
        training, test = study.split("congress")
        classifier = fitted.classifier(training, on_windows=True)
        rates = np.array([fitted.left_rate(classifier, texts) for texts in speakers])
        yield ["Classify and count", SPEAKERS, *mixture_scores(truth, rates)]
        hit, false = fitted.error_rates(classifier, corpora.passages(test))
        adjusted = (rates - false) / (hit - false)
        yield ["Adjusted classify and count", SPEAKERS, *mixture_scores(truth, adjusted)]

    header = ["Method", "Speakers", "Mean error", "Held to 0-1", "Coverage", "Width"]
    table("B. Known mixtures" + " of two authors" * two_authors, header, rows())


def b2(study, given):
    b(study, given, two_authors=True)


def power(study, _, trials=100):
    """How often two speakers of 30 speeches, whose left rates are 0.25 apart, are told apart."""
    rng, pool, found = np.random.default_rng(2), corpora.passages(study.split("congress")[1]), 0
    lows = rng.uniform(0, 0.75, trials)
    documents, _ = corpora.mixed_speakers(pool, np.c_[lows, lows + 0.25].ravel(), rng, speeches=30)
    run = run_variant(study, "default", documents, "voice")
    for first in range(0, 2 * trials, 2):
        sides = (Quantity("position", {"voice": f"{at:04}"}) for at in (first, first + 1))
        found += contrast(run, *sides).lower > 0
    table(
        "Power", ["Check", "Result"], [["Speakers 0.25 apart, told apart", f"{found} of {trials}"]]
    )
