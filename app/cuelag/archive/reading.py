"""Reading an archive. It may come from anyone, and the kernels do not check their bounds."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, get_type_hints

import numpy as np
from pydantic import TypeAdapter

from cuelag.analysis.checks.results import Checks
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
from cuelag.errors import InputError
from cuelag.issues import SUBJECT
from cuelag.lexicon.formats import read_lexicon
from cuelag.lexicon.held_out import FOLDS
from cuelag.lexicon.model import Lexicon
from cuelag.readers import Limits, Source
from cuelag.results import SEQUENCE_ARRAYS, CueSequence, DocumentResult, GroupResult, Run

T = TypeVar("T")

_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
    OSError,
)


def read_archive(source: Source, limits: Limits | None = None) -> Archive:
    """An archive, if it is whole."""
    limits = limits or Limits()
    with source.open() as stream:
        try:
            with zipfile.ZipFile(stream) as packed:
                limits.check("max_unpacked_bytes", _size(packed), "The archive unpacks to")
                return _contents(packed, _manifest(packed), limits)
        except _FAULTS as error:
            cause = str(error).splitlines()[0] if str(error) else type(error).__name__
            raise InputError(
                f"{source.name} is damaged, or is not a cuelag archive: {cause}"
            ) from error


def _size(packed: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in packed.infolist())


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _manifest(packed: zipfile.ZipFile) -> Manifest:
    content = packed.read("manifest.json")
    if (found := json.loads(content)["format"]) > FORMAT:
        raise InputError(
            f"The archive has format {found}; this cuelag knows up to {FORMAT}. Upgrade it."
        )
    recorded = packed.read("manifest.sha256").decode().split()[0]
    _require(hashlib.sha256(content).hexdigest() == recorded, "manifest.json fails its checksum.")
    manifest = TypeAdapter(Manifest).validate_json(content)
    for name, checksum in manifest.checksums.items():
        _require(
            hashlib.sha256(packed.read(name)).hexdigest() == checksum, f"{name} fails its checksum."
        )
    return manifest


def _lines(kind: type[T], content: bytes) -> list[T]:
    return list(map(TypeAdapter(kind).validate_json, content.splitlines()))


def _arrays(content: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(content), allow_pickle=False) as packed:
        _require(_size(packed.zip) <= len(content), "its arrays are compressed twice.")
        return dict(packed)


def _contents(packed: zipfile.ZipFile, manifest: Manifest, limits: Limits) -> Archive:
    lexicon, _ = read_lexicon(Source.of("lexicon.csv", packed.read("lexicon.csv")))
    group_lines = _lines(GroupLine, packed.read("groups.jsonl"))
    lines = _lines(DocumentLine, packed.read("documents.jsonl"))
    hints = get_type_hints(GroupResult)
    checks = {name: TypeAdapter(hint) for name, hint in hints.items() if name not in GROUP_ARRAYS}

    def group_at(number: int, line: GroupLine) -> GroupResult:
        parts = {name: checks[name].validate_python(value) for name, value in line.summary.items()}
        parts |= {name: tuple(parts[name]) for name in parts.keys() & {"shares", "remaining"}}
        parts.update((kind, _arrays(packed.read(f"{kind}/{number}.npz"))) for kind in GROUP_ARRAYS)
        return GroupResult(**parts)

    groups = tuple(group_at(*pair) for pair in enumerate(group_lines))
    results = tuple(_results(lines, _arrays(packed.read("cues.npz")), lexicon))
    _require({result.group for result in results} == set(range(len(groups))), "a group is missing.")
    _require(
        len({line.id for line in lines}) == len(lines) > 0, "its documents' ids are not distinct."
    )
    for group in groups:
        _require(tuple(group.key) == manifest.settings.by, "a group has other columns.")
        _require(
            len(group.shares) == 2 * len(lexicon.tree)
            and len(group.remaining) in (0, len(group.shares)),
            "a group's shares do not fit the tree.",
        )
        if manifest.issues:
            _check_subjects(group.evidence, len(manifest.issues.labels), len(lines))
        for kind in (
            {"raw", "reported", *group.draws.keys() & {"resampled"}} if group.estimated else ()
        ):
            _require(
                group.draws[kind].shape[-1] == len(lexicon.states), "its draws do not fit the tree."
            )
    sizes = [int(result.cues.end.max(initial=0)) for result in results]
    limits.check("max_document_bytes", max(sizes), "A document in the archive has")
    limits.check("max_unpacked_bytes", sum(sizes), "The archive unpacks to")
    documents = [
        Document(
            line.id, line.text or _dotted_text(line, result.cues), line.metadata, line.left_out
        )
        for line, result in zip(lines, results, strict=True)
    ]
    run = Run(
        manifest.settings,
        lexicon.tree,
        lexicon.folded,
        manifest.notes,
        manifest.versions,
        groups,
        results,
        issues=manifest.issues,
    )
    speakers = [line.speaker for line in group_lines]
    checked = packed.read("checks.json") if "checks.json" in manifest.checksums else "{}"
    return Archive(
        manifest.name,
        run,
        lexicon,
        manifest.provenance,
        documents,
        speakers,
        manifest.has_texts,
        manifest.made_at,
        manifest.lexicon_name,
        TypeAdapter(Checks).validate_json(checked),
    )


def _check_subjects(evidence: Mapping[str, Any], labels: int, documents: int) -> None:
    found = evidence["subjects"]
    _require(
        found.dtype == SUBJECT
        and evidence["subject_errors"].shape == (labels,)
        and ((found["issue"] >= 0) & (found["issue"] < labels)).all()
        and ((found["document"] >= 0) & (found["document"] < documents)).all(),
        "a group's passages do not fit its issues.",
    )


def _results(
    lines: list[DocumentLine], arrays: dict[str, Any], lexicon: Lexicon
) -> Iterator[DocumentResult]:
    count, states = sum(len(line.phrases) for line in lines), len(lexicon.states)
    ceilings = {"cue": len(lexicon.cues), "best_path": states, "sampled_paths": states}
    ceilings["fold"] = 1 + FOLDS * bool(lexicon.held_out)
    arrays.setdefault("fold", np.zeros(count, np.uint8))  # Formats 1 and 2 have none.
    others = {"sampled_paths": "u1", "fold": "u1"}
    for name, kind in (SEQUENCE_ARRAYS | RESULT_ARRAYS | others).items():
        values = arrays[name]
        shapes = {"probabilities": (count, states), "sampled_paths": values.shape[:1]}
        within = ((values >= 0) & (values < ceilings.get(name, 2**30))).all()
        _require(
            values.dtype == kind and values.shape == shapes.get(name, (count,)) and within,
            f"the array {name} is wrong.",
        )
    start = drawn = 0
    for line in lines:
        size = len(line.phrases)
        cut, paths = (
            slice(start, start := start + size),
            slice(drawn, drawn := drawn + size * line.paths),
        )
        parts = [
            line.shares,
            *((line.intervals.own, line.intervals.subtree) if line.intervals else ()),
        ]
        _require(
            line.final_lag >= 0 and all(len(part) == states for part in parts if part is not None),
            "a document is wrong.",
        )
        sequence = {name: arrays[name][cut] for name in SEQUENCE_ARRAYS}
        sequence["fold"] = arrays["fold"][cut] if arrays["fold"][cut].any() else None
        yield DocumentResult(
            line.id,
            line.group,
            CueSequence(**sequence, final_lag=line.final_lag, word_count=line.word_count),
            None if line.shares is None else np.array(line.shares),
            intervals=line.intervals,
            sampled_paths=arrays["sampled_paths"][paths].reshape(line.paths, size),
            **{name: arrays[name][cut] for name in RESULT_ARRAYS},
        )


def _dotted_text(line: DocumentLine, cues: CueSequence) -> str:
    """A text with its cues in their places, and dots for the words that were withheld."""
    parts, done = [], 0
    for phrase, start in zip(line.phrases, cues.start.tolist(), strict=True):
        if (gap := start - done) > 0:
            parts.append((" ·····" * (gap // 6 + 1))[: gap - 1] + " ")
        parts.append(phrase[max(-gap, 0) :])
        done = max(done, start + len(phrase))
    return "".join(parts)
