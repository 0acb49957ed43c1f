"""cuelag beside its peers, on the same input and one thread. docs/speed.md describes the rows."""

import argparse
import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.report import best_time, table
from benchmarks.speed import imports, peers, workers
from cuelag import LearnSettings, RunSettings, TextSettings, find_cues, infer, learn
from cuelag.clip.kernels.lanes import empty_lanes
from cuelag.clip.kernels.recursions import sample_path
from cuelag.clip.kernels.sweeps import density_at
from cuelag.clip.paper.chain import Round, make_target
from cuelag.clip.sampler import perform
from cuelag.learning.effects import sage_design
from cuelag.learning.references import find_candidates, prepare
from cuelag.learning.sage.solver import fit_sage
from cuelag.progress import silent

BY_EPOCH = RunSettings(by=("speaker", "epoch"))


def row(work, ours, peer, theirs, unit="s", scale=1, at_least=""):
    times = [f"{seconds * scale:.3g} {unit}" for seconds in (ours, theirs)]
    return [work, times[0], peer, times[1], f"{at_least}{theirs / ours:.1f}x"]


class Contest:
    def __init__(self, given):
        self.given = given
        self.training = corpora.load(given.data, "congress-train")
        self.campaign = corpora.load(given.data, "campaign-2008-2012")
        self.lexicon = cache(
            lambda fold: learn(self.training, corpora.TREE, LearnSettings(fold=fold))
        )

    def warm_chains(self, lexicon):
        """One chain of each group, after warm-up, as the task that would come next."""
        latest = {}

        def execute(tasks):
            for task in tasks:
                outcome = perform(task)
                latest[id(task.block)] = task._replace(state=outcome.state, rounds=[Round(100)])
                yield outcome

        run = infer(
            self.campaign, lexicon, replace(BY_EPOCH, chains=1, max_sweeps=400), execute=execute
        )
        return list(latest.values()), [document.cues for document in run.documents]

    def sweep(self):
        tasks, sequences = self.warm_chains(self.lexicon(False))
        per_cue = {"unit": "ns", "scale": 1e9 / sum(len(s.cue) for s in sequences)}
        states, rng = len(self.lexicon(False).states), np.random.default_rng(0)
        lda = peers.lda_sweep(sequences, states)
        whole = best_time(lambda: list(map(perform, tasks))) / 100
        yield row(f"A whole sweep, {states} states, per cue", whole, "tomotopy", lda, **per_cue)

        def path_drawer(task):
            block, logits = task.block, task.state.groups[0].logits
            target = make_target(
                block.walk,
                *block.groups,
                *block.emissions.at_start(),
                block.step_prior,
                block.restart_rate,
            )
            outputs = empty_lanes(len(target.track.stay), 2), np.zeros(states - 1, np.float32)
            return lambda: (
                density_at(target, logits, False),
                sample_path(target.track, target.work, rng, *outputs),
            )

        drawers = list(map(path_drawer, tasks))
        paths = best_time(lambda: [draw() for draw in drawers for _ in range(20)]) / 20
        yield row("Its draw of the states alone", paths, "tomotopy", lda, **per_cue)
        yield row(
            "Its draw of the states alone",
            paths,
            "hmmlearn",
            peers.forward_backward(sequences, states),
            **per_cue,
        )

    def run(self):
        for fold in (True, False):
            lexicon, runs = self.lexicon(fold), []
            ours = best_time(
                lambda: runs.append(infer(self.campaign, lexicon, BY_EPOCH)), 2 if fold else 1
            )
            lda = peers.lda_sweep([document.cues for document in runs[0].documents], 13)
            ending = "converged" if runs[0].converged else "its budget, not converged"
            yield row(
                f"The campaign run, {len(lexicon.states)} states, to {ending}",
                ours,
                "75,000 tomotopy sweeps",
                75_000 * lda,
            )

    def sage(self):
        references, _ = prepare(
            self.training, corpora.TREE, LearnSettings(), TextSettings(), silent
        )
        everything = np.ones(len(references.passage_node), bool)
        counts = find_candidates(references, (2, 3), paper=True).counts(everything, True)
        design = replace(sage_design(references, counts, 10.0, paper=True), local_penalty=np.inf)
        optimum, ours = (
            fit_sage(counts, design).objective,
            best_time(lambda: fit_sage(counts, design)),
        )
        near, theirs, residual = peers.owl_qn(counts, design, optimum, patience=60)
        unfinished = "over " * bool(residual > 1e-3)
        yield row(
            "SAGE to a residual of 0.001",
            ours,
            f"OWL-QN, at {residual:.2g}",
            theirs,
            at_least=unfinished,
        )
        if near:
            yield row(
                "SAGE to a residual of 0.001", ours, "OWL-QN, to within 1 of the objective", near
            )

    def text(self):
        lexicon = self.lexicon(True)
        for name, documents in (("campaign", self.campaign), ("Congress", self.training)):
            ours = best_time(lambda: find_cues(documents, lexicon))
            theirs, version = peers.quanteda(documents, lexicon, self.given.rscript)
            yield row(f"Text to cues and lags, {name}", ours, f"quanteda {version}", theirs)

    def imports(self):
        yield from (row(*found) for found in imports.compare(self.campaign[::8]))

    def workers(self):
        one, two = workers.compare(self.campaign, self.lexicon(False))
        yield row("Two workers on one run", two, "one worker", one)


def main():
    parts = ["sweep", "run", "sage", "text", "imports", "workers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--rscript", default="Rscript", help="An Rscript that has quanteda and jsonlite."
    )
    given = parser.parse_args()
    contest = Contest(given)
    if not set(given.only) <= {"sage", "imports"}:
        contest.lexicon(True), contest.lexicon(False)
    os.environ["CUELAG_THREADS"] = "1"
    rows = (found for part in given.only for found in getattr(contest, part)())
    table("Speed", ["Work", "cuelag", "Peer", "Its time", "Ratio"], rows)


if __name__ == "__main__":
    main()
