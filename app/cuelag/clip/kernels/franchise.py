"""Moving a group's restart distribution π, in the Chinese restaurant franchise (Teh et al. 2006).

A *table* is a stretch that drew its state from π, with the later ones of its document that copied
it. Given the tables, their states can be summed out, and π is the weights of a plain mixture. That
frees π where thousands of short texts each say little: their drawn states would all but fix it.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.kernels.filtering import Stretches
from cuelag.clip.prior import Choices
from cuelag.kernels import in_place

_LARGEST = 1e100
"""Products are kept below this and above its inverse, well within float64."""


class Tables(NamedTuple):
    """Room for a table at every step. `of` has each stretch's table.

    Each table has its `state`, its `size` in stretches, and its column of `likelihood`
    (states, tables). `parts` has shape (4, tables).
    """

    of: Ints
    state: Ints
    size: Ints
    likelihood: Floats
    parts: Floats


def make_tables(steps: int, states: int) -> Tables:
    """Empty tables for a layer."""
    of, state, size = np.empty((3, steps), np.int64)
    return Tables(of, state, size, np.empty((states, steps)), np.empty((4, steps)))


@in_place
def seat(
    stretches: Stretches,
    likelihood: Floats,
    prior: Floats,
    rng: np.random.Generator,
    tables: Tables,
) -> int:
    """Draw the tables given the stretches' states, and return their number.

    `likelihood` has shape (stretches, states), and `prior`, c · π, (states,).
    """
    count = 0
    for document in range(len(stretches.bounds) - 1):
        first = count
        for stretch in range(stretches.bounds[document], stretches.bounds[document + 1]):
            own, seated = stretches.state[stretch], 0
            for table in range(first, count):
                seated += tables.size[table] * (tables.state[table] == own)
            target, running, chosen = rng.random() * (prior[own] + seated), 0, first
            for table in range(first, count):
                running += tables.size[table] * (tables.state[table] == own)
                chosen += running <= target
            if chosen == count:
                tables.state[chosen], tables.size[chosen], count = own, 0, count + 1
                for state in range(len(prior)):
                    tables.likelihood[state, chosen] = 1
            tables.of[stretch], scale = chosen, 1 / likelihood[stretch, own]
            tables.size[chosen] += 1
            for state in range(len(prior)):
                product = tables.likelihood[state, chosen] * likelihood[stretch, state] * scale
                tables.likelihood[state, chosen] = min(product, _LARGEST)
    return count


@in_place
def _mix(tables: Tables, chances: Floats, states: Ints, mixed: Floats) -> float:
    """Set these `states`' part of each table's likelihood, and return their chance."""
    mixed[:], chance = 0, 0.0
    for state in states:
        weight, likelihood = chances[state], tables.likelihood[state]
        for table in range(len(mixed)):
            mixed[table] += weight * likelihood[table]
        chance += weight
    return chance


@in_place
def _draw_part(now: float, rivals: int, slopes: Floats, rng: np.random.Generator) -> float:
    """Slice-sample an option's part of its choice, which has a Beta(1, `rivals`) prior.

    A move of δ multiplies each table's likelihood by 1 + δ times its slope.
    """
    level, low, high = -rng.standard_exponential(), 0.0, 1.0
    while True:
        part = low + (high - low) * rng.random()
        log, product = (rivals - 1) * np.log((1 - part) / (1 - now)), 1.0
        for slope in slopes:
            product *= 1 + (part - now) * slope
            if not 1 / _LARGEST < product < _LARGEST:
                log, product = log + np.log(product), 1.0
        if part == now or (0 < part < 1 and log + np.log(product) > level):
            return part
        low, high = (part, high) if part < now else (low, part)


@in_place
def move_chances(
    choices: Choices, tables: Tables, count: int, rng: np.random.Generator, chances: Floats
) -> None:
    """Move π, an option at a time, with the states of the `count` tables summed out."""
    bounds, option_bounds, leads_to = choices
    whole, in_choice = tables.parts[0, :count], tables.parts[1, :count]
    in_option, slopes = tables.parts[2, :count], tables.parts[3, :count]
    for choice in range(len(bounds) - 1):
        first, end = bounds[choice], bounds[choice + 1]
        states = leads_to[option_bounds[first] : option_bounds[end]]
        chance = _mix(tables, chances, states, in_choice)
        if choice == 0:  # The root's is among all the states.
            for table in range(count):
                whole[table] = in_choice[table]
        # Of two options, the second's part is the rest.
        for option in range(first, end if end - first > 2 else first + 1):
            own = leads_to[option_bounds[option] : option_bounds[option + 1]]
            now = _mix(tables, chances, own, in_option) / chance
            for table in range(count):
                rest = max(in_choice[table] - in_option[table], 0)
                slopes[table] = (in_option[table] / now - rest / (1 - now)) / whole[table]
            part = _draw_part(now, end - first - 1, slopes, rng)
            for table in range(count):
                change = (part - now) * slopes[table] * whole[table]
                in_choice[table] += change
                whole[table] += change
            for state in states:
                chances[state] *= (1 - part) / (1 - now)
            for state in own:
                chances[state] *= part / now * (1 - now) / (1 - part)


@in_place
def draw_states(tables: Tables, count: int, chances: Floats, rng: np.random.Generator) -> None:
    """After `move_chances`, draw each table's state."""
    left = tables.parts[0, :count]
    for table in range(count):
        left[table], tables.state[table] = left[table] * rng.random(), 0
    for state in range(len(chances) - 1):
        for table in range(count):
            left[table] -= chances[state] * tables.likelihood[state, table]
            tables.state[table] += left[table] >= 0
