"""Commands and servers on a machine that is set up oddly, or that has a fault."""

import mimetypes
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest
from fastapi.testclient import TestClient

from cuelag import Document
from cuelag.cli import main
from cuelag.errors import CuelagError
from cuelag.services import health
from cuelag.services.config import Config
from cuelag.services.jobs import jobs
from cuelag.services.site import Site
from cuelag.store import database, migrate
from cuelag.web.app import create_app
from support import servers, steps, team, texts


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(tmp_path, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    client = TestClient(create_app(Site(Config(home=tmp_path))), "http://localhost")
    files = ("js/forms.js", "plotly.min.js", "style.css", "icon.svg")
    kinds = [client.get(f"/static/{file}").headers["content-type"].split(";")[0] for file in files]
    assert kinds == ["text/javascript", "text/javascript", "text/css", "image/svg+xml"]


@pytest.mark.slow
def test_another_programs_celery_settings_are_ignored(tmp_path):
    with servers.refusing_port() as port:
        names = ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND")
        outside = {f"CELERY_{name}": f"redis://127.0.0.1:{port}/0" for name in names}
        outside |= {"CELERY_CONFIG_MODULE": "no_such.settings", "CUELAG_HOME": str(tmp_path)}
        with servers.web_server(outside) as (address, _):
            httpx.post(f"{address}/api/v1/corpora", json={"name": "a"}, timeout=60)
            files = {"files": ("a.txt", "Tax relief.")}
            job = httpx.post(f"{address}/api/v1/corpora/a/imports", files=files, timeout=60).json()
            state = f"{address}/api/v1/jobs/{job['id']}"
            servers.wait_for(lambda: httpx.get(state, timeout=60).json()["state"] == "succeeded")


@pytest.fixture
def full_site(tmp_path, monkeypatch):
    """A stocked home whose database cannot grow, which SQLite reports as a full disk."""
    monkeypatch.setenv("CUELAG_HOME", str(tmp_path))
    steps.stock(Site())
    prepare = database._prepare_sqlite

    def prepare_full(connection, record):
        prepare(connection, record)
        connection.execute("PRAGMA max_page_count = 1")  # It cannot go below the present size.

    monkeypatch.setattr(database, "_prepare_sqlite", prepare_full)
    return Site()


def test_a_full_disk_is_named_and_loses_nothing(full_site, tmp_path, capsys, caplog):
    (file := tmp_path / "long.txt").write_text(long := "Tax relief. " * 50_000)
    for line in (
        ["import", "talks", str(file)],
        ["edit", "talks", f"note={long}"],
        ["infer", "first", "--corpus", "talks", "--lexicon", "words", "--max-sweeps", "400"],
    ):
        assert main(line) == 1
        assert "the disk is full" in capsys.readouterr().err
    assert not any(record.exc_info for record in caplog.records)
    client = TestClient(create_app(full_site), "http://localhost")
    answer = client.patch("/api/v1/corpora/talks/documents/Red/general/0", json={"text": long})
    assert (answer.status_code, "disk is full" in answer.json()["detail"]) == (507, True)
    kept = client.get("/api/v1/corpora/talks/documents").json()["items"]
    assert [d["text"] for d in kept] == [d.text for d in texts.campaign()]


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_new_database_must_be_utf8_but_one_in_use_still_opens(
    postgres, encoding, monkeypatch, caplog
):
    config = Config(database_url=postgres.new_database(f"ENCODING {encoding} TEMPLATE template0"))
    with pytest.raises(CuelagError, match=f"encoding {encoding}, and cuelag needs UTF8"):
        Site(config)
    with psycopg.connect(config.database_url) as connection:
        assert not connection.execute("SELECT 1 FROM pg_stat_user_tables").fetchall()
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(migrate, "_check_encoding", lambda *_, **__: None)
        steps.import_documents(Site(config), "talks", [Document("a", "One.", {"town": "Bern"})])
    assert steps.column(Site(config), "town") == ["Bern"]
    assert "cuelag backup" in caplog.text


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(health, "ANSWER_SECONDS", 1)
    monkeypatch.setattr(health, "OPENING_SECONDS", 1)


def test_check_gives_up_on_a_database_that_never_answers(impatient, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://a@127.0.0.1:{silent.getsockname()[1]}/a?connect_timeout=60"
        monkeypatch.setenv("CUELAG_DATABASE_URL", url)
        assert main(["check"]) == 1
    assert "no answer in 1 seconds" in capsys.readouterr().err


@pytest.mark.slow
def test_health_and_readiness_answer_while_the_database_is_frozen(postgres, impatient):
    site = Site(Config(database_url=postgres.new_database()))
    with site.database.engine.connect() as connection:
        frozen = [connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()]
    frozen.append(int((postgres.folder / "data/postmaster.pid").read_text().split()[0]))

    def send(number):
        for pid in frozen:
            os.kill(pid, number)

    with TestClient(create_app(site), "http://localhost") as client, ThreadPoolExecutor() as pool:
        send(signal.SIGSTOP)
        try:
            alive, ready = pool.map(client.get, ("/healthz", "/readyz"), timeout=9)
        finally:
            send(signal.SIGCONT)
    assert (alive.status_code, ready.status_code) == (200, 503)
    assert ready.json()["detail"] == "The database cannot be reached."


def test_the_copy_before_a_migration_is_as_private_as_the_database(tmp_path):
    old = database.Database(f"sqlite:///{tmp_path}/cuelag.sqlite")
    migrate.migrate(old, "0002")
    (tmp_path / "cuelag.sqlite").chmod(0o600)
    Site(Config(home=tmp_path))
    assert (tmp_path / "cuelag.sqlite.0002.bak").stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_a_suspended_command_finishes_its_job_beside_a_server(postgres):
    site = Site(Config(database_url=postgres.new_database(), lease_seconds=2))
    steps.stock(site)
    line = ["infer", "first", "--corpus", "talks", "--lexicon", "words", "--chains", "3"]
    line += ["--emissions", "paper", "--max-sweeps", "3000"]
    with servers.cuelag(team.environment_of(site), *line) as command:
        job = servers.wait_for(
            lambda: [j for j in jobs.list_jobs(site).items if j.kind == "infer"]
        )[0]
        servers.wait_for(lambda: jobs.get_job(site, job.id).stage.startswith("Sampling"), 120)
        command.send_signal(signal.SIGSTOP)
        servers.wait_for(lambda: jobs.sweep(site) or jobs.get_job(site, job.id).state == "failed")
        command.send_signal(signal.SIGCONT)
        assert command.wait(300) == 0
    assert jobs.get_job(site, job.id).state == "succeeded"
