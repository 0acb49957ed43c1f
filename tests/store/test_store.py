from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from cuelag import RunSettings, infer
from cuelag.errors import CuelagError
from cuelag.services.corpora import corpora
from cuelag.services.lexicons import lexicons
from cuelag.services.site import Site
from cuelag.store import named, runs
from cuelag.store.tables import Base, CorpusRow, RunRow
from support import steps, texts


def test_the_migrations_are_in_step_with_the_tables(site):
    with site.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_newer_release_is_refused(site):
    with site.database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(CuelagError, match="newer cuelag"):
        Site(site.config)


def test_a_lexicon_comes_back_whole(site, learned):
    lexicons.save_lexicon(site, "kept", learned, provenance="")
    assert lexicons.load_lexicon(site, "kept") == learned


def test_a_stored_run_is_the_librarys(stocked):
    steps.make_run(stocked, seed=2**53 - 1)
    with stocked.database.reading() as session:
        stored = runs.load(session, named.get(session, RunRow, "first"))
    direct = infer(
        texts.campaign(), texts.word_list(), RunSettings(by=("speaker", "epoch"), seed=2**53 - 1)
    )
    assert stored.settings == direct.settings
    for ours, theirs in zip(stored.groups, direct.groups, strict=True):
        np.testing.assert_equal(vars(ours), vars(theirs))
    for ours, theirs in zip(stored.documents, direct.documents, strict=True):
        np.testing.assert_equal(
            vars(ours) | {"cues": vars(ours.cues)}, vars(theirs) | {"cues": vars(theirs.cues)}
        )


def test_concurrent_writers_lose_no_update(site):
    corpora.create_corpus(site, "counter")

    def add_one(_):
        with site.database.writing() as session:
            session.scalar(select(CorpusRow).with_for_update()).word_count += 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(60)))
    assert corpora.get_corpus(site, "counter").word_count == 60
