"""Expectations that are written down first and judged afterwards (paper 4, Table 3)."""

from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, ClassVar, Literal

import yaml
from pydantic import ConfigDict, FiniteFloat, TypeAdapter, ValidationError

from cuelag.analysis.contrasts import (
    POSITION,
    Contrast,
    Quantity,
    Time,
    UntestableError,
    contrast,
    matches,
)
from cuelag.errors import InputError, describe
from cuelag.inference.groups import group_label
from cuelag.results import GroupedRun

Strength = Literal["strong", "moderate"]
Verdict = Literal["supported", "contradicted", "undecided", "untestable"]
Groups = dict[str, str | tuple[str, ...]]

_MAX_NODES = 200_000


@dataclass(frozen=True)
class Rival:
    """The other side of a comparison. What it leaves out is taken from the statement."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")
    share: str | None = None
    groups: Groups = field(default_factory=dict)


def other_side(first: Quantity, rival: Rival | float | None) -> Quantity | float:
    """What `first` is compared with: a rival, completed from `first`; a number; or else zero."""
    if isinstance(rival, Rival):
        return Quantity(rival.share or first.share, {**first.groups, **rival.groups}, first.time)
    return rival or 0.0


@dataclass(frozen=True)
class Statement:
    """`share` in `groups` is `above`, or `below`, a number or a rival.

    With `each`, it is judged once for every matching group, and not for them pooled. `time` is
    as in `Quantity`, for both sides.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")
    share: str
    groups: Groups = field(default_factory=dict)
    each: bool = False
    above: FiniteFloat | Rival | None = None
    below: FiniteFloat | Rival | None = None
    time: Time = "all"

    def __post_init__(self) -> None:
        if (self.above is None) == (self.below is None):
            raise InputError(f"The statement on {self.share!r} needs one of `above` and `below`.")
        for bound in (self.above, self.below):
            if isinstance(bound, float) and abs(bound) > 1 and self.share != POSITION:
                raise InputError(
                    f"A threshold is a fraction: write {bound / 100:g} for {bound:g}%."
                )


@dataclass(frozen=True)
class Hypothesis:
    """A claim in words, and the statements that test it."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")
    id: str
    statements: tuple[Statement, ...]
    claim: str = ""
    strength: Strength = "moderate"


@dataclass(frozen=True)
class Judgement:
    """The verdict on one statement. `reason` says why it is untestable."""

    hypothesis: str
    strength: Strength
    claim: str
    statement: str
    verdict: Verdict
    reason: str | None
    contrast: Contrast | None


def table_3() -> str:
    """The paper's thirteen hypotheses, as a file."""
    return (files(__package__) / "table-3.yaml").read_text(encoding="utf-8")


def parse_hypotheses(text: str) -> tuple[Hypothesis, ...]:
    """Read a YAML file that holds a list under `hypotheses`."""
    try:
        content = yaml.load(text, yaml.BaseLoader)
        if not (isinstance(content, dict) and content.get("hypotheses")):
            raise InputError("The file needs a list under `hypotheses:`.")
        _check_size(content["hypotheses"])
        return TypeAdapter(tuple[Hypothesis, ...]).validate_python(content["hypotheses"])
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"The hypotheses are not valid YAML: {error}") from error
    except ValidationError as error:
        raise InputError(f"The hypotheses cannot be read. {describe(error.errors())}") from error


def _check_size(content: Any) -> None:
    """A few lines of YAML aliases can stand for billions of entries."""
    waiting = [content]
    for _ in range(_MAX_NODES):
        if not waiting:
            return
        node = waiting.pop()
        waiting += (
            node.values() if isinstance(node, dict) else node if isinstance(node, list) else []
        )
    raise InputError(f"The hypotheses have more than {_MAX_NODES:,} parts.")


def judge(run: GroupedRun, hypotheses: tuple[Hypothesis, ...]) -> list[Judgement]:
    """A statement is supported or contradicted when its 95% interval lies to one side."""
    return [
        Judgement(h.id, h.strength, h.claim, *_judge(run, statement, groups))
        for h in hypotheses
        for statement in h.statements
        for groups in _instances(run, statement)
    ]


def _instances(run: GroupedRun, statement: Statement) -> list[Groups]:
    try:
        keys = [g.key for g in run.groups if statement.each and matches(g.key, statement.groups)]
    except UntestableError:
        keys = []
    return [dict(key) for key in keys] or [statement.groups]


def _judge(
    run: GroupedRun, statement: Statement, groups: Groups
) -> tuple[str, Verdict, str | None, Contrast | None]:
    above = statement.above is not None
    rival = statement.above if above else statement.below
    first = Quantity(statement.share, groups, statement.time)
    second = other_side(first, rival)
    bound = _wording(second) if isinstance(second, Quantity) else _number(second, first.share)
    words = f"{_wording(first)} is {'above' if above else 'below'} {bound}"
    words += ", in the time outside the background" * (statement.time == "remaining")
    try:
        found = contrast(run, first, second)
    except UntestableError as error:
        return words, "untestable", str(error), None
    if found.lower is None or found.upper is None:
        return words, "untestable", "One speech cannot show how a speaker's speeches vary.", found
    if found.lower <= 0 <= found.upper:
        return words, "undecided", None, found
    return words, "supported" if (found.lower > 0) == above else "contradicted", None, found


def _number(threshold: float, share: str) -> str:
    return f"{threshold:g}" if share == POSITION else f"{100 * threshold:g}%"


def _wording(side: Quantity) -> str:
    key = {k: v if isinstance(v, str) else " or ".join(v) for k, v in side.groups.items()}
    return f"{side.share} ({group_label(key)})"
