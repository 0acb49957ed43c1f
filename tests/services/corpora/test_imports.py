import errno
import gzip

import pytest
from sqlalchemy import func, select

from cuelag.errors import InputError, LimitError
from cuelag.readers import ImportSettings, Source, sources_at
from cuelag.services.corpora import corpora, editing, imports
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


FARES = "We will cut the fare on every ferry, and keep the boats running through the winter. " * 2
TREES = "We will plant an orchard in every parish, and pay for it from the harbour dues. " * 2
BOOKS = "The library will open on Sundays, and lend to anyone who lives along the coast. " * 2


def table(*rows):
    return "speaker,date,text\n" + "".join(f'{who},{day},"{text}"\n' for who, day, text in rows)


def held(site):
    return {d.id: d.text[:12] for d in corpora.list_documents(site, "talks").items}


def changes(site, files, sheet=None, **settings):
    sources = [Source.of(name, content) for name, content in files.items()]
    seen = imports.preview_files(site, "talks", sources, sheet, ImportSettings(**settings))
    return tuple(vars(seen.changes).values())


def test_a_corrected_table_under_a_new_name_is_stored_once(site):
    bring(site, {"a.csv": table(("Lee", 2008, FARES), ("Ray", 2009, ""), ("Kim", 2010, TREES))})
    typo = TREES.replace("parish", "village", 1)
    mended = {"b.csv": table(("Ray", 2009, BOOKS), ("Lee", 2007, FARES), ("Kim", 2010, typo))}
    assert changes(site, mended) == (1, 0, 1, 1)
    assert changes(site, mended, replace=True) == (1, 2, 0, 0)
    _, report = bring(site, mended)
    assert [(line.id, line.status) for line in report] == [
        ("b.csv:1", "imported"),
        ("a.csv:1", "duplicate"),
        ("a.csv:3", "unreadable"),
    ]
    assert ("differs in: date" in report[1].reason, "correction" in report[2].reason) == (
        True,
        True,
    )
    bring(site, mended, replace=True)
    assert list(held(site)) == ["a.csv:1", "a.csv:3", "b.csv:1"]
    assert corpora.get_document(site, "talks", "a.csv:1").metadata["date"] == "2007"
    assert "village" in corpora.get_document(site, "talks", "a.csv:3").text


@pytest.mark.parametrize("replace", [False, True])
def test_another_table_under_an_old_name_overwrites_nothing(site, replace):
    bring(site, {"a.csv": table(("Lee", 2008, FARES))})
    other = {"a.csv": table(("Lee", 2011, BOOKS), ("Ray", 2012, TREES))}
    assert changes(site, other, replace=replace) == (2, 0, 0, 0)
    for _ in range(2):
        bring(site, other, replace=replace)
        assert held(site) == {
            "a.csv:1": FARES[:12],
            "a.csv (2):1": BOOKS[:12],
            "a.csv:2": TREES[:12],
        }


def test_the_same_few_words_from_someone_else_are_another_document(site):
    bring(site, {"a.csv": table(("Lee", 2008, "Thank you."))})
    bring(site, {"b.csv": table(("Ray", 2009, "Thank you."), ("Lee", 2008, "Thank you."))})
    assert list(held(site)) == ["a.csv:1", "b.csv:1"]


def test_a_renamed_folder_is_stored_once(site):
    bring(site, {"old/a.txt": FARES})
    assert changes(site, {"new/a.txt": FARES, "new/b.txt": TREES}) == (1, 0, 1, 0)


def test_a_metadata_sheet_alone_describes_the_stored_documents(site):
    sheet = Source.of("m.csv", "file,speaker\na,Lee\nz,Ray")
    with pytest.raises(InputError, match="corpus that has documents"):
        changes(site, {}, sheet)
    bring(site, {"in/a.txt": "LEE: Cut it.\nRAY: No.\nLEE: Yes.", "in/b.txt": TREES})
    assert changes(site, {}, sheet) == (0, 1, 0, 0)
    job = steps.finish(site, imports.import_files(site, "talks", [], sheet, ImportSettings()))
    assert (job.outcome["documents"], job.outcome["unmatched"]) == (1, 1)
    first, second = corpora.list_documents(site, "talks").items
    assert (first.metadata["speaker"], first.word_count, second.revision) == ("Lee", 3, 1)


def test_a_split_debate_counts_and_is_searched_by_each_speaker_s_words(site):
    debate = "MODERATOR: Begin.\nLEE: Cut the fare. (APPLAUSE)\nRAY: Plant trees.\nLEE: No."
    bring(site, {"d.txt": debate}, turns="split")

    def counts(search=""):
        found = corpora.list_documents(site, "talks", corpora.Filter(search)).items
        return [(document.id, document.word_count) for document in found]

    assert counts() == [("d.txt/lee", 4), ("d.txt/ray", 2)]
    assert (counts("trees"), counts("begin")) == ([("d.txt/ray", 2)], [])
    editing.set_metadata(site, "talks", corpora.Filter("fare"), {"speaker": "Candidate A"})
    editing.set_text(site, "talks", "d.txt/ray", "Plant more trees.")
    assert counts() == [("d.txt/lee", 4), ("d.txt/ray", 3)]


def test_an_interview_keeps_its_voice_through_edits(site):
    text = "KIM: Why so?\nLEE: To grow.\nKIM: And how?\nLEE: By work."
    bring(site, {"a.txt": text}, speaker_labels=("Lee",))
    editing.set_metadata(site, "talks", corpora.Filter(), {"speaker": "The minister"})
    editing.set_text(site, "talks", "a.txt", text.replace("work", "hard work") + "\nKIM: Thanks.")
    assert corpora.get_document(site, "talks", "a.txt").word_count == 5


def test_an_import_past_the_limit_is_refused_before_any_of_it_is_copied(site, monkeypatch):
    small = Site(site.config.model_copy(update={"max_import_bytes": 3 << 20}))
    monkeypatch.setattr("cuelag.store.uploads.add", lambda *_: pytest.fail("It was copied."))
    with pytest.raises(LimitError, match="max_import_bytes"):
        steps.start_import(small, "talks", {f"{n}.txt": "a " * 500_000 for n in range(4)})


def test_a_large_upload_needs_no_temporary_folder(site, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    job, _ = bring(site, {"a.csv": "id,text\n" + "\n" * 100 + f"1,{'a' * (17 << 20)}\n2,End."})
    assert job.outcome["documents"] == 2


def test_small_and_large_files_keep_their_own_contents_in_whatever_order_they_come(site):
    sizes = [3, 300_000, 1, 700_000, 150_000, 2, 150_000, 5]
    sent = {f"{9 - at}.txt": f"w{at} " * size + "End." for at, size in enumerate(sizes)}
    bring(site, sent)
    stored = corpora.list_documents(site, "talks").items
    assert [document.text for document in stored] == [sent[name] for name in sorted(sent)]


def test_a_full_temporary_folder_stops_the_import_and_blames_no_file(site, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("shutil.copyfileobj", full)
    job, report = bring(site, {"a.txt": "One.", "b.docx.gz": gzip.compress(b"PK")})
    assert (job.state, "TMPDIR" in job.error, report) == ("failed", True, [])


def test_an_id_too_long_to_index_costs_its_row_alone(site):
    job, report = bring(site, {"a.csv": f"id,text\n{'x' * 3000},One.\nok,Two."})
    assert (job.outcome["documents"], "longer than" in report[0].reason) == (1, True)
