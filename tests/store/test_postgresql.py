"""PostgreSQL's URLs, as docs/settings.md gives them."""

import shutil

import pytest
import trustme

from cuelag.errors import CuelagError
from cuelag.services.config import Config
from cuelag.services.site import Site
from support import servers


def is_encrypted(url):
    engine = Site(Config(database_url=url)).database.engine
    with engine.connect() as connection:
        own = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
        answer = connection.exec_driver_sql(own).scalar_one()
    engine.dispose()
    return answer


@pytest.fixture(scope="module")
def secured(postgres, tmp_path_factory):
    """A database whose certificate is for 127.0.0.1, and the file of its authority."""
    authority, cluster = trustme.CA(), servers.Postgres()
    authority.cert_pem.write_to_path(trusted := tmp_path_factory.mktemp("tls") / "authority.pem")
    data, issued = cluster.folder / "data", authority.issue_cert("127.0.0.1")
    for name, blob in {"crt": issued.cert_chain_pems[0], "key": issued.private_key_pem}.items():
        blob.write_to_path(file := data / f"server.{name}")
        file.chmod(0o600)
        shutil.chown(file, data.owner())
    (data / "postgresql.auto.conf").write_text("ssl = on\n")
    cluster.control("restart")
    yield cluster.new_database(), trusted
    cluster.close()


@pytest.mark.parametrize(
    ("options", "encrypted"),
    [("", True), ("sslmode=prefer", True), ("sslmode=require", True), ("sslmode=disable", False)],
)
def test_the_unchecked_modes(secured, options, encrypted):
    assert is_encrypted(f"{secured[0]}?{options}") is encrypted


def test_verify_full_trusts_the_systems_authorities_alone(secured, monkeypatch):
    address, trusted = secured
    with pytest.raises(CuelagError, match="certificate verify failed"):
        is_encrypted(f"{address}?sslmode=verify-full")
    monkeypatch.setenv("SSL_CERT_FILE", str(trusted))
    assert is_encrypted(f"{address}?sslmode=verify-full")


@pytest.mark.parametrize("mode", ["", "&sslmode=require"])
def test_an_authority_turns_on_the_check_of_the_hosts_name(secured, mode):
    address = f"{secured[0]}?sslrootcert={secured[1]}{mode}"
    assert is_encrypted(address)
    with pytest.raises(CuelagError, match="does not match host name"):
        is_encrypted(address.replace("@127.0.0.1", "@elsewhere.test") + "&hostaddr=127.0.0.1")


def test_tls_is_not_quietly_dropped(postgres):
    address = postgres.new_database()
    with pytest.raises(CuelagError, match="does not support SSL"):
        is_encrypted(f"{address}?sslmode=require")
    with pytest.raises(CuelagError, match='invalid connection option "ssl"'):
        is_encrypted(f"{address}?ssl=true")


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+pg8000", "postgresql+psycopg"])
def test_other_names_of_the_scheme(postgres, scheme):
    assert not is_encrypted(postgres.new_database().replace("postgresql", scheme, 1))
