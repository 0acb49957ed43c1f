"""One term's part of SAGE: a Poisson regression on indicators, with an L1 penalty."""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.kernels import kernel

_MAX_PASSES = 100


class TermRegression(NamedTuple):
    """Units are documents, or sums of them; `base` is their expected count with no effects.

    `member` has shape (units, slots), and lists the effects on each unit, padded with -1.
    `observed`, the count over each effect's units, and `penalty` have shape (effects,).
    """

    base: Floats
    member: Ints
    observed: Floats
    penalty: Floats


@kernel
def unit_factors(member: Ints, effects: Floats) -> Floats:
    """Shape (units,): exp(the sum of each unit's effects)."""
    growth = np.ones(len(effects) + 1)
    for effect in range(len(effects)):
        if effects[effect] != 0:
            growth[effect + 1] = np.exp(effects[effect])
    factors = np.empty(len(member))
    for unit in range(len(member)):
        factor = 1.0
        for slot in range(member.shape[1]):
            factor *= growth[np.uint64(member[unit, slot] + 1)]
        factors[unit] = factor
    return factors


@kernel
def _violation(gap: float, effect: float, penalty: float) -> float:
    """How far the gradient `gap` is from the L1 subdifferential, in penalties."""
    if effect == 0:
        return max(abs(gap) / penalty - 1, 0.0)
    return float(abs(gap / penalty - np.sign(effect)))


@kernel
def kkt_residual(problem: TermRegression, effects: Floats, factors: Floats) -> float:
    """The largest violation of the KKT conditions."""
    fitted = np.zeros(len(effects))
    for unit in range(len(factors)):
        expected = problem.base[unit] * factors[unit]
        for slot in range(problem.member.shape[1]):
            if problem.member[unit, slot] >= 0:
                fitted[problem.member[unit, slot]] += expected
    worst = 0.0
    for at in range(len(effects)):
        gap = problem.observed[at] - fitted[at]
        worst = max(worst, _violation(gap, effects[at], problem.penalty[at]))
    return worst


@kernel
def linear_part(problem: TermRegression, effects: Floats) -> float:
    """The counts times their effects, less the penalty."""
    total = 0.0
    for at in range(len(effects)):
        if effects[at] != 0:
            total += problem.observed[at] * effects[at] - problem.penalty[at] * abs(effects[at])
    return total


@kernel
def descend(problem: TermRegression, effects: Floats, goal: float) -> None:
    """Coordinate descent on `effects`, in place, until no step is larger than `goal` penalties."""
    bounds, units = _units_by_effect(problem.member, len(effects))
    expected = problem.base * unit_factors(problem.member, effects)
    growth = np.exp(effects)
    for sweep in range(1, _MAX_PASSES):
        worst = 0.0
        for at in range(len(effects)):
            fitted, entries = 0.0, range(np.uint64(bounds[at]), np.uint64(bounds[at + 1]))
            for entry in entries:
                fitted += expected[units[entry]]
            if fitted <= 0:
                growth[at] = 1.0
                continue
            # The closed form: an effect moves the expected count to within its penalty of the
            # observed one, and no further.
            plain = fitted / growth[at]
            observed, penalty = problem.observed[at], problem.penalty[at]
            best = min(max(plain, observed - penalty), observed + penalty)
            if best != fitted:
                worst = max(worst, abs(best - fitted) / penalty)
                growth[at], ratio = best / plain, best / fitted
                for entry in entries:
                    expected[units[entry]] *= ratio
        if worst <= goal:
            break
        if sweep % 6 == 3:
            effects[:] = np.log(growth)
        elif sweep % 6 == 0:
            growth = np.exp(_leap(problem, effects, np.log(growth)))
            expected = problem.base * unit_factors(problem.member, np.log(growth))
    effects[:] = np.log(growth)


@kernel
def _leap(problem: TermRegression, before: Floats, now: Floats) -> Floats:
    """Go on in the direction of the last few passes, doubling the stride while it pays.

    A parent and its children, or an ideology and its authors, can trade an effect at almost no
    cost. Single coordinates cross such a valley in thousands of steps.
    """
    best, best_score, stride = now, -np.inf, 0.0
    while stride < 1e5:
        trial = now + stride * (now - before)
        for at in range(len(trial)):
            if trial[at] * now[at] <= 0:
                trial[at] = 0.0
        expected = (problem.base * unit_factors(problem.member, trial)).sum()
        score = linear_part(problem, trial) - expected
        if not score > best_score:
            break
        best, best_score, stride = trial, score, max(2 * stride, 1.0)
    return best


@kernel
def _units_by_effect(member: Ints, effects: int) -> tuple[Ints, Ints]:
    bounds = np.zeros(effects + 2, np.int64)
    for effect in member.ravel():
        if effect >= 0:
            bounds[effect + 2] += 1
    bounds = np.cumsum(bounds)
    units = np.empty(bounds[-1], np.uint32)
    for unit in range(len(member)):
        for slot in range(member.shape[1]):
            effect = member[unit, slot]
            if effect >= 0:
                units[bounds[effect + 1]] = unit
                bounds[effect + 1] += 1
    return bounds, units
