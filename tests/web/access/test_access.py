"""Who reaches which route. The lists here are written out, apart from the guard's own."""

import asyncio
import re

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from cuelag.services.accounts import accounts, credentials, links
from cuelag.services.accounts.links import ShareRequest
from cuelag.services.config import Config
from cuelag.services.runs import runs
from cuelag.services.site import Site
from cuelag.web.access.ranks import RANKS
from cuelag.web.app import create_app
from support import coding, steps, texts

# These answer 404 to any secret but a coder's.
OF_A_CODER = {
    *("GET /code/{}", "POST /code/{}", "GET /api/v1/code/{}"),
    *("PUT /api/v1/code/{}/labels/{}", "DELETE /api/v1/code/{}/labels/{}"),
}
OPEN = {
    *("GET /healthz", "GET /readyz", "GET /static/{}", "GET /static/plotly.min.js"),
    *("GET /login", "POST /login", "POST /logout", "GET /shared/{}"),
} | OF_A_CODER
_OF_A_RUN = ("", "/groups/{}", "/groups/{}/traces", "/compare", "/moved-cues", "/over-time")
_OF_A_RUN += ("/issues", "/issues/{}/{}")
_PAGES = (*_OF_A_RUN, "/ranking", "/speeches", "/speeches/{}")
_ANSWERS = (*_OF_A_RUN, "/groups", "/proportions", "/positions", "/documents", "/documents/{}/path")
LINKED = {
    *(f"GET /runs/{{}}/{part}" for part in ("validation", "robustness", "appendix")),
    *(f"GET /api/v1/runs/{{}}/{part}" for part in ("validations", "robustness")),
    *(f"GET /runs/{{}}{part}" for part in _PAGES),
    *(f"GET /api/v1/runs/{{}}{part}" for part in _ANSWERS),
    *("POST /api/v1/runs/{}/contrasts", "POST /api/v1/runs/{}/moves"),
}
HARMLESS = {
    "POST /api/v1/runs/{}/moves",
    *("POST /api/v1/runs/{}/contrasts", "POST /api/v1/lexicons/{}/matches"),
    *("POST /api/v1/runs/{}/score", "POST /runs/{}/score", "POST /login", "POST /logout"),
    *("POST /account/password", "POST /account/tokens", "POST /account/tokens/{}/delete"),
    *("POST /api/v1/account/password", "POST /api/v1/account/tokens"),
    "DELETE /api/v1/account/tokens/{}",
    *(shape for shape in OF_A_CODER if not shape.startswith("GET")),
}
SECRET_TEXT, SECRET_COLUMN = "zebras graze unrecorded", "off the record"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(Config(home=tmp_path_factory.mktemp("team")))
    steps.stock(site)
    first, *others = texts.campaign()
    far = " and" * 60
    hidden = type(first)(
        "0", f"{SECRET_TEXT}{far} {first.text}", {**first.metadata, "note": SECRET_COLUMN}
    )
    steps.import_documents(site, "private", [hidden, *others])
    steps.make_run(site, "first", corpus="private", issues="us")
    steps.make_run(site, "other", by=())
    for role in ("editor", "viewer"):
        accounts.add_account(site, role, "a long password", role)
    return site


@pytest.fixture(scope="module")
def app(site):
    app = create_app(site)
    for method in ("GET", "POST"):
        app.add_api_route("/runs/{name}/added-later", lambda name: name, methods=[method])
    return app


def visitor(app, token=None, link=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    client = TestClient(app, "http://team.test", headers=headers, follow_redirects=False)
    if link:
        assert client.get(f"/shared/{link}").status_code == 303
    return client


def link_to(site, run, **wanted):
    return links.create_link(site, run, ShareRequest(**wanted), None)[1]


def every_route(app, name="first"):
    for route in iter_route_contexts(app.routes):
        for method in sorted((route.methods or {"GET"}) - {"HEAD"}):
            path = re.sub(r"{.*?}", "0", route.path_format.replace("{name}", name))
            yield f"{method} {re.sub(r'{.*?}', '{}', route.path_format)}", method, path


def reached(app, client, name="first"):
    """The routes that do not turn a client away."""
    found, cookies = set(), dict(client.cookies)
    for shape, method, path in every_route(app, name):
        client.cookies = cookies
        answer = client.request(method, path)
        assert answer.status_code < 500, shape
        sent_to_login = answer.headers.get("location", "").startswith("/login")
        own_refusal = shape in ("POST /login", "POST /logout") or "name or the pass" in answer.text
        if own_refusal or not (answer.status_code in (401, 403) or sent_to_login):
            found.add(shape)
    return found


def test_a_stranger_reaches_only_the_door(app):
    assert reached(app, visitor(app)) == OPEN
    assert visitor(app, "cuelag_guessed").get("/api/v1/runs").status_code == 401


def test_a_link_opens_its_run_and_nothing_else(app, site):
    client = visitor(app, link=(secret := link_to(site, "first")))
    assert reached(app, client) == OPEN | LINKED
    assert reached(app, client, "other") == OPEN
    script, paths = visitor(app, token=secret), ("/first", "/other", "/first/archive", "")
    assert [script.get(f"/api/v1/runs{path}").status_code for path in paths] == [200, 403, 403, 403]
    for path in ("/static/../runs", "/runs/first/../other", "/runs/first%2F..%2Fother"):
        assert client.get(path.replace("..", "%2E%2E")).status_code in (303, 404)


@pytest.mark.slow
def test_a_coders_link_opens_its_work_and_no_other_route(app, site):
    coding.draw(site, "first")
    secret = coding.add(site, "first", "coder 1")
    browser, pretender = visitor(app), visitor(app)
    assert "Passage 1 of" in browser.get(f"/code/{secret}").text
    pretender.cookies = dict.fromkeys(("cuelag_login", "cuelag_links"), secret)
    for client in (browser, pretender, visitor(app, token=secret)):
        assert reached(app, client) == OPEN
    # Nor does the secret open a route when it stands in for a name, or for another kind of secret.
    assert reached(app, browser, secret) == OPEN
    assert browser.get(f"/shared/{secret}").status_code == 404
    assert browser.get(f"/code/{secret}/%2E%2E/%2E%2E/codings/first").status_code == 303
    others = (link_to(site, "first"), credentials.issue_token(site, "editor", "").token, "0")
    for shape in OF_A_CODER:
        method, path = shape.split()
        for other in others:
            answer = browser.request(method, path.format(other, "0"), json={"label": "left"})
            assert (answer.status_code, "has been closed" in answer.text) == (404, True)


def test_a_viewer_reads_and_changes_nothing(app, site):
    found = reached(app, visitor(app, credentials.issue_token(site, "viewer", "").token))
    assert {shape for shape in found if not shape.startswith("GET")} == HARMLESS
    assert found >= LINKED | {"GET /api/v1/corpora/{}/documents", "GET /api/v1/runs/{}/archive"}
    assert not [shape for shape in found if shape.endswith("/shares")]


def test_the_guard_lists_no_route_that_is_gone(app):
    assert RANKS.keys() <= {shape for shape, _, _ in every_route(app)}


@pytest.mark.parametrize("full_texts", [False, True])
def test_a_link_shows_texts_and_columns_only_if_asked_to(app, site, full_texts):
    client = visitor(app, link=link_to(site, "first", full_texts=full_texts))
    paths = [path for shape, verb, path in every_route(app) if shape in LINKED and verb == "GET"]
    if not full_texts:  # The document's real id is "0".
        paths = [path.replace("/0/path", "/Speech 1/path") for path in paths]
    answers = [client.get(path, params={"before": 1, "after": 2}) for path in paths]
    refused = [answer.url.path for answer in answers if not answer.is_success]
    assert [path for path in refused if "moved-cues" not in path] == []
    seen = "".join(answer.text for answer in answers)
    assert (SECRET_TEXT in seen, SECRET_COLUMN in seen) == (full_texts, full_texts)


def test_one_browser_can_hold_several_links(app, site):
    client = visitor(app, link=link_to(site, "first"))
    client.get(f"/shared/{link_to(site, 'other')}")
    assert [client.get(f"/runs/{name}").status_code for name in ("first", "other")] == [200, 200]


def test_an_editor_makes_and_closes_a_link(app, site):
    editor = visitor(app, credentials.issue_token(site, "editor", "").token)
    assert "Make a link" in editor.get("/runs/other").text
    page = editor.post(
        "/runs/other/shares", data={"label": "<b>desk</b>"}, follow_redirects=True
    ).text
    assert "&lt;b&gt;desk" in page
    holder = visitor(app, link=re.search(r"http://team.test/shared/([\w-]+)", page)[1])
    assert holder.get("/api/v1/runs/other").status_code == 200
    made = editor.get("/api/v1/runs/other/shares").json()["items"][-1]
    assert (made["full_texts"], made["created_by"]) == (False, "editor")
    assert editor.delete(f"/api/v1/runs/first/shares/{made['id']}").status_code == 404
    assert editor.delete(f"/api/v1/runs/other/shares/{made['id']}").status_code == 204
    assert holder.get("/api/v1/runs/other").status_code == 401


def test_a_link_does_not_open_a_later_run_of_the_same_name(app, site):
    steps.make_run(site, "again", by=())
    holder = visitor(app, link=(secret := link_to(site, "again")))
    runs.delete_run(site, "again")
    steps.make_run(site, "again", by=())
    assert holder.get("/api/v1/runs/again").status_code == 401
    assert holder.get(f"/shared/{secret}").status_code == 404


@pytest.mark.parametrize(
    ("path", "header", "status"),
    [
        ("/api/v1/corpora/talks/imports", (b"content-length", b"900000000"), 401),
        ("/login", (b"content-length", b"900000000"), 413),
        ("/login", (b"transfer-encoding", b"chunked"), 411),
    ],
)
def test_a_strangers_body_is_never_read(app, path, header, status):
    calls = []

    async def note(message=None):
        calls.append(message)
        return {"type": "http.disconnect"}

    scope = {"type": "http", "method": "POST", "scheme": "http", "path": path, "query_string": b""}
    asyncio.run(app(scope | {"headers": [(b"host", b"team.test"), header]}, note, note))
    assert None not in calls
    assert calls[0]["status"] == status
