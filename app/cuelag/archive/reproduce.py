"""Running an archive again, and comparing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cuelag.archive.contents import Archive
from cuelag.arrays import Floats
from cuelag.clip.sampler import has_model
from cuelag.errors import InputError
from cuelag.inference.infer import assemble, run_batch, sample_groups
from cuelag.inference.plan import Plan, PlannedGroup
from cuelag.progress import Progress, silent
from cuelag.results import GroupResult, Run, members_of

_STANDARD_ERRORS = 4.5
_ROUNDING = 2e-6


@dataclass(frozen=True)
class Reproduction:
    """Whether a run came out the same. `largest_gap` is among the mean shares."""

    verdict: Literal["exact", "within Monte Carlo error", "different"]
    largest_gap: float
    same_platform: bool
    from_texts: bool
    converged: bool
    explanation: str


def reproduce(archive: Archive, progress: Progress = silent) -> Reproduction:
    """Sample again, from the texts if they are there and else from the cues and lags.

    On the same platform and sampler the draws must be identical. Elsewhere floating-point
    arithmetic differs, so the means must agree within Monte Carlo error.
    """
    old = archive.run
    if not has_model(old.settings, old.versions):
        release = old.versions.get("cuelag")
        raise InputError(
            f"The run was made with the default model of cuelag {release}, which this version "
            f"does not have. Install cuelag {release} to reproduce it. This version still opens "
            "it, with `cuelag unarchive`."
        )
    groups = zip(
        (group.key for group in old.groups), members_of(old), archive.speakers, strict=True
    )
    plan = Plan(old.settings, [PlannedGroup(place, *group) for place, group in enumerate(groups)])
    if archive.has_texts:
        documents = [archive.documents[position] for position in plan.positions]
        summaries = run_batch(plan, documents, archive.lexicon, progress)
    else:
        found = {at: (document.id, document.cues) for at, document in enumerate(old.documents)}
        summaries = sample_groups(plan, found, archive.lexicon, progress)
    new = assemble(summaries, archive.lexicon, plan)

    pairs = [pair for pair in zip(old.groups, new.groups, strict=True) if pair[0].estimated]
    same_platform = all(old.versions.get(k) == v for k, v in new.versions.items() if k != "cuelag")
    about = (same_platform, archive.has_texts, old.converged)
    if not _same_cues(old, new):
        return Reproduction(
            "different", 1.0, *about, "The texts do not give the recorded cues and lags."
        )
    gaps = np.array([np.abs(_means(one) - _means(other)) for one, other in pairs])
    largest = float(gaps.max())
    if largest <= _ROUNDING and all(
        np.array_equal(a.draws["raw"], b.draws["raw"]) for a, b in pairs
    ):
        return Reproduction("exact", largest, *about, "Every draw is the same.")
    if same_platform:
        return Reproduction(
            "different", largest, *about, "On this platform, the draws should have been identical."
        )
    errors = np.array([np.hypot(_errors(one, old), _errors(other, new)) for one, other in pairs])
    if (gaps <= _STANDARD_ERRORS * errors + 1e-3).all():
        reason = (
            "The run was made on another platform or version, so its draws cannot be identical."
        )
        return Reproduction("within Monte Carlo error", largest, *about, reason)
    return Reproduction(
        "different", largest, *about, "The shares differ by more than Monte Carlo error."
    )


def _same_cues(old: Run, new: Run) -> bool:
    return all(
        np.array_equal(getattr(one.cues, name), getattr(other.cues, name))
        for one, other in zip(old.documents, new.documents, strict=True)
        for name in ("cue", "lag", "start", "end", "final_lag")
    )


def _means(group: GroupResult) -> Floats:
    return np.array([share.mean or 0 for share in group.shares])


def _errors(group: GroupResult, run: Run) -> Floats:
    """The Monte Carlo error of each of the group's shares."""
    states, errors = run.states, []
    for share in group.shares:
        if share.ess:
            table = states.subtrees if share.scope == "subtree" else np.eye(len(states))
            errors.append(
                (group.draws["raw"] @ table[states.index(share.ideology)]).std() / share.ess**0.5
            )
        else:
            errors.append(0.0)
    return np.array(errors)
