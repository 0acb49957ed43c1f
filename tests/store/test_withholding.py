"""A view whose author never thought of withholding still leaks nothing."""

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from sqlalchemy import select, text
from sqlalchemy.orm import aliased

from cuelag.services.corpora import corpora
from cuelag.services.runs import archives, exports, runs, speeches
from cuelag.store import named
from cuelag.store import speeches as stored_speeches
from cuelag.store.tables import DocumentRow, RunRow, SpeechRow, TextRow
from cuelag.store.withholding import WithheldError
from cuelag.web.common import TheSite
from support import steps


@pytest.fixture
def with_run(stocked):
    steps.make_run(stocked, "first")
    return stocked


def test_every_other_way_to_the_documents_is_refused(with_run):
    site = with_run
    for read in (
        lambda site: corpora.get_document(site, "talks", 0),
        lambda site: corpora.list_documents(site, "talks"),
        lambda site: list(exports.export(site, "first", "documents.csv")),
        lambda site: list(archives.archive_run(site, "first", texts=True)),
    ):
        assert read(site)
        with pytest.raises(WithheldError):
            read(site.withholding)
    queries = (
        select(TextRow.body),
        select(aliased(DocumentRow).fields),
        select(RunRow.id).where(RunRow.id.in_(select(SpeechRow.run_id).filter_by(key="a guess"))),
        text("SELECT body FROM texts"),
    )
    for opening in (site.withholding.database.reading, site.withholding.database.writing):
        for query in queries:
            with opening() as session:
                # The allowance of a query that applies the rules ends with that query.
                run = named.get(session, RunRow, "first")
                stored_speeches.quotations(session, run, [(0, [(0, 3)])])
                with pytest.raises(WithheldError):
                    session.execute(query)
                session.rollback()


def test_a_new_route_with_no_audience_is_withheld_from(with_run):
    app = FastAPI()
    app.state.site = with_run

    @app.get("/new")
    def new_view(site: TheSite):
        speech, path, document = speeches.get_speech(site, "first", 0)
        names = runs.get_run(site, "first").settings.mask_names
        return [speech.id, path.id, speech.metadata, document, names]

    assert TestClient(app).get("/new").json() == ["Speech 1", "Speech 1", {}, None, None]
    identity, _, metadata, document, names = new_view(with_run)
    assert (identity, metadata) == (document.id, document.metadata)
    assert metadata["speaker"] in names
