"""What is decided over a whole run, from its documents' ids and metadata alone.

Once that is decided, any batch of groups can be run apart from the others, with the same results.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cuelag.clip.schedule import make_schedule
from cuelag.documents import Document, column_values, first_column, normalise_column
from cuelag.errors import InputError, LimitError
from cuelag.inference.groups import split_groups
from cuelag.issues import Issues
from cuelag.lexicon.model import Lexicon
from cuelag.settings import MAX_DRAW_BYTES, RunSettings

_WORDS_A_GROUP = 5000
"""However small a group is, it takes about as long as this many more words would."""
_HYPERPARAMETERS = 4
_LAST_BATCHES, _SMALLEST_PART = 10, 4
"""A batch has a tenth of the work that is left, down to a quarter of the full size."""


class PlannedGroup(NamedTuple):
    """A group's place in the run, its key, its documents' positions and its speaker's number."""

    place: int
    key: Mapping[str, str]
    positions: Sequence[int]
    speaker: int


@dataclass(frozen=True)
class Plan:
    """A run's settings and issues, and all its groups or a batch of them."""

    settings: RunSettings
    groups: Sequence[PlannedGroup]
    issues: Issues | None = None

    @property
    def positions(self) -> list[int]:
        """The positions of these groups' documents in the run."""
        return [position for group in self.groups for position in group.positions]

    def blocks(self) -> list[list[PlannedGroup]]:
        """The groups that are sampled together: under `paper` emissions, those of a speaker."""
        found: dict[int, list[PlannedGroup]] = {}
        for group in self.groups:
            shared = group.speaker if self.settings.emissions == "paper" else group.place
            found.setdefault(shared, []).append(group)
        return list(found.values())

    def work(self, words: Sequence[int]) -> int:
        """About how long these groups take, in words. `words` has each document's count."""
        return _WORDS_A_GROUP * len(self.groups) + sum(words[at] for at in self.positions)

    def batches(self, words: Sequence[int], size: int) -> list["Plan"]:
        """Whole blocks, packed into batches whose `work` is at most `size` where that can be.

        The largest blocks come first, and the last batches of a large run are smaller, so that
        workers finish at about the same time.
        """
        sized = [(replace(self, groups=block).work(words), block) for block in self.blocks()]
        packed: list[list[PlannedGroup]] = []
        room, left = 0, self.work(words)
        least = size // _SMALLEST_PART if left > _LAST_BATCHES * size // 2 else size
        for work, block in sorted(sized, key=lambda pair: -pair[0]):
            if work > room:
                packed.append([])
                room = min(size, max(left // _LAST_BATCHES, least))
            packed[-1] += block
            room, left = room - work, left - work
        return [replace(self, groups=groups) for groups in packed]


def plan_run(
    documents: Sequence[Document],
    lexicon: Lexicon,
    settings: RunSettings,
    max_draw_bytes: int = MAX_DRAW_BYTES,
) -> Plan:
    """Check a run, and split it into groups. A worker gives documents without their texts."""
    if not documents:
        raise InputError("There are no documents to run on.")
    if settings.emissions == "paper" and not lexicon.states.poles:
        raise InputError(
            "The paper's model has no background to set a concept against. Use anchored emissions."
        )
    groups = split_groups(documents, list(dict.fromkeys(map(normalise_column, settings.by))))
    check_size(len(groups), lexicon, settings, max_draw_bytes)
    if settings.mask_names is None:
        settings = replace(settings, mask_names=tuple(sorted(set(_names(documents)) - {""})))
    speakers = speakers_of(documents, [members for _, members in groups])
    planned = [PlannedGroup(at, *group, speakers[at]) for at, group in enumerate(groups)]
    return Plan(replace(settings, by=tuple(groups[0][0])), planned)


def _names(documents: Sequence[Document]) -> list[str]:
    column = first_column(documents, "speaker", "author")
    return column_values(documents, column) if column else [""] * len(documents)


def speakers_of(documents: Sequence[Document], groups: Sequence[Sequence[int]]) -> list[int]:
    """A number for each group's speaker. Groups of several speakers, or of none, share one."""
    names, numbers = _names(documents), dict[str, int]()
    voices = [{names[index] for index in members} for members in groups]
    return [numbers.setdefault(v.pop() if len(v) == 1 else "", len(numbers)) for v in voices]


def check_size(groups: int, lexicon: Lexicon, settings: RunSettings, limit: int) -> None:
    """Refuse a run whose draws could outgrow the memory."""
    draws = sum(plan.draws for plan in make_schedule(settings)[1])
    columns = len(lexicon.states) + _HYPERPARAMETERS * (settings.emissions == "paper")
    needed = 4 * groups * settings.chains * draws * columns
    if needed > limit:
        raise LimitError(
            f"The draws of {groups:,} groups could take {needed / 2**30:.1f} GB, and the limit "
            f"(max_draw_bytes) is {limit / 2**30:.1f} GB. Use fewer groups, or lower max_sweeps."
        )
