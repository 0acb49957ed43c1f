"""What lies behind a group's shares: its cues, its passages, its walk and its chains."""

import numpy as np
from pydantic import BaseModel

from cuelag.analysis.readings import Reading
from cuelag.errors import InputError
from cuelag.exports.excerpts import Excerpt
from cuelag.inference import evidence
from cuelag.results import GroupResult, Scope, Share
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.runs.findings import Finding, finding_of
from cuelag.services.site import Site
from cuelag.store import Session, lexicons, named, runs, speeches
from cuelag.store.tables import RunRow

_CUES_SHOWN = 12
_MOVES_SHOWN = 15
_TRACE_POINTS = 250


class UsedCue(BaseModel):
    """A cue in a group. `share` is the part of the ideology's share that its uses hold."""

    term: str
    phrase: str
    uses: int
    share: float


class Passage(Excerpt):
    """An excerpt from the run's document at `position`, which begins at its cue number `cue`.

    `probability` is the mean chance, over its cues, of the ideology that it is shown for.
    """

    title: str
    date: str
    position: int
    cue: int
    probability: float


class Reasons(BaseModel):
    """The cues and passages that contribute most to one share."""

    share: Share
    cues: list[UsedCue]
    passages: list[Passage]


class Group(Finding):
    """A group and its evidence.

    `remaining` has the shares of the time outside the background. `walk` gives, from each state,
    the chance of each at the next cue. Where the background takes no time, its row is a restart's.
    """

    position: int
    key: dict[str, str]
    document_count: int
    cue_count: int
    word_count: int
    converged: bool
    shares: tuple[Share, ...]
    remaining: tuple[Share, ...]
    reasons: list[Reasons]
    walk: dict[str, dict[str, float]]
    cautions: dict[str, str]


class Trace(BaseModel):
    """The sampler's own draws of a share, thinned, with a list for each chain."""

    share: Share
    chains: list[list[float]]


class Traces(BaseModel):
    """A group's chains. `every` says how many draws each point stands for."""

    key: dict[str, str]
    converged: bool
    sweeps: int
    every: int
    items: list[Trace]


class MovedCue(BaseModel):
    """A cue that spends most of its time in a state where the lexicon does not list it."""

    term: str
    phrase: str
    uses: int
    listed: str
    moved_to: str
    probability: float


class Moves(BaseModel):
    """How many of a group's distinct cues moved, and the commonest of those."""

    key: dict[str, str]
    converged: bool
    used: int
    moved: int
    cues: list[MovedCue]


def share_of(group: GroupResult, ideology: str, scope: Scope) -> Share:
    """One of a group's shares."""
    return next(s for s in group.shares if (s.ideology, s.scope) == (ideology, scope))


def _passages(session: Session, run: RunRow, found: evidence.Evidence) -> list[tuple[int, Passage]]:
    """A group's passages, each with the number of its facet."""
    records = found["passages"].tolist()
    wanted = [
        (position, sorted({*map(tuple, spans.tolist())})) for _, position, *_, spans in records
    ]
    quotations = speeches.quotations(session, run, wanted)
    passages = []
    for (facet, position, cue, probability, _), quoted in zip(records, quotations, strict=True):
        if quoted:
            passage = Passage(
                **dict(quoted.excerpt),
                title=quoted.metadata.get("title") or quoted.id,
                date=quoted.metadata.get("date", ""),
                position=position,
                cue=cue,
                probability=round(probability, 4),
            )
            passages.append((facet, passage))
    return passages


def get_group(site: Site, run: str, position: int) -> tuple[Group, Reading]:
    """The group at that position in a run."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        states, group = runs.outline(session, row).states, runs.group_at(session, row, position)
        reasons, found = [], group.evidence
        if group.estimated and found:
            facets, passages = evidence.facets_of(states), _passages(session, row, found)
            pulls = [evidence.pulls(found, facet.members) for facet in facets]
            tops = [evidence.leading(pull, _CUES_SHOWN) for _, pull in pulls]
            wanted = found["cue"][[at for top in tops for at in top]].tolist()
            names = lexicons.cues_at(session, row.lexicon_id, wanted)
            for number, (facet, (time, _), top) in enumerate(zip(facets, pulls, tops, strict=True)):
                cues = [
                    UsedCue(term=c.term, phrase=c.phrase, uses=found["uses"][at], share=time[at])
                    for at in top
                    for c in [names[found["cue"][at]]]
                ]
                share = share_of(group, facet.ideology, facet.scope)
                own = [passage for shown_for, passage in passages if shown_for == number]
                reasons.append(Reasons(share=share, cues=cues, passages=own))
    reasons.sort(key=lambda each: states.place(each.share.ideology))
    moves = group.draws["transitions"].astype(float).round(5).tolist() if group.draws else []
    walk = {
        name: dict(zip(states.names, chances, strict=True))
        for name, chances in zip(states.names, moves, strict=False)
    }
    shown = {name: getattr(group, name) for name in Group.model_fields if hasattr(group, name)}
    reading = Reading.of_group(group, states)
    shown |= finding_of(reading) | {"position": position, "remaining": reading.remaining}
    return Group(**shown, reasons=reasons, walk=walk), reading


def get_traces(site: Site, run: str, position: int) -> Traces:
    """The chains of each share of a group, for trace plots."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        states, group = runs.outline(session, row).states, runs.group_at(session, row, position)
    raw = group.draws.get("raw", np.zeros((0, 0, 0), np.float32))
    every = max(-(-raw.shape[1] // _TRACE_POINTS), 1)
    items = [
        Trace(
            share=share_of(group, facet.ideology, facet.scope),
            chains=(raw[:, ::every] @ facet.members.astype(float)).round(4).tolist(),
        )
        for facet in (evidence.facets_of(states) if group.estimated else ())
    ]
    about = {"key": dict(group.key), "converged": group.converged, "sweeps": group.sweeps}
    return Traces.model_validate(about | {"every": every, "items": items})


def moved_cues(site: Site, run: str, window: Window = EVERYTHING) -> Listing[Moves]:
    """For each group, the cues that `paper` emissions took from their ideology."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        outline = runs.outline(session, row)
        if outline.settings.emissions != "paper":
            raise InputError(
                f"The run {run!r} has anchored emissions, which keep every cue where the lexicon "
                "put it. Only `paper` emissions move cues."
            )

        def view(group: GroupResult) -> Moves:
            found, cues = group.evidence, []
            moved = found["uses"] * found["moved"] if found else np.zeros(0)
            top = evidence.leading(moved, _MOVES_SHOWN)
            names = lexicons.cues_at(session, row.lexicon_id, [int(found["cue"][at]) for at in top])
            for at in top:
                cue, chances = names[found["cue"][at]], found["probability"][at]
                cues.append(
                    MovedCue(
                        term=cue.term,
                        phrase=cue.phrase,
                        uses=found["uses"][at],
                        listed=cue.ideology,
                        moved_to=outline.states.names[chances.argmax()],
                        probability=chances.max(),
                    )
                )
            sizes = {"used": len(moved), "moved": int((moved > 0).sum())}
            return Moves(key=dict(group.key), converged=group.converged, cues=cues, **sizes)

        return runs.list_groups(session, row, window, draws=True).map(view)
