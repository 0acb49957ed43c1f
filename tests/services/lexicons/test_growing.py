import re
from dataclasses import replace

import pytest

from cuelag import Document
from cuelag.learning import learn
from cuelag.readers import Source
from cuelag.services.jobs import jobs
from cuelag.services.lexicons import growing, learning, lexicons
from cuelag.services.requests import LearnRequest
from cuelag.services.runs import archives
from support import steps, texts

SEEDS = {name: seeds for name, (seeds, _) in texts.THEMES.items()}


@pytest.fixture
def themed(site):
    steps.import_documents(site, "plain", texts.themed())
    return site


def request(**changes):
    return LearnRequest(**{"name": "mine", "corpus": "plain", "seeds": SEEDS} | changes)


def tried(site, **changes):
    job = steps.finish(site, growing.start_try(site, request(**changes)))
    assert job.state == "succeeded", job.error
    return growing.get_try(site, job.id)


def test_a_try_counts_each_seed_and_lists_its_recruits(themed):
    seeds = SEEDS | {"green": [*SEEDS["green"], "tidal power"]}
    found = tried(themed, seeds=seeds)
    for seed in found.findings.seeds:
        holding = [d for d in texts.themed() if seed.phrase in d.text]
        authors = {d.metadata["author"] for d in holding}
        assert (seed.uses, seed.authors, seed.own_side) == (len(holding), len(authors), None)
    assert len(found.findings.seeds) == 9
    for name, (_, others) in texts.THEMES.items():
        assert set(others) <= {r.phrase for r in found.findings.recruits if r.ideology == name}
    for phrase, authors in (("wind farms", 9), ("warm homes", 6)):
        uses = growing.passages(themed, found.job.id, "green", phrase)
        assert {use.text[slice(*use.cues[0])] for use in uses} == {phrase}
        assert len({use.metadata["author"] for use in uses}) == authors
    assert lexicons.list_lexicons(themed).items == []


def test_a_seeds_own_side_is_that_of_its_labelled_ancestor(site):
    references = [d for d in texts.references() if d.metadata["ideology"] in ("left", "right")]
    steps.import_documents(site, "plain", references)
    phrases = ["tax relief", "free market", "minimum wage"]
    found = tried(site, seeds={"libertarian": phrases}, tree="us-2013")
    for seed in found.findings.seeds:
        uses = [(d.metadata["ideology"], d.text.count(seed.phrase)) for d in references]
        assert seed.uses == sum(count for _, count in uses)
        assert seed.own_side == sum(count for side, count in uses if side == "right")
    for use in growing.passages(site, found.job.id, "libertarian", "minimum wage"):
        assert use.on_side == (use.metadata["ideology"] == "right")
    unlabelled = tried(site, seeds={"libertarian": phrases}, tree="us-2013", label_column="none")
    assert {seed.own_side for seed in unlabelled.findings.seeds} == {None}
    assert "Folded into right" in " ".join(unlabelled.findings.report.notes)


def test_the_corpus_is_read_again_only_when_it_or_a_setting_changes(themed, monkeypatch):
    readings, prepare = [], learn.prepare
    monkeypatch.setattr(learn, "prepare", lambda *given: readings.append(1) or prepare(*given))
    tried(themed)
    tried(themed, seeds={"green": SEEDS["green"]})
    steps.finish(themed, learning.start_learning(themed, request()))
    assert len(readings) == 1
    tried(themed, exclude=("warm homes",))
    assert len(readings) == 2
    steps.import_documents(themed, "plain", [Document("new", "We want tidal power now.")])
    found = tried(themed, exclude=("warm homes",), seeds={"green": [*SEEDS["green"], "tidal*"]})
    assert (len(readings), found.findings.seeds[-1].uses) == (3, 1)


def test_many_tries_leave_one_line_in_each_list(themed, monkeypatch):
    monkeypatch.setattr(growing, "KEPT_TRIES", 2)
    first, second, last = (tried(themed).job.id for _ in range(3))
    assert [job.id for job in jobs.list_jobs(themed).items if job.kind == "grow"] == [last]
    assert growing.being_grown(themed) == [("mine", last)]
    assert growing.get_try(themed, second).findings
    with pytest.raises(Exception, match=f"no job {first}"):
        growing.get_try(themed, first)
    growing.forget_tries(themed, last)
    assert growing.being_grown(themed) == []


def test_every_recruit_can_be_rejected_by_the_phrase_that_is_shown(site):
    documents = [
        replace(d, text=re.sub("warm homes", f"{at} homes", d.text))
        for at, d in enumerate(texts.themed())
    ]
    steps.import_documents(site, "plain", documents)
    recruits = tried(site).findings.recruits
    rejected = {name: [r.phrase for r in recruits if r.ideology == name] for name in SEEDS}
    steps.finish(site, learning.start_learning(site, request(rejected=rejected)))
    assert all(cue.seed for cue in lexicons.list_cues(site, "mine").items)


def test_seeds_and_decisions_travel_in_exports_and_archives(themed):
    decisions = {"accepted": {"Green": ["town hall"]}, "rejected": {"green": ["warm homes"]}}
    steps.finish(themed, learning.start_learning(themed, request(**decisions)))
    grown = lexicons.get_lexicon(themed, "mine")
    assert grown.seeds.accepted == {"green": ("town hall",)}
    assert grown.provenance.endswith("Recruited phrases accepted: 1; rejected: 1.")
    cues = {cue.phrase: cue.seed for cue in lexicons.list_cues(themed, "mine", "", "green").items}
    assert (cues["wind farms"], cues["town hall"], "warm homes" in cues) == (True, False, False)

    exported = "".join(lexicons.export_lexicon(themed, "mine"))
    lexicons.import_lexicon(themed, "copy", Source.of("mine.csv", exported))
    steps.import_documents(themed, "talks", texts.themed(1))
    steps.make_run(themed, lexicon="mine", by=("author",))
    archive = b"".join(archives.archive_run(themed, "first"))
    archives.import_archive(themed, Source.of("first.zip", archive), "back")
    for name in ("copy", "back"):
        assert lexicons.get_lexicon(themed, name).seeds == grown.seeds
