"""The contrast whose robustness is tested: whether it can be, and how it reads."""

from cuelag.analysis.contrasts import POSITION, Quantity, choose
from cuelag.errors import InputError
from cuelag.results import GroupedRun


def places_of(run: GroupedRun, *sides: Quantity | float) -> list[list[int]]:
    """The places of the groups of each side that is not a number."""
    keys = [group.key for group in run.groups]
    return [choose(keys, side.groups) for side in sides if isinstance(side, Quantity)]


def check_question(run: GroupedRun, first: Quantity, second: Quantity | float) -> None:
    """Refuse a run whose variants would be of another model, or a contrast of nothing."""
    from cuelag.clip.sampler import has_model  # It brings Numba with it.

    if not has_model(run.settings, run.versions):
        raise InputError(
            f"The run was made with the default model of cuelag {run.versions.get('cuelag')}, "
            "which this version does not have. Run it again, and test the new run."
        )
    if isinstance(second, Quantity) and (first.share, first.time) == (second.share, second.time):
        one, other = places_of(run, first, second)
        if one and one == other:
            raise InputError("The two sides are the same. Say what differs on the other side.")


def describe(first: Quantity, second: Quantity | float) -> str:
    """A contrast in words: "position in Lincoln, 1860, less that in Lincoln, 1858"."""

    def groups(side: Quantity) -> str:
        values = (v if isinstance(v, str) else " or ".join(v) for v in side.groups.values())
        return ", ".join(values) or "all groups"

    def share(side: Quantity) -> str:
        name = side.share if side.share.strip() == POSITION else f"share of {side.share}"
        return name + " (outside the background)" * (side.time == "remaining")

    opening = f"{share(first)} in {groups(first)}"
    if not isinstance(second, Quantity):
        return f"{opening}, against {second:g}"
    other = "that" if share(second) == share(first) else f"the {share(second)}"
    return f"{opening}, less {other} in {groups(second)}"
