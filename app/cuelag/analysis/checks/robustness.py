"""One contrast, made again under other choices and on random splits of the same speeches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from cuelag.analysis.checks import variants, verdicts
from cuelag.analysis.checks.questions import check_question
from cuelag.analysis.checks.reruns import Rerun
from cuelag.analysis.checks.results import Robustness
from cuelag.analysis.checks.units import documents_of
from cuelag.analysis.contrasts import Contrast, Quantity, UntestableError, contrast, is_position
from cuelag.documents import Document
from cuelag.kernels import in_threads
from cuelag.lexicon.model import Lexicon
from cuelag.progress import Progress, silent
from cuelag.results import Run
from cuelag.settings import PLACEBOS


def robustness(
    run: Run,
    documents: Sequence[Document],
    lexicon: Lexicon,
    first: Quantity,
    second: Quantity | float = 0.0,
    lexicons: Mapping[str, Lexicon] | None = None,
    placebos: int = PLACEBOS,
    progress: Progress = silent,
) -> Robustness:
    """Whether `contrast(run, first, second)` holds. Only its own groups are sampled again.

    The documents' texts are read only by the other `lexicons`, which are given by name.
    """
    check_question(run, first, second)
    documents, original = documents_of(run, documents), contrast(run, first, second)
    base = Rerun.of(run, documents, lexicon, first, second)
    sides = variants.sides_of(base, original.difference)
    trials = [
        *variants.other_settings(base),
        *variants.other_lexicons(base, documents, lexicons or {}),
        *variants.fewer_cues(run, base, sides),
        *variants.fewer_speeches(run, base, sides),
        *variants.fewer_issues(run, base, sides),
    ]
    notes, splits = [], []
    if not lexicons:
        notes.append("No other lexicon was tried, though the choice of references can matter most.")
    if not any(trial.variant.family == "speeches" for trial in trials):
        notes.append("No speech was dropped: a side needs two to lose one.")
    if not run.issues:
        notes.append("No issue was dropped, since the run was made without issues.")
    try:
        splits = variants.placebo_splits(base, placebos) if placebos else []
    except UntestableError as reason:
        notes.append(f"There are no placebo splits: {reason}.")
    found = _contrasts([trial.make for trial in trials], splits, progress)
    made = tuple(
        replace(v, contrast=c) if isinstance(c, Contrast) else replace(v, reason=c)
        for (v, _), c in zip(trials, found, strict=False)
    )
    shams = tuple(each for each in found[len(trials) :] if isinstance(each, Contrast))
    if shams and verdicts.too_many_alarms(shams):
        notes.append(
            "Far more than one placebo in twenty leaves out 0, so the intervals are too narrow "
            "for these speeches. Trust the placebos' spread, and not the intervals."
        )
    if not original.converged:
        notes.append("The run did not converge in these groups.")
    position = is_position(run, first.share)
    verdict, finding = verdicts.judge(original, made, shams, position)
    return Robustness(
        first, second, position, original, made, shams, verdict, finding, tuple(notes)
    )


def _contrasts(
    makers: Sequence[Callable[[], Rerun]], splits: Sequence[Rerun], progress: Progress
) -> list[Contrast | str]:
    """The contrast of each variant and then of each split, or the reason why it has none."""
    found: list[Contrast | str] = []
    chains = [4] * len(makers) + [1] * len(splits)

    def report(*_: object) -> None:
        """Each sampler calls this too, so that a cancelled job stops at once."""
        done = min(len(found), len(chains) - 1)
        stage = f"Variant {done + 1} of {len(makers)}"
        if done >= len(makers):
            stage = f"Placebo {done - len(makers) + 1} of {len(splits)}"
        progress(sum(chains[:done]) / sum(chains), stage)

    def attempt(work: Callable[[], Rerun] | Rerun) -> Contrast | str:
        try:
            return (work if isinstance(work, Rerun) else work()).contrast(report)
        except UntestableError as reason:
            return str(reason)

    works: list[Callable[[], Rerun] | Rerun] = [*makers, *splits]
    for each in in_threads(attempt, works):
        found.append(each)
    return found
