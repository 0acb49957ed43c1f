"""Tests C to G: campaigns, single speeches, and texts that are not politics."""

from dataclasses import replace
from functools import cache

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.report import table
from cuelag import Quantity, RunSettings, contrast, infer, judge, parse_hypotheses
from cuelag.analysis.hypotheses import table_3

BY_EPOCH = RunSettings(by=("speaker", "epoch"))
CAMPAIGN = "campaign-2008-2012"
MOVERS = {"Mitt Romney": "2012", "John McCain": "2008"}


@cache
def campaign_run(study, name=CAMPAIGN, **settings):
    return infer(study.load(name), study.outside_lexicon, replace(BY_EPOCH, **settings))


def share(group, ideology, scope="subtree"):
    return next(s.mean for s in group.shares if (s.ideology, s.scope) == (ideology, scope))


def own_side(documents, key):
    party = next(d.metadata["party"] for d in documents if d.metadata["speaker"] == key["speaker"])
    return "right" if party[0] in "RL" else "left"


def interval(estimate, middle="mean"):
    return f"{getattr(estimate, middle):+.2f} ({estimate.lower:+.2f} to {estimate.upper:+.2f})"


def on_own_side(run, documents):
    """For each document, whether it has more of its party's side than of the other."""
    left, right = (run.states.subtrees[pole] for pole in run.states.poles)
    return np.array(
        [
            r.shares is not None
            and (r.shares @ right > r.shares @ left) == (d.metadata["party"][0] == "R")
            for d, r in zip(documents, run.documents, strict=True)
        ]
    )


def c(study, given):
    def rows():
        for transitions in ("clip", "hmm", "mix", "nores")[: 4 if len(given.variants) > 1 else 1]:
            settings = (
                {} if transitions == "clip" else {"transitions": transitions, "max_sweeps": 1000}
            )
            run = campaign_run(study, **settings)
            judged = judge(run, parse_hypotheses(table_3()))
            kinds = ("supported", "contradicted", "undecided", "untestable")
            # The paper counted a statement as right if its point estimate fell on the right side.
            tested = [j for j in judged if j.contrast]
            wrong = [
                j for j in tested if (j.contrast.difference > 0) != (" is above " in j.statement)
            ]
            yield [
                transitions,
                run.converged,
                *(sum(j.verdict == kind for j in judged) for kind in kinds),
                f"{len(tested) - len(wrong)} of {len(tested)}",
                ", ".join(j.hypothesis for j in wrong),
            ]

    verdicts = ["Supported", "Contradicted", "Undecided", "Untestable", "Right by sign", "Wrong"]
    table("C. The paper's Table 3", ["Transitions", "Converged", *verdicts], rows())


def misfiled(speeches, lexicon, hosts, seed=0):
    """How many of five speeches from the other party, among 70 of each host's, keep their side."""
    rng, documents, stray = np.random.default_rng(seed), [], []
    for host in hosts:
        own = [d for d in speeches if d.metadata["speaker"] == host]
        party = own[0].metadata["party"]
        others = [
            d for d in speeches if d.metadata["party"] != party and len(d.text.split()) > 1500
        ]
        chosen = [
            pool[at]
            for pool, n in ((own, 70), (others, 5))
            for at in rng.permutation(len(pool))[:n]
        ]
        documents += [replace(d, metadata=d.metadata | {"host": host}) for d in chosen]
        stray += [d.metadata["party"] != party for d in chosen]
    run = infer(documents, lexicon, RunSettings(by=("host",), max_sweeps=400))
    return f"{on_own_side(run, documents)[stray].sum()} of {sum(stray)}"


def d(study, _):
    hosts = ("Barack Obama", "Hillary Clinton", "John McCain", "Mitt Romney")
    found = [
        misfiled(study.load(CAMPAIGN), study.outside_lexicon, hosts, seed) for seed in range(3)
    ]
    table("D. Misfiled speeches", ["Draw of speeches", "On their own side"], enumerate(found, 1))


def e(study, _):
    run = infer(study.load("not-politics"), study.outside_lexicon, RunSettings(by=("id",)))
    rows = [[g.key["id"], f"{1 - share(g, 'background', 'own'):.1%}"] for g in run.groups]
    table("E. Not politics", ["Text", "Outside the background"], rows)


def false_alarms(speeches, lexicon, trials=40):
    """How often random halves of one speaker's speeches seem to differ in position."""
    rng = np.random.default_rng(0)
    halves = [
        replace(d, metadata=d.metadata | {"trial": str(trial), "half": str(half)})
        for trial in range(trials)
        for d, half in zip(speeches, rng.permutation(len(speeches)) % 2, strict=True)
    ]
    run = infer(halves, lexicon, RunSettings(by=("trial", "half"), chains=1, max_sweeps=400))
    found = [
        contrast(run, *(Quantity("position", {"trial": str(trial), "half": h}) for h in "01"))
        for trial in range(trials)
    ]
    return f"{sum(not each.lower <= 0 <= each.upper for each in found)} of {trials}"


def f(study, _):
    speeches, run = study.load(CAMPAIGN), campaign_run(study)
    rows = [
        [
            *g.key.values(),
            *(f"{share(g, name):.0%}" for name in ("left", "center", "right")),
            f"{share(g, 'background', 'own'):.0%}",
            interval(g.position),
        ]
        for g in run.groups
    ]
    header = ["Speaker", "Epoch", "Left", "Center", "Right", "Background", "Position"]
    table("F. The campaigns", header, rows)

    def checks():
        other = campaign_run(study, seed=2)
        yield ["Both seeds converge", run.converged and other.converged]
        means = [[s.mean or 0 for g in each.groups for s in g.shares] for each in (run, other)]
        yield ["The largest gap between them", f"{np.abs(np.subtract(*means)).max():.3f}"]
        least = min(share(g, own_side(speeches, g.key)) for g in run.groups)
        yield ["The least share of a group's own side", f"{least:.0%}"]
        for speaker, year in MOVERS.items():
            stages = ({"speaker": speaker, "epoch": f"{year} {e}"} for e in ("general", "primary"))
            move = contrast(run, *(Quantity("position", stage) for stage in stages))
            yield [f"{speaker}'s move in {year}", interval(move, "difference")]
        for speaker in ("John McCain", "Barack Obama"):
            own = [d for d in speeches if d.metadata["speaker"] == speaker]
            yield [
                f"Random halves of {speaker} that differ",
                false_alarms(own, study.outside_lexicon),
            ]

    table("F. Seeds and contrasts", ["Check", "Result"], checks())


def g(study, given):
    speeches = study.load("campaign-2016")
    right = np.array([d.metadata["party"][0] == "R" for d in speeches])

    def rows():
        run = infer(speeches, study.outside_lexicon, RunSettings(by=("id",), max_sweeps=400))
        places = [result.intervals.position.mean for result in run.documents]
        yield [
            "cuelag",
            f"{roc_auc_score(right, places):.3f}",
            f"{on_own_side(run, speeches).mean():.1%}",
        ]
        if given.baselines:
            scores = study.classifier.score([d.text for d in speeches])
            yield [
                "TF-IDF logistic",
                f"{roc_auc_score(right, scores):.3f}",
                f"{((scores > 0.5) == right).mean():.1%}",
            ]

    table(
        f"G. {len(speeches)} speeches of 2016, each alone",
        ["Method", "AUC", "On their side"],
        rows(),
    )
