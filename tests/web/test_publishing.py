import re

import pytest

from cuelag.errors import InputError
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
