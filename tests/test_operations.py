"""The commands, files and documents of whoever runs a server."""

import io
import json
import re
import shlex
from pathlib import Path

import pytest
import yaml
from fastapi.testclient import TestClient

from cuelag.cli import build_parser, main
from cuelag.services.accounts import credentials
from cuelag.services.config import Config
from cuelag.services.site import Site
from cuelag.web.app import create_app
from support import servers

ROOT = Path(__file__).parents[1]


@pytest.fixture
def cuelag(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CUELAG_HOME", str(tmp_path / "home"))

    def run(line, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(shlex.split(line)) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_a_server_with_no_account_refuses_to_be_public(cuelag, monkeypatch):
    assert "cuelag user add" in cuelag("serve --host 0.0.0.0", status=1)
    assert "cuelag user add" in cuelag("serve --host ''", status=1)
    monkeypatch.setenv("CUELAG_PUBLIC_URL", "https://team.test")
    assert "cuelag user add" in cuelag("serve", status=1)
    monkeypatch.setenv("CUELAG_PUBLIC_URL", "https://team.test/cuelag")
    assert "CUELAG_PUBLIC_URL" in cuelag("serve", status=1)


def test_accounts_and_tokens_are_managed_and_backed_up(cuelag, tmp_path, monkeypatch):
    assert "editor" in cuelag("user add desk", "a long password\n")
    cuelag("user role desk viewer")
    cuelag("user password desk", "another password\n")
    token = cuelag("user token desk --label nightly").strip()
    cuelag(f"backup {tmp_path}/all.zip")
    monkeypatch.setenv("CUELAG_HOME", str(tmp_path / "new"))
    assert json.loads(cuelag(f"restore {tmp_path}/all.zip --json"))["rows"]["users"] == 1
    assert credentials.account_of(Site(), token).role == "viewer"
    assert credentials.log_in(Site(), "desk", "another password", "")
    (listed,) = json.loads(cuelag("user tokens desk --json"))["items"]
    cuelag(f"user revoke desk {listed['id']}")
    assert credentials.account_of(Site(), token) is None
    cuelag("user remove desk")
    assert json.loads(cuelag("user list --json")) == {"items": []}
    assert "no account called" in cuelag("user token desk", status=1)


@pytest.mark.slow
def test_readiness_names_what_is_down_while_health_holds(cuelag, monkeypatch, postgres):
    assert "ok" in cuelag("check")
    with servers.refusing_port() as port:
        monkeypatch.setenv("CUELAG_BROKER_URL", f"redis://127.0.0.1:{port}/0")
        assert "The broker cannot be reached" in cuelag("check", status=1)
    site = Site(Config(database_url=postgres.new_database(), broker_url=None))
    client = TestClient(create_app(site), "http://localhost")
    assert client.get("/readyz").status_code == 200
    postgres.control("stop")
    try:
        down = [client.get(path) for path in ("/healthz", "/readyz", "/api/v1/runs", "/runs")]
    finally:
        postgres.control("start")
    assert [answer.status_code for answer in down] == [200, 503, 503, 503]
    assert down[1].json()["detail"] == "The database cannot be reached."
    assert client.get("/readyz").status_code == 200


def test_every_setting_is_documented():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "app").rglob("*.py"))
    used = {f"CUELAG_{name.upper()}" for name in Config.model_fields}
    used |= set(re.findall(r"CUELAG_[A-Z_]+", sources))
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(CUELAG_\w+)`", page, re.MULTILINE)) == used


def test_the_compose_file_publishes_one_port_and_names_real_commands():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith(
        "${POSTGRES_PASSWORD:?"
    )
    commands = [services[name]["command"] for name in ("migrate", "web", "worker")]
    commands.append(services["worker"]["healthcheck"]["test"][1:])
    parsed = [build_parser().parse_args(command[1:]).command.__name__ for command in commands]
    assert parsed == ["migrate", "serve", "worker", "check"]
