"""Two groups side by side: the shift in each ideology, and the cues that drove it."""

from contextlib import suppress

from pydantic import BaseModel

from cuelag.analysis.carriers import carriers_of
from cuelag.analysis.contrasts import (
    POSITION,
    Contrast,
    Quantity,
    Time,
    UntestableError,
    is_position,
    shift,
)
from cuelag.analysis.moves import Move, move_between
from cuelag.analysis.readings import Reading, has_background
from cuelag.analysis.wording import is_clear
from cuelag.errors import InputError
from cuelag.inference import evidence
from cuelag.inference.groups import group_label
from cuelag.results import Scope
from cuelag.services.runs.cautions import cautions_of
from cuelag.services.runs.findings import Finding, finding_of
from cuelag.services.site import Site
from cuelag.store import lexicons, named, runs
from cuelag.store.tables import RunRow
from cuelag.tree import ROOT

_DRIVERS = 8


class Driver(BaseModel):
    """A cue's uses in each group, and the change in its part of the ideology's share."""

    term: str
    phrase: str
    uses_before: int
    uses_after: int
    change: float


class Shift(BaseModel):
    """One ideology. In `contrast`, `first` is its share after, and `second` its share before."""

    ideology: str
    scope: Scope
    contrast: Contrast
    rose: list[Driver]
    fell: list[Driver]


class Side(Finding):
    """One of the two groups."""

    position: int
    key: dict[str, str]
    document_count: int
    word_count: int


class Shifts(BaseModel):
    """The change from one group to another. The `items` are shares of the `time`.

    `ideological_position` and `background` are null in a run that has no such thing. `move`
    splits the change of position by issue, in a run that has issues.
    """

    before: Side
    after: Side
    converged: bool
    time: Time
    ideological_position: Contrast | None
    background: Contrast | None
    items: list[Shift]
    move: Move | None
    cautions: list[str]


def compare_groups(site: Site, run: str, before: int, after: int, time: Time = "all") -> Shifts:
    """Compare the groups at two positions of a run."""
    if before == after:
        raise InputError("Choose two different groups.")
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        pair = [runs.group_at(session, row, position) for position in (before, after)]
        for group in pair:
            if not group.estimated:
                raise InputError(f"No cue occurs in {group_label(group.key)}, so it has no shares.")
        outline = runs.outline(session, row)
        old, new = evidence.aligned(pair[0].evidence, pair[1].evidence)
        facets, changes, ranked = evidence.facets_of(outline.states), [], []
        for facet in facets:
            (was, pulled), (now, pulls) = (evidence.pulls(e, facet.members) for e in (old, new))
            changes.append(now - was)
            # A cue's time can also change with its neighbours; a driver's own rate must change.
            rates = new["uses"] / pair[1].word_count - old["uses"] / pair[0].word_count
            moved = (pulls - pulled) * ((pulls - pulled) * rates > 0)
            ranked.append([evidence.leading(sign * moved, _DRIVERS) for sign in (1, -1)])
        wanted = old["cue"][[at for lists in ranked for top in lists for at in top]]
        names = lexicons.cues_at(session, row.lexicon_id, wanted.tolist())
        leading = POSITION if pair[0].position else outline.states.names[1]
        sides = [(Quantity(leading), [group]) for group in reversed(pair)]
        clear = is_clear(shift(outline, leading, pair[0], pair[1]))
        cautions = cautions_of(
            session, row, outline, pair, carriers_of(outline, sides) if clear else []
        )
    move = None
    with suppress(UntestableError):
        move = move_between(outline, pair[:1], pair[1:])
    items = []
    for facet, change, lists in zip(facets, changes, ranked, strict=True):
        rose, fell = (
            [
                Driver(
                    term=names[old["cue"][at]].term,
                    phrase=names[old["cue"][at]].phrase,
                    uses_before=old["uses"][at],
                    uses_after=new["uses"][at],
                    change=change[at],
                )
                for at in top
            ]
            for top in lists
        )
        share = facet.ideology + (":own" if facet.scope == "own" else "")
        found = shift(outline, share, pair[0], pair[1], time)
        items.append(
            Shift(ideology=facet.ideology, scope=facet.scope, contrast=found, rose=rose, fell=fell)
        )
    items.sort(key=lambda item: outline.states.place(item.ideology))
    first, second = (
        Side(
            position=at,
            key=dict(group.key),
            document_count=group.document_count,
            word_count=group.word_count,
            **finding_of(Reading.of_group(group, outline.states)),
        )
        for at, group in zip((before, after), pair, strict=True)
    )
    placed, silent = (
        pair[0].position and is_position(outline, POSITION),
        has_background(outline.settings),
    )
    return Shifts(
        before=first,
        after=second,
        converged=all(group.converged for group in pair),
        time=time,
        ideological_position=shift(outline, POSITION, pair[0], pair[1]) if placed else None,
        background=shift(outline, ROOT, pair[0], pair[1]) if silent else None,
        items=items,
        move=move,
        cautions=cautions,
    )
