"""The validity tests, as Markdown tables. docs/validation.md describes them and their data."""

import argparse
import sys
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.report import table
from benchmarks.validity import baselines, checks
from cuelag import LearnSettings, RunSettings, infer, learn

# Each variant changes one thing: (settings of learning, settings of the run). The variants that
# seldom converge get a small budget, or they would take hours.
VARIANTS = {
    "default": ({}, {}),
    "unfolded": ({"fold": False}, {"max_sweeps": 400}),
    "hmm": ({}, {"transitions": "hmm", "max_sweeps": 400}),
    "mix": ({}, {"transitions": "mix", "max_sweeps": 400}),
    "nores": ({}, {"transitions": "nores", "max_sweeps": 400}),
    "paper emissions": ({}, {"emissions": "paper", "max_sweeps": 400}),
    "sage-paper": ({"method": "sage-paper"}, {"max_sweeps": 400}),
    "pmi": ({"method": "pmi"}, {"max_sweeps": 400}),
    "wapmi": ({"method": "wapmi"}, {"max_sweeps": 400}),
}


class Study:
    def __init__(self, given):
        self.given = given
        self.training = corpora.load(given.data, "congress-train")
        if given.development is None:
            self.test = corpora.load(given.data, "congress-test")
        else:
            self.training, self.test = corpora.development_split(self.training, given.development)
        self.pool = corpora.passages(self.test)
        self.lexicon = cache(lambda **s: learn(self.training, corpora.TREE, LearnSettings(**s)))

    @cached_property
    def classifier(self):
        return baselines.Classifier(self.training, on_windows=True)

    @cached_property
    def campaign(self):
        return corpora.load(self.given.data, "campaign-2008-2012")

    def run(self, variant, documents, by):
        learning, running = VARIANTS[variant]
        return infer(documents, self.lexicon(**learning), RunSettings(by=(by,), **running))

    def a(self):
        authors = corpora.by_author(self.test)
        truth, party = (
            np.array([ds[0].metadata[k] for ds in authors.values()]) for k in ("nominate", "party")
        )
        texts = [" ".join(d.text for d in documents) for documents in authors.values()]
        counts = baselines.cue_counts(self.lexicon(), authors.values())
        rivals = {
            "Counting cues": counts
            @ [baselines.PLACES[n] for n in corpora.TREE.names]
            / counts.sum(axis=1),
            "Wordscores": baselines.Wordscores(self.training).score(texts),
            "TF-IDF logistic regression": baselines.Classifier(self.training, False).score(texts),
        }

        def rows():
            for variant in self.given.variants:
                found = checks.positions(self.run(variant, [*chain(*authors.values())], "author"))
                scores = np.array([found[author] for author in authors])
                yield [
                    variant,
                    *checks.correlations(scores, truth.astype(float), party, rivals.values()),
                ]
            for name, scores in rivals.items():
                yield [name, *checks.correlations(scores, truth.astype(float), party, [])]

        table(
            f"A. {len(authors)} unseen legislators",
            ["Method", "All", "Democrats", "Republicans"],
            rows(),
        )

    def b(self, two_authors=False):
        rng = np.random.default_rng(1)
        documents, truth = corpora.mixed_speakers(
            self.pool, rng.random(400), rng, two_authors=two_authors
        )
        speakers = [documents[at : at + 8] for at in range(0, len(documents), 8)]

        def rows():
            for variant in ["default"] if two_authors else self.given.variants:
                few = self.given.variant_speakers
                sizes = sorted({400, few}, reverse=True) if variant == "default" else [few]
                found = checks.left_rates(self.run(variant, documents[: 8 * sizes[0]], "voice"))
                for size in sizes:
                    yield [variant, size, *checks.mixture_scores(truth[:size], *found[:, :size])]
            sides = corpora.TREE.subtrees[[corpora.TREE.index(name) for name in ("left", "right")]]
            left, right = sides @ baselines.cue_counts(self.lexicon(), speakers).T
            yield ["Counting cues", 400, *checks.mixture_scores(truth, left / (left + right))]
            rates = np.array([self.classifier.left_rate([d.text for d in ds]) for ds in speakers])
            yield ["Classify and count", 400, *checks.mixture_scores(truth, rates)]
            hit, false = self.classifier.error_rates(self.pool)
            adjusted = np.clip((rates - false) / (hit - false), 0, 1)
            yield ["Adjusted classify and count", 400, *checks.mixture_scores(truth, adjusted)]

        title = "B. Known mixtures" + (" of two authors" if two_authors else "")
        table(
            title,
            ["Method", "Speakers", "Mean error", "Coverage", "Width", "Interval score"],
            rows(),
        )

    def b2(self):
        self.b(two_authors=True)

    def c(self):
        def rows():
            for name, learning in (("folded", {}), ("unfolded", {"fold": False})):
                for transitions in ("clip", "hmm", "mix", "nores"):
                    settings = replace(checks.BY_EPOCH, transitions=transitions, max_sweeps=2000)
                    run = infer(self.campaign, self.lexicon(**learning), settings)
                    yield [name, transitions, run.converged, *checks.table_3_counts(run)]

        header = [
            "Supported",
            "Contradicted",
            "Undecided",
            "Untestable",
            "Right by sign",
            "Against",
        ]
        table("C. The paper's Table 3", ["Lexicon", "Transitions", "Converged", *header], rows())

    def contrasts(self):
        def rows():
            yield ["Two seeds on the campaign", checks.seed_gap(self.campaign, self.lexicon())]
            swap = checks.lexicon_swap(self.campaign, self.training)
            yield ["Groups on which lexicons from disjoint halves agree", swap]
            for speaker in ("John McCain", "Barack Obama"):
                alarms = checks.false_alarms(self.campaign, self.lexicon(), speaker)
                yield [f"Random halves of {speaker} that differ", alarms]
            yield [
                "Speakers 0.25 apart who are told apart",
                checks.power(self.pool, self.lexicon()),
            ]

        table("Seeds and contrasts", ["Check", "Result"], rows())

    def irish(self):
        rows, notes = checks.irish_budget(corpora.load(self.given.data, "irish-budget-2010"))
        table("The Irish budget debate", ["Speaker", "Party", "Cues", "Government share"], rows)
        print("", *notes, sep="\n")


def main():
    parts = ["a", "b", "b2", "c", "contrasts", "irish"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--variant-speakers", type=int, default=100, help="Of test B's 400.")
    parser.add_argument(
        "--development",
        type=int,
        choices=range(4),
        help="Test on a quarter of the training authors.",
    )
    given = parser.parse_args()
    study = Study(given)
    for part in given.only:
        getattr(study, part)()


if __name__ == "__main__":
    sys.exit(main())
