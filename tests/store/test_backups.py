"""Backups, and upgrades of a filled database."""

import json
import zipfile

import pytest
from sqlalchemy import MetaData, insert, select

from cuelag.errors import ConflictError, CuelagError, InputError
from cuelag.progress import silent
from cuelag.services import backups
from cuelag.services.accounts import accounts, credentials, links
from cuelag.services.config import Config
from cuelag.services.runs import questions
from cuelag.services.site import Site
from cuelag.store import backup
from cuelag.store.database import Database
from cuelag.store.migrate import migrate, revisions
from cuelag.store.tables import ComparisonRow, ReferenceRow
from support import steps, team


def contents(database):
    """Every row of every table, by the columns that the database has now."""
    metadata = MetaData()
    with database.engine.connect() as connection:
        metadata.reflect(connection)
        return {
            table: list(
                map(dict, connection.execute(select(table).order_by(*table.primary_key)).mappings())
            )
            for table in metadata.sorted_tables
            if table.name != "alembic_version"
        }


def by_name(database):
    return {table.name: rows for table, rows in contents(database).items()}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A laptop's site with something of every kind, and its backup."""
    site = Site(Config(home=(folder := tmp_path_factory.mktemp("laptop"))))
    steps.stock(site)
    steps.make_run(site)
    steps.start_import(site, "waiting", {"a.txt": "Ça ira 🙂."})
    questions.register_hypotheses(site, "guesses", None)
    with site.database.writing() as session:
        session.add(ReferenceRow(lexicon_id=1, document_id=1))
        session.add(ComparisonRow(lexicon_id=1, points=[{"size": 0.1}]))
    accounts.add_account(site, "editor", "a long password")
    credentials.issue_token(site, "editor", "script")
    links.create_link(site, "first", links.ShareRequest(), "editor")
    backups.back_up(site, folder / "study.zip")
    return site, folder / "study.zip"


def test_a_backup_moves_a_study_to_either_database_and_back(study, site, tmp_path):
    laptop, path = study
    backups.restore(site, path)
    assert by_name(site.database) == by_name(laptop.database)
    steps.make_run(site, "again")
    assert team.fingerprint(site, "again") == team.fingerprint(laptop, "first")
    backups.back_up(site, tmp_path / "back.zip")
    backups.restore(home := Site(Config(home=tmp_path / "home")), tmp_path / "back.zip")
    assert by_name(home.database) == by_name(site.database)


def test_a_backup_is_one_moment_of_a_busy_site(stocked, tmp_path):
    def meddle(_, stage):
        if stage == "Copying documents":
            steps.import_documents(stocked, "late", steps.texts.campaign(speeches=1))

    counts = backups.back_up(stocked, tmp_path / "busy.zip", meddle)
    assert (counts["corpora"], counts["documents"], counts["texts"]) == (1, 18, 18)
    assert len(by_name(stocked.database)["documents"]) == 21


def test_a_backup_is_private_and_nothing_is_overwritten(study):
    site, path = study
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(ConflictError, match="already exists"):
        backups.back_up(site, path)
    with pytest.raises(ConflictError, match="only into an empty database"):
        backups.restore(site, path)


def test_a_bad_backup_restores_nothing(study, site, tmp_path):
    def altered(name, change):
        with zipfile.ZipFile(study[1]) as old, zipfile.ZipFile(tmp_path / "bad.zip", "w") as new:
            for member in old.namelist():
                new.writestr(member, (change if member == name else bytes)(old.read(member)))
        return tmp_path / "bad.zip"

    with pytest.raises(InputError, match="run_groups are incomplete"):
        backups.restore(site, altered("run_groups.jsonl", lambda data: data.split(b"\n", 1)[1]))
    with pytest.raises(CuelagError, match="backup was written by a newer cuelag"):
        backups.restore(site, altered(backup.MANIFEST, lambda _: json.dumps({"format": "9999"})))
    (tmp_path / "cut.zip").write_bytes(study[1].read_bytes()[:5000])
    with pytest.raises(InputError, match="is damaged"):
        backups.restore(site, tmp_path / "cut.zip")
    assert not any(by_name(site.database).values())


@pytest.mark.slow
def test_a_filled_database_comes_through_every_migration(study, database_url, tmp_path):
    source, database = by_name(study[0].database), Database(database_url)
    migrate(database, revisions()[0])
    with database.writing() as session:
        for table in contents(database):
            assert source[table.name], f"The study has no {table.name} to carry over."
            kept = [{key: row[key] for key in table.c.keys()} for row in source[table.name]]  # noqa: SIM118
            session.execute(insert(table), kept)
    with (tmp_path / "old.zip").open("wb") as stream:
        backup.write(database, stream, silent)
    assert len(revisions()) > 1
    for revision in revisions()[1:]:
        before = by_name(database)
        migrate(database, revision)
        after = by_name(database)
        if revision == "0009":  # It drops what a run kept only while it was under way.
            del before["job_inputs"], before["job_bundles"]
            before["jobs"] = [
                {k: v for k, v in row.items() if k != "is_long"} for row in before["jobs"]
            ]
        for name, rows in before.items():
            pairs = zip(rows, after[name], strict=True)
            assert all(old.items() <= new.items() for old, new in pairs), name
    assert not database.is_sqlite or list(tmp_path.glob(f"*.{revisions()[0]}.bak"))
    backups.restore(restored := Site(Config(home=tmp_path / "restored")), tmp_path / "old.zip")
    assert by_name(restored.database) == by_name(database)
    assert team.fingerprint(restored, "first") == team.fingerprint(study[0], "first")
