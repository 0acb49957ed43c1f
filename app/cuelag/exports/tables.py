"""Tidy tables of a run. Every row says whether its numbers converged."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain, combinations, groupby, islice, pairwise, repeat
from operator import attrgetter
from typing import Any, TypeVar, get_args

import numpy as np

from cuelag.analysis.contrasts import (
    POSITION,
    Contrast,
    Time,
    UntestableError,
    shift,
    why_no_position,
)
from cuelag.analysis.hypotheses import Judgement
from cuelag.analysis.readings import Reading
from cuelag.arrays import Floats
from cuelag.documents import Document
from cuelag.inference.groups import group_label
from cuelag.lexicon.model import Lexicon
from cuelag.results import DocumentResult, Estimate, GroupedRun, GroupResult, Share
from cuelag.tree import ROOT

T = TypeVar("T")
Speeches = Iterable[tuple[Document, DocumentResult]]
Column = Sequence[Any] | Floats

CHANCE_DECIMALS = 5

_SHARE = [field.name for field in fields(Share)]
_CONTRAST = [field.name for field in fields(Contrast)]
_ESTIMATE = ["mean", "lower", "upper"]
_CHANGE = ["difference", "lower", "upper"]
_MOST_TO_PAIR = 12
_DOCUMENTS_A_BLOCK = 8


@dataclass(frozen=True)
class Blocks:
    """Rows that are made a block of columns at a time, which is also how CSV is written.

    An array stands for several columns of chances, with shape (rows, columns). They are rounded
    when they are read.
    """

    blocks: Iterable[Sequence[Column]]

    def __iter__(self) -> Iterator[Sequence[Any]]:
        for block in self.blocks:
            yield from zip(*chain.from_iterable(map(_columns_in, block)), strict=True)


def _columns_in(part: Column) -> Sequence[Sequence[Any]]:
    return part.round(CHANCE_DECIMALS).T.tolist() if isinstance(part, np.ndarray) else [part]


@dataclass(frozen=True)
class ExportTable:
    """Rows that can be read once. Iterating gives a dict for each, as `pandas.DataFrame` takes."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)


def in_batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """So many items at a time."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def with_columns(theirs: Iterable[str], ours: Sequence[str]) -> list[str]:
    """The user's columns, then ours. One of theirs that has a name of ours gets a prefix."""
    header: list[str] = []
    for name in theirs:
        while name in ours or name in header:
            name = f"metadata_{name}"
        header.append(name)
    return [*header, *ours]


def _prefixed(prefixes: Iterable[str], names: Sequence[str]) -> list[str]:
    return [f"{prefix}_{name}" for prefix in prefixes for name in names]


def _cells(found: Share | Estimate | Contrast | None, names: Sequence[str]) -> list[Any]:
    values = [found and getattr(found, name) for name in names]
    return [round(value, 6) if isinstance(value, float) else value for value in values]


def group_table(run: GroupedRun) -> ExportTable:
    """A row for each group, ideology and scope, with its 95% interval."""
    rows: list[list[Any]] = []
    for group in run.groups:
        reading = Reading.of_group(group, run.states)
        counts = [group.document_count, group.cue_count, group.converged]
        whole = [*_cells(reading.position, _ESTIMATE), reading.cannot_tell]
        rows += (
            [*group.key.values(), *vars(share).values(), *counts, *_cells(rest, _ESTIMATE), *whole]
            for share, rest in zip(reading.shares, reading.remaining, strict=True)
        )
    ours = [*_SHARE, "documents", "cues", "converged"]
    ours += [*_prefixed(["remaining", POSITION], _ESTIMATE), "cannot_tell"]
    return ExportTable(with_columns(run.settings.by, ours), rows)


def check_positions(run: GroupedRun) -> None:
    """Refuse a run that has no positions, and say why."""
    group = next((group for group in run.groups if group.estimated), None)
    if group and (reason := why_no_position(run, group)):
        raise UntestableError(reason)


def position_table(run: GroupedRun) -> ExportTable:
    """A row for each group: its position between the poles, with its 95% interval."""
    check_positions(run)
    rows = [
        [*g.key.values(), *_cells(g.position, _ESTIMATE), faint, *counts, g.converged]
        for g in run.groups
        for faint in [Reading.of_group(g, run.states).cannot_tell]
        for counts in [(g.document_count, g.cue_count)]
    ]
    ours = [*_ESTIMATE, "cannot_tell", "documents", "cues", "converged"]
    return ExportTable(with_columns(run.settings.by, ours), rows)


def document_table(run: GroupedRun, speeches: Speeches, columns: Sequence[str]) -> ExportTable:
    """A row for each document and ideology, with these metadata columns."""

    def rows() -> Iterator[list[Any]]:
        for document, result in speeches:
            about = [result.id, *(document.metadata.get(column, "") for column in columns)]
            converged = run.groups[result.group].converged
            counts = [len(result.cues.cue), result.cues.word_count, converged]
            reading = Reading.of_document(result.shares, result.intervals, run.states)
            whole = [*_cells(reading.background, _ESTIMATE), *_cells(reading.position, _ESTIMATE)]
            whole.append(reading.cannot_tell)
            for at in range(2, len(reading.shares), 2):
                own, subtree = reading.shares[at : at + 2]
                bounds = [own.lower, own.upper, subtree.lower, subtree.upper]
                rest = [share.mean for share in reading.remaining[at : at + 2]]
                yield [
                    *about,
                    own.ideology,
                    own.mean,
                    subtree.mean,
                    *counts,
                    *bounds,
                    *rest,
                    *whole,
                ]

    scopes = ["own", "subtree"]
    ours = ["ideology", *scopes, "cues", "words", "converged", *_prefixed(scopes, _ESTIMATE[1:])]
    ours += [*_prefixed(["remaining"], scopes), *_prefixed([ROOT, POSITION], _ESTIMATE)]
    return ExportTable(with_columns(["id", *columns], [*ours, "cannot_tell"]), rows())


def cue_table(run: GroupedRun, speeches: Speeches, lexicon: Lexicon) -> ExportTable:
    """A row for each cue in each document, with the probability of each state."""
    names, terms = run.states.names, [cue.term for cue in lexicon.cues]

    def block(some: Sequence[tuple[Document, DocumentResult]]) -> list[Column]:
        def joined(field: str) -> Any:
            return np.concatenate([attrgetter(field)(result) for _, result in some])

        def repeated(values: Iterable[Any]) -> list[Any]:
            return list(chain.from_iterable(map(repeat, values, counts)))

        counts = [len(result.best_path) for _, result in some]
        starts, ends = joined("cues.start").tolist(), joined("cues.end").tolist()
        spans = zip(repeated(document.text for document, _ in some), starts, ends, strict=True)
        chances = joined("probabilities").astype(float)
        return [
            repeated(result.id for _, result in some),
            list(chain.from_iterable(map(range, counts))),
            list(map(terms.__getitem__, joined("cues.cue").tolist())),
            [" ".join(text[start:end].split()) for text, start, end in spans],
            joined("cues.lag").tolist(),
            starts,
            ends,
            list(map(names.__getitem__, joined("best_path").tolist())),
            np.column_stack([joined("restart"), chances[:, 1:]]),
            repeated(run.groups[result.group].converged for _, result in some),
            chances[:, :1],
        ]

    columns = ["id", "position", "term", "phrase", "lag", "start", "end", "path", "restart"]
    background, *others = (f"p_{name}" for name in names)
    blocks = map(block, in_batches(speeches, _DOCUMENTS_A_BLOCK))
    return ExportTable([*columns, *others, "converged", background], Blocks(blocks))


def contrast_table(run: GroupedRun) -> ExportTable:
    """Each ideology's shift between groups that differ in the last column alone.

    Where there are more than twelve such groups, only neighbours are compared.
    """

    def rows_of(before: GroupResult, after: GroupResult) -> Iterator[list[Any]]:
        labels = [group_label(after.key), group_label(before.key)]
        moved = shift(run, POSITION, before, after) if after.position else None
        whole = [*_cells(shift(run, ROOT, before, after), _CHANGE), *_cells(moved, _CHANGE)]
        whole.append(any(Reading.of_group(g, run.states).cannot_tell for g in (before, after)))
        for name in run.states.names[1:]:
            change, rest = (shift(run, name, before, after, time) for time in get_args(Time))
            yield [*labels, name, *_cells(change, _CONTRAST), *_cells(rest, _CHANGE), *whole]

    def rows() -> Iterator[list[Any]]:
        estimated = [group for group in run.groups if group.estimated]
        for _, found in groupby(estimated, lambda group: list(group.key.values())[:-1]):
            family = list(found)
            pairs = combinations(family, 2) if len(family) <= _MOST_TO_PAIR else pairwise(family)
            for pair in pairs:
                yield from rows_of(*pair)

    others = [*_prefixed(["remaining", ROOT, POSITION], _CHANGE), "cannot_tell"]
    return ExportTable(["first_group", "second_group", "ideology", *_CONTRAST, *others], rows())


def hypothesis_table(judged: Iterable[Judgement]) -> ExportTable:
    """A row for each statement."""
    about = ["hypothesis", "strength", "claim", "statement", "verdict", "reason"]
    rows = [
        [*(getattr(j, name) for name in about), *_cells(j.contrast, _CONTRAST), j.unit, j.margin]
        for j in judged
    ]
    return ExportTable([*about, *_CONTRAST, "unit", "margin"], rows)
