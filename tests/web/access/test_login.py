"""When login is on, and how it holds."""

import re

import pytest
from argon2 import PasswordHasher
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from cuelag.errors import ConflictError, InputError
from cuelag.services.accounts import accounts, credentials, throttle
from cuelag.services.config import Config
from cuelag.services.site import Site
from cuelag.store.tables import CredentialRow, LoginAttemptRow, UserRow
from cuelag.web.app import create_app

PASSWORD = "a long password"
only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def _cheap_hashes(monkeypatch):
    monkeypatch.setattr(accounts, "_hasher", PasswordHasher(1, 8, 1))


def browser(app, base="http://team.test", address="192.0.2.1"):
    return TestClient(app, base, follow_redirects=False, client=(address, 1))


@pytest.fixture
def app(site):
    accounts.add_account(site, "Desk", PASSWORD)
    return create_app(site)


def log_in(client, password=PASSWORD, name="desk", headers=None, **more):
    return client.post("/login", data={"name": name, "password": password, **more}, headers=headers)


def status(client, **options):
    return client.get("/api/v1/runs", **options).status_code


@only_sqlite
def test_with_no_account_only_this_computer_is_served_until_there_is_one(site, client):
    assert status(client) == 200
    assert status(client, headers={"Host": "rebound.test"}) == 400
    assert status(client, headers={"X-Forwarded-For": "192.0.2.1"}) == 403
    assert status(browser(client.app, "http://localhost")) == 403
    assert status(browser(create_app(site, public=True), "http://localhost", "127.0.0.1")) == 401
    accounts.add_account(site, "desk", PASSWORD)
    assert status(client) == 401
    accounts.remove_account(site, "desk")
    assert status(client) == 401


def test_a_login_leads_back_and_ends_at_logout_or_with_time(app, site):
    client = browser(app)
    assert client.get("/jobs?offset=5").headers["location"] == "/login?next=%2Fjobs%3Foffset%3D5"
    answer = log_in(client, name=" DESK ", next="/jobs?offset=5")
    assert answer.headers["location"] == "/jobs?offset=5"
    assert re.search("HttpOnly.*SameSite=lax$", answer.headers["set-cookie"])
    assert "Log out" in (page := client.get("/account")).text
    assert page.headers["cache-control"] == "no-store"
    stolen = dict(client.cookies)
    client.post("/logout")
    client.cookies = stolen
    assert status(client) == 401
    log_in(client := browser(app))
    assert status(client) == 200
    with site.database.writing() as session:
        session.execute(update(CredentialRow).values(expires_at=1))
    assert status(client) == 401


@only_sqlite
def test_a_login_never_leads_to_another_site(app):
    for target in ("//other.test", "https://other.test", "/\\other.test", "/\t/other.test"):
        assert log_in(browser(app), next=target).headers["location"] == "/"


def test_guessing_is_throttled_without_locking_the_owner_out(app, site):
    guesser = browser(app, address="2001:db8::1")
    tries = [log_in(guesser, "wrong").status_code for _ in range(6)]
    assert tries == [403] * throttle.PER_NAME_AND_ADDRESS + [429]
    assert log_in(browser(app, address="2001:db8::2")).status_code == 429
    assert log_in(browser(app)).status_code == 303
    with site.database.writing() as session:
        earlier = LoginAttemptRow.created_at - throttle.WINDOW_SECONDS
        session.execute(update(LoginAttemptRow).values(created_at=earlier))
    assert log_in(guesser).status_code == 303
    unknown, wrong = log_in(guesser, name="no\0body"), log_in(guesser, "wrong")
    assert all("The name or the password is wrong." in each.text for each in (unknown, wrong))


@only_sqlite
def test_many_names_or_many_addresses_are_throttled_too(app, monkeypatch):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 2)
    monkeypatch.setattr(throttle, "PER_NAME", 2)
    names = [log_in(browser(app), name=name).status_code for name in "abc"]
    places = [log_in(browser(app, address=f"192.0.2.{n}"), "x").status_code for n in (2, 3, 4)]
    assert names == places == [403, 403, 429]


def test_a_token_works_until_it_is_revoked_and_is_not_stored(app, site):
    log_in(client := browser(app))
    assert client.post("/api/v1/account/tokens", json={"password": "wrong"}).status_code == 403
    made = client.post("/api/v1/account/tokens", json={"password": PASSWORD}).json()
    script = browser(app)
    script.headers["Authorization"] = f"Bearer {made['token']}"
    assert script.post("/api/v1/corpora", json={"name": "one"}).status_code == 201
    accounts.set_role(site, "desk", "viewer")
    assert script.post("/api/v1/corpora", json={"name": "two"}).status_code == 403
    with site.database.reading() as session:
        assert made["token"] not in str(session.execute(select(CredentialRow.__table__)).all())
        assert session.scalar(select(UserRow.password_hash)).startswith("$argon2id$")
    accounts.add_account(site, "other", PASSWORD)
    theirs = credentials.issue_token(site, "other", "")
    assert script.delete(f"/api/v1/account/tokens/{theirs.id}").status_code == 404
    assert client.post(f"/account/tokens/{made['id']}/delete").status_code == 303
    assert status(script) == 401


@only_sqlite
def test_a_new_password_ends_every_login_and_token(app):
    log_in(client := browser(app))
    page = client.post("/account/tokens", data={"password": PASSWORD}, follow_redirects=True).text
    token = {"Authorization": "Bearer " + re.search(r'value="(cuelag_[\w-]+)"', page)[1]}
    assert status(browser(app), headers=token) == 200
    typed = {"password": PASSWORD, "new_password": "another password", "again": "another password"}
    assert client.post("/account/password", data=typed | {"again": "slip"}).status_code == 422
    assert client.post("/account/password", data=typed).status_code == 303
    assert (status(client), status(client, headers=token)) == (401, 401)
    assert [log_in(client, p).status_code for p in (PASSWORD, typed["again"])] == [403, 303]


@only_sqlite
def test_accounts_are_checked_and_later_ones_only_view(app, site):
    with pytest.raises(ConflictError, match="already an account"):
        accounts.add_account(site, "DESK", PASSWORD)
    with pytest.raises(InputError, match="needs 10 to"):
        accounts.add_account(site, "second", "short")
    accounts.add_account(site, "second", PASSWORD)
    assert [account.role for account in accounts.list_accounts(site)] == ["editor", "viewer"]


@only_sqlite
def test_another_site_cannot_use_a_login(app):
    log_in(client := browser(app))
    for header in (
        {"Origin": "http://other.test"},
        {"Origin": "http://team.test:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/api/v1/corpora", json={"name": "a"}, headers=header).status_code == 403
        assert log_in(browser(app), headers=header).status_code == 403
    own = {"Origin": "http://team.test", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/v1/corpora", json={"name": "a"}, headers=own).status_code == 201


def test_behind_a_tls_proxy_addresses_and_cookies_are_the_public_ones(tmp_path):
    site = Site(Config(home=tmp_path, public_url="https://Team.test:443/"))
    accounts.add_account(site, "desk", PASSWORD)
    proxy = browser(create_app(site), "http://127.0.0.1:8000")
    assert log_in(proxy, headers={"Origin": "http://team.test"}).status_code == 403
    answer = log_in(proxy, headers={"Origin": "https://team.test"})
    assert "Secure" in answer.headers["set-cookie"]
    assert "max-age" in answer.headers["strict-transport-security"]
    proxy.headers["Authorization"] = f"Bearer {credentials.issue_token(site, 'desk', '').token}"
    for name in "ab":
        proxy.post("/api/v1/corpora", json={"name": name})
    following = proxy.get("/api/v1/corpora?limit=1").json()["next_url"]
    assert following.startswith("https://team.test/api/v1/corpora?")
    assert status(proxy, headers={"Host": "other.test"}) == 400


@only_sqlite
def test_a_form_or_a_download_without_a_login_leads_back_to_its_page(app):
    client, came_from = browser(app), {"Referer": "http://team.test/runs/first?fine=true"}
    following = came_from | {"Accept": "text/html,application/xhtml+xml"}
    for answer in (
        client.post("/runs/first/delete", headers=came_from),
        client.get("/api/v1/runs/first/archive", headers=following),
    ):
        assert answer.headers["location"] == "/login?next=%2Fruns%2Ffirst%3Ffine%3Dtrue"
    elsewhere = client.post("/runs/first/delete", headers={"Referer": "http://team.test.other/a"})
    assert elsewhere.headers["location"] == "/login"
