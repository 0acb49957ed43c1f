import gzip
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

import cuelag
from cuelag.lexicon import shipped
from cuelag.lexicon.editing import Edit
from cuelag.lexicon.formats import read_lexicon, write_lexicon
from cuelag.lexicon.model import Cue
from cuelag.readers import Source
from cuelag.services.config import Config
from cuelag.services.lexicons import editing, lexicons
from cuelag.services.runs import runs
from cuelag.services.site import Site
from support import steps, texts

NAME, WORDS = "us-congress", texts.word_list()
OLD = f"{NAME}-{cuelag.__version__}"


@pytest.fixture
def ship(tmp_path, monkeypatch):
    """Ship a stand-in with this many of the word list's cues."""

    def ship(size, more=()):
        (folder := tmp_path / f"build-{size}").mkdir(exist_ok=True)
        lexicon = replace(WORDS, cues=(*WORDS.cues[:size], *more))
        content = "".join(write_lexicon(lexicon)).encode()
        (folder / f"{NAME}.csv.gz").write_bytes(gzip.compress(content, mtime=0))
        (folder / f"{NAME}-comparison.json").write_text('{"items": []}')
        monkeypatch.setattr(shipped, "DATA", folder)
        return lexicon

    return ship


def sizes(site):
    return {each.name: each.cue_count for each in lexicons.list_lexicons(site).items}


def test_old_runs_and_edits_keep_the_old_build_and_new_runs_get_the_new(stocked, ship):
    ship(13)
    steps.make_run(stocked, "before", lexicon=NAME)
    editing.edit_lexicon(stocked, NAME, "mine", Edit(remove=("tax relief",)))
    editing.edit_lexicon(stocked, "mine", "mine too", Edit(remove=("free market",)))
    ship(12)
    Site(stocked.config).database.engine.dispose()
    assert runs.get_run(stocked, "before").lexicon == OLD
    steps.make_run(stocked, "after", lexicon=NAME)
    assert runs.get_run(stocked, "after").lexicon == NAME
    assert lexicons.get_lexicon(stocked, "mine").parent == OLD
    assert editing.list_changes(stocked, "mine")[1] == {"removed": 1}
    assert f"Edited from “{OLD}”" in lexicons.get_lexicon(stocked, "mine too").provenance

    ship(11)
    assert lexicons.get_lexicon(stocked, NAME).cue_count == 11
    builds = {name: size for name, size in sizes(stocked).items() if name.startswith(NAME)}
    assert builds == {OLD: 13, f"{OLD}-2": 12, NAME: 11}
    ship(13)
    assert lexicons.get_lexicon(stocked, "mine").parent == OLD
    assert lexicons.get_lexicon(stocked, NAME).cue_count == 13
    assert (lexicons.get_lexicon(stocked, "mine").parent, len(sizes(stocked))) == (NAME, 6)


def test_a_users_own_lexicon_of_that_name_wins(site, ship):
    lexicons.import_lexicon(site, NAME, Source.of("own.csv", texts.WORD_LIST_CSV))
    ship(13)
    assert lexicons.get_lexicon(site, NAME).cue_count == 10
    assert sizes(site) == {NAME: 10}


@pytest.mark.parametrize(("compared", "name"), [(True, f"{NAME}-0.1.0"), (False, NAME)])
def test_the_first_releases_copy_is_told_from_an_archives(tmp_path, compared, name):
    released = Path(__file__).parents[2] / "released" / "0.1.0" / "cuelag.sqlite.gz"
    (file := tmp_path / "cuelag.sqlite").write_bytes(gzip.decompress(released.read_bytes()))
    with sqlite3.connect(file) as old:
        provenance = "Learned by cuelag from floor speeches and press releases by members"
        old.execute("UPDATE lexicons SET name = ?, provenance = ? WHERE id = 1", (NAME, provenance))
        old.execute("DELETE FROM comparisons")
        old.executemany("INSERT INTO comparisons VALUES (1, '[]')", [()] * compared)
    old.close()
    site = Site(Config(home=tmp_path))
    assert {NAME, f"{NAME}-0.1.0"} & set(sizes(site)) == {name}
    site.database.engine.dispose()


def test_the_quick_reader_agrees_with_the_checking_one(ship):
    odd = Cue("[@home]", "@home, “sweet”\nhome", {"left": -1e-05, "right": 2.5}, 0.5)
    lexicon = ship(13, [odd])
    file = Source.of("l.csv.gz", shipped.shipped_file(".csv.gz").read_bytes())
    assert cuelag.load_lexicon(NAME) == lexicon == read_lexicon(file)[0]


def test_a_download_is_not_sent_row_by_row():
    cues = tuple(Cue(f"[w{at}]", f"w{at}", {"left": 1.0}) for at in range(5000))
    assert len(list(write_lexicon(replace(WORDS, cues=cues)))) < 5
