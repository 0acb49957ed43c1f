"""Whether a finding holds. docs/checks.md states this rule."""

from collections.abc import Sequence

from cuelag.analysis.checks.results import Variant, Verdict
from cuelag.analysis.contrasts import Contrast
from cuelag.analysis.wording import change_size, is_clear
from cuelag.inference.intervals import LEVEL

LEAST_KEPT = 0.5
"""A variant that could be chance, and keeps less than this part of the difference, has lost it."""
_RARE = 0.01
_NAMED = 3


def conditions(variants: Sequence[Variant]) -> str:
    """Variants as the end of a sentence: "with seed 2, or without the top cue"."""
    forms = {
        "seeds": "with {}",
        "transitions": "with {} transitions",
        "weighting": "when weighted {}",
        "lexicons": "with the lexicon “{}”",
        "issues": "without the issue “{}”",
    }
    # Of the variants that drop more and more, the first says all.
    firsts = {v.family: v for v in reversed(variants)}
    distinct = [v for v in variants if v.family in forms or firsts[v.family] is v]
    parts = [forms.get(v.family, "without {}").format(v.label) for v in distinct]
    if len(parts) > _NAMED + 1:
        parts[_NAMED:] = [f"in {len(parts) - _NAMED} more ways"]
    return " or ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def false_alarms(placebos: Sequence[Contrast]) -> int:
    """How many placebos have an interval that leaves out 0."""
    return sum(map(is_clear, placebos))


def as_large(original: Contrast, placebos: Sequence[Contrast]) -> int:
    """How many placebos differ by as much as the finding, either way."""
    return sum(abs(each.difference) >= abs(original.difference) for each in placebos)


def too_many_alarms(placebos: Sequence[Contrast]) -> bool:
    """Whether more placebos leave out 0 than true 95% intervals would, one time in a hundred."""
    from scipy.special import bdtrc

    return bool(bdtrc(false_alarms(placebos) - 1, len(placebos), 1 - LEVEL) < _RARE)


def judge(
    original: Contrast, variants: Sequence[Variant], placebos: Sequence[Contrast], position: bool
) -> tuple[Verdict, str]:
    """The verdict, and the sentence that gives it."""
    size, sign = change_size(original, position), 1 if original.difference > 0 else -1
    made = [(v, v.contrast) for v in variants if v.contrast]
    counted = [(v, c) for v, c in made if v.counted or (is_clear(c) and sign * c.difference < 0)]
    total, rivals = len(counted), as_large(original, placebos)
    splits = (
        f"{rivals or 'none'} of {len(placebos):,} random splits of the speeches "
        f"give{'s' * (rivals < 2)} as much"
    )
    opening, also = f"the difference of {size}", f", and {splits}" * bool(placebos)
    if not is_clear(original):
        same = [c for _, c in counted if sign * c.difference > 0]
        return "unclear", (
            f"There is no clear finding: {opening} could be chance; it keeps its sign in "
            f"{len(same)} of {total} variants, {sum(map(is_clear, same))} of them clearly{also}."
        )
    unclear = [(v, c) for v, c in counted if not is_clear(c)]
    faults = {
        "lost": [v for v, c in unclear if c.difference / original.difference < LEAST_KEPT],
        "reversed": [v for v, c in counted if is_clear(c) and sign * c.difference < 0],
    }
    if told := [f"{fault} {conditions(some)}" for fault, some in faults.items() if some]:
        return "fails", f"The finding does not hold: {opening} is {', and '.join(told)}."
    partly = (
        f"The finding holds only in direction: {opening} keeps its sign in all {total} variants"
    )
    if rivals > round((1 - LEVEL) * len(placebos), 6):
        return "weakens", f"{partly}, but {splits}."
    if unclear:
        return "weakens", f"{partly}, but could be chance {conditions([v for v, _ in unclear])}."
    return "holds", f"The finding holds: {opening} is clear in all {total} variants{also}."
