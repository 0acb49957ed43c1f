"""The measurements. Each returns rows for a table."""

from dataclasses import replace

import numpy as np

from benchmarks import corpora
from benchmarks.validity.baselines import PLACES
from cuelag import (
    LearnSettings,
    Quantity,
    RunSettings,
    contrast,
    infer,
    judge,
    learn,
    parse_hypotheses,
)
from cuelag.analysis.hypotheses import table_3

BY_EPOCH = RunSettings(by=("speaker", "epoch"))


def positions(run):
    places = [PLACES[name] for name in run.states.names]
    return {group.key["author"]: np.dot(group.own_means, places) for group in run.groups}


def correlations(scores, truth, party, rivals):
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


def left_rates(run):
    """Shape (3, groups): left / (left + right), and its interval."""
    left, right = (run.states.subtrees[run.states.index(name)] for name in ("left", "right"))
    rows = []
    for group in run.groups:
        rates = [
            (s @ left + 1e-9) / (s @ left + s @ right + 2e-9)
            for s in (np.array(group.own_means), group.draws["reported"])
        ]
        rows.append([rates[0], *np.quantile(rates[1], [0.025, 0.975])])
    return np.transpose(rows)


def mixture_scores(truth, estimate, lower=None, upper=None):
    """Mean absolute error, and the intervals' coverage, width and score (Gneiting and Raftery)."""
    error = f"{np.abs(estimate - truth).mean():.3f}"
    if lower is None:
        return [error, "", "", ""]
    missed = np.maximum(lower - truth, 0) + np.maximum(truth - upper, 0)
    width = (upper - lower).mean()
    return [
        error,
        f"{(missed == 0).mean():.0%}",
        f"{width:.2f}",
        f"{width + 40 * missed.mean():.2f}",
    ]


def table_3_counts(run):
    judged = judge(run, parse_hypotheses(table_3()))
    kinds = ("supported", "contradicted", "undecided", "untestable")
    # The paper counted a statement as right if its point estimate fell on the right side.
    tested = [j for j in judged if j.contrast]
    right = sum((j.contrast.difference > 0) == (" is above " in j.statement) for j in tested)
    against = ", ".join(dict.fromkeys(j.hypothesis for j in judged if j.verdict == "contradicted"))
    return [
        *(sum(j.verdict == kind for j in judged) for kind in kinds),
        f"{right} of {len(tested)}",
        against,
    ]


def seed_gap(campaign, lexicon):
    runs = [infer(campaign, lexicon, replace(BY_EPOCH, seed=seed)) for seed in (1, 2)]
    means = [[s.mean or 0 for group in run.groups for s in group.shares] for run in runs]
    gap = np.abs(np.subtract(*means)).max()
    return f"converged: {all(run.converged for run in runs)}; largest gap {gap:.4f}"


def _lean(run, one, other):
    return contrast(run, *(Quantity("left - right", where) for where in (one, other)))


def false_alarms(campaign, lexicon, speaker, trials=40):
    """How often random halves of one speaker's speeches seem to differ."""
    speeches = [d for d in campaign if d.metadata["speaker"] == speaker]
    names = tuple({d.metadata["speaker"] for d in campaign})
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(trials):
        halves = rng.permutation(len(speeches)) % 2
        split = [
            replace(d, metadata={"half": str(h)}) for d, h in zip(speeches, halves, strict=True)
        ]
        run = infer(split, lexicon, RunSettings(by=("half",), mask_names=names))
        found = _lean(run, {"half": "0"}, {"half": "1"})
        alarms += not found.lower <= 0 <= found.upper
    return f"{alarms} of {trials}"


def power(pool, lexicon, trials=100):
    """How often two speakers of 30 speeches, whose left rates are 0.25 apart, are told apart."""
    rng, found = np.random.default_rng(2), 0
    for low in rng.uniform(0, 0.75, trials):
        documents, _ = corpora.mixed_speakers(pool, [low + 0.25, low], rng, speeches=30)
        run = infer(documents, lexicon, RunSettings(by=("voice",)))
        found += _lean(run, {"voice": "0000"}, {"voice": "0001"}).lower > 0
    return f"{found} of {trials}"


def irish_budget(speeches):
    sides = {"lenihan": "government", "bruton": "opposition", "burton": "opposition"}
    labelled = [
        replace(d, metadata=d.metadata | {"side": sides[d.id]}) for d in speeches if d.id in sides
    ]
    lexicon = learn(labelled, settings=LearnSettings(label_column="side"))
    others = [d for d in speeches if d.id not in sides]
    run = infer(others, lexicon, RunSettings(by=("speaker", "party")))
    rows = [
        [*group.key.values(), group.cue_count, f"{s.mean:.2f} ({s.lower:.2f} to {s.upper:.2f})"]
        for group in run.groups
        for s in group.shares
        if (s.ideology, s.scope) == ("government", "subtree")
    ]
    return sorted(rows, key=lambda row: row[-1], reverse=True), run.notes


def lexicon_swap(campaign, training):
    """Whether the intervals cover what another set of reference authors would have given."""
    authors = sorted({(d.metadata["ideology"], d.metadata["author"]) for d in training})
    sides = []
    for half in (authors[::2], authors[1::2]):
        names = {author for _, author in half}
        lexicon = learn([d for d in training if d.metadata["author"] in names], corpora.TREE)
        run = infer(campaign, lexicon, BY_EPOCH)
        left = run.states.subtrees[run.states.index("left")]
        sides.append(np.array([group.draws["reported"] @ left for group in run.groups]))
    gaps = sides[0] - np.random.default_rng(0).permuted(sides[1], axis=1)
    lower, upper = np.quantile(gaps, [0.025, 0.975], axis=1)
    agreeing, largest = ((lower <= 0) & (upper >= 0)).sum(), np.abs(gaps.mean(axis=1)).max()
    return f"{agreeing} of {len(gaps)}; largest gap {largest:.2f}"
