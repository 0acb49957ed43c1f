"""Expectations that are written down first and judged afterwards (paper 4, Table 3)."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.resources import files
from typing import Annotated, Any, ClassVar, Literal

import yaml
from pydantic import BeforeValidator, ConfigDict, FiniteFloat, TypeAdapter, ValidationError

from cuelag.analysis.contrasts import (
    POSITION,
    Contrast,
    Quantity,
    Time,
    UntestableError,
    choose,
    contrast,
    is_position,
    labels_in,
)
from cuelag.errors import InputError, describe
from cuelag.inference.groups import group_label
from cuelag.results import GroupedRun
from cuelag.tree import ROOT, normalise_label

Strength = Literal["strong", "moderate"]
Verdict = Literal["supported", "contradicted", "undecided", "untestable"]
Groups = dict[str, str | tuple[str, ...]]

_MAX_NODES = 200_000
_NUMBER = re.compile(r"([-+−]?(?:[0-9]{1,9}\.?|[0-9]{0,9}\.[0-9]+))\s*(%?)")
_LIKENESS = 0.7
"""How alike two names must be for one to pass for a slip: two letters swapped in four give 0.75."""


def parse_number(typed: str) -> float | None:
    """A number such as 0.05 or 5%, or None for any other text."""
    found = _NUMBER.fullmatch(typed.strip())
    return float(found[1].replace("−", "-")) / (100 if found[2] else 1) if found else None


def _from_percent(value: Any) -> Any:
    number = parse_number(value) if isinstance(value, str) else None
    return value if number is None else number


Number = Annotated[FiniteFloat, BeforeValidator(_from_percent)]


@dataclass(frozen=True)
class Rival:
    """The other side of a comparison. What it leaves out is taken from the statement.

    The statement holds only if the difference is greater than `by`.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")
    share: str | None = None
    groups: Groups = field(default_factory=dict)
    by: Number = 0.0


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
    above: Number | Rival | None = None
    below: Number | Rival | None = None
    time: Time = "all"

    def __post_init__(self) -> None:
        if (self.above is None) == (self.below is None):
            raise InputError(f"The statement on {self.share!r} needs one of `above` and `below`.")
        bound = self.rival.by if isinstance(self.rival, Rival) else self.rival
        if abs(bound) > 1 and normalise_label(self.share) != POSITION:
            raise InputError(f"A threshold is a fraction: write {bound / 100:g} or {bound:g}%.")

    @property
    def rival(self) -> Rival | float:
        """What the share is said to be above or below."""
        return self.above or self.below or 0.0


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
    """The verdict on one statement. `reason` says why it is untestable.

    The difference in `contrast` is of the `unit`, and was judged against `margin`.
    """

    hypothesis: str
    strength: Strength
    claim: str
    statement: str
    verdict: Verdict
    reason: str | None
    contrast: Contrast | None
    unit: Literal["share", "position"] = "share"
    margin: float = 0.0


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


def check_spelling(text: str, known: Collection[str]) -> None:
    """Refuse hypotheses that cannot be read, or that name an ideology like a `known` one.

    Any other name, and any that the file lists under `ideologies`, may be of a lexicon to come.
    """
    statements = [s for hypothesis in parse_hypotheses(text) for s in hypothesis.statements]
    sides = [side for s in statements for side in (s, s.rival) if not isinstance(side, float | int)]
    declared = yaml.load(text, yaml.BaseLoader).get("ideologies", [])
    if not (isinstance(declared, list) and all(isinstance(name, str) for name in declared)):
        raise InputError("`ideologies` must be a list of names.")
    names = {*known, *map(normalise_label, declared), ROOT, POSITION}
    for label in dict.fromkeys(n for side in sides if side.share for n in labels_in(side.share)):
        if label not in names and (like := get_close_matches(label, names, 1, _LIKENESS)):
            raise InputError(
                f"No lexicon has the ideology {label!r}. Did you mean {like[0]!r}? If it is of a "
                f"lexicon still to be made, write the hypotheses as YAML, with the line "
                f"“ideologies: [{label}]”."
            )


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
        _judge(run, h, statement, groups)
        for h in hypotheses
        for statement in h.statements
        for groups in _instances(run, statement)
    ]


def _instances(run: GroupedRun, statement: Statement) -> list[Groups]:
    keys = [group.key for group in run.groups if statement.each]
    try:
        places = choose(keys, statement.groups)
    except UntestableError:
        places = []
    return [dict(keys[at]) for at in places] or [statement.groups]


def _judge(
    run: GroupedRun, hypothesis: Hypothesis, statement: Statement, groups: Groups
) -> Judgement:
    above, position = statement.above is not None, is_position(run, statement.share)
    first = Quantity(statement.share, groups, statement.time)
    second = other_side(first, statement.rival)
    by = statement.rival.by if isinstance(statement.rival, Rival) else 0.0
    if isinstance(second, Quantity):
        bound = _wording(second)
        bound += f" by more than {f'{by:g}' if position else f'{100 * by:g} points'}" * bool(by)
    else:
        bound = f"{second:g}" if position else f"{100 * second:g}%"
    words = f"{_wording(first)} is {'above' if above else 'below'} {bound}"
    words += ", in the time outside the background" * (statement.time == "remaining")
    margin = by if above else 0.0 - by
    about = (hypothesis.id, hypothesis.strength, hypothesis.claim, words)
    outcome = _outcome(run, first, second, above, margin)
    return Judgement(*about, *outcome, "position" if position else "share", margin)


def _outcome(
    run: GroupedRun, first: Quantity, second: Quantity | float, above: bool, margin: float
) -> tuple[Verdict, str | None, Contrast | None]:
    try:
        found = contrast(run, first, second)
    except UntestableError as error:
        return "untestable", str(error), None
    if found.lower is None or found.upper is None:
        return "untestable", "One speech cannot show how a speaker's speeches vary.", found
    if found.lower <= margin <= found.upper:
        return "undecided", None, found
    return "supported" if (found.lower > margin) == above else "contradicted", None, found


def _wording(side: Quantity) -> str:
    key = {k: v if isinstance(v, str) else " or ".join(v) for k, v in side.groups.items()}
    return f"{side.share} ({group_label(key)})"
