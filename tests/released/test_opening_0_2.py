"""What version 0.2.0 stored opens whole, and its archives reproduce."""

import gzip
import json
from pathlib import Path

import pytest

from released.test_opening import assert_kept, command, get, serving, words_of

FILES = Path(__file__).parent / "0.2.0"
ANSWERS = json.loads(gzip.decompress((FILES / "answers.json.gz").read_bytes()))


@pytest.mark.parametrize("kept_as", ["home", pytest.param("backup", marks=pytest.mark.slow)])
def test_the_api_and_the_pages_give_what_was_stored(tmp_path, kept_as):
    environment = {"CUELAG_HOME": str(tmp_path)}
    if kept_as == "home":
        database = gzip.decompress((FILES / "cuelag.sqlite.gz").read_bytes())
        (tmp_path / "cuelag.sqlite").write_bytes(database)
    else:
        command(environment, "restore", FILES / "backup.zip")
    with serving(environment) as client:
        client.headers["Authorization"] = f"Bearer {ANSWERS['access']['token']}"
        for path, answer in ANSWERS["api"].items():
            assert_kept(answer, get(client, f"/api/v1/{path}").json(), path)
        for page in ("", "/groups/0", "/compare?before=0&after=1", "/issues", "/over-time"):
            assert "anchored" in words_of(get(client, f"/runs/anchored{page}"))


@pytest.mark.slow
@pytest.mark.parametrize("file", ["archive.zip", "archive-with-texts.zip"])
def test_an_archive_reproduces(tmp_path, file):
    found = json.loads(command({"CUELAG_HOME": str(tmp_path)}, "reproduce", FILES / file, "--json"))
    assert found["verdict"] != "different"
