"""From documents and a lexicon to a run (paper 3)."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

from llvmlite.binding import get_host_cpu_name

from cuelag.clip.sampler import SAMPLER_VERSION, Executor, on_threads, sample
from cuelag.clip.schedule import make_schedule
from cuelag.documents import Document, column_values, first_column, normalise_column
from cuelag.errors import InputError, LimitError
from cuelag.inference.blocks import GroupInput, background_rate, block_maker
from cuelag.inference.groups import split_groups
from cuelag.inference.summary import summarise_block, without_estimate
from cuelag.kernels import in_threads
from cuelag.lexicon.masking import name_mask
from cuelag.lexicon.matching import cue_sequences, find_matches
from cuelag.lexicon.model import Lexicon
from cuelag.progress import Progress, portion, silent
from cuelag.results import CueSequence, DocumentResult, GroupResult, Run
from cuelag.settings import MAX_DRAW_BYTES, RunSettings
from cuelag.text.tokens import tokenise

_FEW_CUES = 50


@dataclass(frozen=True)
class Study:
    """All that a run needs to know of its documents: their cues and lags, but not their texts.

    `groups` pairs each key with its documents' positions. `speakers` numbers each group's speaker.
    """

    ids: Sequence[str]
    sequences: Sequence[CueSequence]
    groups: Sequence[tuple[Mapping[str, str], Sequence[int]]]
    speakers: Sequence[int]


def find_cues(
    documents: Sequence[Document],
    lexicon: Lexicon,
    mask_names: Sequence[str] = (),
    progress: Progress = silent,
) -> list[CueSequence]:
    """Each document as cues and lags. These people's names count as lags, never as cues."""
    tokens = tokenise(documents, lexicon.text, progress)
    masked = name_mask(tokens, mask_names, lexicon.text) if mask_names else None
    return cue_sequences(find_matches(tokens, [cue.term for cue in lexicon.cues], masked), tokens)


def infer(
    documents: Sequence[Document],
    lexicon: Lexicon,
    settings: RunSettings | None = None,
    progress: Progress = silent,
    execute: Executor = on_threads,
    max_draw_bytes: int = MAX_DRAW_BYTES,
) -> Run:
    """Estimate each group's shares. The run's settings have their defaults made explicit."""
    settings = settings or RunSettings()
    if not documents:
        raise InputError("There are no documents to run on.")
    if settings.emissions == "paper" and not lexicon.states.poles:
        raise InputError(
            "The paper's model has no background to set a concept against. Use anchored emissions."
        )
    groups = split_groups(documents, list(dict.fromkeys(map(normalise_column, settings.by))))
    check_size(len(groups), lexicon, settings, max_draw_bytes)
    if settings.mask_names is None:
        settings = replace(settings, mask_names=tuple(sorted(set(_names(documents)) - {""})))
    settings = replace(settings, by=tuple(groups[0][0]))
    sequences = find_cues(documents, lexicon, settings.mask_names or (), portion(progress, 0, 0.05))
    speakers = speakers_of(documents, [members for _, members in groups])
    study = Study([document.id for document in documents], sequences, groups, speakers)
    return run_study(study, lexicon, settings, portion(progress, 0.05, 1), execute)


def _names(documents: Sequence[Document]) -> list[str]:
    column = first_column(documents, "speaker", "author")
    return column_values(documents, column) if column else [""] * len(documents)


def speakers_of(documents: Sequence[Document], groups: Sequence[Sequence[int]]) -> list[int]:
    """A number for each group's speaker. Groups of several speakers, or of none, share one."""
    names, numbers = _names(documents), dict[str, int]()
    voices = [{names[index] for index in members} for members in groups]
    return [numbers.setdefault(v.pop() if len(v) == 1 else "", len(numbers)) for v in voices]


def check_size(groups: int, lexicon: Lexicon, settings: RunSettings, limit: int) -> None:
    """Refuse a run whose draws could outgrow the memory."""
    draws = sum(plan.draws for plan in make_schedule(settings)[1])
    needed = 4 * groups * settings.chains * draws * (len(lexicon.states) + 4)
    if needed > limit:
        raise LimitError(
            f"The draws of {groups:,} groups could take {needed / 2**30:.1f} GB, and the limit "
            f"(max_draw_bytes) is {limit / 2**30:.1f} GB. Use fewer groups, or lower max_sweeps."
        )


def run_study(
    study: Study,
    lexicon: Lexicon,
    settings: RunSettings,
    progress: Progress = silent,
    execute: Executor = on_threads,
) -> Run:
    """Sample and summarise documents whose cues are already found."""
    members = [
        GroupInput(index, key, [(at, study.ids[at], study.sequences[at]) for at in positions])
        for index, (key, positions) in enumerate(study.groups)
    ]
    if not any(
        m.cue_count or (m.word_count and _can_tell_absence(lexicon, settings)) for m in members
    ):
        raise InputError(
            f"None of the lexicon's {len(lexicon.cues):,} cues occurs in these "
            f"{len(study.ids):,} documents. Check that they share a language and a subject."
        )
    if settings.emissions == "anchored" and settings.cue_rate is None:
        settings = replace(settings, cue_rate=background_rate(lexicon, study.sequences))
    by_block: dict[object, list[GroupInput]] = {}
    results = []
    for member, speaker in zip(members, study.speakers, strict=True):
        if member.cue_count or (member.word_count and _can_tell_absence(lexicon, settings)):
            shared = speaker if settings.emissions == "paper" else member.index
            by_block.setdefault(shared, []).append(member)
        else:
            results.append(without_estimate(member, lexicon))
    make = block_maker(lexicon, settings)
    blocks = [(make(team), team[0].stream) for team in by_block.values()]
    draws = sample(blocks, lexicon.states, settings, portion(progress, 0, 0.95), execute)
    pairs = zip(draws, by_block.values(), strict=True)
    for done, part in enumerate(in_threads(lambda pair: summarise_block(*pair, lexicon), pairs)):
        results += part
        progress(0.95 + 0.05 * done / len(draws), "Summarising")
    groups: dict[int, GroupResult] = {index: group for index, group, _ in results}
    documents: dict[int, DocumentResult] = {at: d for _, _, ds in results for at, d in ds.items()}
    ordered = tuple(groups[index] for index in range(len(groups)))
    versions = {name: version(name) for name in ("cuelag", "numpy", "numba", "scipy")}
    versions |= {
        "sampler": SAMPLER_VERSION,
        "platform": f"{platform.system()} {platform.machine()} {get_host_cpu_name()}",
    }
    return Run(
        settings,
        lexicon.tree,
        dict(lexicon.folded),
        _notes(ordered, lexicon, settings),
        versions,
        ordered,
        tuple(documents[at] for at in range(len(documents))),
    )


def _can_tell_absence(lexicon: Lexicon, settings: RunSettings) -> bool:
    """With one concept, a text with no cue is a finding. With sides, it has nothing to compare."""
    known_rate = settings.cue_rate or (lexicon.calibration and lexicon.calibration.words)
    anchored = settings.emissions == "anchored" and settings.weighting == "time"
    return bool(anchored and known_rate and not lexicon.states.poles)


def _notes(
    groups: Sequence[GroupResult], lexicon: Lexicon, settings: RunSettings
) -> tuple[str, ...]:
    notes = []
    if unsettled := sum(not group.converged for group in groups):
        advice = "Use anchored emissions" if settings.emissions == "paper" else "Raise max_sweeps"
        advice = advice if settings.chains >= 4 else "Use at least four chains"
        notes.append(
            f"Not converged in {unsettled:,} of {len(groups):,} groups: another seed may give "
            f"other numbers. {advice} before you publish them."
        )
    if empty := sum(not group.estimated for group in groups):
        notes.append(
            f"No cue occurs in {empty:,} of {len(groups):,} groups, which get no estimate."
        )
    if lexicon.states.poles and (thin := sum(0 < g.cue_count < _FEW_CUES for g in groups)):
        notes.append(
            f"There are fewer than {_FEW_CUES} cues in {thin:,} of {len(groups):,} groups, whose "
            "shares rest largely on the prior."
        )
    calibration = settings.emissions == "anchored" and lexicon.calibration
    if not (calibration and calibration.cue_errors):
        notes.append("The intervals leave out the lexicon's own error, so they are too narrow.")
    if (poles := lexicon.states.poles) and not (calibration and calibration.poles):
        low, high = (lexicon.states.names[pole] for pole in poles)
        notes.append(
            f"No reference authors set the scale, so a position is the share of {high} less "
            f"that of {low}."
        )
    return (*notes, *(lexicon.report.notes if lexicon.report else ()))
