from dataclasses import replace

import numpy as np
import pytest

from cuelag import Document, RunSettings, infer, load_lexicon
from cuelag.inference.infer import assemble, run_batch, with_cue_rate
from cuelag.inference.plan import plan_run
from support import texts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "emissions", "batch_count"),
    [("word list", "anchored", 4), ("word list", "paper", 3), ("learned", "anchored", 5)],
)
def test_batches_in_any_order_give_the_run_of_one_batch(request, kind, emissions, batch_count):
    # No cue occurs in this group, and it names a speaker of another batch.
    silent = Document("silent", "Senator Red spoke.", {"speaker": "Green", "epoch": "primary"})
    documents, lexicon = [*texts.campaign(), silent], texts.word_list()
    if kind == "learned":  # One batch alone has texts that the lexicon was learned from.
        documents, lexicon = documents + texts.references()[:3], request.getfixturevalue("learned")
    settings = RunSettings(by=("speaker", "epoch"), emissions=emissions, max_sweeps=400)
    whole = infer(documents, lexicon, settings)

    plan = plan_run([replace(document, text="") for document in documents], lexicon, settings)
    plan = with_cue_rate(plan, lexicon, [documents[:5], documents[5:]])
    batches = plan.batches([1] * len(documents), size=1)
    summaries = [
        summary
        for batch in reversed(batches)
        for summary in run_batch(batch, [documents[at] for at in batch.positions], lexicon)
    ]
    parted = assemble(summaries, lexicon, plan)

    assert len(batches) == batch_count
    assert parted.parts() == whole.parts()
    for ours, theirs in zip(parted.groups, whole.groups, strict=True):
        assert (ours.key, ours.shares) == (theirs.key, theirs.shares)
        np.testing.assert_equal(dict(ours.draws), dict(theirs.draws))
    for ours, theirs in zip(parted.documents, whole.documents, strict=True):
        assert (ours.id, ours.group) == (theirs.id, theirs.group)
        np.testing.assert_array_equal(ours.probabilities, theirs.probabilities)


def test_small_groups_share_a_batch_and_the_largest_goes_first():
    words = [20_000, 300_000, 30_000, 60_000]
    documents = [Document(name, "") for name in "abcd"]
    plan = plan_run(documents, texts.word_list(), RunSettings(by=("id",)))
    assert [batch.positions for batch in plan.batches(words, 100_000)] == [[1], [3, 2], [0]]


def test_the_last_batches_of_a_large_run_are_small():
    documents = [Document(str(number), "") for number in range(400)]
    plan = plan_run(documents, texts.word_list(), RunSettings(by=("id",)))
    batches = plan.batches([5000] * 400, 200_000)
    sizes = [len(batch.groups) for batch in batches]
    assert (sizes[0], max(sizes[-6:]), sizes) == (20, 5, sorted(sizes, reverse=True))
    assert [at for batch in batches for at in batch.positions] == plan.positions


def test_two_thousand_groups_of_the_shipped_lexicon_are_within_the_default_limit():
    documents = [Document(str(number), "") for number in range(2000)]
    plan = plan_run(documents, load_lexicon("us-congress"), RunSettings(by=("id",)))
    assert len(plan.groups) == 2000
