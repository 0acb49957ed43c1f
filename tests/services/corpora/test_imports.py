import gzip

import pytest
from sqlalchemy import func, select

from cuelag.errors import InputError, LimitError
from cuelag.readers import ImportSettings, Source, sources_at
from cuelag.services.corpora import corpora, imports
from cuelag.services.runs import speeches
from cuelag.services.site import Site
from cuelag.store.tables import DocumentRow, TextRow, UploadRow
from support import steps, texts


def bring(site, files, **settings):
    job = steps.finish(site, steps.start_import(site, "talks", files, **settings))
    return job, imports.import_report(site, job.id).items


def count(site, table):
    with site.database.reading() as session:
        return session.scalar(select(func.count()).select_from(table))


def test_one_bad_file_does_not_sink_the_rest(site):
    files = {"a.txt": "One.", "b.txt": "", "c.csv.gz": gzip.compress(b"id,text\nx/1,Two.\n")}
    job, report = bring(site, files)
    assert [(line.file, line.status) for line in report] == [
        ("a.txt", "imported"),
        ("b.txt", "empty"),
        ("c.csv.gz", "imported"),
    ]
    assert job.outcome == {"documents": 2, "imported": 2, "empty": 1}
    assert corpora.get_document(site, "talks", "x/1").text == "Two."
    assert count(site, UploadRow) == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"a.txt": ""}, "a.txt: .*(empty|no text)"), ({"a.csv": "year,votes\n2008,3\n"}, "text")],
)
def test_bad_input_names_its_cause_and_stores_nothing(site, files, cause):
    job, _ = bring(site, files)
    assert job.state == "failed"
    assert pytest.RaisesExc(match=cause).matches(Exception(job.error))
    assert corpora.list_corpora(site).items == []
    assert count(site, DocumentRow) == count(site, TextRow) == 0


def test_importing_again_adds_nothing_and_new_text_needs_asking(site):
    bring(site, {"a.txt": "One."})
    _, report = bring(site, {"a.txt": "One.", "b.txt": "One."})
    assert [line.status for line in report] == ["duplicate", "imported"]
    assert "same text" in report[1].reason

    job, report = bring(site, {"a.txt": "Changed."})
    assert (job.state, "ask to replace" in job.error) == ("failed", True)
    bring(site, {"a.txt": "Changed."}, replace=True)
    found = corpora.list_documents(site, "talks").items
    assert [(d.text, d.revision) for d in found] == [("Changed.", 2), ("One.", 1)]


def test_a_run_keeps_the_revision_that_it_read(stocked):
    steps.make_run(stocked)
    first = texts.campaign()[0]
    bring(stocked, {"new.csv": f"id,text\n{first.id},Changed.\n"}, replace=True)
    assert corpora.get_document(stocked, "talks", first.id).text == "Changed."
    assert speeches.get_speech(stocked, "first", first.id)[2].text == first.text


def test_a_file_that_cannot_be_opened_is_reported(site, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "good.txt").write_text("One.")
    (folder / "gone.txt").symlink_to(folder / "nowhere")
    job = steps.finish(
        site, imports.import_files(site, "talks", sources_at([folder]), None, ImportSettings())
    )
    assert job.outcome == {"documents": 1, "imported": 1, "unreadable": 1}


def test_limits_and_languages_are_checked_before_a_job_starts(site):
    small = Site(site.config.model_copy(update={"max_import_bytes": 10}))
    with pytest.raises(LimitError, match="max_import_bytes"):
        steps.start_import(small, "talks", {"a.txt": "More than ten bytes."})
    corpora.create_corpus(site, "talks", "fr")
    with pytest.raises(InputError, match="language 'fr'"):
        imports.import_files(
            site, "talks", [Source.of("a.txt", "One.")], None, ImportSettings(), "de"
        )
    assert count(site, UploadRow) == 0


def test_a_legacy_file_is_read_in_the_encoding_of_the_corpuss_language(site):
    corpora.create_corpus(site, "talks", "ru")
    bring(site, {"a.txt": "Уважаемые депутаты!".encode("cp1251")})
    assert corpora.get_document(site, "talks", 0).text == "Уважаемые депутаты!"
