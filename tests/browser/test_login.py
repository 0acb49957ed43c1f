"""A team's server in a browser: expired logins, and secrets that are shown once."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from cuelag.services.accounts import accounts, credentials, links
from cuelag.services.config import Config
from cuelag.services.corpora import corpora
from cuelag.services.site import Site
from cuelag.store.tables import CredentialRow
from support import servers, steps

PASSWORD, RUN = "a long password", "50% é; of it?"


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    site = Site(Config(home=tmp_path_factory.mktemp("team")))
    steps.stock(site)
    steps.make_run(site, RUN, by=())
    accounts.add_account(site, "desk", PASSWORD)
    return site


@pytest.fixture(scope="module")
def address(team):
    with servers.web_server({"CUELAG_HOME": str(team.config.home)}) as (address, _):
        yield address


@pytest.fixture
def page(page):
    page.goto("/login")
    page.get_by_label("Name").fill("desk")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("/")
    return page


def expire(site):
    with site.database.writing() as session:
        session.execute(
            update(CredentialRow).where(CredentialRow.expires_at > 0).values(expires_at=1)
        )


def log_in_again(page, password=PASSWORD):
    page.get_by_label("Password of desk").fill(password)
    page.get_by_role("button", name="Log in").click()


def test_an_expired_login_loses_neither_a_text_nor_a_chosen_file(page, team):
    page.goto("/corpora/talks/documents/0")
    page.get_by_text("Correct the text", exact=True).click()
    page.locator("textarea").fill("An hour's corrections.")
    expire(team)
    page.get_by_role("button", name="Save the text").click()
    log_in_again(page, "a wrong one")
    expect(page.get_by_role("alert")).to_contain_text("password")
    log_in_again(page)
    expect(page.get_by_role("status")).to_contain_text("1 document changed", timeout=60_000)
    assert corpora.get_document(team, "talks", 0).text == "An hour's corrections."

    page.goto("/upload?corpus=more")
    file = {"name": "harbour.txt", "mimeType": "text/plain", "buffer": b"The ferry is late."}
    page.locator("input[type=file]").first.set_input_files(file)
    expire(team)
    page.locator("#upload button").first.click()
    log_in_again(page)
    expect(page.get_by_text("The ferry is late.")).to_be_visible(timeout=60_000)


def test_neither_a_reload_nor_a_double_click_makes_a_second_secret(page, team):
    page.goto("/runs")
    page.get_by_role("link", name=RUN).click()
    page.get_by_text("Share this run").click()
    page.get_by_role("button", name="Make a link").dblclick()
    assert "/shared/" in page.get_by_label("The new link").input_value()
    page.reload()
    expect(page.get_by_label("The new link")).to_have_count(0)
    assert len(links.list_links(team, RUN)) == 1

    page.goto("/account")
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Make a token").click()
    assert credentials.account_of(team, page.get_by_label("Your new token").input_value())
    page.reload()
    expect(page.get_by_label("Your new token")).to_have_count(0)
    assert len(credentials.list_tokens(team, "desk")) == 1
