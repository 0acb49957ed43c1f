"""The settings of learning and of a run. Forms, the API and the commands take them from here."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, TypeVar, get_args, get_origin

from cuelag.errors import InputError

T = TypeVar("T")
Step = Literal["auto", "day", "week", "month", "quarter", "year", "epoch"]

MAX_DRAW_BYTES = 4 << 30


def setting(default: T, description: str, **bounds: float) -> T:
    """Declare a setting. `bounds` are `ge` and `le`; Pydantic reads the same keys."""
    return field(default=default, metadata={"description": description, **bounds})


@dataclass(frozen=True)
class Settings:
    """Checks each field against its declared bounds and choices."""

    # A misspelt setting must be refused, and not quietly left at its default.
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    def __post_init__(self) -> None:
        for declared in fields(self):
            name, value = declared.name, getattr(self, declared.name)
            bounds: Any = declared.metadata
            if get_origin(declared.type) is Literal and value not in get_args(declared.type):
                choices = ", ".join(get_args(declared.type))
                raise InputError(f"{name} must be one of {choices}, not {value!r}.")
            if value is not None and "ge" in bounds and not value >= bounds["ge"]:
                raise InputError(f"{name} must be at least {bounds['ge']}, not {value}.")
            if value is not None and "le" in bounds and not value <= bounds["le"]:
                raise InputError(f"{name} must be at most {bounds['le']}, not {value}.")


@dataclass(frozen=True)
class TextSettings(Settings):
    """How text becomes stems. A lexicon carries the settings that it was made with."""

    language: str = setting("en", "The language of the texts, as a two-letter code.")
    stop_words: tuple[str, ...] | None = setting(
        None, "Words that no learned cue may hold. By default, a short list for the language."
    )


@dataclass(frozen=True)
class SubsetSettings(Settings):
    """Which of the documents are read. `cuelag.subsets` has the rules."""

    where: tuple[str, ...] = field(
        default=(),
        kw_only=True,
        metadata={
            "description": "Read only the documents that meet a condition, such as `year<=1979`, "
            "`date>=2016-07` or `party!=Green`. All conditions must hold, but several `=` on one "
            "column are alternatives.",
            "kind": "lines",
        },
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [self.where] if isinstance(self.where, str) else self.where
        object.__setattr__(self, "where", tuple(filter(None, map(str.strip, given))))


@dataclass(frozen=True)
class LearnSettings(SubsetSettings):
    """How a lexicon is learned from labelled documents."""

    label_column: str = setting("ideology", "The column that holds each document's ideology.")
    author_column: str | None = setting(
        None, "The column of authors. By default `author`, else `speaker`."
    )
    topic_column: str | None = setting(None, "The column of topics. By default `topic`.")
    source_column: str | None = setting(None, "The column of sources. By default `source`.")
    stop_words: tuple[str, ...] | None = setting(
        None, "Words that no cue may hold. By default, a short list for the language."
    )
    exclude: tuple[str, ...] = setting((), "Phrases that no cue may hold.")
    mask_names: tuple[str, ...] | None = setting(
        None, "People whose names may not be cues. By default, the authors."
    )
    keep_names: bool = setting(
        False, "Let the names of other people, and of places and parties, be cues under `sage`."
    )
    method: Literal["sage", "sage-paper", "pmi", "wapmi"] = setting(
        "sage",
        "`sage` adds political single words, and discounts repeated and redundant cues; "
        "`sage-paper` keeps the paper's terms, counts and penalties; "
        "`pmi` and `wapmi` are its baselines.",
    )
    size: int = setting(8000, "How many cues `pmi` and `wapmi` keep.", ge=1, le=1_000_000)
    penalty: float | None = setting(
        None,
        "SAGE's λ: a higher one gives fewer cues. By default it is chosen on held-out authors.",
        ge=0.01,
        le=1e6,
    )
    fold: bool = setting(
        True, "Fold an ideology into its parent where held-out authors do not support it."
    )


@dataclass(frozen=True)
class RunSettings(SubsetSettings):
    """How a lexicon is applied to documents."""

    by: tuple[str, ...] = setting(
        (), "The columns that split the documents into groups; `id` gives a group per document."
    )
    seed: int = setting(1, "The same seed gives the same draws.", ge=0, le=2**53 - 1)
    emissions: Literal["anchored", "paper"] = setting(
        "anchored",
        "`anchored` ties each ideology's cues to the lexicon, and reads each speech for itself; "
        "`paper` is the paper's model, which relearns them and often does not converge.",
    )
    transitions: Literal["clip", "hmm", "mix", "nores"] = setting(
        "clip", "Restarts down the tree (`clip`), or one of the paper's three baselines."
    )
    weighting: Literal["time", "cues"] = setting(
        "time", "Weigh each cue by the words around it (`time`), or all cues alike."
    )
    mask_names: tuple[str, ...] | None = setting(
        None, "People whose names do not count as cues. By default, the speakers."
    )
    schedule: Literal["converge", "paper"] = setting(
        "converge", "Sample until the chains converge, or for the paper's 75,000 sweeps."
    )
    chains: int = setting(4, "The number of independent chains.", ge=1, le=64)
    max_sweeps: int = setting(
        10_000, "Each chain stops after this many sweeps, converged or not.", ge=400, le=1_000_000
    )
    cue_rate: float | None = setting(
        None,
        "The cues in 1,000 words of background. By default a learned lexicon's own figure; for a "
        "word list, it is measured on these documents.",
        ge=1e-6,
        le=1e6,
    )


@dataclass(frozen=True)
class OverTimeSettings(SubsetSettings):
    """What a finished run's lines over time show."""

    share: str | None = setting(
        None, "`position`, `background` or an ideology. By default the position, if there is one."
    )
    time: Literal["all", "remaining"] = setting(
        "all", "A share of `all` the time, or of that `remaining` outside the background."
    )
    lines: tuple[str, ...] | None = setting(
        None, "The columns whose values each get a line. By default the run's, but for time."
    )
    along: str | None = setting(
        None, "The column of the time axis. By default one of dates or years, else `epoch`."
    )
    step: Step = setting("auto", "The period whose documents make one point.")  # noqa: RUF009
    min_documents: int | None = setting(
        None,
        "Neighbouring periods are joined until a point has this many documents. By default 5 "
        "where an automatic step pools documents, and else 1.",
        ge=1,
        le=100_000,
    )


PLACEBOS = 40


@dataclass(frozen=True)
class ValidationSettings(Settings):
    """What a run is compared with an outside score by."""

    within: str | None = setting(None, "A column, such as `party`, within whose values to give r.")
    share: str | None = setting(
        None, "`position` or an ideology. By default the position, or else the one concept."
    )
    unit: Literal["auto", "groups", "documents"] = setting(
        "auto", "What is compared. `auto` takes the groups if each has one score."
    )


@dataclass(frozen=True)
class RobustnessSettings(Settings):
    """How a contrast is varied."""

    lexicons: tuple[str, ...] | None = setting(
        None, "Other lexicons to try. By default, those of the corpus's other runs, up to three."
    )
    placebos: int = setting(PLACEBOS, "How many random splits of the speeches.", ge=0, le=1000)
