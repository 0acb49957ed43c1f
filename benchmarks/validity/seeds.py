"""Tests I and J, and manifestos: ideologies and concepts that are grown from seeds."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from benchmarks.report import table
from benchmarks.validity.speeches import CAMPAIGN, campaign_run, own_side, share
from cuelag import LearnSettings, RunSettings, Seeds, Tree, find_cues, infer, learn
from cuelag.lexicon.formats import read_lexicon
from cuelag.readers import Source

LISTS = yaml.safe_load((Path(__file__).parent / "seeds.yml").read_text("utf-8"))
NO_LABELS = LearnSettings(label_column="none")


def i(study, _):
    known, runs = (
        study.load("known-groups"),
        [campaign_run(study, n) for n in (CAMPAIGN, "campaign-2016")],
    )
    runs.append(infer(known, study.outside_lexicon, RunSettings(by=("speaker",))))
    states = runs[0].states
    fine = {
        s: [states.names[n] for n in states.children(states.index(s))] for s in ("left", "right")
    }

    def leading(group, names):
        best = max(names, key=lambda name: share(group, name))
        return f"{best} {share(group, best):.1%}"

    def rows():
        for run, name in zip(runs, (CAMPAIGN, "campaign-2016", "known-groups"), strict=True):
            for g in run.groups:
                other = "left" if own_side(study.load(name), g.key) == "right" else "right"
                yield [
                    ", ".join(g.key.values()),
                    leading(g, [*fine["left"], *fine["right"]]),
                    *(f"{share(g, n) or 0:.1%}" for n in ("populist", "religious-right")),
                    leading(g, fine[other]),
                ]

    header = ["Text", "Leading fine share", "Populist", "Religious right", "Most of the other side"]
    table("I. Known groups", header, rows())


def _word_list(phrases):
    return read_lexicon(Source.of("list.yml", yaml.safe_dump(phrases)))[0]


def _r(scores, truth):
    return f"{np.corrcoef(scores, truth)[0, 1]:.2f}"


def j(study, _):
    speeches = [d for d in study.load("known-groups") if "populism" in d.metadata]
    truth, listed = [float(d.metadata["populism"]) for d in speeches], _word_list(LISTS["populism"])
    seeds, tree = Seeds(LISTS["populism"]), Tree.flat(["populism"])

    def measured(lexicon):
        run = infer(speeches, lexicon, RunSettings(by=("id",)))
        return _r([result.shares[1] for result in run.documents], truth)

    def rows():
        yield ["Grown on the references", measured(study.learner.learn(tree, seeds))]
        yield ["Grown on these speeches", measured(learn(speeches, tree, NO_LABELS, seeds=seeds))]
        yield ["The seeds as a word list", measured(listed)]
        yield [
            "Counting the seeds",
            _r([len(s.cue) / s.word_count for s in find_cues(speeches, listed)], truth),
        ]

    table(f"J. Populism in {len(speeches)} speeches", ["Method", "r"], rows())


def manifestos(study, _):
    everything = [
        replace(d, metadata={"expert": d.metadata.get("expert", "")})
        for d in study.load("uk-manifestos")
    ]
    placed = [d for d in everything if d.metadata["expert"]]
    truth, listed = [float(d.metadata["expert"]) for d in placed], _word_list(LISTS["britain"])

    def measured(lexicon):
        run = infer(placed, lexicon, RunSettings(by=("id",)))
        return _r([result.intervals.position.mean for result in run.documents], truth)

    def rows():
        yield [
            "Grown on all the manifestos",
            measured(learn(everything, seeds=Seeds(LISTS["britain"]), tree=listed.tree)),
        ]
        yield ["The seeds as a word list", measured(listed)]
        sign = np.array([1 if cue.ideology == "right" else -1 for cue in listed.cues])
        yield [
            "Counting the seeds",
            _r([sign[s.cue].sum() / s.word_count for s in find_cues(placed, listed)], truth),
        ]

    table(f"{len(placed)} manifestos against experts, with no labels", ["Method", "r"], rows())
