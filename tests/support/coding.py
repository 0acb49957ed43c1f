"""Speeches with sentences and names, and codings of them."""

from dataclasses import replace

import numpy as np

from cuelag.services.coding import coders, codings, drawing, labelling
from support import steps, texts

SPEAKERS = {"Blue": "Zeph Quillon", "Red": "Orla Vantreck"}


def speeches(each=4):
    """Sentences of about 25 words, in stretches of one ideology or of none."""
    rng, found = np.random.default_rng(3), []
    for document in texts.campaign(speeches=each):
        own = "left" if document.metadata["speaker"] == "Blue" else "right"
        sentences = []
        for side in rng.choice([own, own, own, "far-right", ""], 6):
            for _ in range(3):
                words = (
                    texts.speech(rng, {side: 1}, 4) if side else " ".join(texts.FILLER * 2) + "."
                )
                sentences.append(f"Ask Senator {rng.choice(['Quillon', 'Vantreck'])} {words}")
        about = document.metadata | {"speaker": SPEAKERS[document.metadata["speaker"]]}
        found.append(replace(document, text=" ".join(sentences), metadata=about))
    return found


def stock(site):
    """The run `first` of the corpus `talks` by the lexicon `words`."""
    steps.import_documents(site, "talks", speeches())
    steps.lexicons.save_lexicon(site, "words", texts.word_list(), provenance="Invented.")
    steps.make_run(site)


def draw(site, name="sample", run="first", **settings):
    request = drawing.SampleRequest(name=name, run=run, **{"size": 12, "words": 40} | settings)
    job = steps.finish(site, drawing.start_sample(site, request))
    assert job.state == "succeeded", job.error
    return codings.load_coding(site, name)[0]


def add(site, coding, name, kind="person", labels=None):
    """A coder's secret. `labels` are given by their items' ids."""
    _, secret = coders.add_coder(site, coding, coders.CoderRequest(name=name, kind=kind))
    for item, label in (labels or {}).items():
        labelling.give_label(site, labelling.coder_with_link(site, secret), item, label)
    return secret


def answers(sample):
    return {item.id: item.answer for item in sample.items}
