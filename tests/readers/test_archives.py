import gzip
import tracemalloc

import pytest

from cuelag.errors import InputError, LimitError
from cuelag.readers import read_documents, sources_at

FILES = {"talks/lee/é.txt": "Cut taxes.", "talks/ray/1.txt": "Protect health care."}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path / "talks"


def test_a_folder_is_walked_in_order_and_only_once(folder):
    (folder / "ray" / "loop").symlink_to(folder)
    assert [source.name for source in sources_at([folder])] == list(FILES)


def test_loose_files_keep_the_folders_that_tell_them_apart(folder):
    assert [s.name for s in sources_at(sorted(folder.glob("*/*")))] == ["lee/é.txt", "ray/1.txt"]
    assert [s.name for s in sources_at([folder / "ray" / "1.txt"])] == ["1.txt"]


def test_missing_files(folder):
    with pytest.raises(InputError, match="no file or folder"):
        sources_at([folder / "nowhere"])
    (folder / "gone.txt").symlink_to(folder / "nowhere")
    with pytest.raises(InputError, match=r"talks/gone\.txt: It is a broken link"):
        read_documents(folder)


def test_a_zip_from_a_mac_gives_the_folder_s_documents(desk, folder):
    clutter = {"__MACOSX/talks/ray/._1.txt": "\0\5", "talks/.DS_Store": "\0\0"}
    files = {name.replace("é", "###"): text for name, text in FILES.items()}
    # Its names are decomposed UTF-8, without the flag that says so.
    archive = desk.zip(files | clutter).replace(b"###", "e\u0301".encode())
    entries = desk.entries({"Archive.zip": archive})
    assert [entry.document for entry in entries if entry.document] == read_documents(folder)
    skipped = {entry.file for entry in entries if entry.status == "skipped"}
    assert skipped == {f"Archive.zip/{name}" for name in clutter}


def test_archives_of_loose_files_do_not_share_ids(desk):
    files = {f"{who}.zip": desk.zip({"1.txt": who, "2.txt": who}) for who in ("lee", "ray")}
    ids = [document.id for document in desk.documents(files)]
    assert ids == ["lee/1.txt", "lee/2.txt", "ray/1.txt", "ray/2.txt"]


def test_archives_inside_archives(desk):
    inner = {"a.txt.gz": gzip.compress(b"One"), "b.xlsx": desk.xlsx(s=[["text"], ["Two"]])}
    documents = desk.documents({"all.zip.gz": gzip.compress(desk.zip({"in.zip": desk.zip(inner)}))})
    assert [(d.id, d.text) for d in documents] == [("in/a.txt", "One"), ("in/b.xlsx:1", "Two")]
    data = b"Deep"
    for _ in range(5):
        data = gzip.compress(data)
    assert "inside 4 others" in desk.refusal("a.txt" + ".gz" * 5, data)


def test_damaged_archives(desk):
    rows = "".join(f"{n},Speech {n}\n" for n in range(2000))
    assert "truncated" in desk.refusal(
        "s.csv.gz", gzip.compress(f"id,text\n{rows}".encode())[:-500]
    )
    assert "truncated" in desk.refusal("a.zip", desk.zip(FILES)[:-40])
    locked = bytearray(desk.zip({"a.txt": "Secret"}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    assert "encrypted" in desk.refusal("a.zip", bytes(locked))


@pytest.mark.parametrize(
    "limits", [{"max_import_bytes": 100}, {"max_import_files": 1}, {"max_unpacked_bytes": 20}]
)
def test_an_import_past_a_limit_is_refused_whole(desk, limits):
    with pytest.raises(LimitError, match=next(iter(limits))):
        desk.entries({"a.zip": desk.zip(FILES)}, limits=limits)


def test_what_a_workbook_unpacks_to_counts(desk):
    with pytest.raises(LimitError, match=r"s\.xlsx.*max_unpacked_bytes"):
        desk.entries({"s.xlsx": desk.xlsx(s=[["text"]])}, limits={"max_unpacked_bytes": 8000})


def test_a_gzip_past_the_limit_is_refused_in_little_memory(desk):
    huge = gzip.compress(b"a" * 10**7) * 1000
    tracemalloc.start()
    with pytest.raises(LimitError, match="100 MB"):
        desk.entries({"a.txt.gz": huge}, limits={"max_unpacked_bytes": 10**8})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 10**6


def test_a_text_past_the_limit_is_refused_alone(desk):
    files = {"a.txt": "é" * 60, "b.txt": "word " * 500, "s.csv": f"text\n{'word ' * 30}\nShort"}
    entries = desk.entries(files, limits={"max_document_bytes": 100})
    assert ["max_document_bytes" in entry.reason for entry in entries] == [True, True, True, False]
    assert entries[-1].document.text == "Short"
