"""Runs, to and from their rows. Arrays are packed as little-endian numbers, never pickled."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session, object_session, undefer

from cuelag.analysis.lazy_shares import LazyShares
from cuelag.errors import NotFoundError
from cuelag.issues import Issues
from cuelag.results import (
    SEQUENCE_ARRAYS,
    CueSequence,
    DocumentIntervals,
    DocumentResult,
    Estimate,
    GroupedRun,
    GroupResult,
    Run,
    RunOutline,
)
from cuelag.settings import RunSettings
from cuelag.store import Query, lexicons
from cuelag.store.clock import Now
from cuelag.store.database import Writing, batches, within
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import (
    CorpusRow,
    GroupRow,
    LexiconRow,
    RunRow,
    SpeechRow,
)
from cuelag.store.withholding import disclosure_of, reading_documents

_SETTINGS = TypeAdapter(RunSettings)
_INTERVALS: TypeAdapter[DocumentIntervals | None] = TypeAdapter(DocumentIntervals | None)
_ISSUES: TypeAdapter[Issues | None] = TypeAdapter(Issues | None)
_SHARES = ("shares", "remaining")
_EVIDENCE = "evidence/"


def _record(states: int, paths: int) -> np.dtype[Any]:
    """What is kept for each cue."""
    posterior = [("restart", "<f4"), ("probabilities", "<f4", (states,))]
    return np.dtype(
        [*SEQUENCE_ARRAYS.items(), *posterior, ("best", "u1"), ("sampled", "u1", (paths,))]
    )


def stage(session: Session, run: Run, document_ids: Sequence[int], **columns: Any) -> None:
    """Write a whole run. `columns` may overrule what would be recorded of a new one."""
    run_id = begin(
        session, run.settings, run.issues, len(run.groups), len(run.documents), **columns
    )
    groups, documents = dict(enumerate(run.groups)), dict(enumerate(run.documents))
    add_results(within(session), run_id, groups, documents, dict(enumerate(document_ids)))
    complete(session, run_id, run.notes, run.versions, run.converged, **columns)


def begin(
    session: Session,
    settings: RunSettings,
    issues: Issues | None,
    groups: int,
    documents: int,
    **columns: Any,
) -> int:
    """Write a run without its results, and return its id. A job names it in its last commit."""
    empty = {"versions": {}, "notes": [], "converged": False}
    sizes = {"group_count": groups, "document_count": documents}
    asked = {"settings": asdict(settings), "issues": _ISSUES.dump_python(issues, mode="json")}
    session.add(row := RunRow(**asked, **empty, **sizes, **columns))
    session.flush()
    return row.id


def staged_by(session: Session, job_id: int) -> int | None:
    """The id of the run that a job has begun."""
    return session.scalar(select(RunRow.id).filter_by(job_id=job_id))


def add_results(
    writing: Writing,
    run_id: int,
    groups: Mapping[int, GroupResult],
    documents: Mapping[int, DocumentResult],
    revisions: Mapping[int, int],
) -> None:
    """Write some of a run's groups and documents, each under its position."""
    group_rows = ((at, _group_row(groups[at])) for at in sorted(groups))
    speeches = ((at, _speech_row(documents[at], revisions[at])) for at in sorted(documents))
    for table, rows, blob in ((GroupRow, group_rows, "draws"), (SpeechRow, speeches, "cues")):
        placed = ({"run_id": run_id, "position": at, **values} for at, values in rows)
        for batch in batches(placed, lambda values: len(values[blob])):  # noqa: B023
            with writing() as session:
                session.connection().execute(insert(table), batch)


def discard_groups(session: Session, run_id: int, positions: Sequence[int]) -> None:
    """Remove what an earlier attempt wrote of these groups and their documents."""
    for some in batches(positions):
        for table, column in ((GroupRow, GroupRow.position), (SpeechRow, SpeechRow.group)):
            rows = delete(table).filter_by(run_id=run_id).where(column.in_(some))
            session.connection().execute(rows)


def complete(
    session: Session,
    run_id: int,
    notes: Sequence[str],
    versions: Mapping[str, str],
    converged: bool,
    **columns: Any,
) -> None:
    """Record what is known of a run once all its groups are."""
    found = {"notes": list(notes), "versions": dict(versions), "converged": converged}
    times = {"created_at": Now(), "made_at": Now()}
    session.execute(update(RunRow).filter_by(id=run_id).values(found | times | columns))


def _group_row(group: GroupResult) -> dict[str, Any]:
    apart = ("key", "draws", "evidence")
    summary = {f.name: getattr(group, f.name) for f in fields(group) if f.name not in apart}
    summary |= {name: [vars(share) for share in summary[name]] for name in _SHARES}
    summary["position"] = group.position and vars(group.position)
    evidence = {_EVIDENCE + name: values for name, values in group.evidence.items()}
    np.savez(packed := io.BytesIO(), allow_pickle=False, **group.draws, **evidence)
    return {"key": dict(group.key), "summary": summary, "draws": packed.getvalue()}


def _speech_row(result: DocumentResult, document_id: int) -> dict[str, Any]:
    cues, paths = result.cues, len(result.sampled_paths)
    records = np.empty(len(cues.cue), _record(result.probabilities.shape[1], paths))
    for name in SEQUENCE_ARRAYS:
        records[name] = getattr(cues, name)
    records["restart"], records["probabilities"] = result.restart, result.probabilities
    records["best"], records["sampled"] = result.best_path, result.sampled_paths.T
    return {
        "group": result.group,
        "document_id": document_id,
        "key": result.id,
        "word_count": cues.word_count,
        "cue_count": len(cues.cue),
        "final_lag": cues.final_lag,
        "path_count": paths,
        "shares": [] if result.shares is None else result.shares.tolist(),
        "intervals": _INTERVALS.dump_python(result.intervals, mode="json"),
        "cues": records.tobytes(),
        "folds": None if cues.fold is None else cues.fold.tobytes(),
    }


def outline(session: Session, row: RunRow) -> RunOutline:
    """A run without its groups and documents."""
    lexicon = lexicons.outline(session.get_one(LexiconRow, row.lexicon_id))
    settings = disclosure_of(session).settings(_SETTINGS.validate_python(row.settings))
    about = (settings, lexicon.tree, lexicon.folded, tuple(row.notes), row.versions)
    return RunOutline(*about, issues=_issues_in(row.issues_json or "null"))


@lru_cache(maxsize=16)
def _issues_in(stored: str) -> Issues | None:
    return _ISSUES.validate_json(stored)


def _with_names(*also: Any) -> Query:
    names = select(*also, CorpusRow.name, LexiconRow.name)
    return names.select_from(RunRow).join(CorpusRow).join(LexiconRow)


def names_of_inputs(session: Session, row: RunRow) -> tuple[str, str]:
    """The names of a run's corpus and lexicon."""
    query = _with_names().where(RunRow.id == row.id)
    corpus, lexicon = session.execute(query).one()
    return corpus, lexicon


def newest(
    session: Session, window: Window, paper_runs_of: str
) -> Listing[tuple[RunRow, str, str]]:
    """Runs, with their inputs' names: all, or those that used a lexicon with `paper` emissions."""
    query = _with_names(RunRow).where(RunRow.name.is_not(None)).order_by(RunRow.id.desc())
    if paper_runs_of:
        paper = RunRow.settings["emissions"].as_string() == "paper"
        query = query.where(LexiconRow.name == paper_runs_of, paper)
    return listing(session, query, window, lambda found: (found[0], found[1], found[2]))


def names_using(session: Session, used: CorpusRow | LexiconRow) -> Sequence[Any]:
    """The names of a few runs that use a lexicon or a corpus."""
    column = RunRow.corpus_id if isinstance(used, CorpusRow) else RunRow.lexicon_id
    query = select(RunRow.name).where(column == used.id)
    return session.scalars(query.order_by(RunRow.id).limit(5)).all()


def list_groups(
    session: Session, run: RunRow, window: Window, draws: bool = False
) -> Listing[GroupResult]:
    """A run's groups, with or without their draws and evidence."""
    query = group_rows(run.id).options(*[undefer(GroupRow.draws)] * draws)
    return listing(session, query, window, lambda found: group_of(found[0], draws))


def group_keys(session: Session, run: RunRow, window: Window) -> Listing[dict[str, str]]:
    """Only the keys of a run's groups."""
    query = group_rows(run.id).with_only_columns(GroupRow.run_id, GroupRow.position, GroupRow.key)
    return listing(session, query, window, lambda found: _shown_key(session, found))


def _shown_key(session: Any, group: Any) -> dict[str, str]:
    """A group's key, as the session's reader may see it. In a run by id, it has a document's."""
    key: dict[str, str] = group.key
    if "id" not in key or disclosure_of(session).shows_documents:
        return key
    with reading_documents(session) as disclosure:
        if (cached := ("document of each group", group.run_id)) not in session.info:
            members = select(SpeechRow.group, SpeechRow.position).filter_by(run_id=group.run_id)
            session.info[cached] = dict(session.execute(members).all())
        return disclosure.group_key(key, session.info[cached][group.position])


def group_rows(run_id: int) -> Query:
    """A query for a run's groups, in order."""
    return select(GroupRow).filter_by(run_id=run_id).order_by(GroupRow.position)


def speech_rows(run_id: int) -> Query:
    """A query for a run's documents, in order."""
    return select(SpeechRow).filter_by(run_id=run_id).order_by(SpeechRow.position)


class _Draws(Mapping[str, Any]):
    """A group's draws or evidence, fetched when asked for. The row's session must be open."""

    def __init__(self, row: GroupRow, prefix: str = "") -> None:
        self._row, self._prefix = row, prefix

    @cached_property
    def _packed(self) -> Any:
        return np.load(io.BytesIO(self._row.draws), allow_pickle=False)

    def __getitem__(self, name: str) -> Any:
        return self._packed[self._prefix + name]

    def __contains__(self, name: object) -> bool:
        return f"{self._prefix}{name}" in self._packed

    def __iter__(self) -> Iterator[str]:
        names = (name.rpartition("/") for name in self._packed)
        return (name for folder, slash, name in names if folder + slash == self._prefix)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def group_of(row: GroupRow, draws: bool = False) -> GroupResult:
    """A group, with or without its draws."""
    arrays, evidence = (dict(_Draws(row, prefix)) if draws else {} for prefix in ("", _EVIDENCE))
    summary = dict(row.summary)
    for name in _SHARES:
        shares = LazyShares.of_fields(summary.get(name, ()))
        summary[name] = tuple(shares) if draws else shares
    summary["position"] = (position := summary.get("position")) and Estimate(**position)
    key = _shown_key(object_session(row), row)
    return GroupResult(**summary, key=key, draws=arrays, evidence=evidence)


def group_at(session: Session, run: RunRow, position: int) -> GroupResult:
    """One group, with its draws and evidence."""
    query = group_rows(run.id).filter_by(position=position).options(undefer(GroupRow.draws))
    if not (0 <= position < run.group_count and (row := session.scalar(query))):
        raise NotFoundError(
            f"The run {run.name!r} has no group {position}: they go from 0 to "
            f"{run.group_count - 1}."
        )
    return group_of(row, draws=True)


def drawn_group(session: Session, run: RunRow, position: int) -> GroupResult:
    """One group. Only those of its draws and evidence that are used get unpacked."""
    query = group_rows(run.id).filter_by(position=position).options(undefer(GroupRow.draws))
    return _still_packed(session.scalars(query).one())


def _still_packed(row: GroupRow) -> GroupResult:
    return replace(group_of(row), draws=_Draws(row), evidence=_Draws(row, _EVIDENCE))


def speech_of(row: SpeechRow, states: int) -> DocumentResult:
    """A document's result."""
    records = np.frombuffer(row.cues, _record(states, row.path_count))
    arrays = {name: records[name] for name in SEQUENCE_ARRAYS}
    fold = None if row.folds is None else np.frombuffer(row.folds, np.uint8)
    return DocumentResult(
        row.key,
        row.group,
        CueSequence(**arrays, final_lag=row.final_lag, word_count=row.word_count, fold=fold),
        np.array(row.shares) if row.shares else None,
        records["probabilities"],
        records["restart"],
        records["best"],
        records["sampled"].T,
        intervals_of(row.intervals_json),
    )


def intervals_of(stored: str | None) -> DocumentIntervals | None:
    """A document's intervals, from their column."""
    return _INTERVALS.validate_json(stored or "null")


def with_groups(session: Session, row: RunRow) -> GroupedRun:
    """A run with its groups, without their draws."""
    found = tuple(map(group_of, session.scalars(group_rows(row.id))))
    return GroupedRun(**outline(session, row).parts(), groups=found)


def for_contrasts(session: Session, row: RunRow) -> GroupedRun:
    """A run with its groups, whose draws and evidence are fetched only if they are used."""
    groups = tuple(map(_still_packed, session.scalars(group_rows(row.id))))
    return GroupedRun(**outline(session, row).parts(), groups=groups)


def load(session: Session, row: RunRow) -> Run:
    """The whole run."""
    run = outline(session, row)
    groups = session.scalars(group_rows(row.id).options(undefer(GroupRow.draws)))
    speeches = session.scalars(speech_rows(row.id).options(undefer(SpeechRow.cues)))
    return Run(
        **run.parts(),
        groups=tuple(group_of(group, draws=True) for group in groups),
        documents=tuple(speech_of(speech, len(run.states)) for speech in speeches),
    )
