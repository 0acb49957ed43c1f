"""No request gets a 5xx: neither an odd one, nor one of many."""

import json
import os
import re

import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from cuelag.services.accounts import accounts, credentials, throttle
from cuelag.services.corpora import uploads
from cuelag.services.runs import questions
from cuelag.web.app import create_app
from support import coding, steps, team

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
MODES = list(schemathesis.GenerationMode)
NAMES = {"corpora": "talks", "lexicons": "words", "runs": "first", "hypotheses": "guesses"}
NAMES["codings"] = "sample"


@pytest.fixture
def study(stocked, monkeypatch):
    """An editor's client, and real values for the parameters of a path."""
    steps.make_run(stocked)
    questions.register_hypotheses(stocked, "guesses", None)
    item = coding.draw(stocked).items[0].id
    secret = coding.add(stocked, "sample", "coder 1")
    coding.add(stocked, "sample", "coder 2", labels={item: "left"})
    accounts.add_account(stocked, "desk", "a long password")
    monkeypatch.setattr(throttle, "PER_NAME_AND_ADDRESS", 1)
    token = credentials.issue_token(stocked, "desk", "").token
    upload = uploads.add_files(stocked, None, [steps.Source.of("a.txt", "One.")]).id
    ids = {"uploads": upload, "jobs": "1", "corpora": "Red/general/0", "runs": "Red/general/0"}

    def real(path):
        section = path.split("/")[3] if path.count("/") > 2 else ""
        known = {"name": NAMES.get(section), "id": ids.get(section), "position": 0}
        known |= {"hypotheses": "guesses", "secret": secret, "item": item, "coder": "coder 2"}
        return {
            key: known[key] for key in re.findall("{(.*?)}", path) if known.get(key) is not None
        }

    headers = {"Authorization": f"Bearer {token}"}
    return TestClient(create_app(stocked), "http://localhost", headers=headers), real


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(study):
    client, real = study
    schema = schemathesis.openapi.from_dict(client.app.openapi())
    schema.app = client.app
    operations = [result.ok() for result in schema.get_all_operations()]
    statuses = set()
    for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):

        @settings(
            max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
        )
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in MODES]),
            st.integers(0, 3),
        )
        def probe(case, roll):
            if roll < 3:  # Invented names would seldom get past a 404.
                case.path_parameters = {**case.path_parameters, **real(case.path)}
            answer = case.call(base_url="http://localhost", headers=dict(client.headers))
            statuses.add(answer.status_code)
            assert answer.status_code < 500, case.as_curl_command()

        probe()
    assert {200, 422} <= statuses
    assert 401 not in statuses


@pytest.mark.parametrize("odd", ["a\0b", "a\ud800b", 10**30])
@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_what_a_database_cannot_hold_is_refused(study, odd):
    client, real = study
    document = client.app.openapi()
    plain = {"name": "new", "corpus": "talks", "lexicon": "words", "text": "Tax relief."}
    for path, methods in document["paths"].items():
        places = dict.fromkeys(("id", "group", "issue"), 0)
        address = path.format_map({"file": "x", "kind": "csv", "name": "x"} | places | real(path))
        for method, operation in methods.items():
            requests = [
                {"params": {"before": 0, "after": 1, "term": "x", each["name"]: odd}}
                for each in operation.get("parameters", ())
                if each["in"] == "query" and "\ud800" not in str(odd)
            ]
            content = operation.get("requestBody", {}).get("content", {})
            if reference := content.get("application/json", {}).get("schema", {}).get("$ref"):
                fields = document["components"]["schemas"][reference.split("/")[-1]]["properties"]
                base = {key: plain[key] for key in fields if key in plain}
                requests += [
                    {"content": json.dumps(base | {key: value})}
                    for key in fields
                    for value in (odd, [odd], {str(odd): odd})
                ]
            for request in requests if method != "delete" else ():
                as_json = {"Content-Type": "application/json"}
                answer = client.request(method, address, headers=as_json, **request)
                assert answer.status_code < 500, (method, address, request)
    assert client.get("/api/v1/jobs").status_code == 200


def test_twenty_readers_during_an_import_and_a_run_are_all_answered(stocked):
    steps.make_run(stocked)
    client = TestClient(create_app(stocked), "http://localhost")
    with client, team.readers(client, 20, pause=0.5) as answers:
        steps.import_documents(stocked, "more", steps.texts.campaign(2, 10))
        steps.make_run(stocked, "next", corpus="more")
    assert len(answers) >= 20
    assert {status for status, _ in answers} == {200}
