"""A server behind nginx with TLS, set up as the manual says."""

import shutil
import ssl
from contextlib import ExitStack

import httpx
import pytest
import trustme
from sqlalchemy import select

from cuelag.services.accounts import accounts
from cuelag.store.tables import LoginAttemptRow
from support import manual, servers

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
PASSWORD = "a long password"
CONFIGURATION = """
daemon off; master_process off; pid {folder}/pid;
events {{}}
http {{
    access_log off;
    {temporary}
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {folder}/server.pem;
        ssl_certificate_key {folder}/server.pem;
        {location}
    }}
}}
"""

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not NGINX, reason="nginx is not installed")]


@pytest.fixture
def visitor(measured, tmp_path):
    """Makes a client that comes to the proxy from one of this machine's loopback addresses."""
    accounts.add_account(measured, "desk", PASSWORD)
    port, authority, trust = servers.free_port(), trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    public = f"https://127.0.0.1:{port}"
    settings = {"CUELAG_HOME": str(measured.config.home), "CUELAG_PUBLIC_URL": public}
    with ExitStack() as stack:
        behind, _ = stack.enter_context(servers.web_server(settings))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (file := tmp_path / "nginx.conf").write_text(
            CONFIGURATION.format(
                folder=tmp_path,
                port=port,
                temporary=" ".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds),
                location=manual.examples("deployment.md", "nginx").replace(manual.ADDRESS, behind),
            )
        )
        stack.enter_context(servers.process(NGINX, "-e", "stderr", "-p", tmp_path, "-c", file))
        servers.wait_for_port(port)

        def visitor(address="127.0.0.1"):
            transport = httpx.HTTPTransport(verify=trust, local_address=address)
            client = httpx.Client(base_url=public, transport=transport, timeout=60)
            return stack.enter_context(client)

        yield visitor


def log_in(client, password=PASSWORD, **headers):
    return client.post("/login", data={"name": "desk", "password": password}, headers=headers)


def test_logins_links_and_uploads_work_over_tls_with_secure_cookies(visitor):
    editor, guest = visitor(), visitor()
    public = str(editor.base_url)
    assert editor.get("/runs").headers["location"] == "/login?next=%2Fruns"
    assert log_in(editor, origin="https://another.test").status_code == 403
    welcome = log_in(editor, origin=public)
    assert "max-age" in welcome.headers["strict-transport-security"]
    link = editor.post("/api/v1/runs/first/shares", json={}).json()["url"]
    assert link.startswith(f"{public}/shared/")
    for answer in (welcome, guest.get(link)):
        assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(
            answer.headers["set-cookie"].split("; ")
        )
    assert (guest.get("/runs/first").status_code, guest.get("/api/v1/runs").status_code) == (
        200,
        403,
    )

    following = editor.get("/api/v1/corpora/talks/documents?limit=1").json()["next_url"]
    assert editor.get(following).json()["items"][0]["position"] == 1
    assert editor.get("/api/v1/corpora/talks/documents/Red%2Fgeneral%2F0").status_code == 200
    past_the_default = {"files": ("long.txt", "Tax relief. " * 200_000)}
    assert editor.post("/api/v1/corpora/talks/imports", files=past_the_default).status_code == 202


def test_wrong_passwords_count_against_the_visitors_own_address(visitor, measured):
    careless, colleague = visitor("127.0.0.2"), visitor("127.0.0.3")
    for number in range(5):
        claimed = {"X-Forwarded-For": f"192.0.2.{number}"}
        assert log_in(careless, "a wrong one", **claimed).status_code == 403
    with measured.database.reading() as session:
        assert set(session.scalars(select(LoginAttemptRow.address))) == {"127.0.0.2"}
    assert (log_in(careless).status_code, log_in(colleague).status_code) == (429, 303)
