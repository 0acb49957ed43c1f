"""The rounds of a run. Budgets count sweeps, never seconds, so that a run can be repeated."""

from cuelag.clip.rounds import Round
from cuelag.settings import RunSettings

PAPER_SWEEPS, PAPER_BURN_IN, PAPER_THIN, PAPER_SLICE_EVERY = 75_000, 25_000, 10, 5_000

_TUNING = (
    Round(20, adapt=0.5, refit=True),
    Round(30, adapt=0.3, refit=True),
    Round(70, adapt=0.2, refit=True),
    Round(30, adapt=0.15),
)
_WARM_UP, _FIRST_ROUND, _LONGEST_ROUND = 50, 125, 1000


def make_schedule(settings: RunSettings) -> tuple[list[Round], list[Round]]:
    """The rounds of warm-up, and the rounds whose draws are kept."""
    if settings.schedule == "paper":
        tuning = [plan._replace(sweeps=plan.sweeps * 20, thin=PAPER_THIN) for plan in _TUNING]
        tuning.append(Round(PAPER_SLICE_EVERY - sum(plan.sweeps for plan in tuning), PAPER_THIN))
        steady = Round(PAPER_SLICE_EVERY, PAPER_THIN, PAPER_SLICE_EVERY)
        rounds = [steady] * (PAPER_SWEEPS // PAPER_SLICE_EVERY)
        burnt = PAPER_BURN_IN // PAPER_SLICE_EVERY
        return [*tuning, *rounds[1:burnt]], rounds[burnt:]
    warm_up = [Round(_WARM_UP)]
    if settings.emissions == "paper":
        # Its ψ drifts far from the lexicon, and the walk must be tuned to where that settles.
        times = max(min(5, settings.max_sweeps // 400), 1)
        warm_up = [plan._replace(sweeps=plan.sweeps * times) for plan in _TUNING]
    left, kept = settings.max_sweeps - sum(plan.sweeps for plan in warm_up), list[Round]()
    while left > 0:
        sweeps = min(
            max(sum(plan.sweeps for plan in kept) // 3, _FIRST_ROUND), _LONGEST_ROUND, left
        )
        kept.append(Round(sweeps))
        left -= sweeps
    return warm_up, kept
