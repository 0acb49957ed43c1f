"""Writing an archive."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np
from pydantic_core import to_json

from cuelag.archive.contents import (
    FORMAT,
    GROUP_ARRAYS,
    RESULT_ARRAYS,
    Archive,
    DocumentLine,
    GroupLine,
    Manifest,
)
from cuelag.documents import Document
from cuelag.exports.appendix import render_appendix
from cuelag.exports.disclosure import FULL, WITHHELD
from cuelag.exports.files import ZipEntry, csv_file, zip_file
from cuelag.exports.prose import methods
from cuelag.exports.tables import document_table, group_table
from cuelag.lexicon.formats import write_lexicon
from cuelag.results import SEQUENCE_ARRAYS, DocumentResult


def write_archive(
    archive: Archive, texts: bool = False, codings: Sequence[object] = ()
) -> Iterator[bytes]:
    """The zip file. Only with `texts` does it hold them, and the columns that do not group.

    `codings` are the summaries of blind codings, for the appendix.
    """
    disclosure, checksums = FULL if texts else WITHHELD, {}
    run, documents = disclosure.archived(archive.run, archive.documents)
    lexicon = disclosure.lexicon(archive.lexicon)
    checks = disclosure.checks(archive.checks, run.settings.by)
    archive = replace(archive, run=run, lexicon=lexicon, documents=documents, checks=checks)

    def summed(name: str, content: Iterable[bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in content:
            digest.update(chunk)
            yield chunk
        checksums[name] = digest.hexdigest()

    def members() -> Iterator[ZipEntry]:
        for name, content in _files(archive, texts, codings):
            yield name, summed(name, content)
        about = (
            archive.name,
            archive.provenance,
            texts,
            run.settings,
            dict(run.versions),
            run.notes,
        )
        manifest = to_json(
            Manifest(FORMAT, *about, checksums, archive.made_at, archive.lexicon_name, run.issues),
            indent=2,
        )
        yield "manifest.json", [manifest]
        yield (
            "manifest.sha256",
            [f"{hashlib.sha256(manifest).hexdigest()}  manifest.json\n".encode()],
        )

    return zip_file(members())


def _files(archive: Archive, texts: bool, codings: Sequence[object]) -> Iterator[ZipEntry]:
    run, speeches = archive.run, list(zip(archive.documents, archive.run.documents, strict=True))
    columns = list(dict.fromkeys(name for d in archive.documents for name in d.metadata))
    yield "codebook.md", [(files(__package__) / "codebook.md").read_bytes()]
    yield (
        "methods.txt",
        [methods(run, archive.lexicon, archive.provenance, archive.lexicon_name).encode()],
    )
    page = render_appendix(
        archive.name,
        run,
        archive.lexicon,
        archive.lexicon_name,
        archive.provenance,
        archive.checks,
        codings,
    )
    yield "appendix.html", [page.encode()]
    yield "checks.json", [to_json(archive.checks)]
    yield "tree.yaml", [run.tree.to_yaml().encode()]
    yield "lexicon.csv", (line.encode() for line in write_lexicon(archive.lexicon))
    yield "shares-by-group.csv", csv_file(group_table(run))
    yield "shares-by-document.csv", csv_file(document_table(run, speeches, columns))
    summaries = (
        {k: v for k, v in vars(group).items() if k not in GROUP_ARRAYS} for group in run.groups
    )
    yield "groups.jsonl", _lines(map(GroupLine, archive.speakers, summaries))
    yield "documents.jsonl", _lines(_document_line(*speech, texts) for speech in speeches)
    arrays = {
        name: np.concatenate(
            [getattr(d.cues if name in SEQUENCE_ARRAYS else d, name) for d in run.documents]
        )
        for name in SEQUENCE_ARRAYS | RESULT_ARRAYS
    }
    arrays["sampled_paths"] = np.concatenate([d.sampled_paths.ravel() for d in run.documents])
    arrays["fold"] = np.concatenate([d.cues.folds for d in run.documents])
    yield "cues.npz", [_npz(arrays)]
    for number, group in enumerate(run.groups):
        yield from ((f"{kind}/{number}.npz", [_npz(getattr(group, kind))]) for kind in GROUP_ARRAYS)


def _document_line(document: Document, result: DocumentResult, texts: bool) -> DocumentLine:
    cues = result.cues
    return DocumentLine(
        result.id,
        result.group,
        dict(document.metadata),
        cues.word_count,
        cues.final_lag,
        len(result.sampled_paths),
        None if result.shares is None else result.shares.tolist(),
        [document.text[a:b] for a, b in zip(cues.start.tolist(), cues.end.tolist(), strict=True)],
        document.text if texts else None,
        document.left_out if texts else (),
        result.intervals,
    )


def _lines(items: Iterable[object]) -> Iterator[bytes]:
    return (to_json(item) + b"\n" for item in items)


def _npz(arrays: Mapping[str, Any]) -> bytes:
    np.savez(packed := io.BytesIO(), allow_pickle=False, **arrays)
    return packed.getvalue()
