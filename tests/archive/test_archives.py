import io
import zipfile
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from fastapi.testclient import TestClient

from cuelag.archive import read_archive, write_archive
from cuelag.archive.reproduce import reproduce
from cuelag.errors import ConflictError, InputError
from cuelag.readers import Source
from cuelag.services.config import Config
from cuelag.services.corpora import corpora
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import archives, questions, runs, speeches
from cuelag.services.site import Site
from cuelag.web.app import create_app
from support import steps, texts


@pytest.fixture(scope="module")
def origin(tmp_path_factory, learned):
    site = Site(Config(home=tmp_path_factory.mktemp("origin")))
    steps.import_documents(site, "talks", texts.campaign())
    lexicons.save_lexicon(site, "words", learned, provenance="Invented.")
    steps.make_run(site)
    paper = {"emissions": "paper", "max_sweeps": 400, "chains": 1}
    steps.make_run(site, "paper", **paper)
    steps.make_run(site, "by epoch", by=("epoch",))
    steps.import_documents(site, "few", texts.campaign(speeches=1))
    steps.make_run(site, "by id", corpus="few", by=("id",), **paper)
    return site


def packed(site, name="first", texts=False):
    return b"".join(archives.archive_run(site, name, texts))


def opened(content):
    return read_archive(Source.of("a.zip", content))


@pytest.mark.parametrize(
    ("name", "with_texts"), [("first", False), ("first", True), ("paper", False)]
)
def test_an_archive_reproduces_exactly(origin, name, with_texts):
    found = reproduce(opened(packed(origin, name, with_texts)))
    assert (found.verdict, found.from_texts) == ("exact", with_texts)


def test_another_seed_passes_only_as_another_platform_and_other_weights_never(origin):
    archive = opened(packed(origin))
    reseeded = replace(archive.run, settings=replace(archive.run.settings, seed=9))
    elsewhere = replace(
        archive, run=replace(reseeded, versions=archive.run.versions | {"platform": "Z80"})
    )
    assert reproduce(replace(archive, run=reseeded)).verdict == "different"
    assert reproduce(elsewhere).verdict == "within Monte Carlo error"
    weak = [
        replace(c, weights={k: v / 3 for k, v in c.weights.items()}) for c in archive.lexicon.cues
    ]
    assert (
        reproduce(replace(elsewhere, lexicon=replace(archive.lexicon, cues=tuple(weak)))).verdict
        == "different"
    )


def test_by_default_it_holds_no_text_and_no_other_column(origin):
    def everything(with_texts):
        with zipfile.ZipFile(io.BytesIO(packed(origin, "by epoch", with_texts))) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    for private in (texts.campaign()[0].text[:60].encode(), b"2008-02-10", b'"Blue"'):
        assert private in everything(True)
        assert private not in everything(False)


@pytest.mark.parametrize("with_texts", [False, True])
def test_it_moves_to_another_server(origin, site, with_texts):
    source = Source.of("a.zip", packed(origin, texts=with_texts))
    archives.import_archive(site, source)
    assert runs.proportions(site, "first") == runs.proportions(origin, "first")
    lexicon = lexicons.load_lexicon(origin, "words")
    if not with_texts:
        unnamed = replace(lexicon.learned_with, mask_names=("(withheld)",))
        lexicon = replace(lexicon, learned_with=unnamed)
    assert lexicons.load_lexicon(site, "first") == lexicon
    (_, path, copy), (_, same_path, original) = (
        speeches.get_speech(s, "first", 7) for s in (site, origin)
    )
    assert path == same_path
    assert all(copy.text[s.start : s.end] == original.text[s.start : s.end] for s in path.items)
    assert corpora.get_corpus(site, "first").document_count == 18 * with_texts
    assert reproduce(opened(packed(site))).verdict == "exact"
    with pytest.raises(ConflictError, match="already a run"):
        archives.import_archive(site, source)
    if not with_texts:
        with pytest.raises(InputError, match="did not hold its texts"):
            packed(site, texts=True)


def test_a_paper_run_by_id_still_reproduces_after_a_round_trip(origin, site):
    archives.import_archive(site, Source.of("a.zip", packed(origin, "by id")))
    again = opened(packed(site, "by id"))
    assert (again.speakers, reproduce(again).verdict) == ([0, 1, 1], "exact")


def test_an_imported_run_keeps_its_own_time_or_claims_none(origin, site):
    questions.register_hypotheses(site, "later")
    archive = opened(packed(origin))
    times = {"dated": archive.made_at, "undated": None, "future": datetime(2999, 1, 1, tzinfo=UTC)}
    for name, made_at in times.items():
        content = b"".join(write_archive(replace(archive, made_at=made_at)))
        archives.import_archive(site, Source.of("a.zip", content), name)
    assert opened(packed(site, "dated")).made_at == runs.get_run(origin, "first").made_at
    verdicts = [questions.verdicts(site, "later", name) for name in times]
    assert [found.preregistered for found in verdicts] == [False, None, None]
    page = TestClient(create_app(site), "http://localhost").get("/hypotheses/later").text
    assert (page.count("at an unknown time"), page.count("after registration")) == (2, 0)


def test_a_run_without_its_texts_offers_none_and_a_browser_is_told_so_on_a_page(origin, site):
    archives.import_archive(site, Source.of("a.zip", packed(origin)))
    offered, client = "archive?texts=true", TestClient(create_app(site), "http://localhost")
    assert offered in TestClient(create_app(origin), "http://localhost").get("/runs/first").text
    assert offered not in client.get("/runs/first").text
    for accepted, kind in {"text/html,application/xhtml+xml": "html", "*/*": "json"}.items():
        answer = client.get(f"/api/v1/runs/first/{offered}", headers={"Accept": accepted})
        assert kind in answer.headers["content-type"]
        assert (answer.status_code, "did not hold its texts" in answer.text) == (422, True)


def rewritten(content, name, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for member in old.namelist():
            if (
                data := change(old.read(member)) if member == name else old.read(member)
            ) is not None:
                new.writestr(member, data)
    return out.getvalue()


def test_a_damaged_archive_is_refused_with_the_cause(origin):
    content = packed(origin)
    archive = opened(content)
    first = archive.run.documents[0]
    stray = replace(first, cues=replace(first.cues, cue=first.cues.cue + np.int32(10**6)))
    forged = replace(
        archive, run=replace(archive.run, documents=(stray, *archive.run.documents[1:]))
    )
    for damaged, cause in [
        (content[: len(content) // 2], "not a zip"),
        (
            rewritten(content, "lexicon.csv", lambda data: data + b"\n"),
            "lexicon.csv fails its checksum",
        ),
        (
            rewritten(
                content, "manifest.json", lambda data: data.replace(b'"seed": 1', b'"seed": 2')
            ),
            "manifest",
        ),
        (
            rewritten(
                content, "manifest.json", lambda data: data.replace(b'"format": ', b'"format": 1')
            ),
            "Upgrade",
        ),
        (rewritten(content, "cues.npz", lambda _: None), "cues.npz"),
        (b"".join(write_archive(forged)), "the array cue is wrong"),
    ]:
        with pytest.raises(InputError, match=cause):
            opened(damaged)


def test_its_methods_name_the_lexicon(origin):
    content = packed(origin)
    again = b"".join(write_archive(opened(content)))
    for archive in (content, again):
        assert (
            "The lexicon “words”"
            in zipfile.ZipFile(io.BytesIO(archive)).read("methods.txt").decode()
        )
