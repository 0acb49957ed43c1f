"""Small corpora from other countries: coded British sentences (test H), and an Irish debate."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.report import table
from benchmarks.validity import fitted
from benchmarks.validity.speeches import interval
from cuelag import Document, LearnSettings, RunSettings, infer, learn, subset


def _sentence_leans(run, result, sentences):
    """The mean of P(right) − P(left) along each sentence, between its cues."""
    left, right = (run.states.subtrees[pole] for pole in run.states.poles)
    ends = np.cumsum([len(sentence.text) + 1 for sentence in sentences])
    places = (result.cues.start + result.cues.end) / 2
    lean = np.interp(np.arange(ends[-1]), places, result.probabilities @ (right * 1.0 - left))
    return np.diff(lean.cumsum()[ends - 1], prepend=0) / np.diff(ends, prepend=0)


def h(study, _):
    last, final = (1997, 2010) if study.development is None else (1992, 1997)
    sentences = study.load("uk-sentences")
    training = [d for d in sentences if int(d.metadata["year"]) <= last]
    later = [d for d in sentences if last < int(d.metadata["year"]) <= final]
    parts = [
        list(some)
        for _, some in groupby(later, lambda d: (d.metadata["party"], d.metadata["year"]))
    ]
    whole = [Document(str(at), " ".join(d.text for d in some)) for at, some in enumerate(parts)]
    run = infer(whole, learn(training), RunSettings(by=("id",), max_sweeps=1000))
    sided = [d for d in training if d.metadata["ideology"] != "background"]
    classifier = fitted.classifier(sided, on_windows=False, min_documents=2)
    alone = [classifier.score([d.text for d in some]) - 0.5 for some in parts]
    scores = {
        "cuelag": [_sentence_leans(run, *pair) for pair in zip(run.documents, parts, strict=True)],
        "TF-IDF logistic": alone,
        "The same, with neighbours": [np.convolve(s, [1, 2, 4, 2, 1], "same") for s in alone],
    }

    def auc(score, some):
        labels = np.array([d.metadata["ideology"] for d in some])
        return roc_auc_score(
            labels[labels != "background"] == "right", score[labels != "background"]
        )

    rows = [[name, f"{np.mean(list(map(auc, each, parts))):.3f}"] for name, each in scores.items()]
    table(f"H. The sentences of {len(parts)} later manifestos", ["Method", "Mean AUC"], rows)


def irish(study, _):
    speeches = study.load("irish-budget-2010")
    sides = {"lenihan": "government", "bruton": "opposition", "burton": "opposition"}
    labelled = [
        replace(d, metadata=d.metadata | {"side": sides[d.id]}) for d in speeches if d.id in sides
    ]
    lexicon = learn(labelled, settings=LearnSettings(label_column="side"))
    others = [d for d in speeches if d.id not in sides]
    run = infer(others, lexicon, RunSettings(by=("speaker", "party")))
    groups = sorted(run.groups, key=lambda group: group.position.mean)
    rows = [[*g.key.values(), g.cue_count, interval(g.position)] for g in groups]
    table("The Irish budget debate", ["Speaker", "Party", "Cues", "Position"], rows)
    print("", *run.notes, sep="\n")


def own(study, _):
    """The manifestos that a lexicon was learned from, with and without its held-out weights."""
    labelled = [d for d in study.load("uk-manifestos") if d.metadata.get("ideology")]
    lexicon = learn(labelled, settings=LearnSettings(where=("year<=1979",)))
    early = subset(labelled, ["year<=1979"])
    sides, label = lexicon.states.names[1:], np.array([d.metadata["ideology"] for d in early])

    def rows():
        yield ["By the folds themselves", *(f"{g.recovered:.0%}" for g in lexicon.report.grades)]
        for name, used in (("In a run", lexicon), ("As if new", replace(lexicon, held_out=None))):
            run = infer(early, used, RunSettings(by=("id",), max_sweeps=400))
            shares = np.array([document.shares for document in run.documents])
            yield [name, *(f"{shares[label == s, at].mean():.0%}" for at, s in enumerate(sides, 1))]

    table("A lexicon's own references: the share of their own side", ["Read", *sides], rows())
