"""Documents to arrays of words, with offsets. One tokeniser serves learning and matching.

A kernel cuts the text at white space and numbers the distinct chunks. Only those pass through
the language's rules, so the cost of Python grows with the vocabulary and not with the text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cuelag.arrays import Flags, Ints, bounds_of, ranges
from cuelag.documents import Document
from cuelag.kernels import inlined, kernel
from cuelag.progress import Progress, silent
from cuelag.settings import TextSettings
from cuelag.text.transcripts.marks import marks_in_sentences
from cuelag.text.words import LEADING_SIGNS, TRAILING_SIGNS, Words

_BATCH_CHARACTERS = 2_000_000
_PARAGRAPH = 0x2029
_SPACE = np.array([chr(code).isspace() for code in range(0x3001)])


@dataclass(frozen=True)
class Vocabulary:
    """The distinct folded words. `stem`, an index into `stems`, and `stop` have shape (words,).

    `spellings` tell apart what one word stands for: "9/11" and "40%" are both `<number>`.
    `spelled` has shape (spellings,), and indexes `words`.
    """

    words: list[str]
    stems: list[str]
    stem: Ints
    stop: Flags
    spellings: list[str]
    spelled: Ints

    @cached_property
    def stem_places(self) -> dict[str, int]:
        """Each stem's index."""
        return {stem: at for at, stem in enumerate(self.stems)}

    @cached_property
    def word_forms(self) -> dict[str, list[int]]:
        """The spellings of each word that is no placeholder, in alphabetical order."""
        forms: dict[str, list[int]] = {word: [] for word in sorted(self.words) if word[:1] != "<"}
        for index, word in enumerate(self.spelled.tolist()):
            forms.get(self.words[word], []).append(index)
        return forms

    @cached_property
    def typed_forms(self) -> dict[str, list[int]]:
        """The same for words as typed: "metoo" finds "#metoo", but not the reverse."""
        forms = dict(self.word_forms)
        for index, spelling in enumerate(self.spellings):
            if not spelling.isalpha():
                unsigned = spelling.lstrip(LEADING_SIGNS).rstrip(TRAILING_SIGNS)
                for form in {spelling, spelling.removesuffix("'s"), unsigned}:
                    forms[form] = [*forms.get(form, ()), index]
        return {form: forms[form] for form in sorted(forms)}


@dataclass(frozen=True)
class Tokens:
    """The words of several documents, end to end. `bounds` has shape (documents + 1,).

    The other arrays have shape (tokens,). `word` and `spelling` index the vocabulary; `start` and
    `end` are offsets into the document's text; `joined` is false after punctuation or a blank
    line; `opens` is true at the first word of a paragraph.
    """

    vocabulary: Vocabulary
    bounds: Ints
    word: Ints
    start: Ints
    end: Ints
    joined: Flags
    spelling: Ints
    opens: Flags

    def take(self, starts: Ints, ends: Ints) -> "Tokens":
        """These ranges of tokens, each as a document."""
        kept = ranges(starts, ends)
        bounds = bounds_of(ends - starts)
        joined, opens, firsts = self.joined[kept], self.opens[kept], bounds[:-1][ends > starts]
        joined[firsts], opens[firsts] = False, True
        return replace(
            self,
            bounds=bounds,
            word=self.word[kept],
            start=self.start[kept],
            end=self.end[kept],
            joined=joined,
            spelling=self.spelling[kept],
            opens=opens,
        )


def tokenise(
    documents: Sequence[Document], settings: TextSettings, progress: Progress = silent
) -> Tokens:
    """The words of `documents`, apart from those in spans that are left out."""
    rules = Words(settings)
    spelling_ids: dict[tuple[str, str], int] = {}
    table: Ints = np.zeros((1 << 12, 2), np.uint64)
    chunks = np.zeros((0, 3), np.int32)
    pieces = np.zeros((0, 4), np.int32)
    parts, done = [], 0
    for batch in _batches(documents):
        text, codes, offsets = _code_points(batch)
        found, new, table = _find_chunks(codes, _SPACE, table, len(chunks))
        # Flat lists of numbers, because so many small tuples would wake the garbage collector.
        new_chunks, new_pieces = list[int](), list[int]()
        for start, end in zip(*new.T.tolist(), strict=True):
            words, broken = rules.split(text[start:end])
            new_chunks += len(pieces) + len(new_pieces) // 4, len(words), broken
            for word, spelling, first, last, after_break in words:
                index = spelling_ids.setdefault((word, spelling), len(spelling_ids))
                new_pieces += index, first, last, after_break
        chunks = np.vstack([chunks, np.array(new_chunks, np.int32).reshape(-1, 3)])
        pieces = np.vstack([pieces, np.array(new_pieces, np.int32).reshape(-1, 4)])
        parts.append(_expand(found, chunks, pieces, offsets))
        done += len(batch)
        progress(done / max(len(documents), 1), "Reading the words")
    lengths, spelt, starts, ends, joined, opens = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()
    vocabulary = _vocabulary(list(spelling_ids), rules)
    return Tokens(
        vocabulary,
        bounds_of(lengths),
        vocabulary.spelled[spelt],
        starts,
        ends,
        joined,
        spelt,
        opens,
    )


def _vocabulary(pairs: list[tuple[str, str]], rules: Words) -> Vocabulary:
    """From the distinct pairs of a word and its spelling."""
    word_ids: dict[str, int] = {}
    spelled = np.array([word_ids.setdefault(word, len(word_ids)) for word, _ in pairs], np.int32)
    stem_ids: dict[str, int] = {}
    stems = list(map(rules.stem, word_ids))
    stem = [stem_ids.setdefault(name, len(stem_ids)) for name in stems]
    stop = np.array(list(map(rules.is_stop, word_ids, stems)), np.bool_)
    spellings = [spelling for _, spelling in pairs]
    return Vocabulary(
        list(word_ids), list(stem_ids), np.array(stem, np.int32), stop, spellings, spelled
    )


def _batches(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    first, size = 0, 0
    for index, document in enumerate(documents):
        if size > _BATCH_CHARACTERS:
            yield documents[first:index]
            first, size = index, 0
        size += len(document.text)
    yield documents[first:]


def _code_points(documents: Sequence[Document]) -> tuple[str, Ints, Ints]:
    """The joined texts, their code points with left-out spans blanked, and each text's offset."""
    text = "".join([document.text + chr(_PARAGRAPH) for document in documents])
    codes = np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32)
    offsets = bounds_of([len(document.text) + 1 for document in documents])
    for offset, document in zip(offsets.tolist(), documents, strict=False):
        for start, end in document.left_out:
            codes[offset + start : offset + min(end, len(document.text))] = _PARAGRAPH
        for start, end in marks_in_sentences(document.text, document.left_out):
            codes[offset + start : offset + end] = ord(" ")
    return text, codes, offsets


@inlined
def _slot(table: Ints, key: np.uint64) -> int:
    """The row of an open-addressed table that holds `key`, or the empty row where it belongs."""
    mask = len(table) - 1
    slot = np.int64((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & mask
    while table[slot, 0] != key and table[slot, 0] != 0:
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _grown(table: Ints) -> Ints:
    larger = np.zeros((4 * len(table), 2), np.uint64)
    for row in table:
        if row[0]:
            slot = _slot(larger, row[0])
            larger[slot, 0], larger[slot, 1] = row[0], row[1]
    return larger


@kernel
def _find_chunks(codes: Ints, space: Flags, table: Ints, known: int) -> tuple[Ints, Ints, Ints]:
    """Cut at white space. `table` numbers the `known` chunks by their 64-bit hashes.

    Returns rows of (chunk, offset, after a blank line), the spans of new chunks, and the table.
    """
    found = np.empty((len(codes) // 2 + 1, 3), np.int32)
    keys = np.empty(len(found), np.uint64)
    count = at = 0
    newlines = 2
    while at < len(codes):
        code = codes[np.uint64(at)]
        if code < len(space) and space[code]:
            if code == _PARAGRAPH:
                newlines = 2
            elif code == 10 or (code == 13 and codes[at + 1] != 10):
                newlines += 1
            at += 1
            continue
        start, key = at, np.uint64(0xCBF29CE484222325)
        while not (code < len(space) and space[code]):
            key = (key ^ np.uint64(code)) * np.uint64(0x100000001B3)
            at += 1
            code = codes[np.uint64(at)]
        keys[count], found[count, 0], found[count, 1], found[count, 2] = (
            key,
            at,
            start,
            newlines > 1,
        )
        count, newlines = count + 1, 0
    new, fresh = np.empty((count, 2), np.int32), 0
    for first in range(0, count, 1000):
        if 2 * (known + fresh + 1000) > len(table):
            table = _grown(table)
        for row in range(first, min(first + 1000, count)):
            slot = _slot(table, keys[row])
            if table[slot, 0] == 0:
                table[slot, 0], table[slot, 1] = keys[row], known + fresh
                new[fresh, 0], new[fresh, 1], fresh = found[row, 1], found[row, 0], fresh + 1
            found[row, 0] = table[slot, 1]
    return found[:count], new[:fresh], table


@kernel
def _expand(
    found: Ints, chunks: Ints, pieces: Ints, offsets: Ints
) -> tuple[Ints, Ints, Ints, Ints, Flags, Flags]:
    """Replace each chunk by its words.

    A row of `chunks` is (first piece, pieces, ends in punctuation), and a row of `pieces` is
    (spelling, start, end, after punctuation). Returns each document's length and the token arrays.
    """
    total = 0
    for index in range(len(found)):
        total += chunks[found[index, 0], 1]
    lengths = np.zeros(len(offsets) - 1, np.int64)
    spelling, start, end = np.empty((3, total), np.int32)
    joined, opens = np.empty((2, total), np.bool_)
    token = document = broken = blank = 0
    for index in range(len(found)):
        chunk, at = found[index, 0], found[index, 1]
        while at >= offsets[document + 1]:
            document += 1
        at -= offsets[document]
        blank |= found[index, 2]
        for piece in range(chunks[chunk, 0], chunks[chunk, 0] + chunks[chunk, 1]):
            spelling[token] = pieces[piece, 0]
            start[token], end[token] = at + pieces[piece, 1], at + pieces[piece, 2]
            joined[token], opens[token] = not (broken | blank | pieces[piece, 3]), blank
            token, broken, blank = token + 1, 0, 0
        lengths[document] += chunks[chunk, 1]
        broken |= chunks[chunk, 2]
    return lengths, spelling, start, end, joined, opens
