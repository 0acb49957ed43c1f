"""Stored codings, on both databases."""

import json

import pytest

from cuelag import RunSettings, SampleSettings, infer, sample_passages
from cuelag.errors import ConflictError, InputError, NotFoundError
from cuelag.readers import Source
from cuelag.services import backups
from cuelag.services.coding import coders, codings, drawing, labelling, results, sheets
from cuelag.services.coding.summaries import coding_summaries
from cuelag.services.config import Config
from cuelag.services.corpora import corpora
from cuelag.services.lexicons import learning, lexicons
from cuelag.services.requests import LearnRequest
from cuelag.services.runs import archives, runs
from cuelag.services.site import Site
from cuelag.store.withholding import WithheldError
from cuelag.web.rendering import templates
from support import coding, steps, texts


@pytest.fixture
def sample(site):
    coding.stock(site)
    return coding.draw(site)


def test_labels_outlive_their_run_lexicon_and_corpus_and_a_backup(site, sample, tmp_path):
    run = infer(coding.speeches(), texts.word_list(), RunSettings(by=("speaker", "epoch")))
    assert sample == sample_passages(run, coding.speeches(), SampleSettings(12, words=40))
    drawing.make_lists(site, drawing.ListsRequest(name="lists", lexicon="words"))
    lists = codings.load_coding(site, "lists")[0]
    secret = coding.add(site, "sample", "coder 1", labels=coding.answers(sample))
    coding.add(site, "lists", "judge 1", labels=coding.answers(lists))
    before = [results.coding_results(site, name) for name in ("sample", "lists")]
    assert (
        before[0].agreement[1].comparisons[0].kappa.value == before[1].matches[0].exact.share == 1
    )
    runs.delete_run(site, "first")
    lexicons.delete_lexicon(site, "words")
    corpora.delete_corpus(site, "talks")
    backups.back_up(site, tmp_path / "all.zip")
    backups.restore(restored := Site(Config(home=tmp_path / "home")), tmp_path / "all.zip")
    for each in (site, restored):
        assert [results.coding_results(each, name) for name in ("sample", "lists")] == before
        assert codings.load_coding(each, "sample")[0] == sample
        assert labelling.get_work(each, labelling.coder_with_link(each, secret)).done == 12
    coding.stock(site)
    assert coding_summaries(site, "first") == []
    assert [(c.source, c.deleted) for c in codings.list_codings(site).items] == [
        ("words", True),
        ("first", True),
    ]
    for delete, names in ((coders.remove_coder, ["coder 1"]), (codings.delete_coding, [])):
        with pytest.raises(ConflictError, match="has 12 labels"):
            delete(site, "sample", *names)
    codings.delete_coding(site, "sample", with_labels=True)
    with pytest.raises(NotFoundError, match="closed"):
        labelling.coder_with_link(site, secret)


def test_an_import_is_all_or_nothing_and_changes_no_label_unasked(site, sample):
    first, second = (item.id for item in sample.items[:2])
    coding.add(site, "sample", "Coder 1", labels={first: "left"})
    rows = f"id,coder,label\n{second},coder 2,none\n{first},coder 1,right\n{second},coder 1,left"
    sheet, before = Source.of("labels.csv", rows), codings.load_coding(site, "sample")
    with pytest.raises(ConflictError, match=f"{first} from left to right"):
        sheets.import_labels(site, "sample", sheet, by="person")
    with pytest.raises(InputError, match="Coder 1 cannot be both"):
        sheets.import_labels(site, "sample", sheet, by="model", replace=True)
    assert codings.load_coding(site, "sample") == before
    for expected in ([(1, 0, 0), (1, 1, 0)], [(0, 0, 1), (0, 0, 2)]):
        done = sheets.import_labels(site, "sample", sheet, by="person", replace=True)
        assert [(each.added, each.replaced, each.unchanged) for each in done.items] == expected
    assert [dict(coder.labels) for coder in codings.load_coding(site, "sample")[1]] == [
        {first: "right", second: "left"},
        {second: "background"},
    ]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_models_labels_teach_a_lexicon_that_says_so(site, sample):
    whole = coding.draw(site, "whole", size=500, level="sides")
    filled = "".join(f"{item.id},{item.answer}\n" for item in whole.items)
    sheets.import_labels(site, "whole", Source.of("a.csv", f"id,label\n{filled}"), "tool", "model")
    with pytest.raises(InputError, match="No person"):
        sheets.start_references(site, "whole", "taught")
    with pytest.raises(ConflictError, match="already a corpus"):
        sheets.start_references(site, "whole", "talks", "model")
    stored = steps.finish(site, sheets.start_references(site, "whole", "taught", "model")).outcome
    job = steps.finish(
        site, learning.start_learning(site, LearnRequest(name="new", corpus="taught"))
    )
    assert job.state == "succeeded", job.error
    provenance = lexicons.get_lexicon(site, "new").provenance
    assert stored["documents"] == len(whole.items)
    distinct = {item.origin.words for item in whole.items}  # Learning counts a copy once.
    assert f"{len(distinct)} are model-labelled" in provenance
    cues = {cue.phrase: cue.ideology for cue in lexicons.load_lexicon(site, "new").cues}
    assert (cues["minimum wage"], cues["tax relief"]) == ("left", "right")


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_summary_holds_nothing_that_is_withheld(site, sample):
    drawing.make_lists(site, drawing.ListsRequest(name="lists", lexicon="words"))
    secret = coding.add(site, "sample", "coder 1", labels=coding.answers(sample))
    coding.add(site, "sample", "tool 1", "model", dict.fromkeys(coding.answers(sample), "left"))
    coding.add(
        site, "lists", "judge 1", labels=coding.answers(codings.load_coding(site, "lists")[0])
    )
    with pytest.raises(WithheldError):
        codings.load_coding(site.withholding, "sample")
    found = coding_summaries(site.withholding, "first")
    page = templates.get_template("coding/summary.html").module.summaries(found)
    assert "1 person agrees with cuelag on the side of 100%" in page
    assert "1 model (model-labelled) agrees" in page
    assert "1 person matched 100% of the lists" in page
    seen = page + json.dumps([each.model_dump(mode="json") for each in found])
    hidden = [secret, "coder 1", "tool 1", "judge 1", "[name]", "Quillon", "minimum wage"]
    assert [word for word in (*hidden, "<a", "<script") if word in seen] == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_what_cannot_be_drawn_is_refused_at_once(site, sample):
    archives.import_archive(
        site, Source.of("a.zip", b"".join(archives.archive_run(site, "first"))), "bare"
    )
    for wanted, cause in (
        ({"run": "bare"}, "held no texts"),
        ({"name": "sample"}, "already a coding"),
        ({"descriptions": {"green": "Nature."}}, "description of 'green'"),
    ):
        with pytest.raises((InputError, ConflictError), match=cause):
            drawing.start_sample(
                site, drawing.SampleRequest(**{"name": "b", "run": "first"} | wanted)
            )
    job = drawing.start_sample(site, drawing.SampleRequest(name="late", run="first"))
    runs.delete_run(site, "first")
    assert steps.finish(site, job).error == "The run has been deleted."
