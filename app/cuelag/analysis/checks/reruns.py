"""Running a contrast's groups again, from their cues and lags."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from cuelag.analysis.checks.questions import places_of
from cuelag.analysis.contrasts import Contrast, Quantity, UntestableError, contrast
from cuelag.documents import Document
from cuelag.inference.infer import sample_groups
from cuelag.inference.plan import Plan, PlannedGroup, speakers_of
from cuelag.lexicon.model import Lexicon
from cuelag.progress import Progress
from cuelag.results import CueSequence, GroupedRun, Run, members_of
from cuelag.settings import RunSettings

FEWEST_SWEEPS = 400
_SPARE_SWEEPS = 2
"""A variant may take this many times the sweeps that the run needed."""


@dataclass(frozen=True)
class Rerun:
    """All that a contrast depends on. `sequences` has the groups' documents, by their positions."""

    run: GroupedRun
    first: Quantity
    second: Quantity | float
    lexicon: Lexicon
    settings: RunSettings
    groups: Sequence[PlannedGroup]
    sequences: Mapping[int, CueSequence]

    @classmethod
    def of(
        cls,
        run: Run,
        documents: Sequence[Document],
        lexicon: Lexicon,
        first: Quantity,
        second: Quantity | float,
    ) -> "Rerun":
        """The groups of the contrast and, under `paper` emissions, their speakers' other groups."""
        members = members_of(run)
        speakers = speakers_of(documents, members)
        planned = [
            PlannedGroup(at, group.key, members[at], speakers[at])
            for at, group in enumerate(run.groups)
        ]
        chosen = {place for side in places_of(run, first, second) for place in side}
        groups = [
            group
            for block in Plan(run.settings, planned).blocks()
            if any(group.place in chosen for group in block)
            for group in block
        ]
        needed = _SPARE_SWEEPS * max(run.groups[group.place].sweeps for group in groups)
        budget = max(min(needed, run.settings.max_sweeps), FEWEST_SWEEPS)
        settings = replace(run.settings, schedule="converge", max_sweeps=budget)
        sequences = {at: run.documents[at].cues for group in groups for at in group.positions}
        return cls(run, first, second, lexicon, settings, groups, sequences)

    def chosen(self, side: Quantity) -> list[PlannedGroup]:
        """The groups of one side."""
        places = set(places_of(self.run, side)[0])
        return [group for group in self.groups if group.place in places]

    def set(self, **settings: object) -> "Rerun":
        """The same with other settings."""
        return replace(self, settings=replace(self.settings, **settings))  # type: ignore[arg-type]

    def without(self, positions: Collection[int]) -> "Rerun":
        """The same without some documents."""
        kept = ([at for at in group.positions if at not in positions] for group in self.groups)
        groups = [g._replace(positions=each) for g, each in zip(self.groups, kept, strict=True)]
        return replace(self, groups=groups)

    def contrast(self, progress: Progress) -> Contrast:
        """Sample the groups, and compare them."""
        found = {at: ("", sequence) for at, sequence in self.sequences.items()}
        summaries = sample_groups(Plan(self.settings, self.groups), found, self.lexicon, progress)
        new = {place: group for place, group, _ in summaries}
        for places in places_of(self.run, self.first, self.second):
            if not any(new[place].estimated for place in places):
                raise UntestableError("No cue is left on one side.")
        groups = tuple(new.get(place, old) for place, old in enumerate(self.run.groups))
        run = GroupedRun(self.settings, self.lexicon.tree, self.lexicon.folded, (), {}, groups)
        return contrast(run, self.first, self.second)
