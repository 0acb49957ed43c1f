"""From documents and a lexicon to a run (paper 3): plan it, run its batches, and assemble it.

`infer` takes these steps with one batch. Workers take them with many.
"""

import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np
from llvmlite.binding import get_host_cpu_name

from cuelag.clip.sampler import SAMPLER_VERSION, sample
from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.inference.blocks import GroupInput, background_rate, block_maker
from cuelag.inference.familiarity import caution_notes, cautions, with_folds
from cuelag.inference.plan import Plan, plan_run
from cuelag.inference.subjects import cut_by_issue, issues_for, weigh_passages
from cuelag.inference.summary import Summary, summarise_block, without_estimate
from cuelag.issues import Issues
from cuelag.kernels import in_threads
from cuelag.lexicon.masking import name_mask
from cuelag.lexicon.matching import cue_sequences, find_matches
from cuelag.lexicon.model import Lexicon
from cuelag.progress import Progress, portion, silent
from cuelag.results import CueSequence, GroupResult, Run
from cuelag.settings import MAX_DRAW_BYTES, RunSettings
from cuelag.subsets import subset
from cuelag.text.tokens import Tokens, tokenise

_FEW_CUES = 50


def find_cues(
    documents: Sequence[Document],
    lexicon: Lexicon,
    mask_names: Sequence[str] = (),
    progress: Progress = silent,
) -> list[CueSequence]:
    """Each document as cues and lags. These people's names count as lags, never as cues."""
    return _cues_in(tokenise(documents, lexicon.text, progress), lexicon, mask_names)


def _cues_in(tokens: Tokens, lexicon: Lexicon, mask_names: Sequence[str]) -> list[CueSequence]:
    masked = name_mask(tokens, mask_names, lexicon.text) if mask_names else None
    found = find_matches(tokens, [cue.term for cue in lexicon.cues], masked)
    return with_folds(cue_sequences(found, tokens), found, tokens, lexicon)


def infer(
    documents: Sequence[Document],
    lexicon: Lexicon,
    settings: RunSettings | None = None,
    progress: Progress = silent,
    max_draw_bytes: int = MAX_DRAW_BYTES,
    issues: Issues | None = None,
) -> Run:
    """Estimate each group's shares. The run's settings have their defaults made explicit.

    Passages are labelled with `issues`, or else with those that the lexicon was learned with.
    """
    settings = settings or RunSettings()
    documents = subset(documents, settings.where)
    plan = plan_run(documents, lexicon, settings, max_draw_bytes)
    plan = replace(with_cue_rate(plan, lexicon, [documents]), issues=issues_for(lexicon, issues))
    ordered = [documents[position] for position in plan.positions]
    return assemble(run_batch(plan, ordered, lexicon, progress), lexicon, plan)


def with_cue_rate(plan: Plan, lexicon: Lexicon, parts: Iterable[Sequence[Document]]) -> Plan:
    """The plan with an explicit `cue_rate`. Only for a word list are the documents read."""
    settings = plan.settings
    if settings.emissions != "anchored" or settings.cue_rate is not None:
        return plan
    cues = time = 0
    if not (lexicon.calibration and lexicon.calibration.words):
        for documents in parts:
            for sequence in find_cues(documents, lexicon, settings.mask_names or ()):
                cues += len(sequence.cue)
                time += int(sequence.lag.sum()) + sequence.final_lag
        if not cues:
            raise _no_cues(lexicon, len(plan.positions))
    return replace(plan, settings=replace(settings, cue_rate=background_rate(lexicon, cues, time)))


def run_batch(
    batch: Plan, documents: Sequence[Document], lexicon: Lexicon, progress: Progress = silent
) -> list[Summary]:
    """Find the cues of some groups, sample and summarise. `documents` follow `batch.positions`."""
    tokens, issues = tokenise(documents, lexicon.text, portion(progress, 0, 0.05)), batch.issues
    sequences = _cues_in(tokens, lexicon, batch.settings.mask_names or ())
    passages = cut_by_issue(documents, tokens, issues) if issues else []
    del tokens
    cues = zip((document.id for document in documents), sequences, strict=True)
    found = dict(zip(batch.positions, cues, strict=True))
    summaries = sample_groups(batch, found, lexicon, portion(progress, 0.05, 1))
    order, completed = {position: at for at, position in enumerate(batch.positions)}, []
    for place, group, results in summaries:
        member = GroupInput(place, group.key, [(at, *found[at]) for at in results])
        own = [order[position] for position in results]
        if issues:
            weighed = weigh_passages(member, [passages[at] for at in own], lexicon, issues)
            group = replace(group, evidence={**group.evidence, **weighed})
        noted = cautions(member, [documents[at] for at in own], lexicon, batch.settings)
        completed.append((place, replace(group, cautions=noted), results))
    return completed


def sample_groups(
    batch: Plan,
    found: Mapping[int, tuple[str, CueSequence]],
    lexicon: Lexicon,
    progress: Progress = silent,
) -> list[Summary]:
    """Sample and summarise groups. `found` has each document's id and cues, by its position."""
    settings, results, teams = batch.settings, list[Summary](), list[list[GroupInput]]()
    for block in batch.blocks():
        team = []
        for place, key, positions, _ in block:
            member = GroupInput(place, key, [(at, *found[at]) for at in positions])
            if member.cue_count or (member.word_count and _can_tell_absence(lexicon, settings)):
                team.append(member)
            else:
                results.append(without_estimate(member, lexicon))
        if team:
            teams.append(team)
    folds = np.array([member.folds.any() for team in teams for member in team], np.uint8)
    make = block_maker(lexicon, settings, folds)
    blocks = [(make(team), team[0].stream) for team in teams]
    draws = sample(blocks, lexicon.states, settings, portion(progress, 0, 0.95))
    pairs = zip(draws, teams, strict=True)
    for done, part in enumerate(in_threads(lambda pair: summarise_block(*pair, lexicon), pairs)):
        results += part
        progress(0.95 + 0.05 * done / len(draws), "Summarising")
    return results


def assemble(summaries: Sequence[Summary], lexicon: Lexicon, plan: Plan) -> Run:
    """The run that has these summaries of all its groups."""
    groups = tuple(group for _, group, _ in sorted(summaries, key=lambda summary: summary[0]))
    documents = {at: result for _, _, results in summaries for at, result in results.items()}
    return Run(
        plan.settings,
        lexicon.tree,
        dict(lexicon.folded),
        conclude(groups, lexicon, plan.settings),
        versions(),
        groups,
        tuple(documents[at] for at in range(len(documents))),
        issues=plan.issues,
    )


def versions() -> dict[str, str]:
    """What this process's draws depend on, besides its input."""
    found = {name: version(name) for name in ("cuelag", "numpy", "numba", "scipy")}
    machine = f"{platform.system()} {platform.machine()} {get_host_cpu_name()}"
    return found | {"sampler": SAMPLER_VERSION, "platform": machine}


def _no_cues(lexicon: Lexicon, documents: int) -> InputError:
    return InputError(
        f"None of the lexicon's {len(lexicon.cues):,} cues occurs in these "
        f"{documents:,} documents. Check that they share a language and a subject."
    )


def _can_tell_absence(lexicon: Lexicon, settings: RunSettings) -> bool:
    """With one concept, a text with no cue is a finding. With sides, it has nothing to compare."""
    known_rate = settings.cue_rate or (lexicon.calibration and lexicon.calibration.words)
    anchored = settings.emissions == "anchored" and settings.weighting == "time"
    return bool(anchored and known_rate and not lexicon.states.poles)


def conclude(
    groups: Sequence[GroupResult], lexicon: Lexicon, settings: RunSettings
) -> tuple[str, ...]:
    """A run's notes, from all its groups without their draws. With no estimate, it is refused."""
    if not any(group.estimated for group in groups):
        raise _no_cues(lexicon, sum(group.document_count for group in groups))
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
    notes += caution_notes(groups, lexicon, settings)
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
