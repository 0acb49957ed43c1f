"""cuelag beside its peers, on the same input and one thread. docs/speed.md describes the rows."""

import argparse
import os
import resource
import tempfile
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.report import best_time, table, whole_command
from benchmarks.scale import files
from benchmarks.speed import imports, peers, workers
from cuelag import Learner, LearnSettings, find_cues, load_lexicon, load_seeds
from cuelag.cli import collect_garbage_seldom
from cuelag.learning.labels import read_labels
from cuelag.learning.paper.methods import document_counts, sage_design
from cuelag.learning.references import prepare
from cuelag.learning.sage.solver import fit_sage
from cuelag.learning.terms import paper_candidates
from cuelag.progress import silent
from cuelag.services.config import Config
from cuelag.services.runs.runs import get_run
from cuelag.services.site import Site


def row(work, ours, peer, theirs, unit="s", scale=1, at_least=""):
    times = [f"{seconds * scale:.3g} {unit}" for seconds in (ours, theirs)]
    return [work, times[0], peer, times[1], f"{at_least}{theirs / ours:.1f}x"]


class Contest:
    def __init__(self, given):
        self.given = given
        self.training = corpora.load(given.data, "congress-train")
        self.campaign = corpora.load(given.data, "campaign-2008-2012")
        self.lexicon = load_lexicon("us-congress")

    def run(self):
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            whole_command(home, "import", "talks", files.write(home, "jsonl", self.campaign))
            inputs = ["--corpus", "talks", "--lexicon", "us-congress"]
            whole_command(home, "infer", "warm", *inputs, "--max-sweeps", 400, "--chains", 1)
            ours = whole_command(home, "infer", "run", *inputs, "--by", "speaker,epoch").seconds
            assert get_run(Site(Config(home=home)), "run").converged
        states = len(self.lexicon.states)
        lda = peers.lda_sweep(find_cues(self.campaign, self.lexicon), states)
        work = f"`cuelag infer` on the campaign, {states} states, to convergence"
        yield row(work, ours, "75,000 tomotopy sweeps", 75_000 * lda)

    def learning(self):
        others = (corpora.load(self.given.data, name) for name in ("recent-train", "opinion"))
        references, seeds = [*self.training, *chain(*others)], load_seeds("us-congress")
        Learner(references[::200]).learn(corpora.TREE, seeds)
        learner = Learner(references)
        first = best_time(lambda: learner.learn(corpora.TREE, seeds), 1)
        fewer = replace(seeds, phrases={name: some[1:] for name, some in seeds.phrases.items()})
        again = best_time(lambda: learner.learn(corpora.TREE, fewer), 1)
        yield row("Learning again with other seeds", again, "The first learning", first)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        decided = replace(fewer, rejected={"populist": ("wall street",)})
        again = best_time(lambda: learner.learn(corpora.TREE, decided), 1)
        yield row(
            "Learning again after a decision on a recruit", again, "The first learning", first
        )
        theirs = peers.cross_validated_classifier(references, list(map(corpora.branch, references)))
        yield row(
            f"Learning, with its report card, in {peak:.1f} GB",
            first,
            "scikit-learn, six fits",
            theirs,
        )

    def sage(self):
        references = prepare(self.training, LearnSettings(), "en", silent)
        labels = read_labels(self.training, corpora.TREE, "ideology")
        everything = np.ones(len(references.passages), bool)
        counts = document_counts(paper_candidates(references, (2, 3)), everything)
        design = replace(sage_design(references, labels, counts, 10.0), local_penalty=np.inf)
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
        lexicon = self.lexicon
        for name, documents in (("campaign", self.campaign), ("Congress", self.training)):
            ours = best_time(lambda: find_cues(documents, lexicon))
            theirs, version = peers.quanteda(documents, lexicon, self.given.rscript)
            yield row(f"Text to cues and lags, {name}", ours, f"quanteda {version}", theirs)

    def imports(self):
        yield from (row(*found) for found in imports.compare(self.campaign[::8]))

    def workers(self):
        one, two = workers.compare(self.campaign, self.lexicon)
        yield row(f"Two workers on {workers.COPIES} copies of the campaign", two, "one worker", one)


def main():
    parts = ["run", "learning", "sage", "text", "imports", "workers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--rscript", default="Rscript", help="An Rscript that has quanteda and jsonlite."
    )
    given = parser.parse_args()
    contest = Contest(given)
    os.environ["CUELAG_THREADS"] = "1"
    collect_garbage_seldom()  # As every command does. It holds for the peers too.
    rows = (found for part in given.only for found in getattr(contest, part)())
    table("Speed", ["Work", "cuelag", "Peer", "Its time", "Ratio"], rows)


if __name__ == "__main__":
    main()
