"""Tidy tables of a run. Every row says whether its numbers converged."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import combinations, groupby, pairwise
from typing import Any

from cuelag.analysis.contrasts import Contrast, shift
from cuelag.analysis.hypotheses import Judgement
from cuelag.documents import Document
from cuelag.inference.groups import group_label
from cuelag.lexicon.model import Lexicon
from cuelag.results import DocumentResult, GroupedRun, Share

Speeches = Iterable[tuple[Document, DocumentResult]]

_SHARE = [field.name for field in fields(Share)]
_CONTRAST = [field.name for field in fields(Contrast)]
_MOST_TO_PAIR = 12


@dataclass(frozen=True)
class ExportTable:
    """Rows that can be read once. Iterating gives a dict for each, as `pandas.DataFrame` takes."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)


def with_columns(theirs: Iterable[str], ours: Sequence[str]) -> list[str]:
    """The user's columns, then ours. One of theirs that has a name of ours gets a prefix."""
    header: list[str] = []
    for name in theirs:
        while name in ours or name in header:
            name = f"metadata_{name}"
        header.append(name)
    return [*header, *ours]


def group_table(run: GroupedRun) -> ExportTable:
    """A row for each group, ideology and scope, with its 95% interval."""
    rows = [
        [*g.key.values(), *vars(share).values(), g.document_count, g.cue_count, g.converged]
        for g in run.groups
        for share in g.shares
    ]
    return ExportTable(
        with_columns(run.settings.by, [*_SHARE, "documents", "cues", "converged"]), rows
    )


def document_table(run: GroupedRun, speeches: Speeches, columns: Sequence[str]) -> ExportTable:
    """A row for each document and ideology, with these metadata columns."""

    def rows() -> Iterator[list[Any]]:
        for document, result in speeches:
            about = [result.id, *(document.metadata.get(column, "") for column in columns)]
            counts = [
                len(result.cues.cue),
                result.cues.word_count,
                run.groups[result.group].converged,
            ]
            for node, name in list(enumerate(run.states.names))[1:]:
                shares: list[float | None] = [None, None]
                if (own := result.shares) is not None:
                    shares = [
                        round(float(s), 6) for s in (own[node], own @ run.states.subtrees[node])
                    ]
                yield [*about, name, *shares, *counts]

    ours = ["ideology", "own", "subtree", "cues", "words", "converged"]
    return ExportTable(with_columns(["id", *columns], ours), rows())


def cue_table(run: GroupedRun, speeches: Speeches, lexicon: Lexicon) -> ExportTable:
    """A row for each cue in each document, with the probability of each state."""
    names = run.states.names

    def rows() -> Iterator[list[Any]]:
        for document, result in speeches:
            found, converged = result.cues, run.groups[result.group].converged
            chances = result.restart.astype(float), result.probabilities[:, 1:].astype(float)
            arrays: tuple[Any, ...] = (
                found.cue,
                found.lag,
                found.start,
                found.end,
                result.best_path,
            )
            steps = zip(
                *(a.tolist() for a in (*arrays, *(c.round(5) for c in chances))), strict=True
            )
            for at, (cue, lag, start, end, best, restart, states) in enumerate(steps):
                words = [lexicon.cues[cue].term, " ".join(document.text[start:end].split())]
                yield [
                    result.id,
                    at,
                    *words,
                    lag,
                    start,
                    end,
                    names[best],
                    restart,
                    *states,
                    converged,
                ]

    columns = ["id", "position", "term", "phrase", "lag", "start", "end", "path", "restart"]
    return ExportTable([*columns, *(f"p_{name}" for name in names[1:]), "converged"], rows())


def contrast_table(run: GroupedRun) -> ExportTable:
    """Each ideology's shift between groups that differ in the last column alone.

    Where there are more than twelve such groups, only neighbours are compared.
    """

    def rows() -> Iterator[list[Any]]:
        spoken = [group for group in run.groups if group.cue_count]
        for _, found in groupby(spoken, lambda group: list(group.key.values())[:-1]):
            family = list(found)
            pairs = combinations(family, 2) if len(family) <= _MOST_TO_PAIR else pairwise(family)
            for before, after in pairs:
                labels = [group_label(after.key), group_label(before.key)]
                for name in run.states.names[1:]:
                    yield [*labels, name, *_figures(shift(run, name, before, after))]

    return ExportTable(["first_group", "second_group", "ideology", *_CONTRAST], rows())


def hypothesis_table(judged: Iterable[Judgement]) -> ExportTable:
    """A row for each statement."""
    about = ["hypothesis", "strength", "claim", "statement", "verdict", "reason"]
    rows = [[*(getattr(j, name) for name in about), *_figures(j.contrast)] for j in judged]
    return ExportTable([*about, *_CONTRAST], rows)


def _figures(found: Contrast | None) -> list[Any]:
    values = vars(found).values() if found else [None] * len(_CONTRAST)
    return [round(value, 6) if isinstance(value, float) else value for value in values]
