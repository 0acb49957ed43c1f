import os
import re

import pytest

from cuelag.cli.output import write_file
from cuelag.errors import InputError
from cuelag.web import publishing
from cuelag.web.publishing import publish
from support import steps, texts


def pages_in(folder):
    return {path.name: path.read_text() for path in folder.glob("*.html")}


def test_a_site_is_whole_and_withholds_the_texts(stocked, tmp_path):
    steps.make_run(stocked, "50% of it?", by=("epoch",))
    folder, words = tmp_path / "site", texts.campaign()[0].text.split()
    passage = " ".join(words[-60:-1])

    def shows_the_text():
        return any(passage in re.sub("<.*?>", "", page) for page in pages_in(folder).values())

    publish(stocked, "50% of it?", folder, texts=True)
    assert shows_the_text()
    (folder / "CNAME").write_text("mine")
    count = publish(stocked, "50% of it?", folder)
    pages = pages_in(folder)
    assert count == len(pages) > 18 + 3
    assert not shows_the_text()
    assert (folder / "CNAME").read_text() == "mine"
    for page in pages.values():
        assert "2008-02-10" not in page
        assert "Blue" not in page
        for link in re.findall(r'(?:href|src)="([^"#]+)', page):
            assert not link.startswith("/")
            assert (folder / link).is_file()
    with pytest.raises(InputError, match="not empty"):
        publish(stocked, "50% of it?", folder / "static")


@pytest.mark.slow
@pytest.mark.parametrize("with_texts", [False, True])
def test_several_processes_write_the_same_site(stocked, tmp_path, monkeypatch, with_texts):
    steps.make_run(stocked)
    publish(stocked, "first", tmp_path / "one", with_texts)
    monkeypatch.setenv("CUELAG_THREADS", "2")
    monkeypatch.setattr(publishing, "_PAGES_A_PROCESS", 1)
    monkeypatch.setattr(publishing, "_app_of", None)  # This process can now write no page.
    publish(stocked, "first", tmp_path / "two", with_texts)
    assert pages_in(tmp_path / "two") == pages_in(tmp_path / "one")


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_private_folder_or_file_stays_private(stocked, tmp_path):
    steps.make_run(stocked, by=())
    (private := tmp_path / "private").mkdir(0o700)
    (file := tmp_path / "shares.csv").touch(0o600)
    earlier = os.umask(0o022)
    try:
        for folder in (private, tmp_path / "new"):
            publish(stocked, "first", folder)
        write_file(str(file), [b"a,b"])
    finally:
        os.umask(earlier)
    paths = (private, file, tmp_path / "new", tmp_path / "new/static/js")
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o700, 0o600, 0o755, 0o755]
