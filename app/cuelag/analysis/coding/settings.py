"""The settings of a blind coding."""

from dataclasses import dataclass
from typing import Literal

from cuelag.settings import Settings, setting

_MOST_SEED = 2**53 - 1


@dataclass(frozen=True)
class SampleSettings(Settings):
    """How a run's passages are drawn."""

    size: int = setting(100, "How many passages to draw.", ge=10, le=2000)
    level: Literal["sides", "fine"] = setting(
        "fine", "Coders choose among all of the run's ideologies (`fine`), or only its `sides`."
    )
    words: int = setting(
        70, "A passage ends with the sentence that brings it to this many words.", ge=20, le=1000
    )
    hide: tuple[str, ...] = setting(
        (),
        "Words to hide besides the speakers' names, such as a party's. * stands for any letters.",
    )
    seed: int = setting(1, "The same seed gives the same sample.", ge=0, le=_MOST_SEED)


@dataclass(frozen=True)
class ListSettings(Settings):
    """How a lexicon's lists of cues are made."""

    cues: int = setting(20, "How many of its leading cues each ideology's list has.", ge=3, le=100)
    seed: int = setting(1, "The same seed gives the same order.", ge=0, le=_MOST_SEED)
