"""Importing Word files and PDFs, beside libraries that merely read them. Times are the CPU's."""

import tempfile
import time
from pathlib import Path

import docx
import pypdfium2

from benchmarks.scale import files
from cuelag.readers import ImportSettings, read_documents, sources_at
from cuelag.services.config import Config
from cuelag.services.corpora import imports
from cuelag.services.jobs.execution import execute
from cuelag.services.jobs.jobs import get_job
from cuelag.services.site import Site

_REPEATS = 5


def _python_docx(path):
    return [paragraph.text for paragraph in docx.Document(str(path)).paragraphs]


def _pypdfium2(path):
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]


_PEERS = {
    "docx": ("Word files", "python-docx", _python_docx),
    "pdf": ("PDFs", "pypdfium2", _pypdfium2),
}


def _seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(documents):
    """Rows of (work, our seconds, peer, its seconds), each the best of several turns."""
    for kind, (name, peer, read) in _PEERS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = files.write(Path(folder), kind, documents)
            site = Site(Config(home=Path(folder) / "home"))

            def store(corpus):
                job = imports.import_files(site, corpus, sources_at([path]), None, ImportSettings())
                execute(site, job.id)
                assert get_job(site, job.id).outcome["documents"] == len(documents)

            times = [
                (
                    _seconds(lambda: store(f"talks-{attempt}")),
                    _seconds(lambda: read_documents(path)),
                    _seconds(lambda: [read(file) for file in path.iterdir()]),
                )
                for attempt in range(_REPEATS)
            ]
            stored, alone, theirs = map(min, zip(*times, strict=True))
            yield f"Importing {len(documents)} {name} into a corpus", stored, peer, theirs
            yield "The same, as `read_documents`", alone, peer, theirs
