import io
import zipfile

import pytest
import xlsxwriter

from cuelag.readers import ImportSettings, Limits, Source, read
from cuelag.settings import TextSettings
from cuelag.text.tokens import tokenise


class Desk:
    """Makes files in memory, and imports them."""

    def sources(self, files):
        return [Source.of(name, content) for name, content in files.items()]

    def entries(self, files, sheet=None, limits=None, **settings):
        if isinstance(sheet, str):
            sheet = Source.of("sheet.csv", sheet)
        found = read(self.sources(files), ImportSettings(**settings), sheet, Limits(**limits or {}))
        return list(found)

    def documents(self, files, sheet=None, **settings):
        entries = self.entries(files, sheet, **settings)
        assert [e for e in entries if e.status not in ("imported", "skipped")] == []
        return [entry.document for entry in entries if entry.document]

    def document(self, name, content, **settings):
        (document,) = self.documents({name: content}, **settings)
        return document

    def refusal(self, name, content, **settings):
        (entry,) = self.entries({name: content}, **settings)
        assert (entry.status, entry.document) == ("unreadable", None)
        return entry.reason

    def words(self, document):
        """All that cues and lags depend on: the words, with | where no cue can cross."""
        tokens = tokenise([document], TextSettings())
        pairs = zip(tokens.word, tokens.joined, strict=True)
        return " ".join("| " * (not joined) + tokens.vocabulary.words[w] for w, joined in pairs)[2:]

    def zip(self, files):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    def xlsx(self, merge=None, **sheets):
        data = io.BytesIO()
        with xlsxwriter.Workbook(data, {"default_date_format": "d/m/yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                if merge:
                    sheet.merge_range(merge, "")
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return data.getvalue()


@pytest.fixture
def desk():
    return Desk()
