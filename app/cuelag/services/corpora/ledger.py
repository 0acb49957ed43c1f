"""What a corpus makes of each document that an import brings: a new one, or one that it holds.

An id that the user gave decides. So does a file's path. A row's number does not, since a table may
be corrected under another name, or share its name with another table: a row with no id is known by
its text.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count, islice, pairwise
from typing import NamedTuple

from cuelag.documents import Document
from cuelag.readers import Entry
from cuelag.services.site import Site
from cuelag.store import documents, edits, named
from cuelag.store.tables import CorpusRow, DocumentRow

# Many people say "Thank you, Madam Speaker", so a shorter text does not identify a document.
_WORDS_THAT_IDENTIFY = 20
# The share of its words and pairs of words that a corrected text keeps, if its id is or is not
# that of the stored one.
_LIKENESS_WITH_THE_ID = 0.5
_LIKENESS = 0.7
_MOST_TO_COMPARE = 5
_ROW_ID = re.compile(r"(.*)(:\d+(?:/[^/]*)?)")


class Placed(NamedTuple):
    """An entry as the report gives it and, if it is to be stored, its position and revision."""

    entry: Entry
    stored: tuple[Document, int, int] | None = None


class Ledger:
    """The documents that a corpus holds, against which each new one is checked."""

    def __init__(self, site: Site, corpus: str, replacing: bool) -> None:
        self._site, self._replacing = site, replacing
        with site.database.reading() as session:
            found = named.find(session, CorpusRow, corpus)
            self.last_import = edits.last_import(session, found)
            rows = session.scalars(documents.current(found.id)).all() if found else ()
            self._next_position = found.next_position if found else 0
        self._held = {row.key: row for row in rows}
        self._by_text: dict[str, list[DocumentRow]] = defaultdict(list)
        self._by_place: dict[object, list[DocumentRow]] = defaultdict(list)
        for row in rows:
            self._by_text[row.digest].append(row)
            for place in _places(row.key, row.fields):
                self._by_place[place].append(row)
        self._taken: set[str] = set()

    def place(self, entry: Entry) -> Placed:
        """What becomes of an entry."""
        if not (new := entry.document):
            return Placed(entry)
        digest = documents.digest_of(new.text) if self._held else ""
        old = self._stored_version(entry, new, digest) if self._held else None
        if old is None:
            return self._added(entry, new, digest)
        self._taken.add(old.key)
        known = "" if old.key == new.id else f" as {old.key!r}"
        # Columns that were added since, such as epochs, are not the file's to remove.
        metadata = old.fields | {name: value for name, value in new.metadata.items() if value}
        new = replace(new, id=old.key, metadata=metadata)
        entry, changed = replace(entry, id=old.key), _conflicts(old.fields, metadata)
        revised = (new, old.position, old.revision + 1)
        if old.digest == digest:
            if metadata != old.fields and not changed:
                return _revised(entry, revised, f"The stored text{known} gains this metadata.")
            changed += ["turns"] * (list(map(list, new.left_out)) != old.left_out)
            if not (changed and self._replacing):
                hint = f" It differs in: {', '.join(changed)}. Ask to replace it to update that."
                reason = f"It is already in the corpus{known}.{hint if changed else ''}"
                return Placed(replace(entry, status="duplicate", reason=reason))
        if self._replacing:
            return _revised(entry, revised, f"It replaces the stored {old.key!r}.")
        if entry.own_id or entry.row is None:
            reason = f"Another text has the id {old.key!r}. Change the id, or"
        else:
            reason = f"It looks like a correction of {old.key!r}. Give it an id of its own, or"
        reason += " ask to replace that text."
        return Placed(replace(entry, status="unreadable", reason=reason))

    def _added(self, entry: Entry, new: Document, digest: str) -> Placed:
        if new.id in self._held or new.id in self._taken:
            found = _ROW_ID.fullmatch(new.id)
            file, row = found.groups() if found else (new.id, "")
            ids = (f"{file} ({copy}){row}" for copy in count(2))
            free = next(key for key in ids if key not in self._held and key not in self._taken)
            entry = _noted(entry, f"Another text has the id {new.id!r}, so this is {free!r}.")
            new = replace(new, id=free)
            entry = replace(entry, id=free, document=new)
        if twins := self._by_text.get(digest):
            entry = _noted(entry, f"It has the same text as {twins[0].key!r}.")
        self._taken.add(new.id)
        self._next_position += 1
        return Placed(entry, (new, self._next_position - 1, 1))

    def _stored_version(self, entry: Entry, new: Document, digest: str) -> DocumentRow | None:
        """The stored document of which a new one is a copy or a correction."""
        namesake = None if new.id in self._taken else self._held.get(new.id)
        if entry.own_id or (namesake and (entry.row is None or namesake.digest == digest)):
            return namesake
        twins = [row for row in self._by_text.get(digest, ()) if row.key not in self._taken]
        if entry.row is None:  # A file is the same one only if just its folder was renamed.
            name = new.id.rpartition("/")[2]
            twins = [row for row in twins if row.key.rpartition("/")[2] == name]
            return next((row for row in twins if not _conflicts(row.fields, new.metadata)), None)
        words = len(new.text.split())
        for row in sorted(twins, key=lambda row: len(_conflicts(row.fields, new.metadata))):
            conflicts = len(_conflicts(row.fields, new.metadata))
            in_place = conflicts == 1 and _places(row.key, {}) == _places(new.id, {})
            if words >= _WORDS_THAT_IDENTIFY or not conflicts or in_place:
                return row
        if namesake and (
            _is_same_occasion(namesake.fields, new.metadata)
            or self._likeness(namesake, new) >= _LIKENESS_WITH_THE_ID
        ):
            return namesake
        near = (
            row
            for place in _places(new.id, new.metadata)
            for row in self._by_place.get(place, ())[:1000]
            if abs(row.word_count - words) <= 2 + words / 5 and row.key not in self._taken
            if not _conflicts(row.fields, new.metadata)
        )
        compared = islice(near, _MOST_TO_COMPARE)
        return next((row for row in compared if self._likeness(row, new) >= _LIKENESS), None)

    def _likeness(self, row: DocumentRow, new: Document) -> float:
        with self._site.database.reading() as session:
            one, other = _phrases(documents.text_of(session, row)), _phrases(new.text)
        return len(one & other) / max(len(one), len(other), 1)


def _places(key: str, metadata: Mapping[str, str]) -> list[object]:
    """Where to look for a row's stored version: at its number, and on its date or by its title."""
    found = _ROW_ID.fullmatch(key)
    occasions = [(name, metadata[name]) for name in ("title", "date") if metadata.get(name)]
    return [found[2], *occasions] if found else []


def _conflicts(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return [name for name, value in new.items() if value and old.get(name, "") not in ("", value)]


def _is_same_occasion(old: Mapping[str, str], new: Mapping[str, str]) -> bool:
    shared = {name for name, value in new.items() if value and old.get(name) == value}
    return len(shared) > 1 and bool(shared & {"date", "title"}) and not _conflicts(old, new)


def _phrases(text: str) -> set[object]:
    words = re.findall(r"\w+", text.lower())
    return {*words, *pairwise(words)}


def _noted(entry: Entry, note: str) -> Entry:
    return replace(entry, reason=f"{note} {entry.reason}".rstrip())


def _revised(entry: Entry, stored: tuple[Document, int, int], note: str) -> Placed:
    return Placed(replace(_noted(entry, note), document=stored[0], replaces=True), stored)
